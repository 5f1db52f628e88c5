"""What a source's own commands do, as far as their definitions or their uses show."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from glossweave.formats.latex import vocabulary
from glossweave.formats.latex.source import Source
from glossweave.formats.latex.vocabulary import COMMANDS, Command
from glossweave.text import scripts

_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command|DeclareRobustCommand)\*?\s*+\{?\\([a-zA-Z]++)\}?\s*+"
    r"(?:\[(\d)\]\s*+(\[[^\]]{0,200}+\])?\s*+)?(?=\{)|\\[gex]?def\s*+\\([a-zA-Z]++)\s*+((?:#\d)*+)(?=\{)"
)
_THEOREM = re.compile(r"\\(?:newtheorem\*?|spnewtheorem|declaretheorem(?:\[[^\]]{0,200}+\])?)\{(\w++\*?)\}")
_NEW_ENVIRONMENT = re.compile(r"\\newenvironment\*?\{(\w++\*?)\}(?:\[[^\]]{0,80}+\]){0,2}\s*+(?=\{)")
_MATHS_EDGE = re.compile(r"\\(begin|end)\s*+\{([\w*]++)\}|(?<!\\)\\([\[\]])")
_USE = re.compile(r"\\([a-zA-Z]++)\*?\d*+(?:\[[^\[\]]{0,200}+\])?(?=\{[^}])")
_WORD = r"\p{L}[\p{L}'’-]*+[,.;:]?"
_WORDS = {
    count: regex.compile(
        rf"(?<![\\\p{{L}}]){_WORD}(?:\s++{_WORD}){{{count - 1}}}|[{scripts.UNSPACED}]{{{count}}}"
    )
    for count in (2, 3)
}
_INLINE_MATHS = re.compile(r"\$[^$]*+(?:\$|\Z)|\\(?:cite|ref|label)\w*\{[^}]*+\}?|%.*")
_NO_PROSE = re.compile(r"(?<!\\)[=_^#]|\\(?:math[a-z]++|text)\{")
_SAMPLED = 300  # characters


class Definition(NamedTuple):
    name: str
    parameters: int
    has_optional: bool
    start: int  # of its body
    end: int


class Macros:
    def __init__(self, source: Source) -> None:
        self.commands: dict[str, Command] = {}  # the scanner adds those that take arguments
        self.guessed: set[str] = set()  # unknown commands whose last argument is prose
        self.theorems = set(_THEOREM.findall(source.text))
        self.definitions = list(_definitions(source))
        defined = {definition.name for definition in self.definitions}
        self.maths_openers = set(vocabulary.USUAL_MATHS_OPENERS - defined)
        self.maths_closers = set(vocabulary.USUAL_MATHS_CLOSERS - defined)
        for name, _, _, start, end in self.definitions:
            if depth := _maths_opened(source.text, start, end):
                (self.maths_openers if depth > 0 else self.maths_closers).add(name)
        self.maths_environments = {
            found[1]
            for found in _NEW_ENVIRONMENT.finditer(source.text)
            if _maths_opened(source.text, found.end(), source.closers.get(found.end(), 0)) > 0
        }

    def guess(self, source: Source) -> None:
        """Takes an unknown command to hold prose if at least one use in ten looks so."""
        uses: Counter[str] = Counter()
        wordy: Counter[str] = Counter()
        for use in _USE.finditer(source.text):
            start = use.end()
            if use[1] in COMMANDS or use[1] in self.commands or start not in source.closers:
                continue
            while source.closers[start] + 1 in source.closers:
                start = source.closers[start] + 1
            uses[use[1]] += 1
            wordy[use[1]] += looks_like_prose(source.text, start + 1, source.closers[start], words=2)
        self.guessed = {
            name
            for name in uses
            if 10 * wordy[name] >= uses[name] and not vocabulary.NAMES_A_KEY.search(name)
        }


def looks_like_prose(text: str, start: int, end: int, words: int = 3) -> bool:
    """Some words in a row, and nothing of a formula, a path or a list of options."""
    sample = _INLINE_MATHS.sub("x", text[start : min(end, start + _SAMPLED)])
    return bool(_WORDS[words].search(sample)) and not _NO_PROSE.search(sample)


def _definitions(source: Source) -> Iterator[Definition]:
    for found in _DEFINITION.finditer(source.text):
        name, count = found[1] or found[4], int(found[2] or len(found[5] or "") // 2)
        if (name not in COMMANDS or found[0].startswith("\\new")) and (
            end := source.closers.get(found.end())
        ):
            yield Definition(name, count, bool(found[3]), found.end() + 1, end)


def _maths_opened(text: str, start: int, end: int) -> int:
    """How many more displayed formulas this span opens than it closes."""
    edges = _MATHS_EDGE.finditer(text, start, min(end, start + _SAMPLED))
    return sum(
        1 if edge[1] == "begin" or edge[3] == "[" else -1
        for edge in edges
        if end <= start + _SAMPLED and (edge[3] or vocabulary.MATHS_ENVIRONMENT.fullmatch(edge[2]))
    )
