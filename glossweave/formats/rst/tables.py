"""Grid and simple tables. docutils finds their cells, and they are drawn again around the translations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from docutils.parsers.rst.tableparser import GridTableParser, SimpleTableParser, TableMarkupError
from docutils.statemachine import StringList
from docutils.utils import column_width

GRID_BORDER = re.compile(r"\+-[-+]+-\+\Z")
SIMPLE_BORDER = re.compile(r"=++(?: ++=++)++\Z")


class MalformedTable(ValueError):
    def __init__(self, offset: int) -> None:
        self.offset = offset  # of the line at fault, in the table


class Cell(NamedTuple):
    rows: range
    columns: range
    offset: int  # of its first line, in the table
    lines: list[str]


@dataclass(frozen=True)
class Table:
    is_grid: bool
    widths: Sequence[int]
    head_rows: int
    cells: Sequence[Cell]

    @classmethod
    def read(cls, lines: Sequence[str]) -> "Table":
        is_grid = lines[0].startswith("+")
        for offset, line in enumerate(lines if is_grid else ()):
            if column_width(line) != len(lines[0]) or line[-1] not in "+|":
                raise MalformedTable(offset)
        parser, block = GridTableParser() if is_grid else SimpleTableParser(), StringList(list(lines))
        block.pad_double_width(parser.double_width_pad_char)
        try:
            widths, head, body = parser.parse(block)
        except (TableMarkupError, AssertionError, IndexError) as error:
            raise MalformedTable(getattr(error, "offset", 0)) from None
        cells = []
        for top, row in enumerate([*head, *body]):
            left = 0
            for found in row:
                if found:
                    below, beside, offset, text = found
                    cells.append(
                        Cell(range(top, top + below + 1), range(left, left + beside + 1), offset, list(text))
                    )
                left += 1 if is_grid else len(cells[-1].columns)
        return cls(is_grid, widths, len(head), cells)

    def draw(self, texts: Sequence[str]) -> list[str]:
        """Its lines, with a text for each cell. Columns only grow."""
        cells = [cell._replace(lines=text.split("\n")) for cell, text in zip(self.cells, texts, strict=True)]
        gap, padding = (1, 2) if self.is_grid else (2, 0)
        needed = [(cell.columns, max(map(column_width, cell.lines)) + padding) for cell in cells]
        lefts = _edges(self.widths, needed, gap)
        return self._grid(cells, lefts) if self.is_grid else self._simple(cells, lefts)

    def _grid(self, cells: Sequence[Cell], lefts: Sequence[int]) -> list[str]:
        needed = [(cell.rows, _height(cell)) for cell in cells]
        tops = _edges([1] * max(cell.rows.stop for cell in cells), needed, 1)
        canvas = [[" "] * (lefts[-1] + 1) for _ in range(tops[-1] + 1)]
        corners = []
        for cell in cells:
            left, right = lefts[cell.columns.start], lefts[cell.columns.stop]
            top, bottom = tops[cell.rows.start], tops[cell.rows.stop]
            for y in (top, bottom):
                sign = "=" if self.head_rows and y == tops[self.head_rows] else "-"
                canvas[y][left:right] = sign * (right - left)
                corners += [(y, left), (y, right)]
            for y in range(top + 1, bottom):
                canvas[y][left] = canvas[y][right] = "|"
            for y, line in zip(range(top + 1, bottom), cell.lines, strict=False):
                if width := column_width(line):
                    canvas[y][left + 2 : left + 2 + width] = [line, *[""] * (width - 1)]
        for y, x in corners:
            canvas[y][x] = "+"
        return ["".join(row) for row in canvas]

    def _simple(self, cells: Sequence[Cell], lefts: Sequence[int]) -> list[str]:
        def width(columns: range) -> int:
            return lefts[columns.stop] - lefts[columns.start] - 2

        border = "  ".join("=" * width(range(n, n + 1)) for n in range(len(self.widths)))
        rows: dict[int, list[Cell]] = {}
        for cell in cells:
            rows.setdefault(cell.rows.start, []).append(cell)
        lines = [border]
        for number, row in rows.items():
            for index in range(max(len(cell.lines) for cell in row)):
                texts = [("".join(cell.lines[index : index + 1]), width(cell.columns)) for cell in row]
                lines.append("  ".join(t + " " * (room - column_width(t)) for t, room in texts).rstrip())
            # A row with an empty first cell would continue the one above, unless a line parts them.
            is_apart = number + 1 in rows and not rows[number + 1][0].lines[0].strip()
            if len(row) < len(self.widths) or (is_apart and number + 1 != self.head_rows):
                lines.append("  ".join("-" * width(cell.columns) for cell in row))
            lines += [border] * (number + 1 == self.head_rows)
        return [*lines, border]


def _height(cell: Cell) -> int:
    """In a cell of several columns, a `|` could fall on their border. A blank line rules that out."""
    text = "\n".join(cell.lines).rstrip()
    return text.count("\n") + 1 + (len(cell.columns) > 1 and ("|" in text or "+" in text))


def _edges(least: Sequence[int], needed: Sequence[tuple[range, int]], gap: int) -> list[int]:
    """Where each column or row starts, and the end, once every span of them has the room that it needs."""
    sizes = list(least)
    for span, size in sorted(needed, key=lambda need: len(need[0])):
        sizes[span[-1]] += max(0, size - sum(sizes[n] + gap for n in span) + gap)
    return list(accumulate((size + gap for size in sizes), initial=0))
