"""Excel workbooks: the cells of every sheet, then messages, comments, shapes and charts."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from glossweave.formats.archive import Archive
from glossweave.formats.base import Format, ParseOptions, RenderOptions, Translations
from glossweave.formats.office.drawings import Drawings
from glossweave.formats.office.package import Package, number, read_labels
from glossweave.formats.office.skipped import Skipped
from glossweave.formats.part import changes
from glossweave.formats.splice import Patch
from glossweave.formats.tables.addresses import CellLayouts
from glossweave.formats.xlsx.cells import read_cells
from glossweave.formats.xlsx.comments import (
    moved_mentions,
    read_notes,
    read_threads,
    thread_texts,
    updated_copies,
)
from glossweave.formats.xlsx.messages import Messages
from glossweave.formats.xlsx.readers import dependencies_of
from glossweave.formats.xlsx.sheets import Book, Cell, Sheet
from glossweave.formats.xlsx.writing import (
    ChartLabels,
    SharedStrings,
    is_copy_of_cells,
    table_patches,
    written_cells,
)
from glossweave.formats.xml_part import patched, retagged, tree_of
from glossweave.text.segments import Segment

_AS_IS = RenderOptions()
_DEFAULT_NAME = re.compile(r"(Sheet|Chart)\d*|[\W\d]*")
_HEADER_CODE = re.compile(r'&"[^"]*"|&K[\w+-]{6}|&.')
_WORD = re.compile(r"[^\W\d]")


class Workbook:
    links: Collection[tuple[str, str]] = ()

    def __init__(self, data: bytes, options: ParseOptions, within: Archive | None = None) -> None:
        """A workbook `within` another file holds a chart's data. Only its cells are read."""
        self._package = package = Package(data, "XLSX", within)
        self._target = options.target
        layouts = CellLayouts(options.layout)
        self._book = book = Book(package, layouts)
        self._dependencies = None if layouts.reading_back else dependencies_of(book)
        takes_codes = bool(within or options.columns or layouts.reading_back)
        self.cells, self._notes = read_cells(
            book, layouts, options.columns, self._dependencies, takes_codes=takes_codes
        )
        layouts.go_to(len(book.sheet_names), 0, 0)
        self._messages = {sheet.index: Messages(sheet) for sheet in book.sheets}
        self._drawings = Drawings(package, layouts, options.target, skip=is_copy_of_cells)
        parts = self._drawings.parts
        for sheet in () if within else book.sheets:
            for role, read in {"comments": read_notes, "threadedComment": read_threads}.items():
                for name in package.related(sheet.reader.member, role):
                    if name not in parts:
                        parts[name] = package.parse(name, partial(read, name, layouts))
            for name in package.related(sheet.reader.member, "drawing"):
                self._drawings.read(name, sheet.name)
        for name in () if within else package.related("", "core-properties"):
            parts.setdefault(
                name, package.parse(name, partial(read_labels, ("title", "subject"), name, layouts))
            )
        self._rest = self._drawings.document()

    @cached_property
    def segments(self) -> list[Segment]:
        messages = (segment for one in self._messages.values() for segment in one.part.segments)
        return [*(one.slot.segment for one in self.cells), *messages, *self._rest.segments]

    @property
    def structure(self) -> object:
        cells = [
            [(*cell[:2], _value(cell) if not cell.string else "") for cell in s.cells]
            for s in self._book.sheets
        ]
        return self._book.sheet_names, cells, self._rest.structure

    @property
    def skeleton(self) -> list[str]:
        """Of a sheet, only its layout and its cells. Excel rewrites the rest as it saves."""
        translated = {one.cell.element for one in self.cells}
        pieces: list[list[str]] = [[]]
        for sheet in self._book.sheets:
            pieces[-1] += [sheet.name, *_layout_of(sheet)]
            for cell in sheet.cells:
                pieces[-1].append(cell.element.attributes.get("s", "0"))
                if cell.element in translated:
                    pieces.append([])
                else:
                    pieces[-1] += [cell.name, _value(cell)]
        pieces += [[] for one in self._messages.values() for _ in one.part.slots]
        first, *rest = self._rest.skeleton
        pieces[-1].append(first)
        return [*map(" ".join, pieces), *rest]

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        for note in [*self._notes, *_untranslated(self._book), *self._rest.notes]:
            options.warn(note)
        if not changes(self.segments, translations):
            return self._package.data
        package, position = self._package, len(self.cells)
        written = written_cells(self._book, self.cells, translations[:position], options.warn)
        strings = SharedStrings(self._book, written)
        members = self._rest.members(translations[len(translations) - len(self._rest.segments) :], options)
        if name := self._book.shared_member:
            members[name] = patched(package.read(name), strings.patches)
        for sheet in self._book.sheets:
            messages = self._messages[sheet.index]
            own = translations[position : (position := position + len(messages.part.slots))]
            part = replace(
                messages.part, language_tags=[*strings.sheet_patches[sheet.index], *self._direction(sheet)]
            )
            members[sheet.reader.member] = part.translated(messages.within_limits(own, options.warn), options)
            for table in sheet.tables:
                members[table.member] = patched(
                    package.read(table.member), partial(table_patches, sheet, table, written)
                )
            self._update_threads(sheet, members)
        labels = ChartLabels(self._dependencies or dependencies_of(self._book), written)
        for name in self._drawings.charts:
            members[name] = patched(members[name], labels.patches)
        return package.with_members(members)

    def _direction(self, sheet: Sheet) -> Iterator[Patch]:
        for view in sheet.settings("sheetView"):
            if (view.attributes.get("rightToLeft") in ("1", "true")) != self._target.right_to_left:
                yield retagged(view, {"rightToLeft": "1" if self._target.right_to_left else None})

    def _update_threads(self, sheet: Sheet, members: dict[str, bytes]) -> None:
        related = partial(self._package.related, sheet.reader.member)
        for name in filter(members.__contains__, related("threadedComment")):
            source = self._package.tree(name)
            texts = thread_texts(source, tree_of(members[name]))
            members[name] = patched(members[name], partial(moved_mentions, source))
            for notes in filter(members.__contains__, related("comments")):
                members[notes] = patched(members[notes], partial(updated_copies, texts))


def _value(cell: Cell) -> str:
    """A cell's text, formula or number. A formula's result is left out, since it may change by itself."""
    return cell.string.text if cell.string else (cell.element.child("f") or cell.element).text


def _layout_of(sheet: Sheet) -> Iterator[str]:
    """Its columns' widths, the heights that were set by hand, and where its rules and links apply."""
    grid = sheet.reader.root.child("sheetData")
    rows = (row for row in (grid.elements if grid else ()) if number(row, "customHeight"))
    others = sheet.settings("col", "mergeCell", "conditionalFormatting", "dataValidation", "hyperlink")
    for element in chain(rows, others):
        yield from (element.attributes.get(name, "") for name in ("ht", "width", "ref", "sqref"))


def _untranslated(book: Book) -> list[str]:
    skipped = Skipped()
    for sheet in book.sheets:
        if not _DEFAULT_NAME.fullmatch(sheet.name):
            skipped.add(
                "the names of sheets are not translated, since formulas and links use them", sheet.name
            )
        if any(_WORD.search(_HEADER_CODE.sub("", one.text)) for one in sheet.settings("headerFooter")):
            skipped.add("printed headers and footers are not translated", sheet.name)
    return skipped.notes()


XLSX = Format(Workbook, binary=True)
