"""Cues are found by their timing lines, since numbers and blank lines are often missing or astray."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from glossweave.errors import InputError

NEWLINE = re.compile(r"\r{0,9}\n|\r")  # each careless conversion adds a CR
LINE = re.compile(rf"([^\r\n]*)(?:{NEWLINE.pattern}|\Z)")
TIME = r"(?:(\d{1,9}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,9}))?"
_TIMING = re.compile(rf"\s*{TIME}\s*-->\s*{TIME}(?:\s|$)")
_BROKEN_TIMING = re.compile(r"\s*+\d++:\d[\d:,. ]*+-++>")
_OTHER_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
# WebVTT also carries a player's thumbnails, and data for scripts.
_NO_TEXT = re.compile(
    r"(?i)\S+#xywh=\S+|\S+\.(?:jpe?g|png|webp|gif|avif)(?:[?#]\S*)?|data:image/\S+"
    r"""|\[?\s*+\{\s*+"[^"]*+"\s*+:[\s\S]*[}\]]"""
)


class Row(NamedTuple):
    """A line, without the white space at its end."""

    number: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Cue:
    """A stray blank line divides a cue into two of these, with the same times."""

    begins: float
    ends: float
    rows: Sequence[Row]
    voice: str = ""  # no sentence runs on into another voice
    is_fixed: bool = False  # it is one row, and its translation is not broken into more
    is_fragment: bool = False  # a letter or syllable of an animation, which is kept

    @cached_property
    def length(self) -> int:
        return sum(len(row.text) for row in self.rows)


def read_cues(source: str, signature: str) -> tuple[str, list[Cue]]:
    """The source, and its cues."""
    lines = enumerate(LINE.finditer(source), 1)
    rows = [Row(number, line.start(), line[1].rstrip()) for number, line in lines]
    timings = [(index, match) for index, row in enumerate(rows) if (match := _TIMING.match(row.text))]
    for row in rows:
        if _BROKEN_TIMING.match(row.text) and not _TIMING.match(row.text):
            raise InputError(f"line {row.number}: not a valid cue timing")
    bounds = [*(index for index, _ in timings), len(rows)]
    _check_opening([row for row in rows[: bounds[0]] if row.text], signature, has_cues=bool(timings))

    cues = []
    for (_, timing), (start, end) in zip(timings, pairwise(bounds), strict=True):
        times = seconds(timing.groups()[:4]), seconds(timing.groups()[4:])
        between = rows[start + 1 : end]
        for block in blocks(between if end == len(rows) else _without_id(between)):
            is_other = block[0] is not between[0] and _OTHER_BLOCK.match(block[0].text)
            if not (signature and (is_other or _NO_TEXT.fullmatch(source, block[0].start, block[-1].end))):
                cues.append(Cue(*times, block))
    is_data = signature and any(row.text.lower() == "kind: metadata" for row in rows[: bounds[0]])
    return source, [] if is_data else cues


def _check_opening(rows: Sequence[Row], signature: str, *, has_cues: bool) -> None:
    if signature and (rows or has_cues) and not (rows and rows[0].text.lstrip().startswith(signature)):
        raise InputError(f"line 1: the file does not start with {signature}")
    if not signature and len(rows) > has_cues:
        raise InputError(f"line {rows[0].number}: expected a cue, with a line such as 00:00:01,000 --> ...")


def _without_id(rows: list[Row]) -> list[Row]:
    """The rows between two timing lines, less the one that numbers or names the second."""
    filled = [index for index, row in enumerate(rows) if row.text]
    if not filled:
        return rows
    last = filled[-1]
    set_off, adjacent = last > 0 and not rows[last - 1].text, last == len(rows) - 1
    if rows[last].text.strip().isdigit():
        return rows[:last] if adjacent or (set_off and len(filled) > 1) else rows
    return rows[:last] if adjacent and set_off else rows


def blocks(rows: Sequence[Row]) -> Iterator[list[Row]]:
    return (list(block) for filled, block in groupby(rows, lambda row: bool(row.text)) if filled)


def seconds(fields: Sequence[str | None]) -> float:
    hours, minutes, whole, fraction = (field or "0" for field in fields)
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{whole}.{fraction}")
