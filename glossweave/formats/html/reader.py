"""From a tree of HTML to slots: one for each block of text and each visible attribute."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from glossweave.formats.html.pieces import Piece, apart, flatten, ruby_base, sentence_in, text_of
from glossweave.formats.html.structure import signature
from glossweave.formats.html.tokens import SPACE, Token
from glossweave.formats.html.tree import Node
from glossweave.formats.html.vocabulary import CODE_BLOCKS, KINDS, is_marker, visible_attributes
from glossweave.formats.layouts import Cut, Layouts
from glossweave.formats.prose import Prose, without_addresses
from glossweave.formats.splice import Code, Lines, Slot
from glossweave.formats.xml_events import escape_text, escape_value

_LINE_END = re.compile(r"(?:[ \t]*+[\r\n][ \t\r\n]*+)?")
_VERSE_BREAK = re.compile(r"([\r\n][ \t\r\n]*+)")
_SPACE = re.compile(r"(?:\s|&(?:nbsp|e[mn]sp|thinsp|#160|#x0*[aA]0);)*+")
_TRAILING_SPACE = re.compile(r"(?:\s|;(?:psbn|ps[mn]e|psniht|061#|0[aA]0*x#)&)*+")  # matched in reverse


class Reader:
    """`escape` is applied to prose after HTML's own escaping, for HTML inside another syntax."""

    def __init__(
        self, source: str, lines: Lines, layouts: Layouts, escape: Callable[[str], str] = str, part: str = ""
    ) -> None:
        self.slots: list[Slot] = []
        # By a text slot's start: the elements around it, outermost first, and whether it is all their text.
        self.places: dict[int, tuple[tuple[Node, ...], bool]] = {}
        self._source = source
        self._lines = lines
        self._layouts = layouts
        self._escape = escape
        self._part = part
        self._after_gap = False

    def read(self, node: Node, around: tuple[Node, ...] = ()) -> None:
        if node.translated:
            self.read_attributes(node.token)
        self._after_gap |= node.token.name in CODE_BLOCKS and not node.prose
        around = (*around, node)
        for is_apart, group in groupby(node.children, lambda child: child.is_block or not node.prose):
            nodes = list(group)
            if is_apart:
                for child in nodes:
                    self.read(child, around)
            else:
                self._read_run(flatten(self._source, nodes, []), around, len(nodes) == len(node.children))

    def read_attributes(self, tag: Token) -> None:
        for name in visible_attributes(tag) if tag.attributes else ():
            value, _, start, end = tag.attributes[name]
            quote = "'" if self._source.startswith("'", start) else '"'
            prose = Prose(self._source, self._layouts, escape_value)
            prose.text(value)

            def write(parts: Sequence[str | Code], quote: str = quote) -> str:
                return quote + self._written(parts, escape_value) + quote

            if slot := prose.finish(
                start, end, write, kind="alt", line=self._lines.at(start), part=self._part
            ):
                self.slots.append(slot)

    def _read_run(self, pieces: Sequence[Piece], around: tuple[Node, ...], is_whole: bool) -> None:
        if all(piece.kind == "space" for piece in pieces):
            return
        prose = Prose(self._source, self._layouts, escape_text)
        first, last, cut = sentence_in(pieces, prose.known)
        self._read_inside(pieces[:first], around)
        sentence = pieces[first:last]
        if not prose.known and len(parts := apart(self._source, sentence)) > 1:
            for part in parts:
                self._read_run(part, around, is_whole=False)
        elif sentence:
            self._add_sentence(prose, sentence, cut, around, is_whole)
            # In an order that stays the same when a translation moves them.
            self._read_inside(sorted(sentence, key=lambda piece: signature(piece.node.token)), around)
        self._read_inside(pieces[last:], around)

    def _read_inside(self, pieces: Sequence[Piece], around: tuple[Node, ...]) -> None:
        for piece in pieces:
            if piece.kind in ("open", "tag") or (piece.kind == "text" and piece.name == "ruby"):
                self.read_attributes(piece.node.token)
            elif piece.kind in ("word", "thing") and not is_marker(piece.node.token):
                self.read(piece.node, around)
            elif piece.kind == "thing" and piece.node.translated:
                self.read_attributes(piece.node.token)

    def _add_sentence(
        self, prose: Prose, pieces: Sequence[Piece], cut: Cut, around: tuple[Node, ...], is_whole: bool
    ) -> None:
        start, end = pieces[0].start, pieces[-1].end
        start = _skip(_SPACE, self._source, start)
        end -= _skip(_TRAILING_SPACE, self._source[max(start, pieces[-1].start) : end][::-1], 0)
        is_verse = any(node.token.name in ("pre", "textarea") for node in around)
        position, has_empty = start, False
        for piece in pieces:
            if piece.end <= position:
                continue
            piece = piece._replace(start=max(piece.start, position), end=min(piece.end, end))
            if (
                piece.kind == "open"
                and not piece.node.children
                and (not prose.known or prose.known.has_empty)
            ):
                piece, has_empty = piece._replace(kind="thing", end=piece.node.end), True
            elif piece.name == "br":  # takes the line end after it along, so the file keeps its lines
                piece = piece._replace(end=min(end, _skip(_LINE_END, self._source, piece.end)))
            self._add_piece(prose, piece, is_verse)
            position = piece.end
        kind = next((KINDS[node.token.name] for node in reversed(around) if node.token.name in KINDS), "")
        details = {
            "kind": kind,
            "line": self._lines.at(start),
            "part": self._part,
            "after_gap": self._after_gap,
        }
        if slot := prose.finish(start, end, self._write_text, cut._replace(has_empty=has_empty), **details):
            self.slots.append(slot)
            self.places[start] = around, is_whole
            self._after_gap = False

    def _add_piece(self, prose: Prose, piece: Piece, is_verse: bool) -> None:
        kind, start, end, node = piece
        if kind == "open":
            prose.open(start, end)
        elif kind == "close":
            prose.close(start, end)
        elif kind not in ("text", "space"):
            prose.standalone(start, end, self._shown(piece))
        elif piece.name == "ruby":
            self._add_ruby(prose, node)
        else:
            text = text_of(
                self._source, Node(node.token._replace(start=start, end=end), end, True, True, False)
            )
            for index, line in enumerate(_VERSE_BREAK.split(text) if is_verse else [text]):
                if index % 2:
                    prose.recode(prose.standalone(0, 0, "<br>"), line)
                else:
                    prose.text(line)

    def _add_ruby(self, prose: Prose, ruby: Node) -> None:
        """The base text stays one word, and all its readings follow it."""
        base = list(ruby_base(ruby))
        prose.open(ruby.token.start, base[0].token.start)
        prose.text("".join(text_of(self._source, node) for node in base))
        starts = [*(node.token.start for node in base[1:]), ruby.end]
        rest = "".join(self._source[node.end : start] for node, start in zip(base, starts, strict=True))
        prose.recode(prose.close(0, 0), rest)

    def _shown(self, piece: Piece) -> str:
        if piece.kind == "word":
            return without_addresses("".join(text_of(self._source, node) for node in piece.node.walk()))
        return "note" if is_marker(piece.node.token) else piece.name or "comment"

    def _write_text(self, parts: Sequence[str | Code]) -> str:
        written = self._written(parts, escape_text)
        return written.rstrip(SPACE) if written.rstrip(SPACE).endswith(">") else written

    def _written(self, parts: Sequence[str | Code], escape: Callable[[str], str]) -> str:
        return "".join(
            part.markup if isinstance(part, Code) else self._escape(_named(escape(part))) for part in parts
        )


def _named(text: str) -> str:
    """A no-break space can be told from a plain one in the file. By number, since XHTML lacks the name."""
    return text.replace("\xa0", "&#160;")


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
