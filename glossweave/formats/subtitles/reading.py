"""What a viewer can read: how much in a cue's time, and in which lines."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from glossweave.formats.splice import Code
from glossweave.formats.subtitles.dialects import Dialect
from glossweave.formats.subtitles.turns import SIGN, Turn
from glossweave.formats.wrap import ALL_BREAKS, Word, display_width, joint, words
from glossweave.text.languages import Language

# By script: characters a second, and characters a line.
_USUAL = (20, 42)
_WIDE = {"Hans": (9, 16), "Hant": (9, 16), "Jpan": (7, 16), "Kore": (12, 16)}
_PAUSE = re.compile(r"[.,;:!?…،؟。，、；：！？][\"'”’»)」』]*$")
_PAUSE_IS_WORTH = 10  # columns of imbalance


def most_characters(turn: Turn, target: Language) -> int:
    """Speakers share a cue's time by how much each says. Even the shortest cue may hold a second's worth."""
    speed, line = _WIDE.get(target.script, _USUAL)
    own = sum(len(row.text) for row in turn.rows)
    in_time = round(speed * (turn.cue.ends - turn.cue.begins) * own / turn.cue.length)
    lines = max(len(turn.rows), 1 if turn.shares_cue else 2, math.ceil(turn.length / _USUAL[1]))
    return max(speed, min(in_time, lines * line))


def break_lines(parts: Sequence[str | Code], turn: Turn, target: Language, dialect: Dialect) -> list[str]:
    """As few lines as fit, of even length, broken at a pause where there is one."""
    limit = 2 * _WIDE[target.script][1] if target.script in _WIDE else _USUAL[1]
    units = _units(words(parts, ALL_BREAKS), dialect)
    shown = [dialect.read(dialect.tag.sub("", unit.text)) for unit in units]
    # In Chinese and Japanese subtitles a space is punctuation, and as good as gone at a line end.
    spaces = [0, *(len(joint(*pair)) for pair in pairwise(shown))]
    widths = [space + display_width(text) for space, text in zip(spaces, shown, strict=True)]
    widths[0] += display_width(dialect.tag.sub("", turn.lead))
    reach = [0, *accumulate(widths)]

    def width(start: int, end: int) -> int:
        return reach[end] - reach[start] - spaces[start]

    def cost(start: int, end: int, left: int) -> tuple[int, float]:
        over = max(0, width(start, end) - limit) + max(0, width(end, len(units)) - (left - 1) * limit)
        pause = bool(_PAUSE.search(shown[end - 1][-8:]) or (units[end].space and not spaces[end]))
        return over, abs(width(start, end) - width(start, len(units)) / left) - pause * _PAUSE_IS_WORTH

    lines: list[str] = []
    start = 0
    while start < len(units):
        left = math.ceil(width(start, len(units)) / limit)
        left = min(left, len(turn.rows) - len(lines)) if turn.shares_cue else left
        ends = range(start + 1, min(len(units), start + limit) if left > 1 else 0)
        end = min(ends, key=lambda end: cost(start, end, left), default=len(units))
        if len(lines) == 1 and width(start, len(units)) <= limit + 4:  # better than a third line
            end = len(units)
        lines.append(units[start].text + "".join(unit.space + unit.text for unit in units[start + 1 : end]))
        start = end
    return lines


def _units(found: Sequence[Word], dialect: Dialect) -> list[Word]:
    """No line may look like a new speaker or hold nothing, nor may a break fall between two tags."""
    groups = [[found[0]]]
    for word in found[1:]:
        shown = dialect.read(dialect.tag.sub("", word.text)).strip()
        between_tags = groups[-1][-1].text[-1:] + word.text[:1] in ("><", "}{")
        if between_tags or not shown or SIGN.match(f"{shown} "):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Word(first.space, first.text + "".join(map("".join, others))) for first, *others in groups]
