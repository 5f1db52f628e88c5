"""Where the tags, attributes and text of a stretch of HTML lie."""

import html
import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

import turbohtml
from turbohtml import TokenType

SPACE = " \t\n\r\f"

_NAME = re.compile(r"</?(?:(?:m|mml|svg):)?([^ \t\n\r\f/>]+)")
_ATTRIBUTE = re.compile(
    r"""[ \t\n\r\f/]*+([^>][^ \t\n\r\f/=>]*+)"""
    r"""(?:[ \t\n\r\f]*+=[ \t\n\r\f]*+("[^"]*+"|'[^']*+'|[^ \t\n\r\f>]*+))?"""
)
# The tokenizer reads on to the end tag of these as raw text. That is wrong when they close themselves,
# and for fallback content, which is markup wherever it is shown.
_NOT_RAW = r"(?<=<)(?:no(?:script|frames)\b|(?:title|{})(?=[^<>]*+(?<=/)>))"
_NOT_RAW_IN_HTML = re.compile(_NOT_RAW.format("style"), re.IGNORECASE)
_NOT_RAW_IN_XML = re.compile(_NOT_RAW.format("style|script|textarea|iframe"), re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL)


class Attribute(NamedTuple):
    value: str
    start: int  # with the space before its name
    value_start: int  # with its quotes; equals `end` if it has no value
    end: int


class Token(NamedTuple):
    kind: Literal["start", "end", "text", "cdata", "other"]
    start: int
    end: int
    name: str = ""
    attributes: Mapping[str, Attribute] = {}
    self_closing: bool = False

    def get(self, attribute: str) -> str:
        """A keyword attribute's value, in lower case."""
        return self.attributes[attribute].value.strip().lower() if attribute in self.attributes else ""


def tokenize(source: str, start: int, end: int, xml: bool = False) -> list[Token]:
    masked = _masked(source[start:end], xml)
    line_starts = list(accumulate((len(line) + 1 for line in masked.split("\n")), initial=start))
    found = list(turbohtml.tokenize(masked, capture_source=True, capture_attributes=False))
    starts = [line_starts[token.line - 1] + token.col for token in found]
    tokens = []
    for token, first, following in zip(found, starts, [*starts[1:], end], strict=False):
        if token.type in (TokenType.START_TAG, TokenType.END_TAG):
            tokens.append(read_tag(source, first, first + len(token.source or "")))
        elif token.type == TokenType.TEXT:
            tokens.append(Token("text", first, first + len(token.data or "")))
        else:
            is_cdata = xml and source.startswith("<![CDATA[", first)
            tokens.append(Token("cdata" if is_cdata else "other", first, following))
    return tokens


def read_tag(source: str, start: int, end: int) -> Token:
    name = _NAME.match(source, start, end)
    if name is None:
        return Token("other", start, end)
    attributes: dict[str, Attribute] = {}
    position, last = name.end(), start + len(source[start : end - 1].rstrip(SPACE + "/"))
    while position < last and (match := _ATTRIBUTE.match(source, position, end)):
        written, position = match[2] or "", match.end()
        value = html.unescape(written[1:-1] if written.startswith(("'", '"')) else written)
        attribute = Attribute(value, match.start(), position - len(written), position)
        attributes.setdefault(match[1].lower(), attribute)
    self_closing = source.endswith("/>", position, end)
    kind: Literal["start", "end"] = "end" if source[start + 1] == "/" else "start"
    return Token(kind, start, end, name[1].lower(), attributes, self_closing)


def _masked(text: str, xml: bool) -> str:
    """A copy of the same length, of which the tokenizer drops and normalises nothing."""
    text = text.replace("\r", " ").replace("\0", "_").replace("&", "_").replace("</>", "<!>")
    text = (_NOT_RAW_IN_XML if xml else _NOT_RAW_IN_HTML).sub(lambda name: "x" * len(name[0]), text)
    return _CDATA.sub(lambda section: "<!".ljust(len(section[0]) - 1) + ">", text) if xml else text
