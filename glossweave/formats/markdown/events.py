"""The parser's events for a masked page, with offsets into the page itself."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark
from pyromark import Options
from pyromark.event import BrokenLink

from glossweave.formats.markdown.syntax import with_line_feeds
from glossweave.formats.splice import Patch, Span

OPTIONS = (
    Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
)
_STARTS_CHARACTER = bytes(byte & 0xC0 != 0x80 for byte in range(256))
_LABEL = re.compile(rb"\[([^\[\]]*)\](?![(\[])")


class Event(NamedTuple):
    step: str  # Start, End, or empty for a leaf
    name: str
    data: Any
    start: int
    end: int


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


class Parsed:
    def __init__(self, source: str, edits: Sequence[Patch]) -> None:
        pieces, position = [], 0
        self._cuts, self._cut_so_far = [0], [0]
        for start, end, text in edits:
            pieces += [source[position:start], text]
            position = end
            if cut := end - start - len(text):
                self._cuts.append(start + len(text) - self._cut_so_far[-1])
                self._cut_so_far.append(self._cut_so_far[-1] + cut)
        self._view = with_line_feeds("".join(pieces) + source[position:])
        self._bytes = self._view.encode(errors="replace")
        self._view = self._bytes.decode()
        self._characters = array("I", accumulate(self._bytes.translate(_STARTS_CHARACTER), initial=0))
        self._definitions = pyromark.reference_definitions(self._view, options=OPTIONS)
        self.labels = {label_key(label) for label in self._definitions}

    def definitions(self) -> Iterator[tuple[Span, bool]]:
        """Each link definition, and whether it has a title that readers see."""
        for found in self._definitions.values():
            span = self._offset(found["span"]["start"]), self._offset(found["span"]["end"])
            yield span, bool(found["title"]) and found["dest"] not in ("", "#")

    def events(self) -> Iterator[Event]:
        event: Any
        for event, span in pyromark.events_with_range(
            self._view, options=OPTIONS, broken_link_callback=self._defined_elsewhere
        ):
            step, (name, data) = "", _named(event)
            if name in ("Start", "End"):
                step, (name, data) = name, _named(data)
            yield Event(step, name, data, self._offset(span["start"]), self._offset(span["end"]))

    def _defined_elsewhere(self, link: BrokenLink) -> tuple[str, str] | None:
        """Site generators resolve `[text][label]` from other files, so such a label is no prose either."""
        following = _LABEL.match(self._bytes, link["span"]["end"])
        if link["link_type"] != "Reference" or (
            following and label_key(following[1].decode()) in self.labels
        ):
            return None
        return ("", "") if any(map(str.isalpha, link["reference"])) else None

    def _offset(self, byte: int) -> int:
        offset = self._characters[byte]
        return offset + self._cut_so_far[bisect_right(self._cuts, offset) - 1]


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
