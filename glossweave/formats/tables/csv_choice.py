"""Which cells of a CSV file are translated."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from glossweave.formats.office.skipped import Skipped
from glossweave.formats.tables.addresses import column_letters
from glossweave.formats.tables.columns import (
    READ_BY_FORMULA,
    TITLE_ROWS,
    VALUES,
    chosen_columns,
    is_named,
    is_value,
)
from glossweave.formats.tables.dependencies import Dependencies
from glossweave.formats.tables.records import Field
from glossweave.text import markup

_KEY_HEADER = re.compile(r"(?i:(.*[\W_])?(id|key|sku|slug|handle|code|uuid|locale))|.*[a-z]I[dD]")
_LONGEST_LABEL = 60
_NOT_A_LABEL = re.compile(rf"[.!。！]$|^.{{{_LONGEST_LABEL}}}.", re.DOTALL)


def filled(rows: Sequence[Sequence[Field]]) -> Iterator[tuple[int, int, Field]]:
    for row, fields in enumerate(rows, 1):
        yield from ((row, column, field) for column, field in enumerate(fields, 1) if field.text.strip())


class Choice:
    def __init__(self, rows: Sequence[Sequence[Field]], wanted: Collection[str]) -> None:
        self._header_row = _header_row(rows, wanted)
        fields = rows[self._header_row - 1] if self._header_row else []
        self._headers = {column: field.text.strip() for column, field in enumerate(fields, 1)}
        width = max(map(len, rows))
        self._is_wanted = bool(wanted)
        self._notes: list[str] = []
        if wanted:
            [self._columns], self._notes = chosen_columns(wanted, [[*self._headers.items(), (width, "")]])
        else:
            keys = {column for column, header in self._headers.items() if _KEY_HEADER.fullmatch(header)}
            self._columns = set(range(1, width + 1)) - keys
        texts = {(0, row, column): field.text for row, column, field in filled(rows)}
        formulas = Dependencies(texts)
        for (_, row, column), text in texts.items():
            if text.startswith("="):
                formulas.add(text[1:], f"{column_letters(column)}{row}")
        self._kept = formulas.kept(trust_the_user=self._is_wanted)
        self._notes += formulas.notes(trust_the_user=self._is_wanted)
        self._skipped = Skipped()

    def takes(self, row: int, column: int, text: str) -> bool:
        if text.startswith("=") or not any(map(str.isalpha, text)):
            return False
        if row == self._header_row:
            self._skipped.add("the header is not translated", f"row {row}")
        elif column not in self._columns and self._is_wanted:
            pass
        elif column not in self._columns and row > self._header_row:
            self._skipped.add("columns of keys are not translated", self._headers[column])
        elif (0, row, column) in self._kept:
            self._skipped.add(READ_BY_FORMULA, f"{column_letters(column)}{row}")
        elif is_value(text) and not self._is_wanted:
            self._skipped.add(VALUES, f"{column_letters(column)}{row}")
        else:
            return True
        return False

    def description(self, row: int, column: int) -> str:
        header = self._headers.get(column) if row > self._header_row else ""
        return f"column: {header[:_LONGEST_LABEL]}" if header else ""

    def notes(self) -> list[str]:
        return [*self._notes, *self._skipped.notes()]


def _header_row(rows: Sequence[Sequence[Field]], wanted: Collection[str]) -> int:
    """The row that names a wanted column, or else the first below any title if it holds labels, or 0."""
    cells = ((row, [f.text.strip() for f in fields if f.text.strip()]) for row, fields in enumerate(rows, 1))
    first = list(islice(((row, texts) for row, texts in cells if texts), TITLE_ROWS))
    widest = max((len(texts) for _, texts in first), default=0)
    for row, texts in first:
        if any(is_named(text, name) for text in texts for name in wanted if len(name) > 1):
            return row
    for row, texts in first:
        labels = [text for text in texts if markup.has_words(text) and not _NOT_A_LABEL.search(text)]
        if 2 * len(texts) > widest and len(labels) == len(texts):
            return row
        if len(texts) == widest:
            break
    return 0
