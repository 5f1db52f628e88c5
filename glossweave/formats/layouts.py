"""How each stretch of prose was cut from its markup, so that its translation is read back the same way.

A translation may begin with a placeholder, hold no letters or look like an address. Read afresh, it would
be cut differently from its source.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

_PREFIX = "cut:"


class Cut(NamedTuple):
    lead: int = 0  # how many pieces of markup before the sentence belong to the skeleton
    trail: int = 0
    verbatim: Sequence[str] = ()  # the addresses and paths in it
    has_empty: bool = False  # whether an empty element stands in it


class Layouts:
    """Numbers the stretches of one document, with or without words, in the order they are read."""

    def __init__(self, written: Sequence[str] | None = None) -> None:
        rows = (json.loads(row.removeprefix(_PREFIX)) for row in written or () if row.startswith(_PREFIX))
        self._cuts = {number: Cut(*cut) for number, *cut in rows}
        self._count = 0

    def next(self) -> tuple[int, Cut | None]:
        """The next stretch's number and, when reading back a segment, how its source was cut."""
        self._count += 1
        return self._count, self._cuts.get(self._count)


def layout(number: int, cut: Cut) -> str:
    """For `Segment.layout`."""
    return _PREFIX + json.dumps([number, *cut], separators=(",", ":"))
