"""A run and all that changes while it goes: its rows, their work, chunking, repair and assembly."""
