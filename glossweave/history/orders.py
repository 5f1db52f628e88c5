"""What a command may do to work that exists."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Orders:
    """Only the command line or a caller gives these, never a project file."""

    force: bool = False
    retranslate: bool = False
    adopt: bool = False
