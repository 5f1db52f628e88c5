"""JSON locale files: plain or nested, i18next, Chrome's messages.json, FormatJS and Flutter's ARB."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from glossweave.formats import json_strings
from glossweave.formats.json_strings import Node, Path, StringWriter
from glossweave.formats.locales import messages, records
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.locales.tree import Tree
from glossweave.formats.splice import Patch

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)')


class Json(Tree):
    def find_nodes(self, source: str) -> tuple[str, list[Node]]:
        source = _STRING_OR_COMMENT.sub(_blanked, source)
        return source, json_strings.find_nodes(source) if source.strip() else []

    def quote(self, node: Node, value: str) -> str:
        return self.source[node.start : node.end] if value == node.value else self._writer(value)

    def restyled(self, text: str) -> str:
        return _STRING_OR_COMMENT.sub(self._requoted, text)

    def name_of(self, node: Node) -> Path | None:
        return None if _is_metadata(node.path) else super().name_of(node)

    def is_note(self, node: Node) -> bool:
        return _is_metadata(node.path) or super().is_note(node)

    def belongings(self, node: Node) -> Sequence[Path]:
        return [*super().belongings(node), *[(f"@{node.path[0]}",)] * (self._is_arb and bool(node.path))]

    def takes(self, path: Path) -> bool:
        return self._has_notes or not _is_metadata(path)

    def description(self, node: Node) -> str:
        if self._is_arb and node.path and not self.has_records:
            return records.notes(self.tree, (f"@{node.path[0]}",))
        return super().description(node)

    def language_patches(self) -> Iterator[Patch]:
        tag = self.options.target.tag
        if self.root and self.root.key and self.is_other_language(str(self.root.path[0])):
            yield Patch(*self.root.key, self._writer(tag))
        locale = self.tree.at.get(("@@locale",))
        if locale and self.is_other_language(locale.value or ""):
            yield Patch(locale.start, locale.end, self._writer(tag.replace("-", "_")))

    @cached_property
    def syntax(self) -> Syntax:
        if self._is_arb:  # Flutter has no escapes unless a project turns them on
            values = [node.value or "" for node in self.strings]
            return Syntax("quoted" if messages.has_icu_escapes(values) else "wide")
        # Docusaurus has such records too, under names that Chrome would refuse.
        is_chrome = self.has_records and all(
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
    def _has_notes(self) -> bool:
        return any(re.match("@[^@]", str(node.path[0])) for node in self.tree.children.get((), []))

    def _requoted(self, found: re.Match[str]) -> str:
        return self._writer(json.loads(found[0])) if found[0][0] == '"' else found[0]


def _is_metadata(path: Path) -> bool:
    return any(records.METADATA.match(str(part)) for part in (*path[:1], *path[-1:]))


def _blanked(match: re.Match[str]) -> str:
    """Browsers and editors allow comments in these files."""
    return match[0] if match[0][0] == '"' else re.sub(r"[^\r\n]", " ", match[0])


JSON = Json.format()
