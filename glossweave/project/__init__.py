"""Commands on files: finding them, naming and writing their outputs, and telling where they stand."""
