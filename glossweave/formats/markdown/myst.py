"""MyST's labels, roles and directives, as Sphinx and Jupyter Book read them."""

import re
from typing import NamedTuple

from glossweave.formats.html.vocabulary import names
from glossweave.formats.splice import Span

ROLE = re.compile(r"\{[a-z][\w:+.-]*+\}(`++)[^`]++\1")
WORDED_ROLE = re.compile(
    r"\{(?:ref|doc|term|any|download|numref|external[\w:+.-]*+)\}`(?=[^\s`])"
    r"(?P<text>[^`<>*_~\\&$\[\]{}|]*[^\s`<>*_~\\&$\[\]{}|])\s*+<[^`<>]++>`"
)

_LABEL = re.compile(r"\([^()]++\)=$|#++[ ]++:::[ ]++[\w.]++$")  # or a heading that mkdocstrings fills in
_OPENER = re.compile(r"(`{3,}+|~{3,}+|:{3,}+)\{([a-z][\w:-]*+)\}[ ]*+(?P<argument>[^`]*+)$")
_OPTION = re.compile(r":?([\w-]++):(?:[ ]++(?P<value>.*))?$")
_ENTRY = re.compile(r"(?P<value>[^<>]*[^\s<>])\s*+<[^<>]++>$")
_SHOWN_OPTIONS = ("alt", "caption")
# Directives whose argument is prose, as their body is.
_TITLED = names(
    "admonition attention caution danger error hint important note seealso tip todo warning card dropdown"
    " grid-item-card list-table margin rubric sidebar tab tab-item table topic"
)
_WORDED = _TITLED | names(
    "container deprecated div epigraph figure grid grid-item highlights image include literalinclude only"
    " pull-quote tab-set tabs toctree versionadded versionchanged versionremoved"
)


class Line(NamedTuple):
    """A line that is syntax, but for the prose that it may hold."""

    title: Span | None = None  # in Markdown
    string: Span | None = None  # plain text


class Directives:
    """Follows the directives of a page, whose lines must be shown to it in order."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._open: list[tuple[str, str]] = []  # the fence and the name of each
        self._options = ""  # while they may follow: ":", or "---" inside a block of YAML

    def read(self, start: int, end: int) -> Line | None:
        """None if this line is ordinary Markdown."""
        source, (fence, name) = self._source, self._open[-1] if self._open else ("", "")
        text = source[start:end]
        if fence and text.startswith(fence) and not text.strip(fence[0]):
            self._open.pop()
            self._options = ""
            return Line()
        if self._options and text == "---":
            self._options = "" if self._options == "---" else "---"
            return Line()
        option = _OPTION.match(source, start, end)
        if self._options == "---" or (self._options and option and text[0] == ":"):
            is_shown = option and option[1] in _SHOWN_OPTIONS and option["value"]
            return Line(string=_unquoted(option) if option and is_shown else None)
        self._options = ""
        if name == "toctree" and text:
            entry = _ENTRY.match(source, start, end)
            return Line(string=entry.span("value") if entry else None)
        if (opener := _OPENER.match(source, start, end)) and opener[2] in _WORDED:
            self._open.append((opener[1], opener[2]))
            self._options = ":"
            return Line(opener.span("argument") if opener[2] in _TITLED else None)
        return Line() if _LABEL.match(source, start, end) else None

    def code_end(self, start: int, end: int) -> int | None:
        """Where a directive ends that starts on this line, stands between colons and holds no prose."""
        opener = _OPENER.match(self._source, start, end)
        if (
            not opener
            or opener[1][0] != ":"
            or not re.fullmatch(r"code.*|math|mermaid|raw|eval-rst", opener[2])
        ):
            return None
        closer = re.compile(rf"^[ \t]*+{opener[1]}:*+(?=\s*$)|\Z", re.M).search(self._source, end)
        return closer.end() if closer else None


def _unquoted(option: re.Match[str]) -> Span | None:
    (start, end), value = option.span("value"), option["value"]
    if value[0] in "\"'":
        return (start + 1, end - 1) if len(value) > 2 and value[-1] == value[0] else None
    return None if value[0] in "|>" else (start, end)
