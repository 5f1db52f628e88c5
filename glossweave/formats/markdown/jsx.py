"""Where JSX tags, expressions and import or export statements end."""

import re
from typing import NamedTuple

from glossweave.formats.splice import Span

_SCRIPT = re.compile(
    r"""(?P<open>[{(\[])|(?P<close>[})\]])|(?P<blank>\n[ \t\r]*(?=\n))|/\*[\s\S]*?(?:\*/|\Z)|(?<![:\\])//.*"""
    r"""|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\[\s\S])*+`|\\."""
)
_NAME = re.compile(r"</?(?:[A-Za-z_$][\w$-]*+(?:[.:][\w$-]++)*+(?=[\s/>{])|(?=>))")
_ATTRIBUTE = re.compile(
    r"""(?:\s|(?<=\n)>(?=[ ]+\S+=))*+(?:(?P<end>/?>)|(?=\{)"""
    r"""|(?P<name>[\w$:@#.-]++)(?:\s*+=\s*+(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|[^\s"'<>{`]++|(?=\{)))?)"""
)


class Tag(NamedTuple):
    end: int
    strings: list[tuple[str, Span]]  # each quoted attribute's name, and the span inside its quotes


class Script:
    def __init__(self, source: str) -> None:
        self._source = source
        self._unclosed: set[int] = set()  # so that no brace is followed to the end of the file twice

    def expression_end(self, start: int) -> int | None:
        if start in self._unclosed:
            return None
        opened = []
        for token in _SCRIPT.finditer(self._source, start):
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}":
                opened.pop()
                if not opened:
                    return token.end()
        self._unclosed.update(opened)
        return None

    def statement_end(self, start: int) -> int:
        depth = 0
        for token in _SCRIPT.finditer(self._source, start):
            depth += {"open": 1, "close": -1}.get(token.lastgroup or "", 0)
            if token["blank"] and depth <= 0:
                return token.start()
        return len(self._source)

    def tag(self, start: int) -> Tag | None:
        name = _NAME.match(self._source, start)
        position = name.end() if name else None
        strings: list[tuple[str, Span]] = []
        while position and (found := _ATTRIBUTE.match(self._source, position)):
            if found["end"]:
                return Tag(found.end(), strings)
            if found.lastgroup in ("double", "single"):
                strings.append((found["name"], found.span(found.lastgroup)))
            position = found.end()
            if self._source.startswith("{", position):
                position = self.expression_end(position)
        return None
