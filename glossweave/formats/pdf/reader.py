"""Reads a page into frames."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import median
from typing import Any

import pikepdf

from glossweave.formats.pdf.blocks import find_blocks
from glossweave.formats.pdf.canvas import FREE, Canvas, Rendering
from glossweave.formats.pdf.content import Picture, Shape, Shown, Walk
from glossweave.formats.pdf.decorations import attach_links, attach_shapes
from glossweave.formats.pdf.fonts import PLAIN, Font, Fonts
from glossweave.formats.pdf.formulas import is_prose, mark_kept
from glossweave.formats.pdf.frames import Bar, Frame, Page, Style, Text
from glossweave.formats.pdf.geometry import Box, View, union
from glossweave.formats.pdf.glyphs import Glyph, lay_out
from glossweave.formats.pdf.lines import Line, find_lines, text_of
from glossweave.formats.pdf.objects import annotations
from glossweave.formats.pdf.rooms import Room, find_rooms
from glossweave.formats.pdf.spans import SpanReader

_MOST_VIEWS = 8
# Office stretches Arabic words with a stroke that it then names as a letter, and misnames others too.
_STAMMER = re.compile(r"([\u0621-\u063a\u0641-\u064a])\1\1")


class PageReader:
    def __init__(self, number: int, source: pikepdf.Page, shown: Any, fonts: Fonts, has_code: bool) -> None:
        self._source, self._fonts, self._has_code = source, fonts, has_code
        self._rendering = Rendering(shown)
        self._page = Page(number)
        self._drawn = list(walk := Walk(source, fonts))
        if walk.lacks_font:
            self._page.notes.append("text in a font that the file does not define is not translated")

    def read(self) -> Page:
        page = self._page
        views = lay_out(
            page.number, self._rendering.paper, (each for each in self._drawn if isinstance(each, Shown))
        )
        found: dict[View, tuple[Canvas, list[Line]]] = {}
        if views:
            self._rendering.draw()
        # Letters along a curve each have an angle of their own.
        largest = sorted(views, key=lambda view: -len(views[view]))[:_MOST_VIEWS]
        straight = [view for view in largest if len(views[view]) > (3 if view.angle % 90 else 1)]
        curved = [glyph for view, glyphs in views.items() if view not in straight for glyph in glyphs]
        for view, glyphs in views.items():
            if view in straight:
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
            pictured = any(isinstance(each, Picture) for each in self._drawn)
            page.notes.append(
                "no text; if it is a scan, add its text with OCRmyPDF" if pictured else "no text"
            )
        if any(a.get("/Subtype") != "/Link" and _has_text(a) for _, a in annotations(self._source)):
            page.notes.append("comments and form fields are not translated")
        return page

    def _visible(self, glyphs: Sequence[Glyph], canvas: Canvas) -> list[Glyph]:
        """Those that can be seen, and those that a scan shows in their place. Hidden text stays hidden."""
        pictures = [each.box.through(canvas.view.matrix) for each in self._drawn if isinstance(each, Picture)]
        width, height = canvas.view.size
        shown = {g for g in glyphs if g.run.shown.state.mode != 3 and canvas.shows_text(g.ink)}
        shown -= self._under_panels(glyphs, shown, canvas.view)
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

    def _under_panels(self, glyphs: Sequence[Glyph], shown: set[Glyph], view: View) -> set[Glyph]:
        """A panel that hides one glyph hides all under it, also where other text is written on top."""
        hidden = [glyph for glyph in glyphs if glyph not in shown and glyph.run.shown.state.mode != 3]
        covered: set[Glyph] = set()
        for panel in (each for each in self._drawn if hidden and isinstance(each, Shape) and each.is_panel):
            box = panel.box.through(view.matrix)
            if any(_under(box, panel.after, hidden)):
                covered.update(_under(box, panel.after, glyphs))
        return covered

    def _frames(self, lines: list[Line], across: list[Box], canvas: Canvas) -> list[Frame]:
        for line in lines:
            mark_kept(line, self._has_code)
        scanned = [line for line in lines if line.glyphs[0].scanned]
        covers = {line.glyphs[0]: _cover(line, canvas) for line in scanned}
        usual = median(line.size for line in scanned for _ in line.glyphs) if scanned else 0
        if drawn := [
            line for line in scanned if _is_lettering(line, covers[line.glyphs[0]][0], usual, canvas)
        ]:
            self._page.notes.append("large lettering that is part of a picture is not translated")
            lines = [line for line in lines if line not in drawn]
            covers = {line.glyphs[0]: covers[line.glyphs[0]] for line in scanned if line not in drawn}
        for line in scanned:  # a reading's sizes are estimates
            line.size = usual if abs(line.size - usual) < 0.2 * usual else line.size
        for box, _, _ in covers.values():
            canvas.claim(box.grown(1), FREE)
        attach_shapes(lines, (each for each in self._drawn if isinstance(each, Shape)), canvas)
        self._page.links |= attach_links(self._source, lines, canvas)
        unreadable = _unreadable(lines)
        if unreadable or any(map(_lacks_a_letter, lines)):
            self._page.notes.append(
                "some text is not translated, as its font does not say which letters it draws;"
                " `ocrmypdf --force-ocr` can read it"
            )
        prose, staying = [], []
        for block in find_blocks(lines, canvas):
            if any(map(is_prose, block.lines)) and unreadable.isdisjoint(block.lines):
                prose.append(block)
            else:
                staying += block.lines
        if self._has_code and any(map(_is_code, staying)):
            self._page.notes.append("lines in fixed-width type are kept as code")
        others = [union(g.ink for g in line.marker + line.glyphs + line.leader) for line in staying]
        reader = SpanReader(canvas.view, self._fonts.colours)
        frames = {
            room: _frame(room, reader, canvas.view, covers)
            for room in find_rooms(prose, others + across, lines, canvas)
        }
        for room, frame in frames.items():
            frame.above = frames[room.above] if room.above else None
        return list(frames.values())


def _under(box: Box, after: int, glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    for glyph in takewhile(lambda glyph: glyph.number < after, glyphs):
        if box.holds(*glyph.ink[:2]) and box.holds(*glyph.ink[2:]):
            yield glyph


def _has_text(annotation: Any) -> bool:
    return annotation.get("/Subtype") == "/Widget" or bool(str(annotation.get("/Contents", "")).strip())


def _unreadable(lines: Sequence[Line]) -> set[Line]:
    """The lines whose glyphs have no letters, or the wrong ones."""
    stammering = [line for line in lines if _STAMMER.search(line.text)]
    misnamed = {_font_of(line) for line in stammering} if len(stammering) > 2 else set()
    return {line for line in lines if _is_nameless(line) or _font_of(line) in misnamed}


def _font_of(line: Line) -> Font:
    return line.glyphs[len(line.glyphs) // 2].run.shown.font


def _lacks_a_letter(line: Line) -> bool:
    """Whether a glyph without a name stands among letters of its own font."""
    return any(
        not glyph.text and before.text.isalpha() and after.text.isalpha() and glyph.run is after.run
        for before, glyph, after in zip(line.glyphs, line.glyphs[1:], line.glyphs[2:], strict=False)
    )


def _is_code(line: Line) -> bool:
    return sum(glyph.run.face.kind == "mono" and glyph.text.isalpha() for glyph in line.glyphs) > 3


def _is_nameless(line: Line) -> bool:
    letters = [glyph for glyph in line.glyphs if glyph.run.face.kind not in ("math", "ornament")]
    unknown = [glyph for glyph in letters if not (glyph.text and glyph.text.isprintable())]
    return len(unknown) > max(3, len(line.glyphs) / 3)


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


def _is_lettering(line: Line, cover: Box, usual: float, canvas: Canvas) -> bool:
    """Whether its cover would cut through a picture, such as a seal."""
    edges = cover._replace(y1=cover.y0 + 1), cover._replace(y0=cover.y1 - 1)
    return line.size > 2 * usual and any(map(canvas.has_ink, edges))


def _frame(room: Room, reader: SpanReader, view: View, covers: dict[Glyph, Cover]) -> Frame:
    block, lines = room.block, room.block.lines
    spans, marker = reader.spans(lines), lines[0].marker
    glyphs = [glyph for line in lines for glyph in line.marker + line.glyphs + line.leader + line.silent]
    own = [covers[glyph] for glyph in glyphs if glyph in covers]
    if own:  # what a scan shows cannot be drawn again, so all of it is set in type
        style = Style(PLAIN, own[0][2])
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
        inset=room.inset,
        first_indent=lines[0].x0 - start if aligned else 0,
        indent=min(line.x0 for line in lines[1:] or lines) - start if aligned else 0,
        spare=block.box.x1 - lines[-1].x1,
        runs_on=block.runs_on,
        in_row=lines[0].in_row,
        may_turn=room.may_turn,
        marker=reader.kept(marker, lines[0]) if marker else None,
        has_leader=bool(lines[-1].leader),
        glyphs=[glyph.number for glyph in glyphs],
        shapes=[number for line in lines for number in line.shapes],
        covers=[Bar(box, paper) for box, paper, _ in own],
    )
