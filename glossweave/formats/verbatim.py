"""What stands in prose without markup and must still come through unchanged: addresses, paths, templates."""

from collections.abc import Callable, Iterator, Sequence

import regex

from glossweave.formats.splice import Code, Inline
from glossweave.text import scripts

# Scripts without spaces run right up to an address, so their letters are neither inside it nor glued to it.
_UNSPACED = f"[{scripts.UNSPACED}{scripts.HANGUL}]"
_WORD = rf"[\w--{_UNSPACED}]"
_IN_URL = rf"[{_WORD}!#$%&'*+,\-./:;=?@~]"
_NAME = rf"[{_WORD}.@+\-]"
_URL = (
    rf"(?<![a-zA-Z0-9])(?:[a-zA-Z][a-zA-Z0-9+]{{1,15}}+://|(?:www\.|mailto:)(?=[a-zA-Z0-9]))"
    # Brackets count only in pairs; a whole path step may be in any script.
    rf"(?:{_IN_URL}++|\({_IN_URL}*+\)|\[{_IN_URL}*+\](?!\()|\{{{_IN_URL}*+\}}"
    rf"|(?<=[/=#]){_UNSPACED}++(?![^\s/#?&_)]))++"
)
_EMAIL = r"(?<![a-zA-Z0-9._%+\-])[a-zA-Z0-9][a-zA-Z0-9._%+\-]*+@[a-zA-Z0-9\-]++(?:\.[a-zA-Z0-9\-]++)++"
_PATH = (
    rf"(?<![{_NAME}/\\~<])(?:"
    rf"(?:[A-Za-z]:|\\\\{_NAME}++|%\w++%)(?:\\(?:Program Files(?: \(x86\))?|[{_NAME}$~]++))++\\?"
    rf"|(?:~|\.\.?|/[a-zA-Z.]{_NAME}*+|\$[A-Z_]++)(?:/{_NAME}++)++/?"
    # Without a root, only an extension tells a path from "and/or".
    rf"|(?=[a-z._])(?:{_NAME}++/)++[{_WORD}\-]{{2,}}+(?:\.[a-z][a-z0-9]{{0,7}}+(?!{_WORD}))++)"
)
_TEMPLATE = (
    r"\$?\{\{\{?[^{}\r\n]{1,200}+\}\}\}?|\{%[^{}\r\n]{1,200}(?<=%)\}"
    r"|\$?\{[a-zA-Z0-9_][a-zA-Z0-9_.\-]*+(?:[:!][^\s{}]{1,20}+)?\}"
)
_VERBATIM = regex.compile(
    rf"(?P<URL>{_URL})|(?P<EMAIL>{_EMAIL})|(?P<path>{_PATH})|(?P<template>{_TEMPLATE})", regex.V1
)
_MAY_HOLD_ONE = regex.compile(r"[/\\@{]|www\.")
_CLOSING_PUNCTUATION = ".,:;!?'*_~"


def find_verbatim(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each, and what its placeholder shows. Addresses are never shown."""
    if not _MAY_HOLD_ONE.search(text):
        return
    for match in _VERBATIM.finditer(text):
        found, kind = match[0].rstrip(_CLOSING_PUNCTUATION), match.lastgroup
        yield match.start(), match.start() + len(found), kind if kind in ("URL", "EMAIL") else found


def add_prose(inline: Inline, start: int, end: int, read: Callable[[str], str] = str) -> None:
    """Adds that span of the source. `read` turns its syntax, such as entities, into prose."""
    text, position = inline.source[start:end], 0
    for first, last, shows in find_verbatim(text):
        inline.text(read(text[position:first]))
        inline.standalone(start + first, start + last, shows)
        position = last
    inline.text(read(text[position:]))


def set_apart(parts: Sequence[str | Code]) -> list[str | Code]:
    """A translation with a space wherever a word would otherwise run into an address or a path."""
    # Markdown's underscores are gone by the time that paths are looked for.
    texts = ["", *(p if isinstance(p, str) else p.markup * (p.markup not in "__") for p in parts), ""]
    spaced: list[str | Code] = []
    for index, part in enumerate(parts):
        before, text, after = texts[index][-80:], texts[index + 1], texts[index + 2][:80]
        if isinstance(part, str) or not _is_found("", text, ""):
            spaced.append(part)
            continue
        spaced += [] if _is_found(before, text, "") else [" "]
        spaced += [part] if _is_found("", text, after) else [part, " "]
    return spaced


def _is_found(before: str, text: str, after: str) -> bool:
    span = len(before), len(before) + len(text)
    return any(found[:2] == span for found in find_verbatim(before + text + after))


def without_addresses(code: str) -> str:
    """What a placeholder may show of the text that it stands for."""
    code, pieces, position = code[:500], [], 0
    for start, end, shows in find_verbatim(code):
        pieces += [code[position:start], shows]
        position = end
    return "".join(pieces) + code[position:]
