"""Trees whose messages are records with notes, and lists whose items go by an id."""

import re
from collections import defaultdict
from collections.abc import Sequence

from glossweave.formats.json_strings import Node, Path
from glossweave.formats.locales.entries import unique
from glossweave.formats.locales.members import Members

METADATA = re.compile(r"@|\$schema$|_+comment|//")
TEXT_FIELDS = ("message", "defaultMessage", "string", "translation")

_NOTE_FIELDS = ("description", "context", "meaning", "comment", "developer_comment", "notes")
_FIELDS = {*TEXT_FIELDS, *_NOTE_FIELDS, "placeholders", "id", "file", "start", "end", "character_limit"}
_IDENTIFIER = re.compile(r"[a-z_][\w.-]*")


class Id(str):
    """The part of a path that stands for an item of a list, in place of its position."""

    field = "id"


def with_ids(source: str, nodes: Sequence[Node]) -> Sequence[Node]:
    """The nodes, with ids in their paths wherever all the items of a list have one."""
    items: dict[Path, list[Path]] = defaultdict(list)
    names: dict[Path, tuple[str, str]] = {}
    for node in nodes:
        path = node.path
        if path and isinstance(path[-1], int):
            items[path[:-1]].append(path)
        elif len(path) > 1 and isinstance(path[-2], int) and node.style not in ("{", "["):
            name = source[node.start : node.end] if node.value is None else node.value
            if path[-1] == "id" or (path[-1] == "key" and _IDENTIFIER.fullmatch(name)):
                names[path[:-1]] = min(names.get(path[:-1], ("~", "")), (str(path[-1]), name))
    ids: dict[Path, Id] = {}
    for paths in items.values():
        if all(path in names for path in paths):
            for path, name in zip(paths, unique([names[path][1] for path in paths]), strict=True):
                ids[path] = Id(name)
                ids[path].field = names[path][0]
    if not ids:
        return nodes
    return [
        node._replace(path=tuple(ids.get(node.path[:depth], part) for depth, part in enumerate(node.path, 1)))
        for node in nodes
    ]


def is_id(node: Node) -> bool:
    return len(node.path) > 1 and isinstance(item := node.path[-2], Id) and node.path[-1] == item.field


def are_records(tree: Members) -> bool:
    """Whether every key holds a message with notes about it."""
    records = [node for node in tree.children.get((), []) if not METADATA.match(str(node.path[0]))]
    fields = [
        {node.path[-1] for node in tree.children.get(record.path, []) if not is_id(node)}
        for record in records
    ]
    return bool(fields) and all(own & {*TEXT_FIELDS} and own <= _FIELDS for own in fields)


def name_of(tree: Members, node: Node) -> Path | None:
    """The path that names a string of a record, or None if that is a note."""
    if len(node.path) < 2 or node.path[1] not in TEXT_FIELDS:
        return None
    return (_value(tree, node.path[0], "id") or node.path[0], *node.path[2:])


def notes(tree: Members, record: Path) -> str:
    found = [_value(tree, *record, field) for field in _NOTE_FIELDS]
    for placeholder in tree.children.get((*record, "placeholders"), []):
        if example := _value(tree, *placeholder.path, "example"):
            found.append(f"({placeholder.path[-1]}: e.g. {example})")
    return " ".join(found)


def _value(tree: Members, *path: str | int) -> str:
    return (node.value or "") if (node := tree.at.get(path)) else ""
