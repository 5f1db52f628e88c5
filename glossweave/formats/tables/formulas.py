"""A formula as a tree, as far as is needed to see which cells it reads."""

import re
from typing import NamedTuple

from glossweave.formats.base import MAX_NESTING

_LONGEST = 8192  # Excel's own limit
_CELL = r"\$?[A-Za-z]{1,3}\$?[0-9]{1,7}"
_BRACKETS = r"\[(?:[^\[\]']|'.|\[(?:[^\[\]']|'.)*+\])*+\]"
_TOKEN = re.compile(
    r'(?P<string>"(?:[^"]|"")*+")'
    r"|(?:(?P<sheet>'(?:[^']|'')++'|(?:\[\d+\])?[\w.]++(?::[\w.]++)?|\[\d+\])!)?"
    rf"(?:(?P<range>{_CELL}(?::{_CELL})?|\$?[A-Za-z]{{1,3}}:\$?[A-Za-z]{{1,3}}|\$?[0-9]{{1,7}}:\$?[0-9]{{1,7}})"
    r"(?![\w.(\[!])"
    r"|(?P<call>[\w.\\]*+\(|\{)"
    rf"|(?P<table>[\w.\\]*+{_BRACKETS})"
    r"|(?P<name>[\w.\\?]++))"
    r"|(?P<sign><>|\S)"
)


class Token(NamedTuple):
    kind: str  # string, range, table, name (numbers too) or sign
    text: str  # a string's is without its quotes
    sheet: str = ""


class Call(NamedTuple):
    name: str  # in capitals, without Excel's prefixes; empty for parentheses and arrays
    arguments: list["Expression"]


Expression = list[Token | Call]


def parse_formula(formula: str) -> Expression | None:
    """None if it is longer or deeper than a spreadsheet allows."""
    if len(formula) > _LONGEST:
        return None
    path = [Call("", [[]])]
    for found in _TOKEN.finditer(formula):
        kind = found.lastgroup or ""
        text, current = found[kind], path[-1].arguments
        if kind == "call":
            path.append(Call(re.sub(r"^(_XL\w+\.)+", "", text[:-1].upper()), [[]]))
            current[-1].append(path[-1])
            if len(path) > MAX_NESTING // 2:
                return None
        elif kind == "sign" and text in ",;" and len(path) > 1:
            current.append([])
        elif kind == "sign" and text in ")}" and len(path) > 1:
            path.pop()
        else:
            sheet = _unquoted(found["sheet"] or "", "'")
            current[-1].append(Token(kind, _unquoted(text, '"') if kind == "string" else text, sheet))
    return path[0].arguments[0]


def whole_number(expression: Expression) -> int | None:
    """The expression's value, if it is nothing but digits."""
    match expression:
        case [Token("name", digits)] if digits.isdecimal() and len(digits) < 9:
            return int(digits)
    return None


def _unquoted(text: str, quote: str) -> str:
    return text[1:-1].replace(quote * 2, quote) if text.startswith(quote) else text
