"""The cues of an ASS or SSA script: the last field of each `Dialogue` line."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.subtitles.cues import LINE, TIME, Cue, Row, blocks, seconds
from glossweave.formats.wrap import display_width

_USUAL_FIELDS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
_TIME = re.compile(TIME)
_PLACED = re.compile(r"\\(?:pos|move)\s*\(")
_DRAWING = re.compile(r"\\p[1-9]")
_WIDEST_WORD = 12  # columns
_BREAK = re.compile(r"(?<!\\)\{[^{}]*+\}|(\\N)")


class _Event(NamedTuple):
    times: tuple[float, float]
    voice: str
    text: Row
    effect: str


def read_events(source: str) -> tuple[str, list[Cue]]:
    r"""The source with a line end in place of each `\N` that only wraps a line, and its cues.

    The lines of a sign, or of events that are shown together, are laid out with care. Their `\N` stay tags.
    """
    events = list(_events(source))
    shown_together = Counter(event.times for event in events)
    view, cues = list(source), []
    for times, voice, text, effect in events:
        is_fragment = _is_fragment(text.text, effect)
        if is_fragment or shown_together[times] > 1 or _PLACED.search(text.text):
            cues += [Cue(*times, [text], voice, is_fixed=True, is_fragment=is_fragment)] if text.text else []
            continue
        rows, start = [], text.start
        for found in _BREAK.finditer(source, text.start, text.end):
            if found[1]:
                rows.append(Row(text.number, start, source[start : found.start()].rstrip()))
                view[found.start() : found.end()], start = " \n", found.end()
        rows.append(Row(text.number, start, source[start : text.end]))
        cues += [Cue(*times, block, voice) for block in blocks(rows)]
    return "".join(view), cues


def _is_fragment(text: str, effect: str) -> bool:
    """A karaoke template marks its events `fx`. Most hold one syllable, some a whole line."""
    shown = "" if _DRAWING.search(text) else _BREAK.sub("", text).strip()
    if effect == "fx":
        return (
            any(map(str.isalpha, shown)) and len(shown.split()) < 3 and display_width(shown) <= _WIDEST_WORD
        )
    return len(shown) == 1 and shown.lower() != shown.upper() and bool(_PLACED.search(text))


def _events(source: str) -> Iterator[_Event]:
    section, fields = "", list(_USUAL_FIELDS)
    for number, line in enumerate(LINE.finditer(source), 1):
        written = line[1].rstrip()
        key, _, rest = written.partition(":")
        key = key.strip().lower()
        if key.startswith("[") and key.endswith("]"):
            section = key
        elif not section and key and not key.startswith(";"):
            raise InputError(f"line {number}: expected [Script Info], which starts an ASS or SSA file")
        elif section == "[events]" and key == "format":
            fields = [field.strip().lower() for field in rest.split(",")]
            if fields[-1] != "text":
                raise InputError(f"line {number}: the last field of an event must be Text")
        elif key == "dialogue":
            *values, text = rest.split(",", len(fields) - 1)
            named = dict(zip(fields, map(str.strip, values), strict=False))
            begins, ends = (_TIME.fullmatch(named.get(name, "")) for name in ("start", "end"))
            if len(values) < len(fields) - 1 or not (begins and ends):
                raise InputError(
                    f"line {number}: not a valid Dialogue line, with the fields {', '.join(fields)}"
                )
            voice = ",".join(named.get(name, "") for name in ("style", "name", "actor", "effect"))
            row = Row(number, line.start() + len(written) - len(text), text)
            yield _Event(
                (seconds(begins.groups()), seconds(ends.groups())), voice, row, named.get("effect", "")
            )
