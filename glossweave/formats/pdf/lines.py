"""Gathers glyphs into lines. A line never spans two columns or two cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import regex

from glossweave.formats.pdf.canvas import Canvas
from glossweave.formats.pdf.content import Shape
from glossweave.formats.pdf.geometry import Box
from glossweave.formats.pdf.glyphs import RIGHT_TO_LEFT, Glyph
from glossweave.text import scripts

UNSPACED = re.compile(f"[{scripts.UNSPACED}\u3000-\u303f\uff01-\uff60]")
BULLETS = "•◦▪▫■□●○◆◇►▶▸‣⁃∙·・※★☆✓✔➢➤❑☐☑☒"
_NUMBERED = regex.compile(
    r"[(（\[]?(\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4}|[가나다라마바])[.)）\]]|[A-Z\d]\d?(\.\d{1,2})+\.?|[-–—*①-⑳]"
)
_COMBINING = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327\u0306\u0307\u0304\u030b\u0328"
_ACCENTS = dict(zip("`´ˆ˜¨˚ˇ¸˘˙¯˝˛", _COMBINING, strict=True))
_MIRRORED = str.maketrans("()[]{}", ")(][}{")
_LEADER = re.compile(r"\.{5,}|\.{3,}(?=[\divx]+$)")
_LABEL = re.compile(r"[A-Z][a-z]{2,}\.?\d[\d.:–-]*")  # Table 2-1, before its spaces are found
_WORD_GAP = 0.7  # em; a wider gap may part two cells
_SCANNED_WORD_GAP = 2  # OCR has already drawn each column by itself


@dataclass(eq=False)
class Line:
    glyphs: list[Glyph]  # in reading order, without those below
    silent: list[Glyph] = field(default_factory=list)
    marker: list[Glyph] = field(default_factory=list)  # the bullet or number before it
    leader: list[Glyph] = field(default_factory=list)  # the dots after it, on a contents page
    shapes: list[int] = field(default_factory=list)  # the numbers of its underlines and the like
    bars: list[Shape] = field(default_factory=list)  # those of them in formulas, with boxes in its view
    in_row: bool = False  # it was drawn together with other lines on its baseline, as cells are

    def __post_init__(self) -> None:
        glyphs = self.glyphs
        letters = [glyph for glyph in glyphs if glyph.text.isalnum()] or glyphs
        sizes = Counter(round(glyph.size, 1) for glyph in letters)
        self.size = max(size for size, count in sizes.items() if 4 * count >= max(sizes.values()))
        self.y = median(glyph.y for glyph in letters if glyph.size > 0.9 * self.size - 0.05)
        self.x0, self.x1 = min(glyph.x0 for glyph in glyphs), max(glyph.x1 for glyph in glyphs)
        self.first = min(glyph.number for glyph in glyphs)
        self.last = max(glyph.number for glyph in glyphs)

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y - 0.72 * self.size, self.x1, self.y + 0.18 * self.size)

    @property
    def text(self) -> str:
        return text_of(self.glyphs)

    def absorb(self, other: "Line") -> None:
        """Takes in a piece that stands beside it, or a part of a formula that stands over or under it."""
        theirs = other.marker + other.glyphs
        at = sum(glyph.middle < other.x0 for glyph in self.glyphs)
        if other.x0 < self.x1 and self.x0 < other.x1:
            for glyph in theirs:
                glyph.kept |= other.size < 0.86 * self.size or not glyph.text.isalpha()
        else:
            (theirs if at else self.glyphs)[0].spaced = other.glyphs[0].spaced = True
        self.glyphs[at:at] = theirs
        self.silent += other.silent + other.leader
        self.shapes += other.shapes
        self.bars += other.bars
        self.in_row = False
        self.__post_init__()


def text_of(glyphs: Sequence[Glyph]) -> str:
    return "".join(f" {glyph.text}" if glyph.spaced else glyph.text for glyph in glyphs).strip()


def find_lines(glyphs: Sequence[Glyph], canvas: Canvas) -> list[Line]:
    """In the order of drawing."""
    bands: list[list[Line]] = []
    for piece in sorted(_pieces(glyphs), key=lambda piece: piece.y):
        if not bands or piece.y - bands[-1][0].y > 0.3 * min(piece.size, bands[-1][0].size):
            bands.append([])
        bands[-1].append(piece)
    for band in bands:
        band.sort(key=lambda piece: piece.x0)
    numbered = sum(all(glyph.text.isdigit() for glyph in band[0].glyphs) for band in bands) > 12
    lines = []
    for index, band in enumerate(bands):
        near = [
            other
            for other in bands[max(index - 4, 0) : index + 5]
            if 0.7 < abs(other[0].y - band[0].y) / band[0].size < 2.1
        ]
        figures = _figures_below(band, bands[index + 1 : index + 5])
        row = [line for joined in _joined(band, near) for line in _cut(joined, figures, canvas)]
        lines += _with_markers(row, canvas, numbered)
    for line in lines:
        _put_in_reading_order(line, canvas.view.mirrored)
    return sorted(lines, key=lambda line: line.first)


def _pieces(glyphs: Sequence[Glyph]) -> Iterator[Line]:
    """Glyphs that were drawn one after another, and stand together."""
    piece: list[Glyph] = []
    x0 = x1 = y = size = 0.0
    for glyph in glyphs:
        em, math = max(size, glyph.size), glyph.run.face.kind == "math"
        level = (
            abs(glyph.y - y)
            < (0.95 if glyph.size < 0.8 * size and glyph.x0 > x1 - 3 * em > x0 else 0.55) * em
        )
        level |= math and glyph.ink.y0 < y - 0.3 * em < glyph.ink.y1
        widest = _SCANNED_WORD_GAP if glyph.scanned else _WORD_GAP
        beside = glyph.x0 < x1 + widest * em and glyph.x1 > x0 - _WORD_GAP * em
        if not (piece and (glyph.silent or (level and beside and em < 2.1 * min(size, glyph.size)))):
            if piece:
                yield Line(piece)
            piece, x0, x1, y, size = [], glyph.x0, glyph.x1, glyph.y, glyph.size
        piece.append(glyph)
        x0, x1 = min(x0, glyph.x0), max(x1, glyph.x1)
        if glyph.size > 0.95 * size and glyph.text.isalnum():
            y, size = glyph.y, glyph.size
    if piece:
        yield Line(piece)


def _joined(band: Sequence[Line], near: Sequence[Sequence[Line]]) -> Iterator[list[Glyph]]:
    glyphs, left = list(band[0].glyphs), band[0]
    for right in band[1:]:
        if not _is_one_line(left, right, band, near):
            yield glyphs
            glyphs, left = [], right
        glyphs += right.glyphs
        left = right if right.x1 > left.x1 else left
    yield glyphs


def _is_one_line(left: Line, right: Line, band: Sequence[Line], near: Sequence[Sequence[Line]]) -> bool:
    em = max(left.size, right.size)
    gap = (right.x0 - left.x1) / em
    if em > (1.6 if gap > -0.5 else 1.2) * min(left.size, right.size) or gap > 5:
        return False
    if gap < _WORD_GAP or (gap < 3 and [glyph.text for glyph in right.glyphs[:3]] == [".", ".", "."]):
        return True
    if left.glyphs[-1].run.shown.state.clip != right.glyphs[0].run.shown.state.clip:
        return False  # a spreadsheet clips each cell by itself
    if min(abs(right.first - left.last), abs(left.first - right.last)) > 3:
        return False
    usual = max((b.x0 - a.x1 for piece in (left, right) for a, b in pairwise(piece.glyphs)), default=0) / em
    neighbours = [piece for other in near for piece in other]
    if gap < usual + 0.15:
        return True
    if any(abs(piece.x0 - right.x0) < 0.02 * em for piece in neighbours):
        return False  # it starts a column
    if (gap < 1.1 and left.text.endswith(":")) or (gap < 2 and usual > 0.17 and _LABEL.fullmatch(left.text)):
        return True
    # A gap between cells goes on in the lines above and below. A wide space has text there.
    covered = any(
        sum(max(min(piece.x1, right.x0) - max(piece.x0, left.x1), 0) for piece in other) > 0.4 * gap * em
        for other in near
    )
    ends = [piece.x1 for piece in band if piece.x1 >= right.x1]
    justified = any(abs(piece.x1 - end) < 0.15 * em for piece in neighbours for end in ends)
    if usual > 0.17:
        return covered and gap < (2.2 if justified else 1.3 if len(left.glyphs + right.glyphs) > 20 else 0)
    evenly_spaced = sum(abs((b.x0 - a.x1) / em - gap) < 0.03 for a, b in pairwise(band)) > 1
    worded = any(glyph.text.islower() for glyph in left.glyphs + right.glyphs)
    are_heads = len(band) == 2 and left.text[:1].isupper() and right.text[:1].isupper()
    return worded and not are_heads and (evenly_spaced or (covered and justified))


def _figures_below(band: Sequence[Line], below: Sequence[Sequence[Line]]) -> list[Glyph]:
    """The glyphs of the next rows, if they are a table of numbers."""
    rows = [other for other in below if other[0].y - band[0].y < 6 * band[0].size]
    glyphs = [glyph for row in rows for piece in row for glyph in piece.glyphs]
    return glyphs if len(rows) > 1 and 5 * sum(glyph.text.isdigit() for glyph in glyphs) > len(glyphs) else []


def _cuts_over_columns(line: Line, figures: Sequence[Glyph]) -> set[int]:
    """Where a table's heads part, if each wide space in the line stands over a gap between its columns."""
    under = [glyph for glyph in figures if line.x0 < glyph.middle < line.x1]
    if 2 * sum(glyph.text.isdigit() for glyph in under) <= len(under):
        return set()
    gaps = {
        index: (before.x1 + after.x0) / 2
        for index, (before, after) in enumerate(pairwise(line.glyphs), 1)
        if after.x0 - before.x1 > 0.4 * line.size
    }
    crossed = any(glyph.x0 < middle < glyph.x1 for middle in gaps.values() for glyph in under)
    return set() if crossed else set(gaps)


def _cut(glyphs: list[Glyph], figures: Sequence[Glyph], canvas: Canvas) -> Iterator[Line]:
    """The glyphs of one baseline from left to right, cut between cells and after leaders."""
    glyphs, silent = _without_silent(glyphs)
    if not glyphs:
        return
    whole, cuts = Line(glyphs), {0, len(glyphs)}
    top, bottom = whole.y - 0.8 * whole.size, whole.y + 0.15 * whole.size
    if not glyphs[0].scanned and canvas.has_rule(Box(whole.x0, top, whole.x1, bottom), upright=True):
        for index, (before, after) in enumerate(pairwise(glyphs), 1):
            gap = Box(before.ink.x1, top - 0.2 * whole.size, after.ink.x0, bottom + 0.15 * whole.size)
            if gap.width > 0.2 * whole.size and canvas.has_rule(gap, upright=True):
                cuts.add(index)
    dotted = "".join("." if g.text in (".", "·", "…", "・", "‥") else (g.text or "?")[0] for g in glyphs)
    leaders = {found.end(): found.start() for found in _LEADER.finditer(dotted)}
    cuts |= set(leaders) or _cuts_over_columns(whole, figures)
    for start, end in pairwise(sorted(cuts)):
        dots = leaders[end] if leaders.get(end, 0) > start else end
        own = set(glyphs[start:end])
        _find_spaces(glyphs[start:dots])
        yield Line(glyphs[start:dots], [g for g, base in silent if base in own], leader=glyphs[dots:end])


def _without_silent(glyphs: list[Glyph]) -> tuple[list[Glyph], list[tuple[Glyph, Glyph]]]:
    """The glyphs that carry text, sorted, and each of the others with the one that it belongs to."""
    letters: list[Glyph] = []
    marks, silent = [], []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.middle):
        last = letters[-1] if letters else None
        if (
            glyph.silent
            or glyph.text in _ACCENTS
            or (glyph.text and unicodedata.category(glyph.text[0]) == "Mn")
        ):
            marks.append(glyph)
        elif last and last.text == glyph.text and _is_copy(glyph, last):
            silent.append((glyph, last))
        else:
            letters.append(glyph)
    for mark in marks if letters else ():
        middle = (mark.ink.x0 + mark.ink.x1) / 2
        base = min(letters, key=lambda letter: max(letter.x0 - middle, middle - letter.x1))
        if mark.text in _ACCENTS and not (mark.silent or base.x0 < middle < base.x1):
            letters.append(mark)
            continue
        if not mark.silent:
            accent = _ACCENTS.get(mark.text, mark.text)
            base.text = unicodedata.normalize("NFC", base.text.replace("ı", "i") + accent)
        silent.append((mark, base))
    return sorted(letters, key=lambda glyph: glyph.middle), silent


def _is_copy(glyph: Glyph, other: Glyph) -> bool:
    """Whether it is drawn again for a shadow or for boldness."""
    return (
        abs(glyph.x0 - other.x0) < 0.4 * (glyph.x1 - glyph.x0) and abs(glyph.y - other.y) < 0.15 * glyph.size
    )


def _find_spaces(glyphs: Sequence[Glyph]) -> None:
    gaps, end = [], glyphs[0].x1
    for before, glyph in pairwise(glyphs):
        gaps.append((glyph.x0 - end) / max(glyph.size, before.size))
        end = max(end, glyph.x1)
    tracking = max(sorted(gaps)[len(gaps) // 3], -0.1) if len(gaps) > 3 else 0
    for gap, (before, glyph) in zip(gaps, pairwise(glyphs), strict=True):
        typed = abs(glyph.number - before.number) > 1
        if UNSPACED.match(glyph.text) and UNSPACED.match(before.text):
            glyph.spaced = gap - tracking > (0.2 if typed and not glyph.scanned else 0.6)
        else:
            glyph.spaced = gap - tracking > (0.07 if typed else 0.14) or (typed and glyph.scanned)


def _with_markers(row: Sequence[Line], canvas: Canvas, numbered: bool) -> list[Line]:
    """The lines of one baseline, with each bullet or number given to the text that it stands before.

    On a page whose lines are `numbered`, a bare number belongs to no text.
    """
    takes_bare = len(row) == 2 and not numbered
    lines: list[Line] = []
    for line in row:
        before = lines[-1] if lines else None
        if (
            before
            and (is_marker(before.glyphs) or (takes_bare and re.fullmatch(r"\d\d?|[A-Z]", before.text)))
            and not before.marker
            and line.x0 - before.x1 < (3.5 if len(row) == 2 or is_bullet(before.glyphs) else 2) * line.size
            and any(glyph.text.isalpha() for glyph in line.glyphs)
            and not canvas.has_rule(line.box._replace(x0=before.x1, x1=line.x0), upright=True)
        ):
            line.marker, line.silent = lines.pop().glyphs, line.silent + before.silent
        elif before and min(abs(line.first - before.last), abs(before.first - line.last)) <= 6:
            line.in_row = before.in_row = True
        lines.append(line)
    return lines


def is_marker(glyphs: Sequence[Glyph]) -> bool:
    return is_bullet(glyphs) or bool(_NUMBERED.fullmatch(text_of(glyphs)))


def starts_with_bullet(line: Line) -> bool:
    first, *rest = line.glyphs[:2]
    return is_bullet([first]) and (not first.text.isalpha() or all(glyph.spaced for glyph in rest))


def is_bullet(glyphs: Sequence[Glyph]) -> bool:
    glyph = glyphs[0]
    if len(glyphs) > 1:
        return False
    if glyph.run.face.kind == "ornament" or (glyph.text == "o" and glyph.run.face.kind == "mono"):
        return True
    return glyph.text in BULLETS or unicodedata.category(glyph.text[0]) == "Co"


def _put_in_reading_order(line: Line, mirrored: bool) -> None:
    """Turns round each stretch that runs against the view's direction."""
    glyphs = line.glyphs
    if not (mirrored or RIGHT_TO_LEFT.search(line.text)):
        return
    kinds = "".join(map(_direction, glyphs))
    if mirrored:
        _turn(glyphs, [found.span() for found in re.finditer(r"L(?:[^R]*[L1])?|1(?:[.1]*1)?", kinds)])
        _face_brackets(glyphs)
    else:
        turned = [found.span() for found in re.finditer(r"R(?:[^L]*R)?", kinds)]
        numbers = re.compile(r"1(?:[.1]*1)?")
        _turn(glyphs, [found.span() for span in turned for found in numbers.finditer(kinds, *span)])
        _turn(glyphs, turned)


def _direction(glyph: Glyph) -> str:
    if glyph.text.isdigit():
        return "1"
    if RIGHT_TO_LEFT.match(glyph.text):
        return "R"
    if glyph.text[:1].isalpha():
        return "L"
    return "." if glyph.text in (".", ",", ":", "/", "٫") and not glyph.spaced else "-"


def _turn(glyphs: list[Glyph], spans: Sequence[tuple[int, int]]) -> None:
    for start, end in spans:
        spaces = [glyph.spaced for glyph in glyphs[start:end]]
        glyphs[start:end] = glyphs[start:end][::-1]
        for glyph, spaced in zip(glyphs[start:end], [spaces[0], *spaces[:0:-1]], strict=True):
            glyph.spaced = spaced


def _face_brackets(glyphs: Sequence[Glyph]) -> None:
    """Some programs name a bracket in right-to-left text by its shape, and some by its meaning."""
    for index, glyph in enumerate(glyphs):
        after = glyphs[index + 1 : index + 2]
        opens = any(not other.spaced and other.text.isalnum() for other in after)
        closes = index > 0 and not glyph.spaced and glyphs[index - 1].text.isalnum()
        if opens != closes and glyph.text in (tuple(")]}") if opens else tuple("([{")):
            glyph.text = glyph.text.translate(_MIRRORED)
