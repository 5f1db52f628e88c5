"""Finds the cells whose words a formula reads. Translating those would change what it calculates.

A reference counts unless it is known not to look at words, as in `SUM(A:C)` or `A1=""`.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, TypeVar

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING
from glossweave.formats.office.skipped import some
from glossweave.formats.tables.addresses import IN_PLACE, LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area, area_of
from glossweave.formats.tables.formulas import Call, Expression, Token, parse_formula, whole_number

MAX_REFERENCES = 10_000_000

T = TypeVar("T")
# A sheet's index, a row and a column.
Address = tuple[int, int, int]
Range = tuple[int, Area]

_BLIND_TO_WORDS = frozenset(
    "SUM SUMSQ SUMPRODUCT PRODUCT AVERAGE AVERAGEA MEDIAN MODE MIN MAX MINA MAXA LARGE SMALL RANK RANK.EQ "  # noqa: SIM905
    "STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P PERCENTILE QUARTILE SUBTOTAL AGGREGATE NPV IRR COUNT "
    "COUNTA COUNTBLANK ROW ROWS COLUMN COLUMNS ISBLANK ISTEXT ISNONTEXT ISNUMBER ISERROR ISERR ISNA".split()
)
_SUMMED_ARGUMENT = {"SUMIF": 2, "AVERAGEIF": 2, "SUMIFS": 0, "AVERAGEIFS": 0, "MINIFS": 0, "MAXIFS": 0}
_MAIN_ARGUMENT = {"INDEX": 0, "OFFSET": 0, "VLOOKUP": 1, "HLOOKUP": 1}  # the range that they pick from
_FROM_ANY_CELL = Area(-LAST_ROW, -LAST_COLUMN, LAST_ROW, LAST_COLUMN)
_COLUMN_NAME = re.compile(r"\[@?((?:[^\[\]']|'.)*+)\]")
_ON_ANY_SHEET = re.compile(r"'?!([$\w:]+)")
_WORD = re.compile(r"[^\W\d]{2}")


class Table(NamedTuple):
    sheet: int
    area: Area
    columns: Sequence[str]
    has_header: bool


class _Place(NamedTuple):
    """Where a formula stands."""

    name: str
    sheet: int
    spread: Area
    is_validation: bool
    depth: int = 0


class Dependencies:
    def __init__(
        self,
        texts: Mapping[Address, str],
        sheets: Sequence[str] = ("",),
        names: Mapping[tuple[int | None, str], str] | None = None,
        tables: Mapping[str, Table] | None = None,
    ) -> None:
        """`names` are formulas by their sheet, if any, and name. All names and tables are in capitals."""
        self._texts = texts
        self._sheets = {name.upper(): index for index, name in enumerate(sheets)}
        self._names, self._tables = names or {}, tables or {}
        self._ranges: set[Range] = set()
        self._expanded: dict[tuple[int, str, bool], list[Range]] = {}
        self._steps = 0
        self._unbounded: dict[str, None] = {}  # the places of formulas that may read any cell
        self._with_words: dict[str, None] = {}  # and of those that hold text of their own

    def keep(self, sheet: int, area: Area | None) -> None:
        if area:
            self._ranges.add((sheet, area))

    def add(
        self,
        formula: str,
        place: str,
        sheet: int = 0,
        spread: Area = IN_PLACE,
        *,
        is_validation: bool = False,
    ) -> None:
        """Notes what a formula reads. For `spread`, see `area_of`."""
        self._ranges.update(self._formula(formula, _Place(place, sheet, spread, is_validation), reads=True))

    def ranges_of(self, formula: str, sheet: int) -> list[Range]:
        """What a formula refers to, without keeping its words. The headers that it names are still kept."""
        return self._formula(formula, _Place("", sheet, IN_PLACE, is_validation=True), reads=False)

    def kept(self, *, trust_the_user: bool) -> set[Address]:
        """The text cells that are read. If any may be, that is all, unless the user chose the columns."""
        if self._unbounded and not trust_the_user:
            return set(self._texts)
        rows: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sheet, row, column in sorted(self._texts):
            rows[sheet][column].append(row)
        columns = {sheet: sorted(by_column) for sheet, by_column in rows.items()}
        kept: set[Address] = set()
        for sheet, area in self._ranges:
            for column in self._counted(columns.get(sheet, [])[_within(columns.get(sheet, []), *area[1::2])]):
                found = _within(rows[sheet][column], *area[::2])
                kept.update((sheet, row, column) for row in rows[sheet][column][found])
                del rows[sheet][column][found]
        return kept

    def notes(self, *, trust_the_user: bool) -> Iterator[str]:
        if self._unbounded:
            outcome = (
                "check its result" if trust_the_user else "no cell is translated unless you choose columns"
            )
            yield f"the formula in {some(self._unbounded)} may read any cell: {outcome}"
        if self._with_words:
            yield f"text inside formulas is not translated: {some(self._with_words)}"

    def _formula(self, formula: str, place: _Place, *, reads: bool) -> list[Range]:
        expression = parse_formula(formula)
        if expression is None or place.depth > MAX_NESTING // 2:
            self._unbounded[place.name] = None
            return []
        return self._value(expression, place, reads=reads)

    def _value(self, expression: Expression, place: _Place, *, reads: bool) -> list[Range]:
        """The ranges that an expression stands for, if it is a reference. What it reads on the way is kept.

        `reads` says whether the caller will read the words in those ranges.
        """
        place = place._replace(depth=place.depth + 1)
        match expression:
            case [only]:
                return self._term(only, place, reads=reads)
            case [only, Token("sign", "=" | "<>"), Token("string", "")]:
                self._term(only, place, reads=False)
                return []
            case [first, Token("sign", ":"), last]:
                return _spanned(
                    [*self._term(first, place, reads=reads), *self._term(last, place, reads=reads)]
                )
        found = [one for term in expression for one in self._term(term, place, reads=True)]
        self._ranges.update(_spanned(found) if Token("sign", ":") in expression else found)
        return []

    def _term(self, term: Token | Call, place: _Place, *, reads: bool) -> list[Range]:
        if isinstance(term, Call):
            return self._call(term, place, reads=reads)
        if term.kind == "string" and place.name and _WORD.search(term.text):
            self._with_words[place.name] = None
        if term.kind in ("string", "sign"):
            return []
        sheets = self._sheets_of(term.sheet, place.sheet)
        if term.kind == "table" or term.text.upper() in self._tables:
            return self._table(term.text, place) if sheets else []
        named = [one for sheet in sheets for one in self._name(term.text, place._replace(sheet=sheet), reads)]
        area = area_of(term.text, place.spread) if term.kind == "range" else None
        return self._counted([*named, *((sheet, area) for sheet in sheets if area)])

    def _call(self, call: Call, place: _Place, *, reads: bool) -> list[Range]:
        name, arguments = call
        main = _MAIN_ARGUMENT.get(name)
        found: list[Range] = []
        for index, argument in enumerate(arguments):
            if index == main:
                found = self._value(argument, place, reads=reads or name.endswith("LOOKUP"))
            elif name in _BLIND_TO_WORDS or _SUMMED_ARGUMENT.get(name) == index:
                self._value(argument, place, reads=False)
            else:
                ranges = self._value(argument, place, reads=True)
                self._ranges.update(ranges)
                found += ranges if main is None else []
        if name in ("VLOOKUP", "HLOOKUP"):
            self._ranges.update(_looked_up(found, call, place.spread))
            return []
        if name == "OFFSET":
            return [(sheet, _offset(area, arguments)) for sheet, area in found]
        if name == "INDIRECT":
            return self._indirect(arguments, found, place, reads=reads)
        # A function such as IF may return any of its references, and a name may stand for a function.
        return [*found, *self._name(name, place, reads=True)]

    def _indirect(
        self, arguments: Sequence[Expression], sources: Sequence[Range], place: _Place, *, reads: bool
    ) -> list[Range]:
        fixed = place._replace(spread=IN_PLACE)
        match arguments:
            case [[Token("string", text)]]:
                return self._formula(text, fixed, reads=reads)
            case [[*_, Token("sign", "&"), Token("string", text)]] if found := _ON_ANY_SHEET.fullmatch(text):
                if area := area_of(found[1]):
                    return self._counted([(sheet, area) for sheet in self._sheets.values()])
            case [[Token("range")]] if len(sources) == 1 and sources[0][1][:2] == sources[0][1][2:]:
                sheet, area = sources[0]
                if text := self._texts.get((sheet, area.top, area.left), ""):
                    return self._formula(text, fixed, reads=reads)
        if place.is_validation and reads:  # a drop-down list that depends on another one picks a name
            tables = [(table.sheet, table.area) for table in self._tables.values()]
            lists = (name for _, name in self._names if not name.startswith("_XLNM."))
            return self._counted(
                [*tables, *(one for name in lists for one in self._name(name, place, reads))]
            )
        if reads:
            self._unbounded[place.name] = None
        return []

    def _name(self, name: str, place: _Place, reads: bool) -> list[Range]:
        name = name.upper()
        formula = self._names.get((place.sheet, name)) or self._names.get((None, name))
        if not formula:
            return []
        key = place.sheet, name, reads
        if key not in self._expanded:
            self._expanded[key] = []  # it may refer to itself
            found = self._formula(formula, place._replace(spread=_FROM_ANY_CELL), reads=reads)
            self._expanded[key] = list(set(found))
        return self._counted(self._expanded[key])

    def _table(self, reference: str, place: _Place) -> list[Range]:
        """The ranges of `Sales[Region]` and the like. A header that is named there must stay."""
        name, bracket, rest = reference.partition("[")
        items = {re.sub("'(.)", r"\1", item).strip().upper() for item in _COLUMN_NAME.findall(bracket + rest)}
        own = (table for table in self._tables.values() if table.sheet == place.sheet)
        found: list[Range] = []
        for table in filter(None, [self._tables.get(name.upper())] if name else own):
            top, left, bottom, right = table.area
            columns = enumerate(self._counted(table.columns), left)
            if named := [column for column, header in columns if header.strip().upper() in items]:
                left, right = named[0], named[-1]
            if table.has_header:
                self._ranges.update((table.sheet, Area(top, column, top, column)) for column in named)
                top += 0 if items & {"#HEADERS", "#ALL"} else 1
            found.append((table.sheet, Area(top, left, bottom, right)))
        return found

    def _sheets_of(self, written: str, own: int) -> Sequence[int]:
        """The sheets of a reference: several for `First:Last`, and none if it names another workbook."""
        if written in ("", "[0]"):
            return [own]
        known = [self._sheets[name] for name in written.upper().split(":") if name in self._sheets]
        return range(min(known), max(known) + 1) if known else []

    def _counted(self, items: Sequence[T]) -> list[T]:
        self._steps += len(items) + 1
        if self._steps > MAX_REFERENCES:
            raise InputError(f"its formulas make more than the limit of {MAX_REFERENCES:,} references")
        return list(items)


def _within(numbers: Sequence[int], first: int, last: int) -> slice:
    return slice(bisect_left(numbers, first), bisect_right(numbers, last))


def _spanned(ranges: Iterable[Range]) -> list[Range]:
    """For each sheet, the one range that holds all of these."""
    areas: dict[int, list[Area]] = defaultdict(list)
    for sheet, area in ranges:
        areas[sheet].append(area)
    return [(sheet, reduce(Area.joined, found)) for sheet, found in areas.items()]


def _looked_up(tables: Sequence[Range], call: Call, spread: Area) -> Iterator[Range]:
    """The column that VLOOKUP searches and the one that it returns."""
    wanted = whole_number(call.arguments[2]) if len(call.arguments) > 2 else None
    # The range's own first column is not known if it is calculated, or shifts from cell to cell.
    moves = spread.left or spread.right or not _is_plain_range(call.arguments[1:2])
    for sheet, area in tables:
        if wanted is None or call.name == "HLOOKUP" or moves:
            yield sheet, area
        else:
            for column in (area.left, area.left + wanted - 1):
                yield sheet, area._replace(left=column, right=column)


def _is_plain_range(arguments: Sequence[Expression]) -> bool:
    match arguments:
        case [[Token("range" | "table")]]:
            return True
    return False


def _offset(area: Area, arguments: Sequence[Expression]) -> Area:
    """Where OFFSET may end up. Rows are taken to be any."""
    shift = whole_number(arguments[2]) if len(arguments) > 2 else None
    width = whole_number(arguments[4]) if len(arguments) > 4 and arguments[4] else 1
    if shift is None or width is None:
        return WHOLE_SHEET
    return Area(1, area.left + shift, LAST_ROW, area.right + shift + width - 1)
