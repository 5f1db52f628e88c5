"""Gathers lines into blocks: a paragraph, heading, item or cell, as far as it fills one rectangle."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import regex

from glossweave.formats.pdf.canvas import INK, Canvas
from glossweave.formats.pdf.formulas import is_prose
from glossweave.formats.pdf.geometry import Box, union
from glossweave.formats.pdf.lines import UNSPACED, Line, is_marker, starts_with_bullet, text_of

WIDE = 14  # em; anything narrower may be a cell or a label
SENTENCE_END = re.compile(r"""[.!?:。！？：؟][)\]”’"'»」』）]*$""")
_CASELESS = regex.compile(r"\p{Lo}")  # such scripts are set with more space between lines
_RUBY = re.compile("[\u3041-\u30ff ]+")


@dataclass(eq=False)
class Block:
    lines: list[Line]
    runs_on: bool = False  # from the block above it, where a picture or a drop cap changes the measure

    @property
    def box(self) -> Box:
        return union(line.box for line in self.lines)

    @property
    def size(self) -> float:
        return sorted(line.size for line in self.lines)[len(self.lines) // 2]

    @property
    def pitch(self) -> float:
        """From baseline to baseline."""
        steps = len(self.lines) - 1
        return (self.lines[-1].y - self.lines[0].y) / steps if steps else 1.2 * self.size


def find_blocks(lines: list[Line], canvas: Canvas) -> list[Block]:
    """In the order of drawing. The canvas must not hold text yet."""
    lines = _without_ruby(_without_drop_caps(lines))
    blocks = _gather(lines, canvas)
    for _ in range(3):
        if not (strays := _absorb_strays(blocks, lines)):
            break
        lines = [line for line in lines if line not in strays]
        blocks = _gather(lines, canvas)
    by_height = sorted(lines, key=lambda line: line.y)
    blocks = [part for block in blocks for part in _around_others(block, by_height)]
    for block in blocks:
        if not block.runs_on:
            _set_marker_apart(block.lines[0])
    return sorted(blocks, key=lambda block: block.lines[0].first)


def _gather(lines: Sequence[Line], canvas: Canvas) -> list[Block]:
    by_height = sorted(lines, key=lambda line: line.y)
    above = {line: max(_above(line, by_height), key=_overlap_with(line), default=None) for line in lines}
    steps = Counter(
        round((line.y - upper.y) / line.size, 1)
        for line, upper in above.items()
        if upper and upper.x1 - upper.x0 > WIDE * upper.size and _reads_on(upper, line)
    )
    widest_step = max([1.65, *(step + 0.1 for step, count in steps.items() if count > 1)])
    prose = {line for line in lines if is_prose(line)}
    blocks: list[Block] = []
    ending: dict[Line | None, Block] = {}
    for line in by_height:
        block = ending.get(above[line])
        goes_on = bool(
            block
            and _may_mix(block, line, prose)
            and _is_like(block, line, widest_step)
            and not _is_parted(block, line, canvas)
            and _was_wrapped(
                block, line, _between(line.y - 6 * line.size, line.y + 6 * line.size, by_height), canvas
            )
        )
        if goes_on:
            del ending[above[line]]
        if block and goes_on and _keeps_shape(block, line, canvas):
            block.lines.append(line)
        else:
            blocks.append(block := Block([line], runs_on=goes_on))
        ending[line] = block
    return blocks


def _reads_on(upper: Line, line: Line) -> bool:
    if _CASELESS.match(line.text):
        return upper.x1 > line.x1 - line.size and not SENTENCE_END.search(upper.text)
    return line.text[:1].islower()


def _around_others(block: Block, by_height: Sequence[Line]) -> Iterator[Block]:
    """The block, cut wherever its rectangle would take in a line of another."""
    box, own = block.box, set(block.lines)
    others = [line.box for line in _between(box.y0, box.y1, by_height) if line not in own]
    others = [other for other in others if other.meets(box.grown(-0.3 * block.size))]
    part = Block(block.lines[:1], block.runs_on)
    for line in block.lines[1:]:
        if others and any(map(union([part.box, line.box]).grown(-0.3 * block.size).meets, others)):
            yield part
            part = Block([], runs_on=True)
        part.lines.append(line)
    yield part


def _absorb_strays(blocks: Sequence[Block], lines: Sequence[Line]) -> set[Line]:
    """Gives each piece that lies inside a paragraph to the nearest of its lines, and returns them."""
    by_height, strays = sorted(lines, key=lambda line: line.y), set[Line]()
    for block in sorted(blocks, key=lambda block: -len(block.lines)):
        own = [line for line in block.lines if line not in strays]
        if len(own) < 2 or not any(map(is_prose, own)):
            continue
        box, em = block.box, block.size
        for other in sorted(_between(box.y0, box.y1, by_height), key=lambda line: line.x0):
            inside = box.x0 - em < other.x0 < box.x1 and box.x0 < other.x1 < box.x1 + em
            if inside and other.size < 1.3 * em and other not in own and other not in strays:
                nearest = min(own, key=lambda line: abs(line.y - 0.25 * em - (other.y - 0.25 * other.size)))
                if len(other.glyphs) < 12 or _overlap_with(nearest)(other) < 0:
                    nearest.absorb(other)
                    strays.add(other)
    return strays


def _without_ruby(lines: Sequence[Line]) -> list[Line]:
    """Gives the small kana above a line to it, so that they go when it is translated."""
    by_height, readings = sorted(lines, key=lambda line: line.y), set()
    for line in lines:
        for upper in _between(line.y - 1.3 * line.size, line.y - 0.6 * line.size, by_height):
            small = upper.size < 0.62 * line.size and _overlap_with(line)(upper) > 0
            if small and upper not in readings and _RUBY.fullmatch(upper.text):
                line.silent += upper.glyphs
                readings.add(upper)
    return [line for line in lines if line not in readings]


def _without_drop_caps(lines: Sequence[Line]) -> list[Line]:
    """Gives a large initial to the word that it starts."""
    kept: list[Line] = []
    for line in lines:
        cap = kept[-1] if kept else None
        if (
            cap
            and len(cap.glyphs) == 1
            and cap.text.isupper()
            and cap.size > 1.8 * line.size
            and -0.5 < (line.x0 - cap.x1) / line.size < 1
            and cap.y - cap.size < line.y < cap.y + 1
            and len(line.glyphs) > 10
        ):
            line.glyphs[0].text = cap.text + line.glyphs[0].text
            line.silent += kept.pop().glyphs
        kept.append(line)
    return kept


def _between(top: float, bottom: float, by_height: Sequence[Line]) -> Sequence[Line]:
    start, end = (bisect_left(by_height, y, key=lambda line: line.y) for y in (top, bottom))
    return by_height[start:end]


def _overlap_with(line: Line) -> Callable[[Line], float]:
    return lambda other: min(line.x1, other.x1) - max(line.x0, other.x0)


def _above(line: Line, by_height: Sequence[Line]) -> list[Line]:
    """The nearest lines over it. A short last line may end before an indented first one starts."""
    found = [
        other
        for other in _between(line.y - 2.6 * line.size, line.y - 0.6 * line.size, by_height)
        if _overlap_with(line)(other) > (-2 * line.size if 0 < line.first - other.last <= 3 else 0)
    ]
    return [other for other in found if found[-1].y - other.y < 0.5 * line.size]


def _is_like(block: Block, line: Line, widest_step: float) -> bool:
    """Whether the line has the block's type, spacing and alignment."""
    last, em = block.lines[-1], line.size
    loose = 3 if line.glyphs[0].scanned else 1
    step = line.y - last.y
    if abs(last.size - em) > 0.07 * loose * em or last.leader:
        return False
    if step > max(2.1 if _CASELESS.search(line.text) else 0, widest_step) * em:
        return False
    if len(block.lines) > 1 and step > block.pitch + 0.17 * loose * em and not line.text[:1].islower():
        return False
    if not _looks(last) & _looks(line) and not line.text[:1].islower():
        return False
    if _is_centred(last, line) or abs(last.x0 - line.x0) < 0.5 * loose * em:
        return True
    if len(block.lines) == 1 and abs(last.x0 - line.x0) < 5 * em:
        return True
    return abs(last.x1 - line.x1) < 0.3 * em and not SENTENCE_END.search(last.text)


def _looks(line: Line) -> set[object]:
    prose = [glyph for glyph in line.glyphs if not glyph.kept] or line.glyphs
    return {(glyph.run.face.bold, glyph.run.face.italic, glyph.run.shown.state.fill) for glyph in prose}


def _is_centred(one: Line, other: Line) -> bool:
    return abs(one.x0 + one.x1 - other.x0 - other.x1) < 0.6 * one.size < abs(one.x0 - other.x0) * 2


def _is_parted(block: Block, line: Line, canvas: Canvas) -> bool:
    """Whether a rule stands above the line, or a bullet or number before it."""
    last, em = block.lines[-1], line.size
    if line.marker or starts_with_bullet(line) or has_drawn_bullet(line, canvas):
        return True
    if is_marker(line.glyphs[: _first_word(line)]):
        first = block.lines[0]
        if SENTENCE_END.search(last.text) or first.marker or is_marker(first.glyphs[: _first_word(first)]):
            return True
    between = Box(max(last.x0, line.x0), last.y + 0.1 * em, min(last.x1, line.x1), line.y - 0.65 * em)
    return not line.glyphs[0].scanned and canvas.has_rule(between, upright=False)


def _was_wrapped(block: Block, line: Line, near: Sequence[Line], canvas: Canvas) -> bool:
    """Whether the block's last line ended only for lack of room."""
    last, em, box = block.lines[-1], line.size, block.box
    ended = bool(SENTENCE_END.search(last.text))
    continues = line.text[:1].islower() or last.text.endswith(("-", ",", "\xad", "、", "，"))
    consecutive = 0 < line.first - last.last <= 12
    needed = max(glyph.x1 for glyph in line.glyphs[: _first_word(line)]) - line.x0 + 0.5 * em
    flush = [
        other.x1 for other in near if abs(other.x0 - line.x0) < 0.5 * em and abs(other.size - em) < 0.07 * em
    ]
    edge = max(box.x1, line.x1, *(flush if len(block.lines) == 1 and not continues else ()))
    spare = edge - last.x1
    if _is_centred(last, line) or (abs(last.x1 - line.x1) < 0.3 * em < abs(last.x0 - line.x0) - 4 * em):
        spare = max(each.x1 - each.x0 for each in (*block.lines, line)) - (last.x1 - last.x0)
        if consecutive and not ended:
            return continues or spare < needed + 2 * em
    if edge - box.x0 > WIDE * em and not (last.in_row and line.in_row) and spare < needed + em * (not ended):
        return True
    if ended and not continues:
        return False
    room, walled = canvas.reach(last.box, "x1", last.x1 + needed + em, INK - 1)
    if walled and room < needed + em and (consecutive or _is_in_cell(block, line, canvas)):
        return True
    if last.in_row and line.in_row:
        return continues and spare < needed and abs(last.x0 - line.x0) > 0.2 * em
    if continues:
        return spare < needed + 4 * em and (consecutive or not line.in_row)
    return consecutive and spare < needed and " " in last.text and not line.in_row


def _is_in_cell(block: Block, line: Line, canvas: Canvas) -> bool:
    """Whether rules close above and below show that the line is no row of its own."""
    box, em = block.box, line.size
    above, below = box._replace(y0=box.y0 - 2 * em, y1=box.y0), line.box._replace(y1=line.y + 3.5 * em)
    return not line.text[:1].isupper() and all(
        canvas.has_rule(each, upright=False) for each in (above, below)
    )


def has_drawn_bullet(line: Line, canvas: Canvas) -> bool:
    """Whether a small picture, such as a dot or a tick box, stands before it."""
    em = line.size
    before = line.box._replace(x0=line.x0 - 2 * em, x1=line.x0 - 0.1 * em).grown(0.05 * em)
    if not canvas.has_ink(before):
        return False
    rim = before.grown(0.15 * em)._replace(x1=before.x1)
    sides = rim._replace(y1=before.y0), rim._replace(y0=before.y1), rim._replace(x1=before.x0)
    return not any(map(canvas.has_ink, sides))


def _first_word(line: Line) -> int:
    """Its number of glyphs."""
    if UNSPACED.match(line.glyphs[0].text):
        return min(2, len(line.glyphs))
    return 1 + len(list(takewhile(lambda glyph: not glyph.spaced, line.glyphs[1:])))


def _may_mix(block: Block, line: Line, prose: set[Line]) -> bool:
    """A line without prose belongs to a paragraph only if it is set like the paragraph's other lines."""
    last = block.lines[-1]
    if line in prose and last in prose:
        return True
    flush = abs(line.x0 - last.x0) < 0.2 * line.size or (len(block.lines) == 1 and line.x0 < last.x0)
    worded = any(each in prose for each in block.lines)
    return worded and flush and not line.in_row and not (line not in prose and last.text.endswith(":"))


def _keeps_shape(block: Block, line: Line, canvas: Canvas) -> bool:
    """False if the rectangle around both would take in a picture, or space that the block goes round."""
    box, em = block.box, line.size
    if (
        len(block.lines) > 1
        and line.x0 < box.x0 - em
        and abs(block.lines[0].x0 - block.lines[-1].x0) < 0.1 * em
    ):
        return False
    added = [box._replace(x0=box.x1 + em, x1=line.x1), box._replace(x0=line.x0, x1=box.x0 - em)]
    if len(block.lines) > 1 and not line.glyphs[0].scanned:
        added += [
            line.box._replace(x0=line.x1 + em, x1=box.x1),
            line.box._replace(x0=box.x0, x1=line.x0 - em),
        ]
    return not canvas.is_free(line.box) or all(canvas.is_free(part) for part in added if part.width > 3 * em)


def _set_marker_apart(line: Line) -> None:
    """Sets apart the bullet or number that opens a block, if words follow it."""
    length = 1 if starts_with_bullet(line) else _first_word(line)
    marker, rest = line.glyphs[:length], line.glyphs[length:]
    initial = re.fullmatch(r"[A-Z]\.|—", "".join(glyph.text for glyph in marker))
    if not rest or line.marker or initial:
        return
    numbered = text_of(marker).isdigit() and length < 3 and rest[0].x0 - marker[-1].x1 > 0.8 * line.size
    if numbered or is_marker(marker):
        line.marker, line.glyphs = marker, rest
        line.x0 = min(glyph.x0 for glyph in rest)
