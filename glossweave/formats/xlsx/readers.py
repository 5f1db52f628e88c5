"""Whatever in a workbook reads cells: formulas, names, rules, lists, filters, tables and pivot tables."""

from collections.abc import Iterable
from functools import reduce

from glossweave.formats.office.package import number
from glossweave.formats.tables.addresses import IN_PLACE, LAST_ROW, Area, area_of
from glossweave.formats.tables.dependencies import Dependencies, Table
from glossweave.formats.xlsx.sheets import Book, ListObject, Sheet
from glossweave.formats.xlsx.strings import unescaped
from glossweave.formats.xml_events import Element

_FORMULAS = ("formula", "formula1", "formula2", "f")
# Queries, the data model and slicers name a table's columns.
_BOUND_TO_HEADERS = ("connections", "slicerCache")


def dependencies_of(book: Book) -> Dependencies:
    texts = {(s.index, c.row, c.column): c.string.text for s in book.sheets for c in s.cells if c.string}
    names = {
        (
            number(name, "localSheetId") if "localSheetId" in name.attributes else None,
            _name_of(name),
        ): name.text
        for name in book.root.find_all("definedName")
    }
    tables = {
        _name_of(table.root): Table(
            sheet.index,
            table.area,
            [unescaped(column.attributes.get("name", "")) for column in table.columns],
            table.has_header,
        )
        for sheet in book.sheets
        for table in sheet.tables
    }
    found = Dependencies(texts, book.sheet_names, names, tables)
    for (scope, _), formula in names.items():
        found.ranges_of(formula, scope or 0)
    for sheet in book.sheets:
        _add_formulas(found, sheet)
        _add_rules(found, sheet)
        _add_filters(found, sheet.index, sheet.settings("autoFilter"))
        for table in sheet.tables:
            _add_table(found, book, sheet, table)
        _add_pivot_tables(found, book, sheet)
    for member in book.package.related(book.package.main, "pivotCacheDefinition"):
        for source in book.package.tree(member).find_all("worksheetSource", "rangeSet"):
            name, sheet_name = source.attributes.get("name", ""), source.attributes.get("sheet", "")
            prefix = "'" + sheet_name.replace("'", "''") + "'!" if sheet_name else ""
            whole = f"{name}[#All]" if name.upper() in tables else name
            found.add(prefix + (whole or source.attributes.get("ref", "")), "a pivot table")
    return found


def _add_formulas(found: Dependencies, sheet: Sheet) -> None:
    for cell in sheet.cells:
        if formula := cell.element.child("f"):
            area = area_of(formula.attributes.get("ref", ""))
            is_shared = formula.attributes.get("t") == "shared"
            if area and formula.attributes.get("t") == "dataTable":  # its inputs stand above and beside it
                area = area._replace(top=area.top - 1, left=area.left - 1)
            found.keep(sheet.index, None if is_shared else area)  # the results of an array formula
            spread = _spread(area, cell.row, cell.column) if area and is_shared else IN_PLACE
            found.add(unescaped(formula.text), sheet.place(cell), sheet.index, spread)


def _add_rules(found: Dependencies, sheet: Sheet) -> None:
    """Conditional formats and validations. Their formulas are written for the first cell that they cover."""
    for holder in sheet.settings("conditionalFormatting", "dataValidation"):
        listed = holder.attributes.get("sqref") or "".join(one.text for one in holder.find_all("sqref"))
        areas = list(filter(None, map(area_of, listed.split())))
        if not areas:
            continue
        whole = reduce(Area.joined, areas)
        spread = _spread(whole, areas[0].top, areas[0].left).joined(_spread(whole, whole.top, whole.left))
        is_validation = holder.local == "dataValidation"
        formulas = [one.text for one in holder.find_all(*_FORMULAS) if not one.elements]
        for formula in formulas:
            place = f"{sheet.name}!{listed.split()[0]}"
            found.add(formula, place, sheet.index, spread, is_validation=is_validation)
        # A list, or a comparison with anything but a number, also reads the cells that it covers.
        kinds = {rule.attributes.get("type") for rule in holder.find_all("cfRule", "dataValidation")}
        compares = "cellIs" in kinds and any(set(formula) - set("0123456789.-") for formula in formulas)
        for area in areas if compares or kinds & {"list", "textLength"} else ():
            found.keep(sheet.index, area)


def _add_filters(found: Dependencies, sheet: int, filters: Iterable[Element]) -> None:
    for holder in filters:
        area = area_of(holder.attributes.get("ref", ""))
        for column in holder.find_all("filterColumn"):
            if area and any(column.find_all("filter", "customFilter")):
                at = area.left + number(column, "colId")
                found.keep(sheet, Area(area.top + 1, at, area.bottom, at))


def _add_table(found: Dependencies, book: Book, sheet: Sheet, table: ListObject) -> None:
    _add_filters(found, sheet.index, table.root.find_all("autoFilter"))
    for formula in table.root.find_all("calculatedColumnFormula", "totalsRowFormula"):
        found.ranges_of(formula.text, sheet.index)  # its cells have their own copies
    if book.package.related(book.package.main, *_BOUND_TO_HEADERS) or "tableType" in table.root.attributes:
        found.keep(sheet.index, table.area._replace(bottom=table.area.top))


def _add_pivot_tables(found: Dependencies, book: Book, sheet: Sheet) -> None:
    """Excel writes their cells afresh. Their filters stand above them."""
    for member in book.package.related(sheet.reader.member, "pivotTable"):
        location = book.package.tree(member).child("location")
        if location and (area := area_of(location.attributes.get("ref", ""))):
            filters = min(number(location, "rowPageCount"), LAST_ROW)
            found.keep(sheet.index, area._replace(top=area.top - filters - 1 if filters else area.top))


def _spread(area: Area, row: int, column: int) -> Area:
    return Area(area.top - row, area.left - column, area.bottom - row, area.right - column)


def _name_of(element: Element) -> str:
    return (element.attributes.get("displayName") or element.attributes.get("name", "")).upper()
