"""Cells and ranges in A1 notation. Rows and columns count from 1."""

import re
from functools import cache
from typing import NamedTuple

from glossweave.formats.layouts import Layouts

LAST_ROW, LAST_COLUMN = 2**20, 2**14

_CORNER = re.compile(r"(\$?)([A-Za-z]{0,3})(\$?)([0-9]{0,7})")


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def joined(self, other: "Area") -> "Area":
        """The smallest area that holds both."""
        return Area(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)
IN_PLACE = Area(0, 0, 0, 0)


class CellLayouts(Layouts):
    """Numbers a cell's text by its address, so that no edit elsewhere can shift it into another column."""

    def go_to(self, sheet: int, row: int, column: int, room: int = 1) -> int:
        """Returns the next stretch's number. `room` is for cells that may hold several."""
        self._count = ((sheet * 4 * LAST_ROW + row) * LAST_COLUMN + column) * room
        return self._count + 1


def area_of(reference: str, spread: Area = IN_PLACE) -> Area | None:
    """The area of `B2`, `$A$1:C9`, `A:C` or `2:4`.

    If the formula also applies to other cells, `spread` is how far those lie from its own on each side.
    """
    corners = [_corner(text, spread) for text in reference.split(":", 1)]
    return corners[0].joined(corners[-1]) if corners[0] and corners[-1] else None


def _corner(text: str, spread: Area) -> Area | None:
    found = _CORNER.fullmatch(text)
    if not found or not (found[2] or found[4]):
        return None
    top, left, bottom, right = WHOLE_SHEET
    if found[2]:
        left = right = column_number(found[2])
        if not found[1]:
            left, right = left + spread.left, right + spread.right
    if found[4]:
        top = bottom = int(found[4])
        if not found[3 if found[2] else 1]:
            top, bottom = top + spread.top, bottom + spread.bottom
    return Area(top, left, bottom, right)


@cache
def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def column_letters(column: int) -> str:
    higher, last = divmod(column - 1, 26)
    return (column_letters(higher) if higher > 0 else "") + chr(65 + last)
