"""A run of inline HTML as a flat list of pieces."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from glossweave.formats.html.tokens import Token
from glossweave.formats.html.tree import Node
from glossweave.formats.html.vocabulary import CONTROLS, OBJECTS, READINGS, UNSEEN, is_marker, pictured_letter
from glossweave.formats.layouts import Kind

_DATE = re.compile(r"[\d\s:.+TZW-]+")


class Piece(NamedTuple):
    kind: Kind
    start: int
    end: int
    node: Node
    code: str = ""  # its markup or its text, if that is not its span

    @property
    def name(self) -> str:
        return self.node.token.name


def text_of(source: str, node: Node) -> str:
    kind, start, end, *_ = node.token
    if kind == "cdata":
        return source[start:end].removeprefix("<![CDATA[").removesuffix("]]>")
    return html.unescape(source[start:end]) if kind == "text" else ""


def flatten(source: str, nodes: Iterable[Node], pieces: list[Piece], *, letters: bool) -> list[Piece]:
    """With `letters`, an image of a letter is that letter."""
    for node in nodes:
        token = node.token
        if token.kind in ("text", "cdata"):
            kind: Kind = "text" if text_of(source, node).strip() else "space"
            pieces.append(Piece(kind, token.start, token.end, node))
        elif letters and node.prose and (letter := pictured_letter(source, token)):
            pieces.append(Piece("text", token.start, node.end, node, letter))
        elif token.kind != "start" or token.name in OBJECTS or token.name in UNSEEN or is_marker(token):
            pieces.append(Piece("thing", token.start, node.end, node))
        elif not node.prose or _is_date(source, node):
            pieces.append(Piece("word" if node.children else "thing", token.start, node.end, node))
        elif token.name == "ruby" and node.end_tag and node.children:
            _flatten_ruby(source, node, node.end_tag, pieces, letters=letters)
        else:
            pieces.append(Piece("open" if node.end_tag else "tag", token.start, token.end, node))
            flatten(source, node.children, pieces, letters=letters)
            if node.end_tag:
                pieces.append(Piece("close", node.end_tag.start, node.end, node))
    return pieces


def _is_date(source: str, node: Node) -> bool:
    """Without `datetime`, the text of `<time>` is the value that machines read."""
    if node.token.name != "time" or node.token.get("datetime") or not node.end_tag:
        return False
    return bool(_DATE.fullmatch(source, node.token.end, node.end_tag.start))


def _flatten_ruby(source: str, ruby: Node, end_tag: Token, pieces: list[Piece], *, letters: bool) -> None:
    """One pair around the base text, which so stays one word. All the readings go into its end."""
    base: list[Node] = []
    rest, opened = [], ruby.token.end
    for node in ruby.children:
        if node.token.name in READINGS:
            rest.append(source[node.token.start : node.end])
        elif node.token.name == "rb" and node.token.kind == "start":
            base += node.children
            if node is ruby.children[0]:
                opened = node.token.end
            else:
                rest.append(source[node.token.start : node.token.end])
            rest.append(source[node.end_tag.start : node.end] if node.end_tag else "")
        else:
            base.append(node)
    # Empty texts on both sides keep it whole at the edge of a sentence.
    start = ruby.token.start
    pieces += [Piece("text", start, start, ruby), Piece("open", start, opened, ruby)]
    flatten(source, base, pieces, letters=letters)
    closing = Piece("close", end_tag.start, ruby.end, ruby, "".join(rest) + source[end_tag.start : ruby.end])
    pieces += [closing, Piece("text", ruby.end, ruby.end, ruby)]


def readings_in(source: str, pieces: Sequence[Piece]) -> list[tuple[str, str]]:
    """Each word under ruby with its reading. Neighbours make one word."""
    found: list[tuple[str, str]] = []
    previous_end = -1
    for ruby in (piece.node for piece in pieces if piece.kind == "open" and piece.name == "ruby"):
        base, reading = found.pop() if ruby.token.start == previous_end else ("", "")
        for child in ruby.children:
            text = "".join(text_of(source, node) for node in child.walk()).strip()
            base += "" if child.token.name in READINGS else text
            reading += text if child.token.name in ("rt", "rtc") else ""
        found.append((base, reading))
        previous_end = ruby.end
    return found


def apart(source: str, pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """Its parts, if it is really several texts: paragraphs between double line breaks, or a row of links."""
    outer: list[int] = []
    depth = 0
    for index, piece in enumerate(pieces):
        outer += [index] if depth == 0 and piece.kind != "space" else []
        depth += (piece.kind == "open") - (piece.kind == "close")
    cuts = [after for before, after in pairwise(outer) if pieces[before].name == pieces[after].name == "br"]
    if not cuts and not any(_joins_controls(source, pieces[index]) for index in outer):
        cuts = outer[1:] if sum(pieces[index].kind == "open" for index in outer) > 1 else []
    return [pieces[start:end] for start, end in pairwise([0, *cuts, len(pieces)])]


def _joins_controls(source: str, piece: Piece) -> bool:
    if piece.kind == "text":
        return piece.name == "ruby" or any(map(str.isalpha, text_of(source, piece.node)))
    return piece.kind == "open" and piece.name not in CONTROLS
