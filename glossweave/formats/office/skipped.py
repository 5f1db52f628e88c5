"""Text that is left untranslated, gathered into one line for each reason."""

from collections.abc import Collection
from itertools import islice

_NAMED_PLACES = 5


class Skipped:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, reason: str, place: str) -> None:
        self._places.setdefault(reason, {})[place] = None

    def notes(self) -> list[str]:
        return [f"{reason}: {some(places)}" for reason, places in self._places.items()]


def some(places: Collection[str]) -> str:
    """A short list for a message: "A1, A2 and 7 more"."""
    named = ", ".join(" ".join(place[:80].split()) for place in islice(places, _NAMED_PLACES))
    more = len(places) - _NAMED_PLACES
    return f"{named} and {more:,} more" if more > 0 else named
