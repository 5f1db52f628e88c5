"""Lines that a file shows again: those of rolling captions, and the layers and frames of a sign."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from glossweave.formats.subtitles.cues import Cue
from glossweave.formats.subtitles.dialects import Dialect
from glossweave.formats.subtitles.turns import Turn, shown_text

_LONGEST_GAP = 0.25  # seconds between a line and its repeat
_WORD_TIMES = re.compile(r"<\d|</?c>")


def is_rolling(cues: Sequence[Cue], dialect: Dialect) -> bool:
    """Whether most cues of several lines start with a line of the cue before, and end with a new one.

    Where words have times of their own, as in automatic captions, half of them are enough.
    """
    shown = [[shown_text(row.text, dialect) for row in cue.rows] for cue in cues]
    pairs = [(before, rows) for before, rows in pairwise(shown) if rows[1:]]
    rolled = sum(rows[0] in before[-2:] and rows[-1] not in before for before, rows in pairs)
    if any(_WORD_TIMES.search(row.text) for cue in cues for row in cue.rows):
        return 2 * rolled >= len(pairs) > 0
    return rolled > max(1, len(pairs) / 2)


def rolling(dialect: Dialect) -> Dialect:
    """The times of single words mean nothing in a translation, and would keep it to the source's lines."""
    dropped = re.compile(f"{dialect.dropped.pattern}|{_WORD_TIMES.pattern}", re.IGNORECASE)
    return replace(dialect, dropped=dropped, is_rolling=True)


def line_by_line(cues: Sequence[Cue]) -> list[Cue]:
    return [replace(cue, rows=[row], is_fixed=True) for cue in cues for row in cue.rows]


def find_repeats(source: str, turns: Sequence[Turn], dialect: Dialect) -> dict[int, Turn]:
    """The turn that first shows each repeat's words, by the repeat's start."""
    latest: dict[str, tuple[Turn, float]] = {}  # with the time until which they are shown
    repeats = {}
    for turn in turns:
        if not turn.cue.is_fixed:
            continue
        words = source[turn.start : turn.end]
        words = shown_text(words, dialect) if dialect.is_rolling else words
        first, until = latest.get(words, (turn, 0.0))
        if first is turn or turn.cue.begins > until + _LONGEST_GAP:
            first = turn
        else:
            repeats[turn.start] = first
        latest[words] = first, max(until, turn.cue.ends)
    return repeats
