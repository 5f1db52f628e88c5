"""JSON locale files: plain or nested, i18next, Chrome's messages.json, FormatJS and Flutter's ARB."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from glossweave.formats import json_strings
from glossweave.formats.json_strings import Node, Path, StringWriter
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.locales.tree import Tree
from glossweave.formats.splice import Patch

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)')
_TEXT_FIELDS = ("message", "defaultMessage", "string", "translation")
_NOTE_FIELDS = ("description", "context", "meaning", "comment", "developer_comment", "notes")
_RECORD_FIELDS = {
    *_TEXT_FIELDS,
    *_NOTE_FIELDS,
    "placeholders",
    "id",
    "file",
    "start",
    "end",
    "character_limit",
}
_METADATA = re.compile(r"@|\$schema$|_+comment|//")


class Json(Tree):
    def find_nodes(self, source: str) -> tuple[str, list[Node]]:
        source = _STRING_OR_COMMENT.sub(_blanked, source)
        return source, json_strings.find_nodes(source) if source.strip() else []

    def quote(self, node: Node, value: str) -> str:
        return self.source[node.start : node.end] if value == node.value else self._writer(value)

    def name_of(self, node: Node) -> Path | None:
        if node.path and any(_METADATA.match(str(part)) for part in (node.path[0], node.path[-1])):
            return None
        if not self._has_records:
            return node.path
        if len(node.path) != 2 or node.path[1] not in _TEXT_FIELDS:
            return None
        named = self.tree.at.get((node.path[0], "id"))
        return (named.value,) if named and named.value else node.path[:1]

    def belongings(self, node: Node) -> Sequence[Path]:
        notes = [(f"@{node.path[0]}",)] if self._is_arb else []
        return [node.path, *([node.path[:1]] if self._has_records else notes)]

    def description(self, node: Node) -> str:
        if not (self._has_records or (self._is_arb and node.path)):
            return ""
        record = node.path[:1] if self._has_records else (f"@{node.path[0]}",)
        notes = [self._value(*record, field) for field in _NOTE_FIELDS]
        for placeholder in self.tree.children.get((*record, "placeholders"), []):
            if example := self._value(*placeholder.path, "example"):
                notes.append(f"({placeholder.path[-1]}: e.g. {example})")
        return " ".join(notes)

    def language_patches(self) -> Iterator[Patch]:
        tag = self.options.target.tag
        if self.root and self.root.key:
            yield Patch(*self.root.key, self._writer(tag))
        if locale := self.tree.at.get(("@@locale",)):
            yield Patch(locale.start, locale.end, self._writer(tag.replace("-", "_")))

    @cached_property
    def syntax(self) -> Syntax:
        if self._is_arb:  # Flutter has no escapes unless a project turns them on
            return Syntax("wide")
        # Docusaurus has such records too, under names that Chrome would refuse.
        is_chrome = self._has_records and all(
            node.path[1] == "message" and re.fullmatch(r"\w+", str(node.path[0])) for node in self.strings
        )
        return replace(super().syntax, doubled="$", pipes=False) if is_chrome else super().syntax

    @cached_property
    def _writer(self) -> StringWriter:
        return StringWriter(self.source)

    @cached_property
    def _is_arb(self) -> bool:
        names = {str(node.path[0]) for node in self.tree.children.get((), [])}
        return any(name.startswith("@@") or f"@{name}" in names for name in names)

    @cached_property
    def _has_records(self) -> bool:
        """Whether every key holds a message with notes about it."""
        records = [node for node in self.tree.children.get((), []) if not _METADATA.match(str(node.path[0]))]
        fields = [{node.path[-1] for node in self.tree.children.get(record.path, [])} for record in records]
        return bool(fields) and all(own & {*_TEXT_FIELDS} and own <= _RECORD_FIELDS for own in fields)

    def _value(self, *path: str | int) -> str:
        return (node.value or "") if (node := self.tree.at.get(path)) else ""


def _blanked(match: re.Match[str]) -> str:
    """Browsers and editors allow comments in these files."""
    return match[0] if match[0][0] == '"' else re.sub(r"[^\r\n]", " ", match[0])


JSON = Json.format()
