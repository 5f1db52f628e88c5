"""The glyphs of a page, each with its place in the view in which it is level."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import regex
from pikepdf import Matrix

from glossweave.formats.pdf.content import Shown
from glossweave.formats.pdf.fonts import Face, Paint
from glossweave.formats.pdf.geometry import Box, View

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LONGEST_ALTERNATIVE = 8  # glyphs; a longer one would say nothing of where its words stand


@dataclass(eq=False)
class Run:
    """What the glyphs of one instruction share."""

    shown: Shown
    matrix: Matrix  # from a glyph at size 1 to the page, without its place

    @cached_property
    def face(self) -> Face:
        face, (a, b, c, d, _, _) = self.shown.font.face, self.matrix.shorthand
        slanted = abs(a * c + b * d) > 0.1 * math.hypot(a, b) * math.hypot(c, d)
        return Face(face.family, face.kind, face.bold or self.shown.state.mode == 2, face.italic or slanted)

    def placed(self, number: int) -> Matrix:
        """From that glyph at size 1 to the page."""
        shown = self.shown
        offset = shown.offsets[number - shown.first]
        x, y = shown.matrix.transform((0, offset) if shown.font.vertical else (offset, shown.state.rise))
        return self.matrix @ Matrix(1, 0, 0, 1, x, y)


@dataclass(slots=True, eq=False)
class Glyph:
    number: int
    run: Run
    text: str  # empty if unknown
    x0: float
    x1: float
    y: float  # of its baseline
    size: float
    ink: Box
    scanned: bool = False  # it is an invisible reading of a picture
    silent: bool = False  # another glyph has its text: it is an accent, a shadow or part of a cluster
    kept: bool = False  # it is no prose, and is drawn again as it was
    spaced: bool = False  # a space stands before it
    stroke: str = ""  # underline or strike
    tint: Paint | None = None
    link: int | None = None  # its place in the page's annotations

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2


def lay_out(page: int, paper: Box, texts: Iterable[Shown]) -> dict[View, list[Glyph]]:
    """All glyphs but spaces, in the order of drawing."""
    by_angle: dict[int, list[Glyph]] = defaultdict(list)
    views: dict[int, Matrix] = {}
    for shown in texts:
        state = shown.state
        a, b, c, d, _, _ = shown.matrix.shorthand
        across, up = state.size * state.stretch / 100, state.size
        run = Run(shown, Matrix(a * across, b * across, c * up, d * up, 0, 0))
        along = (-d * up, -c * up) if shown.font.vertical else (b * across, a * across)
        angle = round(math.degrees(math.atan2(*along)))
        if abs(angle - 90 * round(angle / 90)) <= 2 and state.mode == 3:  # a scan is never quite straight
            angle = 90 * round(angle / 90)
        angle %= 360
        if angle not in views:
            views[angle] = View(page, paper, angle).upright
        by_angle[angle] += _glyphs(run, views[angle])
    found = {}
    for angle, glyphs in by_angle.items():
        _use_alternatives(glyphs)
        letters = "".join(glyph.text for glyph in glyphs if glyph.text.isalpha())
        view = View(page, paper, angle, 2 * len(RIGHT_TO_LEFT.findall(letters)) > len(letters))
        if view.mirrored:
            _mirror(glyphs, view.size[0])
        if glyphs:
            found[view] = glyphs
    return found


def _glyphs(run: Run, view: Matrix) -> Iterable[Glyph]:
    shown, font = run.shown, run.shown.font
    a, b, c, d, e, f = (shown.matrix @ view).shorthand
    wide, _, _, high, _, _ = (run.matrix @ view).shorthand
    if font.vertical:
        size = shown.state.size * math.hypot(a, b)
        a, b, f, wide = c, d, f + 0.35 * size, -size
    else:
        size = abs(high) * font.em
        e, f = e + c * shown.state.rise, f + d * shown.state.rise
    if not 0.5 < size < 5000 or min(shown.state.clip.width, shown.state.clip.height) <= 0:
        return
    clip = shown.state.clip.through(view)
    for number, (code, offset) in enumerate(zip(shown.codes, shown.offsets, strict=False), shown.first):
        text, advance, ink = font.characters[code]
        if text.isspace() or not (text or ink):
            continue
        x, y = e + a * offset, f + b * offset
        end = x + advance * wide
        if shown.state.mode == 3 and _is_last_but_a_space(shown, number):
            end = e + a * shown.offsets[-1]  # OCR fits a word and its space together to the word's picture
        if ink is None or font.vertical or shown.state.mode == 3:
            box = Box(x, y - 0.75 * size, end, y + 0.2 * size)
        elif high < 0:
            box = Box(x + ink.x0 * wide, y + ink.y1 * high, x + ink.x1 * wide, y + ink.y0 * high)
        else:
            box = Box(x + ink.x0 * wide, y + ink.y0 * high, x + ink.x1 * wide, y + ink.y1 * high)
        if box.meets(clip):
            yield Glyph(number, run, text, x, end, y, size, box)


def _is_last_but_a_space(shown: Shown, number: int) -> bool:
    return number - shown.first == len(shown.codes) - 2 and shown.font.characters[shown.codes[-1]].text == " "


def _use_alternatives(glyphs: Iterable[Glyph]) -> None:
    for alternative, members in groupby(glyphs, lambda glyph: glyph.run.shown.alternative):
        if alternative and len(cluster := list(members)) <= _LONGEST_ALTERNATIVE:
            text = "".join(filter(lambda letter: letter.isprintable() or letter == "\xad", alternative.text))
            if text.strip():
                cluster[0].text = text.strip()
                cluster[0].x0, cluster[0].x1 = min(g.x0 for g in cluster), max(g.x1 for g in cluster)
                for glyph in cluster[1:]:
                    glyph.silent = True


def _mirror(glyphs: Iterable[Glyph], width: float) -> None:
    for glyph in glyphs:
        glyph.x0, glyph.x1 = width - glyph.x1, width - glyph.x0
        glyph.ink = glyph.ink._replace(x0=width - glyph.ink.x1, x1=width - glyph.ink.x0)
