"""Elements as browsers nest them, left in source order so that every one is a span."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING
from glossweave.formats.html import vocabulary
from glossweave.formats.html.structure import names_charset
from glossweave.formats.html.tokens import Token
from glossweave.formats.html.vocabulary import BLOCKS, HEADINGS, OBJECTS, TABLE_PARTS, names
from glossweave.formats.splice import Lines

_CELLS = names("td th caption table template")
# A start tag: the open elements that it ends, and those beyond which it does not look for them.
_IMPLIED_ENDS = {
    name: (names(ended), names(bounds))
    for starts, ended, bounds in [
        ("li", "li", "ul ol menu dir table template"),
        ("dt dd", "dt dd", "dl table template"),
        ("td th", "td th caption", "table template"),
        ("tr", "tr td th caption", "table template"),
        ("thead tbody tfoot", "thead tbody tfoot tr td th caption colgroup", "table template"),
        ("option", "option", "select datalist"),
        ("optgroup", "option optgroup", "select"),
        ("rb rt rp", "rb rt rp", "ruby rtc"),
        ("body", "head", ""),
        ("a", "a", "td th svg object template"),
    ]
    for name in starts.split()
}
_BEYOND_PARAGRAPH = _CELLS | OBJECTS | {"button"}


@dataclass(slots=True, eq=False)
class Node:
    """An element, or any other token. An end tag that ends nothing is a node too."""

    token: Token
    end: int
    translated: bool  # false inside translate="no" and inside code; this governs its attributes
    prose: bool  # the same for its content
    is_block: bool  # or holds one
    end_tag: Token | None = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def build_tree(tokens: Sequence[Token], lines: Lines, xml: bool = False) -> Node:
    path = [Node(Token("other", 0, 0), 0, translated=True, prose=True, is_block=True)]

    # Many pages claim to be XHTML and are not, so only those whose tags match are taken at their word.
    is_strict = xml and _tags_match(tokens)

    def end_from(depth: int, end_tag: Token | None = None) -> None:
        while len(path) > depth:
            node = path.pop()
            node.end = node.children[-1].end if node.children else node.end
            path[-1].is_block |= node.is_block and _is_see_through(path[-1])
            if end_tag and len(path) == depth:
                node.end_tag, node.end = end_tag, end_tag.end

    for token in tokens:
        if token.kind == "end" and (depth := _ended_by_end_tag(token, path)):
            end_from(depth, token)
            continue
        if token.kind == "start" and not is_strict:
            end_from(_ended_by_start_tag(token, path) or len(path))
        path.append(_child(path[-1], token))
        if len(path) > MAX_NESTING + 2:
            raise InputError(f"line {lines.at(token.start)}: nested more than {MAX_NESTING} deep")
        if not _stays_open(token, path, xml) or (token.name in vocabulary.VOID and not is_strict):
            end_from(len(path) - 1)
    end_from(1)
    return path[0]


def _tags_match(tokens: Sequence[Token]) -> bool:
    opened: list[str] = []
    for token in tokens:
        if token.kind == "start" and not token.self_closing:
            opened.append(token.name)
        elif token.kind == "end" and (not opened or opened.pop() != token.name):
            return False
    return not opened


def _child(parent: Node, token: Token) -> Node:
    translated = prose = parent.prose
    if token.kind == "start":
        wished = vocabulary.wish(token)
        translated = parent.prose if wished is None else wished
        prose = vocabulary.holds_prose(token, parent.prose)
    is_block = token.name in BLOCKS or names_charset(token)
    parent.children.append(Node(token, token.end, translated, prose, is_block))
    return parent.children[-1]


def _is_see_through(node: Node) -> bool:
    return node.token.name not in OBJECTS and node.token.name != "math"


def _stays_open(token: Token, path: Sequence[Node], xml: bool) -> bool:
    if token.kind != "start":
        return False
    # A browser ignores the slash of `<span/>`, except in SVG and MathML.
    return not (token.self_closing and (xml or any(node.token.name in ("svg", "math") for node in path)))


def _ended_by_end_tag(tag: Token, path: Sequence[Node]) -> int:
    ended = HEADINGS if tag.name in HEADINGS else names(tag.name)
    bounds = names("") if tag.name == "table" else names("table") if tag.name in TABLE_PARTS else _CELLS
    for depth in range(len(path) - 1, 0, -1):
        if path[depth].token.name in ended:
            return depth
        if path[depth].token.name in bounds:
            break
    return 0


def _ended_by_start_tag(tag: Token, path: Sequence[Node]) -> int:
    depth = _outermost(path, *_IMPLIED_ENDS[tag.name]) if tag.name in _IMPLIED_ENDS else 0
    if tag.name in HEADINGS and path[-1].token.name in HEADINGS:
        return len(path) - 1
    if not depth and tag.name in vocabulary.ENDS_PARAGRAPH:
        return _outermost(path, names("p"), _BEYOND_PARAGRAPH)
    return depth


def _outermost(path: Sequence[Node], ended: frozenset[str], bounds: frozenset[str]) -> int:
    found = 0
    for depth in range(len(path) - 1, 0, -1):
        if path[depth].token.name in bounds:
            break
        if path[depth].token.name in ended:
            found = depth
    return found
