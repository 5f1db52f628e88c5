"""A member of one JSON or YAML text, as it must be written in another."""

import json
import re

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING
from glossweave.formats.json_strings import Node
from glossweave.formats.locales.members import Members, start_of
from glossweave.formats.splice import LINE_END

_MOST_COPIED = 1_000_000  # characters that an alias may stand for


def copied(ours: Members, node: Node, theirs: Members, beside: Node) -> str:
    """Our member in their indentation, to stand beside one of theirs or in its place."""
    if node.in_flow != beside.in_flow or not _anchors_fit(ours, node, theirs, beside):
        return _key(ours, node) + _in_flow(ours, node, 0)
    first, *lines = LINE_END.split(ours.text[start_of(node) : ours.end_of(node)])
    own, wanted = ours.indent(node), theirs.indent(beside)
    if not node.in_flow:
        if node.key is None and node.style in ("{", "["):  # `-   a` is deeper than its dash says
            own = " " * (node.start - ours.source.rfind(ours.newline[-1], 0, node.start) - 1)
        lines = [line and wanted + re.sub(f"^ {{0,{len(own)}}}", "", line) for line in lines]
    elif ours.step and theirs.step:
        lines = [wanted + _stepped(line.removeprefix(own), ours.step, theirs.step) for line in lines]
    elif lines and ours.text[node.start : node.end] == ours.source[node.start : node.end]:
        return _key(ours, node) + _in_flow(ours, node, 0)
    return theirs.newline.join([first, *lines])


def _stepped(line: str, step: str, wanted: str) -> str:
    text = line.lstrip(" \t")
    return line[: len(line) - len(text)].replace(step, wanted) + text


def _anchors_fit(ours: Members, node: Node, theirs: Members, beside: Node) -> bool:
    """Whether its aliases will find their anchors, and its own anchors are new."""
    anchored = ours.anchored_in(node)
    inner = {each.anchor for each in anchored if each.style != "*"}
    outer = [theirs.anchors.get(each.anchor) for each in anchored if each.anchor not in inner]
    return inner.isdisjoint(theirs.anchors) and all(found and found.end <= beside.start for found in outer)


def _key(tree: Members, node: Node) -> str:
    return f"{tree.source[slice(*node.key)]}: " if node.key else ""


def _in_flow(tree: Members, node: Node, depth: int) -> str:
    """Its value on one line, with aliases spelled out."""
    if node.style == "*":
        node = tree.anchors.get(node.anchor, node)
    if node.value is not None:
        return json.dumps(node.value, ensure_ascii=False)
    if node.style not in ("{", "["):
        return tree.source[node.start : node.end]
    inner = ""
    for each in tree.children.get(node.path, []):
        if depth > MAX_NESTING or len(inner) > _MOST_COPIED:
            raise InputError("an alias stands for too much to be copied into the target file")
        inner += ", " * bool(inner) + _key(tree, each) + _in_flow(tree, each, depth + 1)
    return f"{{{inner}}}" if node.style == "{" else f"[{inner}]"
