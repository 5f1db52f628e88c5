"""A run of inline HTML as a flat list of pieces, and where in it the sentence lies."""

import html
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from glossweave.formats.html.tree import Node
from glossweave.formats.html.vocabulary import CONTROLS, OBJECTS, UNSEEN, is_marker
from glossweave.formats.layouts import Cut


class Piece(NamedTuple):
    # A "word", such as code, is part of the sentence. A "thing", such as an image, is not when at its edge.
    kind: Literal["text", "space", "open", "close", "word", "thing", "tag"]
    start: int
    end: int
    node: Node

    @property
    def name(self) -> str:
        return self.node.token.name


def text_of(source: str, node: Node) -> str:
    kind, start, end, *_ = node.token
    if kind == "cdata":
        return source[start:end].removeprefix("<![CDATA[").removesuffix("]]>")
    return html.unescape(source[start:end]) if kind == "text" else ""


def flatten(source: str, nodes: Iterable[Node], pieces: list[Piece]) -> list[Piece]:
    for node in nodes:
        token = node.token
        if token.kind in ("text", "cdata"):
            kind: Literal["text", "space"] = "text" if text_of(source, node).strip() else "space"
            pieces.append(Piece(kind, token.start, token.end, node))
        elif token.kind != "start" or token.name in OBJECTS or token.name in UNSEEN or is_marker(token):
            pieces.append(Piece("thing", token.start, node.end, node))
        elif not node.prose:
            pieces.append(Piece("word" if node.children else "thing", token.start, node.end, node))
        elif token.name == "ruby" and node.end_tag and any(ruby_base(node)):
            pieces.append(Piece("text", token.start, node.end, node))
        else:
            pieces.append(Piece("open" if node.end_tag else "tag", token.start, token.end, node))
            flatten(source, node.children, pieces)
            if node.end_tag:
                pieces.append(Piece("close", node.end_tag.start, node.end, node))
    return pieces


def ruby_base(ruby: Node) -> Iterator[Node]:
    return (node for node in ruby.walk() if node.prose and node.token.kind == "text")


def sentence_in(pieces: Sequence[Piece], known: Cut | None) -> tuple[int, int, Cut]:
    """The first piece of the sentence and the one after its last."""
    solid = [index for index, piece in enumerate(pieces) if piece.kind != "space"]
    first, last = (known.lead, len(solid) - known.trail) if known else (0, 0)
    if first >= last or not _is_balanced(pieces[solid[first] : solid[last - 1] + 1]):
        first, last = _without_edges([pieces[index] for index in solid])
    if first >= last:
        return 0, 0, Cut()
    return solid[first], solid[last - 1] + 1, Cut(first, len(solid) - last)


def apart(source: str, pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """Its parts, if it is really several texts: paragraphs between double line breaks, or a row of links."""
    outer: list[int] = []
    depth = 0
    for index, piece in enumerate(pieces):
        outer += [index] if depth == 0 and piece.kind != "space" else []
        depth += (piece.kind == "open") - (piece.kind == "close")
    cuts = [after for before, after in pairwise(outer) if pieces[before].name == pieces[after].name == "br"]
    if not cuts and not any(_joins_controls(source, pieces[index]) for index in outer):
        cuts = [index for index in outer if pieces[index].kind == "open"][1:]
    return [pieces[start:end] for start, end in pairwise([0, *cuts, len(pieces)])]


def _joins_controls(source: str, piece: Piece) -> bool:
    if piece.kind == "text":
        return piece.name == "ruby" or any(map(str.isalpha, text_of(source, piece.node)))
    return piece.kind == "open" and piece.name not in CONTROLS


def _without_edges(pieces: Sequence[Piece]) -> tuple[int, int]:
    first, last = 0, len(pieces)
    while first < last:
        head, tail = pieces[first], pieces[last - 1]
        if head.kind in ("thing", "tag"):
            first += 1
        elif tail.kind in ("thing", "tag"):
            last -= 1
        elif head.kind == "open" and head.node is tail.node:
            first, last = first + 1, last - 1
        elif width := _wordless_pair(pieces, range(first, last)):
            first += width
        elif width := _wordless_pair(pieces, range(last - 1, first - 1, -1)):
            last -= width
        else:
            break
    return first, last


def _wordless_pair(pieces: Sequence[Piece], inwards: range) -> int:
    """The number of pieces in an element at this edge that holds no text, such as a linked image."""
    for count, index in enumerate(inwards, 1):
        if pieces[index].kind in ("text", "word"):
            break
        if count > 1 and pieces[index].node is pieces[inwards[0]].node:
            return count
    return 0


def _is_balanced(pieces: Sequence[Piece]) -> bool:
    opened, closed = ({piece.node for piece in pieces if piece.kind == kind} for kind in ("open", "close"))
    return opened == closed
