"""The lines of a source, and the indented blocks that they form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LINE = re.compile(r"([ \t\f\v]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)")


class Row(NamedTuple):
    """A line without its indentation, or what follows a marker on it."""

    text: str
    start: int
    indent: int
    line_start: int
    hangs: bool = False  # it follows a marker, and its `indent` is that of the lines below

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, length: int) -> "Row":
        rest = self.text[length:].lstrip()
        cut = len(self.text) - len(rest)
        return Row(rest, self.start + cut, self.indent + cut, self.line_start)


def rows_of(source: str) -> list[Row]:
    return [
        Row(line[2].rstrip(), line.start(2), len(line[1].expandtabs()), line.start())
        for line in _LINE.finditer(source)
    ]


def margin(rows: Sequence[Row], default: int = 0) -> int:
    return min((row.indent for row in rows if row.text), default=default)


def end_of_indented(rows: Sequence[Row], first: int, indent: int) -> int:
    """The first row from `first` on that is indented no further than `indent`."""
    return next((n for n in range(first, len(rows)) if rows[n].text and rows[n].indent <= indent), len(rows))


def end_of_text(rows: Sequence[Row], first: int, indent: int | None = None) -> int:
    """The first row from `first` on that is blank or, given an `indent`, has another."""
    ends = (n for n in range(first, len(rows)) if not rows[n].text or indent not in (None, rows[n].indent))
    return next(ends, len(rows))


def hanging(first: Row, others: Sequence[Row]) -> list[Row]:
    """A block that starts after a marker."""
    return [first._replace(indent=margin(others, first.indent), hangs=True), *others]
