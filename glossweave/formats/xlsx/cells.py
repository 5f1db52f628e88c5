"""Which cells of a workbook are translated, and their segments."""

from collections.abc import Collection, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from glossweave.formats.office.skipped import Skipped
from glossweave.formats.splice import Slot
from glossweave.formats.tables.addresses import CellLayouts, column_letters
from glossweave.formats.tables.columns import (
    READ_BY_FORMULA,
    TITLE_ROWS,
    VALUES,
    Headers,
    chosen_columns,
    is_value,
)
from glossweave.formats.tables.dependencies import Address, Dependencies
from glossweave.formats.xlsx.sheets import Book, Cell, Sheet


class TextCell(NamedTuple):
    sheet: Sheet
    cell: Cell
    text: str
    slot: Slot


def read_cells(
    book: Book,
    layouts: CellLayouts,
    wanted: Collection[str],
    dependencies: Dependencies | None,
    *,
    takes_codes: bool,
) -> tuple[list[TextCell], list[str]]:
    """The cells to translate, and notes on the others. A translation is read back without `dependencies`."""
    skipped, is_chosen = Skipped(), bool(wanted and dependencies)
    notes: list[str] = []
    columns: list[set[int]] = []
    kept: set[Address] = set()
    if dependencies:
        kept = dependencies.kept(trust_the_user=is_chosen)
        if wanted:
            columns, notes = chosen_columns(wanted, [_headers(sheet) for sheet in book.sheets])
        notes += dependencies.notes(trust_the_user=is_chosen)
    found = []
    for position, sheet in enumerate(book.sheets):
        header_row, headers = _header_row(sheet)
        for cell in sheet.cells:
            if not cell.string or (is_chosen and cell.column not in columns[position]):
                continue
            number, text = layouts.go_to(sheet.index, cell.row, cell.column), cell.string.text
            if not (number in layouts.known and text.strip() if layouts.reading_back else _has_letters(text)):
                continue
            if (sheet.index, cell.row, cell.column) in kept:
                skipped.add(READ_BY_FORMULA, sheet.place(cell))
            elif not takes_codes and is_value(text):
                skipped.add(VALUES, sheet.place(cell))
            else:
                header = headers.get(cell.column) if cell.row > header_row else ""
                description = "; ".join(filter(None, [header and f"column: {header}", cell.string.readings]))
                part = f"{sheet.name}, column {column_letters(cell.column)}"
                if slot := cell.string.slot(
                    layouts,
                    book.font_of(cell),
                    kind="cell",
                    line=cell.row,
                    part=part,
                    description=description,
                ):
                    found.append(TextCell(sheet, cell, text, layouts.settle("", [slot])[0]))
    return found, [*notes, *skipped.notes()]


def _first_rows(sheet: Sheet) -> Iterator[list[Cell]]:
    return (list(cells) for _, cells in islice(groupby(sheet.cells, lambda cell: cell.row), TITLE_ROWS))


def _headers(sheet: Sheet) -> Headers:
    """Whatever may name a column: the text in the first rows and in the header of each table."""
    tops = {table.area.top for table in sheet.tables} | {cells[0].row for cells in _first_rows(sheet)}
    named = [(cell.column, cell.string.text) for cell in sheet.cells if cell.string and cell.row in tops]
    return [*named, (max((cell.column for cell in sheet.cells), default=0), "")]


def _header_row(sheet: Sheet) -> tuple[int, dict[int, str]]:
    """The row and its text by column, if the first of the widest rows holds only short text."""
    cells = max(_first_rows(sheet), key=len, default=[])
    texts = {cell.column: " ".join(cell.string.text.split()) for cell in cells if cell.string}
    is_header = len(texts) == len(cells) > 1 and all(len(text) <= 40 for text in texts.values())
    return (cells[0].row, texts) if is_header else (0, {})


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
