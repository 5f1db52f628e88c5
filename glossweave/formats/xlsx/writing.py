"""Writes translated cells, and updates what repeats their text: tables and the labels of charts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from glossweave.formats.base import Translations
from glossweave.formats.office.drawing import CHART_STRINGS, chart_labels
from glossweave.formats.part import changes
from glossweave.formats.splice import Patch, restore
from glossweave.formats.tables.dependencies import Address, Dependencies
from glossweave.formats.xlsx.cells import TextCell
from glossweave.formats.xlsx.sheets import Book, ListObject, Sheet
from glossweave.formats.xlsx.strings import String, escaped, unescaped
from glossweave.formats.xml_events import Element, escape_text, xml_tree
from glossweave.formats.xml_part import appended, retagged

_LONGEST_CELL, _LONGEST_HEADER = 32_767, 255


class Written(NamedTuple):
    source: TextCell
    markup: str
    text: str


def written_cells(
    book: Book, cells: Sequence[TextCell], translations: Translations, warn: Callable[[str], None]
) -> dict[Address, Written]:
    """The cells that change. One that Excel would take for damage keeps its source."""
    written: dict[Address, Written] = {}
    for one, translation in zip(cells, translations, strict=True):
        if translation is not None and changes([one.slot.segment], [translation]):
            markup = one.slot.write(restore(translation, one.slot.segment.codes.__getitem__))
            text = String(xml_tree(f"<si>{markup}</si>"), "").text
            if length_in_excel(text) > _LONGEST_CELL:
                place = one.sheet.place(one.cell)
                warn(f"{place} is not translated: a cell holds at most {_LONGEST_CELL:,} characters")
            else:
                written[one.sheet.index, one.cell.row, one.cell.column] = Written(one, markup, text)
    for sheet in book.sheets:
        for table in sheet.tables:
            for address in _bad_headers(sheet, table, written) if table.has_header else ():
                place = sheet.place(written.pop(address).source.cell)
                warn(f"{place} is not translated: a table's headers must be short and differ from each other")
    return written


def length_in_excel(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _bad_headers(sheet: Sheet, table: ListObject, written: Mapping[Address, Written]) -> Iterator[Address]:
    """A translation may not be another column's source either, since that one may have to stay."""
    names = [unescaped(column.attributes.get("name", "")).casefold() for column in table.columns]
    taken = set(names)
    for column, own in enumerate(names, table.area.left):
        if new := written.get(address := (sheet.index, table.area.top, column)):
            name = new.text.casefold()
            if (name in taken and name != own) or length_in_excel(new.text) > _LONGEST_HEADER:
                yield address
            taken.add(name)


class SharedStrings:
    """Cells that share a string may be translated differently, or not at all. Each version gets its own."""

    def __init__(self, book: Book, written: Mapping[Address, Written]) -> None:
        self._book = book
        users = Counter(cell.shared for sheet in book.sheets for cell in sheet.cells)
        users.subtract(one.source.cell.shared for one in written.values())
        self._replaced: dict[int, str] = {}
        self._added: dict[str, int] = {}
        self.sheet_patches: dict[int, list[Patch]] = defaultdict(list)
        for (sheet, _, _), (source, markup, _) in written.items():
            index, value = source.cell.shared, source.cell.element.child("v")
            if index is None or value is None:
                self.sheet_patches[sheet].append(Patch(source.slot.start, source.slot.end, markup))
            elif users[index] or self._replaced.setdefault(index, markup) != markup:
                new = self._added.setdefault(markup, len(book.shared) + len(self._added))
                self.sheet_patches[sheet].append(Patch(value.inner_start, value.inner_end, str(new)))

    def patches(self, root: Element) -> Iterator[Patch]:
        for index, markup in self._replaced.items():
            yield Patch(*self._book.shared[index].span, markup)
        if self._added:
            yield retagged(root, {"uniqueCount": str(len(self._book.shared) + len(self._added))})
            yield appended(root, "".join(f"<{root.prefix}si>{one}</{root.prefix}si>" for one in self._added))


def table_patches(
    sheet: Sheet, table: ListObject, written: Mapping[Address, Written], root: Element
) -> Iterator[Patch]:
    """Excel takes a file for damaged if a table's header or total label differs from its cell."""
    for column, element in enumerate(root.find_all("tableColumn"), table.area.left):
        rows = {"name": table.area.top} if table.has_header else {}
        if "totalsRowLabel" in element.attributes and table.root.attributes.get("totalsRowCount") == "1":
            rows["totalsRowLabel"] = table.area.bottom
        labels = {
            name: escaped(new.text).replace("\n", "_x000a_").replace("\t", "_x0009_")
            for name, row in rows.items()
            if (new := written.get((sheet.index, row, column)))
        }
        if labels:
            yield retagged(element, labels)


class ChartLabels:
    """A chart keeps copies of the cells that label it, which some programs show instead of the cells."""

    def __init__(self, dependencies: Dependencies, written: Mapping[Address, Written]) -> None:
        self._dependencies = dependencies
        self._by_text: dict[str, list[tuple[Address, str]]] = defaultdict(list)
        for address, one in written.items():
            self._by_text[one.source.text].append((address, one.text))

    def patches(self, root: Element) -> Iterator[Patch]:
        for holder in filter(is_copy_of_cells, root.find_all(*CHART_STRINGS)):
            ranges = self._dependencies.ranges_of("".join(one.text for one in holder.find_all("f")), 0)
            translated: dict[str, str] = {}
            for label in chart_labels(holder):
                if label.text not in translated:
                    inside = (
                        text
                        for (sheet, row, column), text in self._by_text.get(label.text, ())
                        for own, area in ranges
                        if own == sheet
                        and area.top <= row <= area.bottom
                        and area.left <= column <= area.right
                    )
                    translated[label.text] = next(inside, "")
                if text := translated[label.text]:
                    yield Patch(label.inner_start, label.inner_end, escape_text(text))


def is_copy_of_cells(element: Element) -> bool:
    return element.local in CHART_STRINGS and element.child("f") is not None
