"""Keeps translated text inside its shape or table, and sets its direction.

A translation may take as much room as its box has, or as its source took if that is more.
Beyond that it shrinks.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glossweave.formats.office.drawing import made_horizontal
from glossweave.formats.office.looks import shrunk
from glossweave.formats.office.measuring import EMU, WHOLE, Paragraph, height, paragraphs_of, size_of, widest
from glossweave.formats.office.package import number
from glossweave.formats.office.text_styles import Template, TextStyle, amount, present, setting, text_style
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, markup_of, start_tag
from glossweave.formats.xml_part import retagged
from glossweave.text.languages import Language

_SMALLEST, _LEGIBLE, _STEP = 0.5, 0.7, 0.025
_SLACK = 1.001
_INSETS = {"lIns": 91_440, "rIns": 91_440, "tIns": 45_720, "bIns": 45_720}
_MARGINS = dict(zip(("marL", "marR", "marT", "marB"), _INSETS.values(), strict=True))
_TEXT_SHARE = {"ellipse": 0.71, "diamond": 0.5, "flowChartDecision": 0.5, "triangle": 0.5}  # of each side
_AUTOFIT = ("noAutofit", "normAutofit", "spAutoFit")
_MIRRORED = {"l": "r", "r": "l"}


class _Cell(NamedTuple):
    paragraphs: list[Paragraph]
    width: float
    margins: float


@dataclass(frozen=True)
class Boxes:
    """For one part."""

    target: Language
    place: str
    warn: Callable[[str], None]
    templates: Sequence[Template] = ()
    defaults: Element | None = None

    def patches(self, source: Element, output: Element, zoom: Sequence[float] = (1, 1)) -> Iterator[Patch]:
        """Both elements are the same one, before and after translation. A group may `zoom` its shapes."""
        if output.local in ("sp", "tbl") and _text_of(source) != _text_of(output):
            is_table = output.local == "tbl"
            for holder in output.find_all("tc") if is_table else [output]:
                yield from self._directions(holder)
            yield from self._fit_table(source, output) if is_table else self._fit_shape(source, output, zoom)
        elif output.local != "sp":
            if frame := output.child("grpSpPr", "xfrm"):
                outer, inner = _extent(frame.child("ext")), _extent(frame.child("chExt"))
                zoom = [z * (o / i if o and i else 1) for z, o, i in zip(zoom, outer, inner, strict=True)]
            for before, after in zip(source.elements, output.elements, strict=False):
                yield from self.patches(before, after, zoom)

    def _style(self, holder: Element) -> TextStyle:
        return text_style(holder, self.templates, self.defaults)

    def _paragraphs(self, holder: Element) -> list[Paragraph]:
        body = holder.child("txBody")
        return paragraphs_of(body, self._style(holder)) if body else []

    def _directions(self, holder: Element) -> Iterator[Patch]:
        style = self._style(holder)
        for paragraph in holder.find_all("p"):
            inherited = style.of_paragraph(paragraph)
            if (
                paragraph.child("r")
                and (setting(inherited, "rtl") in ("1", "true")) != self.target.right_to_left
            ):
                side = setting(inherited, "algn") or "l"
                changes = {"rtl": str(int(self.target.right_to_left)), "algn": _MIRRORED.get(side, side)}
                if own := paragraph.child("pPr"):
                    yield retagged(own, changes)
                else:
                    added = start_tag(f"{paragraph.prefix}pPr", changes, "/>")
                    yield Patch(paragraph.inner_start, paragraph.inner_start, added)

    def _fit_shape(self, source: Element, output: Element, zoom: Sequence[float]) -> Iterator[Patch]:
        style, body = self._style(output), output.child("txBody", "bodyPr")
        if body is None:
            return
        turned = list(made_horizontal(body, self.target))
        box = _text_box(
            style, zoom, is_vertical=not turned and setting(style.bodies, "vert") not in ("", "horz")
        )
        if box is None:
            yield from turned
            return
        before, after = self._paragraphs(source), self._paragraphs(output)
        wraps = setting(style.bodies, "wrap") != "none"
        start = min(max(number(body.child("normAutofit"), "fontScale", WHOLE) / WHOLE, 0.01), 1)
        line = box[0] if wraps else math.inf
        most_width = max(box[0], widest(before, wraps=wraps) * start) * _SLACK
        most_height = max(box[1], height(before, line, start)) * _SLACK
        longest = widest(after, wraps=wraps)

        def fits(scale: float) -> bool:
            return longest * scale <= most_width and height(after, line, scale) <= most_height

        narrow = _largest(lambda scale: longest * scale <= most_width, start, _SMALLEST)
        scale = _largest(fits, narrow, _SMALLEST)
        name = next((found.attributes.get("name") for found in output.find_all("cNvPr")), "")
        text = f"{self.place}: the text of {repr(name) if name else 'a shape'}"
        if not fits(scale):
            self.warn(f"{text} does not fit its box, even at {scale:.0%} of its size")
        elif scale < start * _LEGIBLE:
            self.warn(f"{text} was shrunk to {scale:.0%} to fit its box")
        # Autofit looks at the height alone, so a word or a line that is too wide needs smaller type.
        if narrow < start:
            yield from self._resized(output, narrow / start)
        if scale < narrow:
            yield _with_autofit(body, start * scale / narrow, {"vert": "horz"} if turned else {})
        else:
            yield from turned

    def _fit_table(self, source: Element, output: Element) -> Iterator[Patch]:
        """A table has no autofit, and its rows grow. Its type sizes are set instead."""
        most, rows = _table_height(self._rows(source), 1) * _SLACK, self._rows(output)
        scale = _largest(lambda scale: _table_height(rows, scale) <= most, 1, _LEGIBLE)
        if (growth := _table_height(rows, scale) - most) > 1:
            self.warn(
                f"{self.place}: a table grew by about {growth:.0f} pt, even with its text at {scale:.0%}"
            )
        for cell in output.find_all("tc") if scale < 1 else ():
            yield from self._resized(cell, scale)

    def _resized(self, holder: Element, scale: float) -> Iterator[Patch]:
        style = self._style(holder)
        for paragraph in holder.find_all("p"):
            inherited = style.of_paragraph(paragraph)
            for run in (found for found in paragraph.find_all("r") if found.children):
                properties, at = run.child("rPr"), run.inner_start
                size = max(int(size_of(properties, inherited) * scale) // 50 * 50, 100)
                yield shrunk(properties or Element(f"{run.prefix}rPr", {}, at, at, at, at), size)

    def _rows(self, table: Element) -> list[tuple[float, list[_Cell]]]:
        """Each row's least height, and its cells. One that spans rows is taken to fit."""
        widths = [number(column, "w") / EMU for column in table.find_all("gridCol")]
        rows = []
        for row in table.find_all("tr"):
            cells = []
            for index, cell in enumerate(found for found in row.elements if found.local == "tc"):
                if number(cell, "rowSpan", 1) == 1:
                    sides = [
                        number(cell.child("tcPr"), name, usual) / EMU for name, usual in _MARGINS.items()
                    ]
                    width = sum(widths[index : index + number(cell, "gridSpan", 1)]) - sum(sides[:2])
                    cells.append(_Cell(self._paragraphs(cell), width, sum(sides[2:])))
            rows.append((number(row, "h") / EMU, cells))
        return rows


def _table_height(rows: Sequence[tuple[float, list[_Cell]]], scale: float) -> float:
    return sum(
        max([least, *(height(cell.paragraphs, cell.width, scale) + cell.margins for cell in cells)])
        for least, cells in rows
    )


def _largest(fits: Callable[[float], bool], start: float, smallest: float) -> float:
    scale = start
    while not fits(scale) and scale > smallest:
        scale = max(round(scale - _STEP, 5), smallest)
    return scale


def _text_box(style: TextStyle, zoom: Sequence[float], *, is_vertical: bool) -> tuple[float, float] | None:
    """The length of a line and the room for lines, if the shape has a size."""
    shape = style.shapes[0]
    inner = shape.child("txXfrm", "ext")
    extents = present([inner, *(one.child("spPr", "xfrm", "ext") for one in style.shapes)])
    if not extents or not all(_extent(extents[0])):
        return None
    share = 1 if inner else _TEXT_SHARE.get(setting([shape.child("spPr", "prstGeom")], "prst"), 1)
    insets = [amount(style.bodies, name, usual) / EMU for name, usual in _INSETS.items()]
    width, tall = (side * factor * share for side, factor in zip(_extent(extents[0]), zoom, strict=True))
    line, room = width - sum(insets[:2]), tall - sum(insets[2:])
    if is_vertical:
        line, room = room, line
    columns = max(amount(style.bodies, "numCol", 1), 1)
    return line / columns, room * columns


def _with_autofit(body: Element, scale: float, changes: dict[str, str]) -> Patch:
    """Rewrites a `bodyPr` so that Office shrinks the text on overflow, starting at this scale."""
    present_fit = body.child("normAutofit")
    fit = {**(present_fit.attributes if present_fit else {}), "fontScale": str(round(scale * WHOLE))}
    children = [markup_of(child) for child in body.elements if child.local not in _AUTOFIT]
    children.insert(1 if body.child("prstTxWarp") else 0, start_tag(f"{body.prefix}normAutofit", fit, "/>"))
    opening = start_tag(body.name, {**body.attributes, **changes})
    return Patch(body.start, body.end, f"{opening}{''.join(children)}</{body.name}>")


def _extent(extent: Element | None) -> tuple[float, float]:
    return number(extent, "cx") / EMU, number(extent, "cy") / EMU


def _text_of(element: Element) -> str:
    return "".join(text.text for text in element.find_all("t"))
