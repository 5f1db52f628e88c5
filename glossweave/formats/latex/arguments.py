"""Where a command's arguments lie."""

import re

from glossweave.formats.latex.pieces import Argument
from glossweave.formats.latex.source import BLANK_LINE, Source
from glossweave.formats.latex.vocabulary import COMMANDS, Command

# What TeX skips before an argument.
GAP = re.compile(rf"(?:[ \t]++|%.*+|(?!{BLANK_LINE})\n)*+")
SWITCH = re.compile(
    rf"\\(?P<name>{'|'.join(name for name, command in COMMANDS.items() if command.role == 'switch')})"
    r"(?![a-zA-Z@])[ \t]*+(?:\n[ \t]*+(?=\S))?|\\color(?:\[\w++\])?\{[^{}]*+\}"
)
_ONE_TOKEN = re.compile(r"\\(?!begin|end\b)(?:[a-zA-Z@]++|.)|#?\d|[a-z](?=\{)")
_PARENTHESES = re.compile(r"\([^()\n]{0,40}\)")


class Arguments:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._unclosed = range(0)  # no `]` closes a `[` here

    def read(self, command: Command, position: int, limit: int) -> tuple[list[Argument], int]:
        """The arguments that are there, and their end."""
        found = []
        for letter in command.arguments:
            # A class may give a command more options than it usually has.
            while letter in "mMT" and (taken := self._take("o", position, limit)):
                start, end, position = taken
                found.append(Argument("o", start, end))
            while taken := self._take(letter, position, limit):
                start, end, position = taken
                is_enclosed = end < position
                found.append(Argument(letter if is_enclosed else "m", start, end, command.kind))
                if letter != "?":
                    break
        return found, position

    def _take(self, letter: str, position: int, limit: int) -> tuple[int, int, int] | None:
        """The start and end of an argument's content, and its own end."""
        text = self._source.text
        start = skip(GAP, text, position, limit)
        sign = text[start : min(start + 1, limit)]
        if sign == "[" and letter in "oO?" and (end := self._closing_bracket(start, limit)):
            is_apart = letter == "?" and start > position
            if not is_apart or text.startswith("{", end + 1) or text.find("=", start, end) > 0:
                return start + 1, end, end + 1
        elif sign == "{" and letter not in "oOp":
            if letter == "?" and start > position and SWITCH.match(text, start + 1):
                return None
            if start not in self._source.closers:
                raise self._source.error(start, "a { is never closed")
            end = self._source.closers[start]
            return start + 1, end, end + 1
        elif letter in "pmMTS":
            token = (_PARENTHESES if letter == "p" else _ONE_TOKEN).match(text, start, limit)
            if token and start not in self._source.verbatim:
                return start, token.end(), token.end()
        return None

    def _closing_bracket(self, start: int, limit: int) -> int | None:
        if start in self._unclosed:
            return None
        for step in self._source.steps(start, limit):
            if step[0] == "]":
                return step.start()
        self._unclosed = range(start, limit)
        return None


def skip(pattern: re.Pattern[str], text: str, position: int, limit: int) -> int:
    found = pattern.match(text, position, limit)
    return found.end() if found else position
