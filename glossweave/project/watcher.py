"""How a command on files speaks to whoever runs it. The defaults are silent."""

from collections.abc import Callable
from pathlib import Path

from glossweave.state.graph import Progress


class Watcher:
    def __init__(self, on_progress: Callable[[Progress], None] | None = None) -> None:
        self.notes: list[str] = []
        self._on_progress = on_progress

    def note(self, message: str) -> None:
        """Something worth one line."""
        self.notes.append(message)

    def progress(self, event: Progress) -> None:
        """A step has ended."""
        if self._on_progress:
            self._on_progress(event)

    def interruptible(self, interrupt: Callable[[], None] | None) -> None:
        """While calls may be in flight, `interrupt` lets them finish and starts no more. Then it is None."""

    def wait_for_edit(self, terms: Path) -> bool:
        """True once a person has edited the file. False if there is nobody to ask."""
        return False
