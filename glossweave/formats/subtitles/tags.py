"""The style tags in a stretch of cue text, and which of them pair up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from glossweave.formats.base import MAX_NESTING
from glossweave.formats.splice import Span
from glossweave.formats.subtitles.dialects import Dialect

_LINE_END = re.compile(r"[ \t]*+[\r\n]\s*+")


@dataclass
class Tag:
    start: int
    end: int
    role: str = "lone"  # or open, close, or dropped: not part of a translation
    partner: "Tag | None" = None


def find_tags(source: str, spans: Iterable[Span], dialect: Dialect) -> list[Tag]:
    tags: list[Tag] = []
    opened: list[tuple[str, Tag]] = []
    closed: list[Tag] = []  # the closing tags that came last
    for match in (match for span in spans for match in dialect.tag.finditer(source, *span)):
        tag = Tag(*match.span())
        closes = dialect.closer.fullmatch(match[0])
        found = closes or dialect.opener.fullmatch(match[0])
        name = found[found.lastindex].lower() if found and found.lastindex else ""
        if dialect.dropped.match(match[0]):
            tag.role, closed = "dropped", []
        elif closes and (opener := _pop(opened, name)):
            opener.role, opener.partner, tag.role, tag.partner = "open", tag, "close", opener
            closed = [*closed[-8:], tag] if closed and closed[-1].end == tag.start else [tag]
        elif closed and (opener := _reopened(source, closed[-1], tags[-1], tag)):
            closed.pop().role = tag.role = "dropped"
            opener.role, opener.partner = "lone", None
            opened.append((name, opener))
        elif name and not closes and len(opened) < MAX_NESTING:
            opened.append((name, tag))
        tags.append(tag)
    return tags


def _pop(opened: list[tuple[str, Tag]], name: str) -> Tag | None:
    for index in reversed(range(len(opened))):
        if name in ("", opened[index][0]):
            tag = opened[index][1]
            del opened[index:]
            return tag
    return None


def _reopened(source: str, closer: Tag, previous: Tag, tag: Tag) -> Tag | None:
    """A style that is closed and opened again around a line end is one pair."""
    opener = closer.partner
    if opener is None or source[opener.start : opener.end] != source[tag.start : tag.end]:
        return None
    if previous is closer:
        return opener if _LINE_END.fullmatch(source, previous.end, tag.start) else None
    return opener if previous.role == "dropped" and previous.end == tag.start else None
