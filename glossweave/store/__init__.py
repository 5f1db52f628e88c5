"""What runs keep, in the work folder, in a host's store or in memory, behind one small interface."""
