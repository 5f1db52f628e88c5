"""Java's resource bundles in .properties files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions
from glossweave.formats.locales import dialects, naming
from glossweave.formats.locales.escapes import escaped, unescaped
from glossweave.formats.locales.listed import Listed, Text, key_of
from glossweave.formats.locales.messages import Message
from glossweave.formats.locales.outline import Part
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.splice import Patch

_CONTINUED = r"\\(?:\r\n?|\n)[ \t\f]*+"
_SPACE = rf"(?:[ \t\f]|{_CONTINUED})*+"
_ENTRY = re.compile(
    r"(?P<comment>(?:[#!][^\r\n]*+(?:\r\n?|\n)?[ \t\f]*+)*+)"
    rf"(?P<key>(?:[^=: \t\f\r\n\\]|{_CONTINUED}|\\.)*+)(?P<sign>{_SPACE}[=:]?{_SPACE})"
    rf"(?P<value>(?:[^\r\n\\]++|{_CONTINUED}|\\.?)*+)\s*+"
)
_ESCAPE = re.compile(rf"({_CONTINUED}|\\\Z)|\\(?:(U)|(u(?![0-9a-fA-F]{{4}}))|.)")
_ARGUMENT = re.compile(r"\{\s*\d+\s*[,}]")
_EXPRESSION = r"[$#]\{[^{}]{1,300}+\}"
_OTHERS = rf"{_EXPRESSION}|%\d(?![\d$a-zA-Z]|\.\d)"


class Properties(Listed):
    def __init__(self, data: bytes, options: ParseOptions) -> None:
        # Java reads a bundle as UTF-8 and, failing that, as Latin-1.
        self._is_latin = not options.encoding and _is_latin(data)
        super().__init__(data, replace(options, encoding="latin-1") if self._is_latin else options)

    def read_outline(self) -> Part:
        parts = []
        for entry in _ENTRY.finditer(self.source, len(self.source) - len(self.source.lstrip())):
            if not entry["key"] and not entry["sign"]:
                continue
            name, value = (self._unescaped(*entry.span(group)) for group in ("key", "value"))
            key = key_of(name)
            note = re.sub(r"(?m)^\s*[#!]+", "", entry["comment"])
            self.texts[key] = Text(key, {"": value}, entry.span("value"), note)
            # A key that stands alone needs a sign before it can have a value.
            span = entry.span("value") if entry["sign"] else (entry.end("key"), entry.end("value"))
            comment = entry.span("comment") if note else None
            parts.append(Part(key, entry.start("key"), span[1], key=key, value=span, comment=comment))
        self._bare = [part for part in parts if part.value == (part.end, part.end)]
        return Part("", 0, len(self.source), parts, inside=len(self.source))

    def _unescaped(self, start: int, end: int) -> str:
        def plain(escape: re.Match[str]) -> str:
            if escape[3]:
                raise InputError(f"line {self.lines.at(start + escape.start())}: \\u needs four hex digits")
            return "" if escape[1] else escape[2] or escape[0]

        return unescaped(_ESCAPE.sub(plain, self.source[start:end]), "ntrf")

    def syntax_of(self, text: Text) -> Syntax:
        value = text.values[""]
        if _ARGUMENT.search(value) or self._is_all_patterns:
            return replace(dialects.MESSAGE_FORMAT, variables=_EXPRESSION)
        return replace(dialects.printf(dialects.JAVA_PRINTF, [value], _OTHERS), apostrophes="unknown")

    def message(self, text: Text, strict: bool) -> Message:
        message = super().message(text, strict)
        worded = [
            code for code in re.findall(_EXPRESSION, message.value) if re.search("'[^']*[a-z]{2} ", code)
        ]
        return replace(message, warning=f"the words in {worded[0]} are not translated") if worded else message

    def spell(self, text: Text, values: Mapping[str, str], target: Self) -> Iterator[Patch]:
        signs = r"^[ =:]|[\\\x00-\x1f\x7f-\x9f]" + r"|[^\x00-\x7f]" * target._escapes(self)
        upper = not re.search(r"\\u\d*[a-f]", target._first_escapes or self._first_escapes)
        value = values[""]
        if target._is_all_patterns and self.syntax_of(text).apostrophes != "java":
            value = value.replace("'", "''")  # English has too few apostrophes to have shown it
        yield Patch(*text.span, escaped(value, signs, "ntrf", upper=upper))

    def header_patches(self, source: Self, added: str) -> Iterator[Patch]:
        for part in self._bare:
            if self.source[part.end - 1] not in "=: \t\f" and part.key in source.texts:
                yield Patch(part.end, part.end, "=")

    def can_lack(self, key: str) -> bool:
        return True

    def encode(self, text: str) -> bytes:
        if self._is_latin:
            return escaped(text, r"[^\x00-\xff]", "").encode("latin-1")
        return super().encode(text)

    def _escapes(self, source: Self) -> bool:
        """Whether to write only ASCII, which every Java reads. A file in plain UTF-8 has no need to."""
        if self._is_latin or source._is_latin:
            return True
        if not self._is_ascii or self._first_escapes:
            return self._is_ascii
        return source._is_ascii

    @cached_property
    def _is_ascii(self) -> bool:
        return all(self.source[slice(*text.span)].isascii() for text in self.texts.values())

    @cached_property
    def _first_escapes(self) -> str:
        return "".join(re.findall(r"\\u[0-9a-fA-F]{4}", self.source)[:50])

    @cached_property
    def _is_all_patterns(self) -> bool:
        """Whether the program passes even strings without arguments through MessageFormat."""
        plain = [text.values[""] for text in self.texts.values() if not _ARGUMENT.search(text.values[""])]
        doubled, single = (
            sum(bool(re.search(rf"\w{sign}\w", value)) for value in plain) for sign in ("''", "'")
        )
        return doubled > single


def _is_latin(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return b"\0" not in data
    return False


PROPERTIES = Properties.format(naming.java)
