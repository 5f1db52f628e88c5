"""Reads each page of a PDF into frames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

import pikepdf
import pypdfium2

from glossweave.formats.pdf.blocks import Block, find_blocks
from glossweave.formats.pdf.canvas import FREE, Canvas, Rendering
from glossweave.formats.pdf.content import Picture, Shape, Shown, Walk
from glossweave.formats.pdf.decorations import annotations, attach_links, attach_shapes
from glossweave.formats.pdf.fonts import Face, Font, Fonts
from glossweave.formats.pdf.formulas import is_prose, mark_kept
from glossweave.formats.pdf.frames import Bar, Frame, Page, Style, Text
from glossweave.formats.pdf.geometry import Box, View, union
from glossweave.formats.pdf.glyphs import Glyph, lay_out
from glossweave.formats.pdf.lines import Line, find_lines, text_of
from glossweave.formats.pdf.probe import probe
from glossweave.formats.pdf.rooms import Room, find_rooms
from glossweave.formats.pdf.spans import SpanReader

_MOST_CODE = 0.8  # with a larger share of fixed-width text, a document is a typescript
_PAGES_AT_A_TIME = 50  # PDFium keeps what it has read until a document is closed


def read_pages(pdf: pikepdf.Pdf, data: bytes, fonts: Fonts) -> Iterator[Page]:
    used: Counter[Font] = Counter()
    for page in pdf.pages:
        for drawn in Walk(page, fonts):
            if isinstance(drawn, Shown):
                used[drawn.font] += len(drawn.codes)
                fonts.colours[drawn.state.fill] = fonts.colours[drawn.state.stroke] = (0, 0, 0)
            elif isinstance(drawn, Shape):
                fonts.colours[drawn.paint] = (0, 0, 0)
    probe(pdf, fonts)
    has_code = (
        sum(count for font, count in used.items() if font.face.kind == "mono") < _MOST_CODE * used.total()
    )
    for start in range(0, len(pdf.pages), _PAGES_AT_A_TIME):
        with pypdfium2.PdfDocument(data) as document:
            for number, page in enumerate(pdf.pages[start : start + _PAGES_AT_A_TIME], start):
                shown = document[number]
                yield _PageReader(number, page, shown, fonts, has_code).read()
                shown.close()


class _PageReader:
    def __init__(self, number: int, source: pikepdf.Page, shown: Any, fonts: Fonts, has_code: bool) -> None:
        self._source, self._fonts, self._has_code = source, fonts, has_code
        self._rendering = Rendering(shown)
        self._page = Page(number, self._rendering.paper)
        self._drawn = list(Walk(source, fonts))

    def read(self) -> Page:
        page = self._page
        views = lay_out(page.number, page.paper, (each for each in self._drawn if isinstance(each, Shown)))
        found: dict[View, tuple[Canvas, list[Line]]] = {}
        if views:
            self._rendering.draw()
        # Letters along a curve each have an angle of their own.
        curved = [glyph for glyphs in views.values() if len(glyphs) == 1 for glyph in glyphs]
        for view, glyphs in views.items():
            if len(glyphs) > 1:
                canvas = Canvas(self._rendering, view)
                found[view] = canvas, find_lines(self._visible(glyphs, canvas), canvas)
        for view, (canvas, lines) in found.items():
            across = [
                line.box.through(other.matrix.inverse() @ view.matrix)
                for other, (_, theirs) in found.items()
                if other != view and (other.angle - view.angle) % 90 == 0
                for line in theirs
            ]
            page.frames += self._frames(lines, across, canvas) if lines else []
        if sum(glyph.text.isalpha() for glyph in curved) > 3:
            page.notes.append("text along a curve is not translated")
        if not any(lines for _, lines in found.values()):
            page.is_picture = any(isinstance(each, Picture) for each in self._drawn)
            page.notes.append(
                "no text; if it is a scan, add its text with OCRmyPDF" if page.is_picture else "no text"
            )
        if any(a.get("/Subtype") != "/Link" and _has_text(a) for _, a in annotations(self._source)):
            page.notes.append("comments and form fields are not translated")
        return page

    def _visible(self, glyphs: Sequence[Glyph], canvas: Canvas) -> list[Glyph]:
        """Those that can be seen, and those that a scan shows in their place. Hidden text stays hidden."""
        pictures = [each.box.through(canvas.view.matrix) for each in self._drawn if isinstance(each, Picture)]
        width, height = canvas.view.size
        shown = {g for g in glyphs if g.run.shown.state.mode != 3 and canvas.shows_text(g.ink)}
        under_scan = len(shown) < len(glyphs) / 10 and any(
            box.width * box.height > 0.8 * width * height for box in pictures
        )
        for glyph in glyphs:
            if glyph not in shown and (under_scan or glyph.run.shown.state.mode == 3):
                inside = any(box.holds(glyph.middle, glyph.y) for box in pictures)
                glyph.scanned = inside and bool(glyph.text) and canvas.has_ink(glyph.ink.grown(glyph.size))
        if any(4 <= glyph.run.shown.state.mode <= 7 for glyph in glyphs):
            self._page.notes.append("text that is filled with a picture is not translated")
        return [g for g in glyphs if (g.scanned or g in shown) and g.run.shown.state.mode < 4]

    def _frames(self, lines: list[Line], across: list[Box], canvas: Canvas) -> list[Frame]:
        for line in lines:
            mark_kept(line, self._has_code)
        covers = {line: _cover(line, canvas) for line in lines if line.glyphs[0].scanned}
        usual = median(line.size for line in covers for _ in line.glyphs) if covers else 0
        for line in covers:  # a reading's sizes are estimates
            line.size = usual if abs(line.size - usual) < 0.2 * usual else line.size
        for box, _, _ in covers.values():
            canvas.claim(box.grown(1), FREE)
        attach_shapes(lines, (each for each in self._drawn if isinstance(each, Shape)), canvas)
        self._page.links |= attach_links(self._source, lines, canvas)
        if unreadable := sum(map(_is_unreadable, lines)):
            self._page.notes.append(
                f"{unreadable} of its lines are not translated, as their font does not say which letters it draws;"
                " `ocrmypdf --force-ocr` can read them"
            )
        blocks = find_blocks(lines, canvas)
        prose = [block for block in blocks if _is_translated(block)]
        others = [
            union(g.ink for g in line.marker + line.glyphs + line.leader)
            for b in blocks
            if b not in prose
            for line in b.lines
        ]
        reader = SpanReader(canvas.view, self._fonts.colours)
        frames = {
            room: _frame(room, reader, canvas.view, covers)
            for room in find_rooms(prose, others + across, lines, canvas)
        }
        for room, frame in frames.items():
            frame.above = frames[room.above] if room.above else None
        return list(frames.values())


def _has_text(annotation: Any) -> bool:
    return annotation.get("/Subtype") == "/Widget" or bool(str(annotation.get("/Contents", "")).strip())


def _is_unreadable(line: Line) -> bool:
    letters = [glyph for glyph in line.glyphs if glyph.run.face.kind not in ("math", "ornament")]
    unknown = [glyph for glyph in letters if not (glyph.text and glyph.text.isprintable())]
    return len(unknown) > max(3, len(line.glyphs) / 3)


def _is_translated(block: Block) -> bool:
    return any(map(is_prose, block.lines)) and not any(map(_is_unreadable, block.lines))


Cover = tuple[Box, tuple[int, ...], tuple[int, ...]]


def _cover(line: Line, canvas: Canvas) -> Cover:
    """The box that hides a scanned line, and the colours of its paper and its letters."""
    box, step = union(glyph.ink for glyph in line.marker + line.glyphs), 0.1 * line.size
    # A reading is placed only roughly, so each side moves out until it cuts no ink.
    for side, inner, steps in (("y0", "y1", 3), ("y1", "y0", 3), ("x0", "x1", 8), ("x1", "x0", 8)):
        outwards = step if side[1] == "1" else -step
        for _ in range(steps):
            edge = getattr(box, side)
            box = box._replace(**{side: edge + outwards})
            if not canvas.has_ink(box._replace(**{inner: edge})):
                break
    return box, *canvas.paper_and_ink(box)


def _frame(room: Room, reader: SpanReader, view: View, covers: dict[Line, Cover]) -> Frame:
    block, lines = room.block, room.block.lines
    spans, marker = reader.spans(lines), lines[0].marker
    if lines[0] in covers:  # what a scan shows cannot be drawn again, so all of it is set in type
        style = Style(Face("", "serif", bold=False, italic=False), covers[lines[0]][2])
        spans = [Text(span.text, style) for span in spans]
        spans, marker = [Text(f"{text_of(marker)} ", style), *spans] if marker else spans, []
    start, aligned = room.box.x0, room.align in ("start", "justify")
    return Frame(
        view=view,
        spans=spans,
        box=block.box,
        size=block.size,
        pitch=block.pitch,
        baseline=lines[0].y,
        lines=len(lines),
        room=room.box,
        align=room.align,
        first_indent=lines[0].x0 - start if aligned else 0,
        indent=min(line.x0 for line in lines[1:] or lines) - start if aligned else 0,
        spare=block.box.x1 - lines[-1].x1,
        runs_on=block.runs_on,
        in_row=lines[0].in_row,
        may_turn=room.may_turn,
        marker=reader.kept(marker, lines[0]) if marker else None,
        has_leader=bool(lines[-1].leader),
        glyphs=[g.number for line in lines for g in line.marker + line.glyphs + line.leader + line.silent],
        shapes=[number for line in lines for number in line.shapes],
        covers=[Bar(*covers[line][:2]) for line in lines if line in covers],
    )
