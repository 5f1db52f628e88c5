"""A workbook's sheets with their cells and tables, as they are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.layouts import Layouts
from glossweave.formats.office.package import Package, number
from glossweave.formats.tables.addresses import Area, area_of, column_letters
from glossweave.formats.xlsx.strings import String
from glossweave.formats.xml_events import Element
from glossweave.formats.xml_part import XmlReader


class Cell(NamedTuple):
    row: int
    column: int
    element: Element
    string: String | None  # if it holds text that no formula made
    shared: int | None  # that string's index among the shared ones

    @property
    def name(self) -> str:
        return f"{column_letters(self.column)}{self.row}"


class ListObject(NamedTuple):
    """What Excel calls a table."""

    member: str
    root: Element
    area: Area

    @property
    def has_header(self) -> bool:
        return number(self.root, "headerRowCount", 1) > 0

    @property
    def columns(self) -> list[Element]:
        return list(self.root.find_all("tableColumn"))


@dataclass
class Sheet:
    index: int
    name: str
    reader: XmlReader
    cells: list[Cell] = field(default_factory=list)
    tables: list[ListObject] = field(default_factory=list)

    def place(self, cell: Cell) -> str:
        return f"{self.name}!{cell.name}"

    def settings(self, *names: str) -> Iterator[Element]:
        """The elements with these names that lie outside the cells."""
        for element in self.reader.root.elements:
            if element.local != "sheetData":
                yield from element.find_all(*names)


class Book:
    def __init__(self, package: Package, layouts: Layouts) -> None:
        self.package = package
        self.root = package.tree(package.main)
        if self.root.local != "workbook":
            raise InputError("not an Excel workbook")
        self.shared_member = next(iter(package.related(package.main, "sharedStrings")), "")
        self.shared = (
            package.parse(self.shared_member, partial(_shared, layouts)) if self.shared_member else []
        )
        self.sheet_names = [sheet.attributes.get("name", "") for sheet in self.root.find_all("sheet")]
        members = {
            package.referred_to(package.main, one): n for n, one in enumerate(self.root.find_all("sheet"))
        }
        self.sheets = [
            package.parse(member, partial(self._sheet, index, member, layouts))
            for member, index in members.items()
            if member
        ]

    def font_of(self, cell: Cell) -> Element | None:
        return self._fonts.get(number(cell.element, "s"))

    @cached_property
    def _fonts(self) -> dict[int, Element | None]:
        """By style."""
        for styles in map(self.package.tree, self.package.related(self.package.main, "styles")):
            fonts, formats = styles.child("fonts"), styles.child("cellXfs")
            if fonts and formats:
                by_id = dict(enumerate(fonts.elements))
                return {style: by_id.get(number(one, "fontId")) for style, one in enumerate(formats.elements)}
        return {}

    def _sheet(self, index: int, member: str, layouts: Layouts, data: bytes) -> Sheet:
        sheet = Sheet(index, self.sheet_names[index], XmlReader(data, member, layouts))
        sheet.cells += _cells(sheet.reader, self.shared)
        # A shared string is stored once, but is a segment in each cell that shows it.
        self.package.count_text(sum(cell.string.size for cell in sheet.cells if cell.string))
        for name in self.package.related(member, "table"):
            root = self.package.tree(name)
            if area := area_of(root.attributes.get("ref", "")):
                sheet.tables.append(ListObject(name, root, area))
        return sheet


def _shared(layouts: Layouts, data: bytes) -> list[String]:
    reader = XmlReader(data, "", layouts)
    return [String(item, reader.source) for item in reader.root.elements if item.local == "si"]


def _cells(reader: XmlReader, shared: Sequence[String]) -> Iterator[Cell]:
    """Those that are not empty. A row or a cell without an address follows the one before it."""
    grid, row = reader.root.child("sheetData"), 0
    for row_element in grid.elements if grid else ():
        row, column = number(row_element, "r", row + 1), 0
        for element in row_element.elements:
            area = area_of(element.attributes.get("r", ""))
            column = area.left if area else column + 1
            if element.local != "c" or not element.children:
                continue
            kind = "formula" if element.child("f") else element.attributes.get("t")
            string, index = None, None
            if kind == "s" and (value := element.child("v")) and (digits := value.text.strip()):
                if not (digits.isdecimal() and len(digits) < 10 and int(digits) < len(shared)):
                    line = reader.lines.at(element.start)
                    raise InputError(f"line {line}: a cell names a string that the workbook does not hold")
                string = shared[index := int(digits)]
            elif kind == "inlineStr" and (inline := element.child("is")):
                string = String(inline, reader.source)
            yield Cell(row, column, element, string, index)
