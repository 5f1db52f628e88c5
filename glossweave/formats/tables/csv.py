"""CSV and TSV. A translated cell is rewritten, and every other byte stays."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from glossweave.formats.base import Format, ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import Decoded, decode
from glossweave.formats.html.fragments import fragment_slots
from glossweave.formats.office.rich_text import plain_text, slot_for, text_runs
from glossweave.formats.splice import Lines, Patch, Slot, skeleton, splice
from glossweave.formats.tables.addresses import CellLayouts
from glossweave.formats.tables.csv_choice import Choice, filled
from glossweave.formats.tables.records import Field, delimiter_of, records, spelled_field
from glossweave.text.segments import Segment

_AS_IS = RenderOptions()
_STRETCHES_IN_A_CELL = 1000
_HTML = re.compile(r"</(?:p|div|li|h\d|td|b|i|a|em|strong|span)>|<br ?/?>", re.IGNORECASE)
# Where a spreadsheet would see a formula, an apostrophe keeps it text. It may split a row at any delimiter.
_FORMULA = r"(?:^(?='*\s*[=+\-@＝＋－＠])|(?<=[,;\t\r\n])(?='*=))"
_UNGUARDED, _GUARDED = re.compile(_FORMULA), re.compile(f"{_FORMULA}'")
_SIGN_AND_WORDS = re.compile(r"[-+@][^=(|!]*")  # it calls no function and no other program


class _Cell(NamedTuple):
    field: Field
    text: str  # without the apostrophes that guard it
    slots: Sequence[Slot]  # their spans lie in `text`


@dataclass(frozen=True)
class _Table:
    decoded: Decoded
    delimiter: str
    rows: Sequence[Sequence[Field]]
    cells: Sequence[_Cell]
    notes: Sequence[str]
    links: Collection[tuple[str, str]] = ()

    @cached_property
    def segments(self) -> list[Segment]:
        return [slot.segment for cell in self.cells for slot in cell.slots]

    @property
    def structure(self) -> object:
        return [len(row) for row in self.rows]

    @property
    def skeleton(self) -> list[str]:
        """Blind to quoting, which a spreadsheet changes when it saves."""
        translated = {cell.field.start: cell for cell in self.cells}
        pieces: list[list[str]] = [[]]
        for row in self.rows:
            for field in row:
                cell = translated.get(field.start)
                first, *rest = skeleton(cell.text, cell.slots) if cell else [field.text]
                pieces[-1].append(first)
                pieces += [[piece] for piece in rest]
        return [" ".join(piece) for piece in pieces]

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        for note in self.notes:
            options.warn(note)
        patches, rest = [], iter(translations)
        for field, text, slots in self.cells:
            if (written := splice(text, slots, list(islice(rest, len(slots))))) != text:
                spelled = spelled_field(_guarded(written, field), self.delimiter, was_quoted=field.is_quoted)
                patches.append(Patch(field.start, field.end, spelled))
        return self.decoded.encode(splice(self.decoded.text, [], [], patches))


def _guarded(text: str, source: Field) -> str:
    """Keeps a translation from becoming a formula. A bullet or an @name that its source began with stays."""
    if text[:1] == source.text[:1] and _SIGN_AND_WORDS.fullmatch(text):
        return text
    return _UNGUARDED.sub("'", text)


def _parse(usual_delimiter: str, data: bytes, options: ParseOptions) -> _Table:
    decoded = decode(data, options.encoding)
    delimiter = delimiter_of(decoded.text, usual_delimiter)
    rows = list(records(decoded.text, delimiter))
    layouts, lines = CellLayouts(options.layout), Lines(decoded.text)
    choice = None if layouts.reading_back else Choice(rows, options.columns)
    cells = []
    for row, column, field in filled(rows):
        if choice and not choice.takes(row, column, field.text):
            continue
        text = _GUARDED.sub("", field.text) if "'" in field.text else field.text
        line, description = lines.at(field.start), choice.description(row, column) if choice else ""
        slots = [
            replace(
                slot,
                segment=replace(slot.segment, line=line, kind="cell", description=description, written=""),
            )
            for slot in _slots(text, layouts, layouts.go_to(0, row, column, _STRETCHES_IN_A_CELL))
            if choice or slot.stretch in layouts.known
        ]
        if slots:
            cells.append(_Cell(field, text, layouts.settle(text, slots)))
    return _Table(decoded, delimiter, rows, cells, choice.notes() if choice else [])


def _slots(text: str, layouts: CellLayouts, first: int) -> list[Slot]:
    """A cell's first stretch is its plain text. If it holds HTML, the stretches after that are its blocks."""
    if first not in layouts.known and _HTML.search(text):
        layouts.next()
        return fragment_slots(text, 0, len(text), Lines(""), str, layouts)
    slot = slot_for(list(text_runs(text)), (0, len(text)), layouts, plain_text)
    return [slot] if slot else []


CSV = Format(partial(_parse, ","))
TSV = Format(partial(_parse, "\t"))
