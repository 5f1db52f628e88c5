"""Apple's .strings files."""

import re
from collections.abc import Iterator, Mapping
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.locales import dialects, naming
from glossweave.formats.locales.escapes import escaped, unescaped
from glossweave.formats.locales.listed import Listed, Text, key_of
from glossweave.formats.locales.outline import Part
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.splice import LINE_END, Patch, Span

_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r""""(?:[^"\\]++|\\(?s:.))*+"|'(?:[^'\\]++|\\(?s:.))*+'|[\w$/:.-]++"""
_PAIR = re.compile(rf"(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;")
_SKIPPED = re.compile(_GAP)
_NO_NOTE = re.compile(r"No comment provided by engineer\.|ObjectID = \S+|MARK:.*")
_OCTAL = re.compile(r"\\(?:([0-7]{1,3})|.)")


class AppleStrings(Listed):
    with_comments = True

    def read_outline(self) -> Part:
        source, parts, position = self.source, [], 0
        while (gap := _SKIPPED.match(source, position)) and gap.end() < len(source):
            pair = _PAIR.match(source, gap.end())
            if not pair:
                raise InputError(f'line {self.lines.at(gap.end())}: expected "key" = "value";')
            comment, name = self._comment(*gap.span()), _unquoted(pair["key"])
            note = _NO_NOTE.sub("", source[slice(*comment)].strip("/* \t")) if comment else ""
            # A key alone is its own value.
            span = pair.span("value") if pair["value"] else (pair.end("key"), pair.end("key"))
            key = key_of(name)
            text = Text(key, {"": _unquoted(pair["value"] or pair["key"])}, span, note)
            self.add(text, *pair.span())
            value = pair.end("key"), pair.end()
            parts.append(Part(key, *pair.span(), key=key, value=value, comment=comment))
            position = pair.end()
        return Part("", 0, len(source), parts, inside=len(source))

    def _comment(self, start: int, end: int) -> Span | None:
        """The last comment of a gap, if it begins its line and no empty line follows it."""
        for found in list(re.compile(_COMMENT).finditer(self.source, start, end))[-1:]:
            begins_line = not start or LINE_END.search(self.source, start, found.start())
            if begins_line and len(LINE_END.findall(self.source, found.end(), end)) < 2:
                return found.span()
        return None

    def syntax_of(self, text: Text) -> Syntax:
        return dialects.printf(dialects.APPLE_PRINTF, text.values.values())

    def spell(self, text: Text, values: Mapping[str, str], target: Self) -> Iterator[Patch]:
        value = escaped(values[""], r'[\\"\x00-\x1f\u2028\u2029]', "ntr", "U")
        yield Patch(*text.span, " = " * (text.span[0] == text.span[1]) + f'"{value}"')


def _unquoted(token: str) -> str:
    text = LINE_END.sub("\n", token[1:-1]) if token[0] in "\"'" else token
    return unescaped(_OCTAL.sub(lambda e: f"\\u{int(e[1], 8):04x}" if e[1] else e[0], text), "ntrf")


STRINGS = AppleStrings.format(naming.apple)
