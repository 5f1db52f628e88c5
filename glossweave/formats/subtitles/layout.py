"""Where each sentence is in a translation, whose own punctuation and dashes prove nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from glossweave.formats.layouts import dump, load
from glossweave.formats.subtitles.cues import Cue, Row
from glossweave.formats.subtitles.turns import DIRECTION_MARKS, Turn, undirected

# The writer closes a pair that spans cues after a space, and opens it again in the next.
_CARRIED = re.compile(r" ((?:</\w+>)++)$")
_OPENER = re.compile(r"<\w[^<>]*>")
_END_OF_CUE = "\n"  # which no row starts with


class _Place(NamedTuple):
    copied: int = 0  # rows without words since the last turn
    lead: str = ""
    trail: str = ""
    until: str = _END_OF_CUE  # what the next turn's first row starts with


def describe(turns: Sequence[Turn], sentences: Sequence[Sequence[Turn]]) -> Iterator[str]:
    """The layout of each sentence."""
    spoken = {turn.start for sentence in sentences for turn in sentence}
    places, copied = {}, 0
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        if turn.start not in spoken:
            copied += len(turn.rows)
            continue
        until = _END_OF_CUE
        if following and following.cue is turn.cue:
            until = following.lead if turn.rows[1:] else ""
        places[turn.start], copied = _Place(copied, turn.lead, turn.trail, until), 0
    return (";".join(dump(places[turn.start], _Place()) for turn in sentence) for sentence in sentences)


def follow(source: str, cues: Sequence[Cue], layouts: Sequence[str]) -> tuple[list[list[Turn]], list[Cue]]:
    """The sentences of a translation, and any cues that are left over."""
    rows = [(cue, row) for cue in cues for row in cue.rows]
    sentences: list[list[Turn]] = []
    at = 0
    for layout in layouts:
        turns: list[Turn] = []
        for place in (load(each, _Place()) for each in layout.split(";")):
            at += place.copied
            if at >= len(rows):
                return sentences, []
            cue, taken = rows[at][0], [rows[at][1]]
            while (at := at + 1) < len(rows) and rows[at][0] is cue and not _ends(place, rows[at][1]):
                taken.append(rows[at][1])
            turn = _turn(cue, taken, place)
            turns[-1:] = _rejoined(source, turns[-1], turn) if turns else [turn]
        sentences.append(turns)
    return sentences, [replace(cue, rows=[row]) for cue, row in rows[at:]]


def _ends(place: _Place, row: Row) -> bool:
    return undirected(row.text).startswith(place.until)


def _turn(cue: Cue, rows: Sequence[Row], place: _Place) -> Turn:
    start = rows[0].start + _length(place.lead, rows[0].text)
    end = rows[-1].end - _length(place.trail[::-1], rows[-1].text[::-1])
    return Turn(cue, rows, start, max(start, end))


def _length(edge: str, text: str) -> int:
    """How much of the text's start is this edge, with any direction marks in and after it."""
    edge = edge if undirected(text).startswith(edge) else ""
    kept = (index for index, character in enumerate(text) if character not in DIRECTION_MARKS)
    return next((index for count, index in enumerate(kept) if count == len(edge)), len(text))


def _rejoined(source: str, turn: Turn, following: Turn) -> list[Turn]:
    carried = _CARRIED.search(source, turn.start, turn.end)
    if not carried:
        return [turn, following]
    start = following.start
    for _ in range(carried[1].count("<")):
        if not (opener := _OPENER.match(source, start, following.end)):
            return [turn, following]
        start = opener.end()
    return [
        replace(turn, carried_out=turn.end - carried.start()),
        replace(following, carried_in=start - following.start),
    ]
