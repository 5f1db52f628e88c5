"""Fluent's .ftl files."""

import re
from collections.abc import Iterator, Mapping
from typing import Self

from fluent.syntax import FluentParser, ast

from glossweave.errors import InputError
from glossweave.formats.locales import fluent_patterns, messages, naming
from glossweave.formats.locales.fluent_patterns import SYNTAX, span_of
from glossweave.formats.locales.listed import Listed, Text
from glossweave.formats.locales.messages import Message
from glossweave.formats.locales.outline import Part
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.splice import LINE_END, Lines, Patch

# Attributes that hold keys and styles.
_NOT_TEXT = re.compile(
    r"(?i)(?:.*(?:access|command)|)key(?:code|text)?|style|modifiers|.*url|href|width|height"
)


class Fluent(Listed):
    with_comments = True

    def read_outline(self) -> Part:
        self._patterns: dict[str, ast.Pattern] = {}
        parts = []
        for entry in _entries(self.source, self.lines):
            name = "-" * isinstance(entry, ast.Term) + entry.id.name
            note = (entry.comment.content or "") if entry.comment else ""
            inner = [self._part(name, entry.id, entry.value, note, locked=False)]
            for attribute in entry.attributes:
                # A term's attributes are grammar, such as its gender, and are never shown.
                locked = isinstance(entry, ast.Term) or bool(_NOT_TEXT.fullmatch(attribute.id.name))
                inner.append(
                    self._part(f"{name}.{attribute.id.name}", attribute.id, attribute.value, note, locked)
                )
            comment = span_of(entry.comment) if entry.comment else None
            parts.append(Part(name, inner[0].start, inner[-1].end, inner, comment=comment))
        return Part("", 0, len(self.source), parts, inside=len(self.source))

    def _part(
        self, key: str, id: ast.Identifier, pattern: ast.Pattern | None, note: str, locked: bool
    ) -> Part:
        start, end = span_of(id)
        start -= "." in key or key[0] == "-"
        after_sign = self.source.index("=", end) + 1
        if not pattern:
            return Part(key, start, after_sign, value=(after_sign, after_sign))
        value = self.source[after_sign : span_of(pattern)[1]].rstrip(" \r\n")
        span = after_sign, after_sign + len(value)
        self._patterns[key] = pattern
        return self.add(Text(key, {"": LINE_END.sub("\n", value)}, span, note, locked), start, span[1])

    def message(self, text: Text, strict: bool) -> Message:
        value = text.values[""]
        if text.locked or (strict and messages.NOT_PROSE.fullmatch(value.strip())):
            return messages.locked(value)
        depth = 1 + ("." in text.key)
        return fluent_patterns.message(
            self.source, self._patterns[text.key], value, depth, self.options.target
        )

    def syntax_of(self, text: Text) -> Syntax:
        return SYNTAX

    def spell(self, text: Text, values: Mapping[str, str], target: Self) -> Iterator[Patch]:
        yield Patch(*text.span, values[""].replace("\n", self.newline))


def _entries(source: str, lines: Lines) -> Iterator[ast.Message | ast.Term]:
    try:
        # The parser knows only LF and CRLF.
        body = FluentParser().parse(re.sub("\r(?!\n)", "\n", source)).body
    except RecursionError:
        deepest = max(re.finditer(r"[{(][^})]*", source), key=lambda run: len(re.findall("[{(]", run[0])))
        raise InputError(f"line {lines.at(deepest.start())}: placeables are nested too deep") from None
    for entry in body:
        if isinstance(entry, ast.Junk):
            problem = entry.annotations[0]
            raise InputError(f"line {lines.at(span_of(problem)[0])}: not valid Fluent ({problem.message})")
        if isinstance(entry, ast.Message | ast.Term):
            yield entry


FLUENT = Fluent.format(naming.in_folder)
