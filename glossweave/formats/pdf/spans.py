"""Turns a block's glyphs into styled text, and into drawings of what is no prose."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from pikepdf import Matrix

from glossweave.formats.pdf.fonts import Paint
from glossweave.formats.pdf.frames import (
    LINE_END_HYPHEN,
    Bar,
    Colour,
    Drawing,
    Kept,
    Span,
    Stamp,
    Style,
    Text,
)
from glossweave.formats.pdf.geometry import Box, View, union
from glossweave.formats.pdf.glyphs import Glyph
from glossweave.formats.pdf.lines import UNSPACED, Line, text_of

_UNBROKEN = 5  # em; a longer formula or address may break


class SpanReader:
    def __init__(self, view: View, colours: Mapping[Paint, Colour]) -> None:
        self._view, self._colours, self._upright = view, colours, view.upright

    def spans(self, lines: Sequence[Line]) -> list[Span]:
        spans: list[Span] = []
        for line in lines:
            spans = joined(spans, list(self._spans_of(line)))
        return spans

    def _spans_of(self, line: Line) -> Iterator[Span]:
        for index, (style, members) in enumerate(groupby(line.glyphs, self._style)):
            glyphs = list(members)
            space = " " if index and glyphs[0].spaced else ""
            if style:
                yield Text(space + text_of(glyphs), style)
            else:
                yield from [Text(space, self._look(glyphs[0]))] if space else []
                yield self.kept(glyphs, line)

    def _style(self, glyph: Glyph) -> Style | None:
        return None if glyph.kept else self._look(glyph)

    def _look(self, glyph: Glyph) -> Style:
        return Style(
            glyph.run.face,
            self._colour(glyph),
            1 if glyph.scanned else glyph.run.shown.state.alpha,
            glyph.stroke,
            self._colours[glyph.tint] if glyph.tint else None,
            None if glyph.link is None else (self._view.page, glyph.link),
        )

    def _colour(self, glyph: Glyph) -> Colour:
        state = glyph.run.shown.state
        return self._colours[state.stroke if state.mode == 1 else state.fill]

    def kept(self, glyphs: Sequence[Glyph], line: Line) -> Kept:
        cuts, end = [0], glyphs[0].x1
        for index, glyph in enumerate([] if self._view.mirrored else glyphs[1:], 1):
            before = glyphs[index - 1]
            breaks = before.text in tuple("/=,+") or (glyph.spaced and glyph.run.face.kind == "mono")
            if (
                (glyph.link != before.link or (breaks and end - glyphs[cuts[-1]].x0 > _UNBROKEN * line.size))
                and glyph.x0 > end - 0.1 * line.size
                and not any(bar.box.x0 < end < bar.box.x1 for bar in line.bars)
            ):
                cuts.append(index)
            end = max(end, glyph.x1)
        pieces = [glyphs[start:stop] for start, stop in zip(cuts, [*cuts[1:], None], strict=True)]
        starts = [min(glyph.x0 for glyph in piece) for piece in pieces]
        drawings = [
            self._drawing(piece, line, start, stop)
            for piece, start, stop in zip(
                pieces, starts, [*starts[1:], max(g.x1 for g in glyphs)], strict=True
            )
        ]
        return Kept(text_of(glyphs), drawings)

    def _drawing(self, glyphs: Sequence[Glyph], line: Line, x0: float, x1: float) -> Drawing:
        view = self._view
        own = [*glyphs, *(glyph for glyph in line.silent if x0 <= (glyph.ink.x0 + glyph.ink.x1) / 2 < x1)]
        bars = [bar for bar in line.bars if any(bar.box.x0 < glyph.middle < bar.box.x1 for glyph in glyphs)]
        x0, x1 = min([x0, *(bar.box.x0 for bar in bars)]), max([x1, *(bar.box.x1 for bar in bars)])
        from_page = self._upright @ Matrix(1, 0, 0, -1, x1 - view.size[0] if view.mirrored else -x0, line.y)
        from_view = Matrix(-1, 0, 0, -1, x1, line.y) if view.mirrored else Matrix(1, 0, 0, -1, -x0, line.y)
        stamps = [
            Stamp(
                glyph.run.shown.font,
                glyph.run.shown.codes[glyph.number - glyph.run.shown.first],
                glyph.run.placed(glyph.number) @ from_page,
                self._colour(glyph),
            )
            for glyph in own
        ]
        ink = union(glyph.ink for glyph in own)
        return Drawing(
            stamps,
            [Bar(bar.box.through(from_view), self._colours[bar.paint], bar.stroked) for bar in bars],
            Box(0, line.y - ink.y1, max(x1 - x0, 0.1), line.y - ink.y0),
            self._look(glyphs[0]).link,
        )


def joined(before: list[Span], after: list[Span]) -> list[Span]:
    """The spans of two lines that follow each other, with a space between them unless a word was divided."""
    if not before:
        return after
    last, first = before[-1], after[0]
    if isinstance(last, Kept) and isinstance(first, Kept):
        *whole, final = last.drawings
        space = "" if last.text.endswith(tuple("/-._")) else " "
        final = final._replace(extent=final.extent._replace(x1=final.extent.x1 + 2 * len(space)))
        return [
            *before[:-1],
            Kept(last.text + space + first.text, [*whole, final, *first.drawings]),
            *after[1:],
        ]
    if isinstance(last, Text) and len(last.text) > 1 and last.text[-1] in "-‐\xad" and last.text[-2] != " ":
        if last.text[-2].isalpha() and first.text[:1].isalpha():
            return [*before[:-1], last._replace(text=last.text[:-1] + LINE_END_HYPHEN), *after]
        return [*before[:-1], last._replace(text=last.text[:-1] + "-"), *after]
    if UNSPACED.match(last.text[-1:]) or UNSPACED.match(first.text) or last.text.endswith(("—", "/")):
        return before + after
    style = last.style if isinstance(last, Text) else first.style  # type: ignore[union-attr]
    return [*before, Text(" ", style), *after]
