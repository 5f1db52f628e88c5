"""A LaTeX source with its braces matched and its verbatim text found, so that both can be stepped over."""

import re
from collections.abc import Iterator

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING
from glossweave.formats.latex.vocabulary import VERBATIM_ENVIRONMENT
from glossweave.formats.splice import Lines

BLANK_LINE = r"\n[ \t]*+(?=\n)"
_TOKEN = rf"\\[a-zA-Z@]++|\\[\s\S]|%.*+|[{{}}]|\$\$?|\]|{BLANK_LINE}"
_EDGE = r"\\(?P<edge>begin|end)[ \t]*+\{(?P<name>[\w*@ :-]{1,60}+)\}"
_IN_BRACES = r"\{(?:[^{}\n]|\{[^{}\n]{0,200}+\}){0,2000}+\}"
_VERBATIM = (
    r"\\(?:(?:[vV]erb\*?+|lstinline|mint(?:inline)?+|url|path|nolinkurl)(?![a-zA-Z@])"
    r"(?:(?<!erb)(?<!\*)\[[^\]\n]{0,200}+\])?+(?:(?<!verb)\{\w{1,30}+\}(?=[{|]))?+"
    rf"(?:(?<!verb){_IN_BRACES}|(?P<sign>[^\s{{}}\\a-zA-Z])[^\n]{{0,2000}}?(?P=sign)))"
)
_DEFINES_VERBATIM = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting|NewTCBListing|excludecomment"
    r"|newenvironment(?=\{\w++\}(?:\[\d\])?\s*+\{[^{}]{0,80}?\\(?:[vV]erbatim|comment)))\s*+\{([\w*]++)\}"
)
_DEFINES_SHORT_VERB = re.compile(
    r"^[ \t]*+\\(?:MakeShortVerb\*?|DefineShortVerb|lstMakeShortInline)(?:\[[^\]\n]{0,200}\])?"
    r"\{?\\?([|!+\"@])",
    re.MULTILINE,
)
_STEP = re.compile(f"{_EDGE}|{_TOKEN}")


class Source:
    def __init__(self, written: str) -> None:
        self.written = written
        self.text = written.replace("\r\n", " \n").replace("\r", "\n")  # of the same length
        self.lines = Lines(written)
        self.closers: dict[int, int] = {}  # the place of each `{`, and that of its `}`
        self.verbatim: dict[int, int] = {}  # start and end
        self.short_verbs = "".join(set(_DEFINES_SHORT_VERB.findall(self.text)))
        self.begin_document: int | None = None
        self.has_class = False
        self.end = len(written)  # TeX reads no further
        self._environments = set(_DEFINES_VERBATIM.findall(self.text))
        self._match_braces()

    def error(self, position: int, problem: str) -> InputError:
        return InputError(f"line {self.lines.at(position)}: {problem}")

    def steps(self, position: int, limit: int) -> Iterator[re.Match[str]]:
        """The commands, dollars, `]` and blank lines that lie outside braces and verbatim text."""
        while step := _STEP.search(self.text, position, limit):
            start = step.start()
            position = self.verbatim.get(start) or self.closers.get(start) or step.end()
            if start not in self.verbatim and step[0][0] not in "%{}":
                yield step

    def _match_braces(self) -> None:
        short = (
            rf"(?P<short>[{re.escape(self.short_verbs)}]).{{0,2000}}?(?P=short)|" if self.short_verbs else ""
        )
        pattern = re.compile(
            rf"(?P<verbatim>{short}{_VERBATIM})|(?P<link>\\href{_IN_BRACES})|{_STEP.pattern}"
        )
        opened: list[int] = []
        position = 0
        while step := pattern.search(self.text, position):
            start, position = step.span()
            if step[0] == "{":
                opened.append(start)
                if len(opened) > MAX_NESTING:
                    raise self.error(start, f"nested more than {MAX_NESTING} deep")
            elif step[0] == "}":
                if not opened:
                    raise self.error(start, "a } closes nothing")
                self.closers[opened.pop()] = start
            elif step["link"]:  # its address may hold a `%`
                self.closers[start + len("\\href")] = position - 1
            elif step["verbatim"]:
                if not (opened and step["sign"] and step[0].count("{") != step[0].count("}")):
                    self.verbatim[start] = position
                else:  # a definition only names the command
                    position = start + 2
            elif step["edge"] == "begin" and (end := self._verbatim_end(step, in_braces=bool(opened))):
                self.verbatim[start] = position = end
            elif self._is_last(step, in_braces=bool(opened)):
                self.end = start
                return

    def _is_last(self, step: re.Match[str], *, in_braces: bool) -> bool:
        """Notes where the preamble and the body start, and says whether the source ends here."""
        self.has_class |= step[0] in ("\\documentclass", "\\documentstyle")
        if (step["name"] != "document" and step[0] != "\\endinput") or (in_braces and step["edge"] != "end"):
            return False
        if step["edge"] == "begin":
            self.begin_document = step.start() if self.begin_document is None else self.begin_document
            return False
        # Further along a line it usually stands in a conditional.
        starts_line = self.text[step.start() - 1 : step.start()] in ("", "\n")
        return starts_line and (not in_braces or self.begin_document is not None)

    def _verbatim_end(self, begin: re.Match[str], *, in_braces: bool) -> int | None:
        name = begin["name"]
        if not (name in self._environments or VERBATIM_ENVIRONMENT.fullmatch(name)):
            return None
        if in_braces and self.text.startswith("}", begin.end()):  # a definition only names it
            return None
        closer = f"\\end{{{name}}}"
        if (found := self.text.find(closer, begin.end())) >= 0:
            return found + len(closer)
        raise self.error(begin.start(), f"\\begin{{{name}}} is never ended")
