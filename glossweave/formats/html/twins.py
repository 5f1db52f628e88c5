"""Text inside a sentence's tags is read in an order that stays the same when a translation moves them.

Tags that differ only in such text, like two `<abbr title>`, are told apart by spaces before their `>`.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from glossweave.formats.html.pieces import Piece
from glossweave.formats.html.structure import Signature, signature
from glossweave.formats.html.tokens import tokenize
from glossweave.formats.html.vocabulary import visible_attributes
from glossweave.formats.splice import Code, Span, padding


def in_fixed_order(source: str, pieces: Sequence[Piece]) -> list[Piece]:
    def order(piece: Piece) -> tuple[Signature, int]:
        tag = piece.node.token
        written = source[tag.start : tag.end - 1 - tag.self_closing] if tag.attributes else ""
        return signature(tag), padding(written)

    return sorted(pieces, key=order)


def twins_in(ordered: Sequence[Piece], spans: Mapping[str, Span]) -> list[list[str]]:
    """The marks of each set of such tags, in the order in which they are read."""
    marks = {start: mark for mark, (start, _) in spans.items()}
    alike = defaultdict(list)
    for piece in ordered:
        tag = piece.node.token
        if piece.kind not in ("close", "text") and visible_attributes(tag) and tag.start in marks:
            alike[signature(tag)].append(marks[tag.start])
    return [twins for twins in alike.values() if len(twins) > 1]


def _end_of_attributes(code: str) -> int:
    tag = tokenize(code, 0, len(code))[0]
    return tag.end - 1 - tag.self_closing if tag.name else 0


def told_apart(
    parts: Sequence[str | Code],
    sets: Sequence[Sequence[str]],
    padded_at: Callable[[str], int] = _end_of_attributes,
) -> list[str | Code]:
    places = {part.mark: index for index, part in enumerate(parts) if isinstance(part, Code)}
    written = list(parts)
    for twins in sets:
        moved = [places[mark] for mark in twins if mark in places]
        for rank, index in enumerate(moved if moved != sorted(moved) else ()):
            code = written[index]
            if isinstance(code, Code) and (end := padded_at(code.markup)):
                padded = code.markup[:end].rstrip(" ") + " " * rank + code.markup[end:]
                written[index] = code._replace(markup=padded)
    return written
