"""Which stretches of a sentence are formatted apart from the text around them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from glossweave.formats.docx.pieces import OPENING_RSID, Piece
from glossweave.formats.docx.properties import child, format_of, value
from glossweave.formats.office.language import is_ordinal_suffix
from glossweave.formats.xml_events import Element

_EMPHASIS = ("b", "i", "u", "rStyle", "highlight", "strike", "vertAlign")
_PLAIN_WEIGHT = 4  # words that a translation adds should not come out bold because half the source was


def usual_texts(pieces: Sequence[Piece], known: Sequence[int] = ()) -> dict[Element | None, Piece]:
    """A text in the usual format of the sentence (first, under None) and of each link or the like."""
    weights: dict[Element | None, Counter[int]] = {None: Counter()}
    examples: dict[int, Piece] = {}
    for holder, piece in _with_holders(pieces):
        if piece.kind in ("text", "space"):
            is_marked = any(child(child(piece.run, "rPr"), name) for name in _EMPHASIS)
            weight = len(piece.text.strip()) * (1 if is_marked else _PLAIN_WEIGHT)
            weights.setdefault(holder, Counter())[piece.format] += weight
            examples.setdefault(piece.format, piece)
    # With all words in links, added ones take the paragraph's own format.
    usual: dict[Element | None, Piece] = {None: replace(pieces[0], format=format_of(None), run=None)}
    of_links = set(known[1:])
    for holder, counts in weights.items():
        preferred = known[:1] if holder is None else [format for format in counts if format in of_links]
        for format in [*preferred, *(format for format, _ in counts.most_common(1))][:1]:
            usual[holder] = examples.get(format) or replace(pieces[0], format=format, run=None)
    return usual


def with_ordinals_lowered(pieces: Sequence[Piece]) -> list[Piece]:
    """Gives the raised "st" of "1st" the format of its number, so that a translation need not have it."""
    lowered = list(pieces)
    for index, (before, piece) in enumerate(pairwise(pieces), 1):
        if before.kind == piece.kind == "text" and before.format != piece.format:
            after = "".join(one.text for one in pieces[index + 1 : index + 3])
            is_raised = value(child(child(piece.run, "rPr"), "vertAlign")) == "superscript"
            if is_raised and is_ordinal_suffix(before.text, piece.text, after):
                lowered[index] = replace(piece, run=before.run, format=before.format)
    return lowered


def with_format_pairs(pieces: Sequence[Piece], usual: dict[Element | None, Piece]) -> list[Piece]:
    """Adds an "open" and a "close" around each such stretch. Spaces and things join like texts."""
    paired: list[Piece] = []
    waiting: list[Piece] = []
    opened: Piece | None = None
    for holder, piece in _with_holders(pieces):
        if piece.kind not in ("text", "open", "close"):
            waiting.append(piece)
            continue
        if opened and (piece.kind != "text" or piece.format != opened.format):
            paired += _closed(paired.pop(), opened)
            opened = None
        paired += waiting
        waiting = []
        if not opened and piece.kind == "text" and piece.format != usual[holder].format:
            opened = replace(piece, kind="open")
            words = piece.text.lstrip()
            paired += [replace(piece, kind="space", text=piece.text.removesuffix(words)), opened]
            piece = replace(piece, text=words)
        paired.append(piece)
    if opened:
        paired += _closed(paired.pop(), opened)
    return paired + waiting


def _closed(last: Piece, opened: Piece) -> list[Piece]:
    """The last text of a stretch, whose final spaces go outside."""
    words = last.text.rstrip()
    spaces = replace(last, kind="space", text=last.text.removeprefix(words))
    return [replace(last, text=words), replace(opened, kind="close"), spaces]


def with_brackets(pieces: Sequence[Piece], brackets: Sequence[Element]) -> list[Piece] | None:
    """The pairs as they were written, or None if an edit has upset the brackets."""
    pairs = [
        Piece("open" if value(run, "rsidRPr") == OPENING_RSID else "close", run.start, run.end, run, run=run)
        for run in brackets
    ]
    paired = sorted([*pieces, *pairs], key=lambda piece: piece.start)
    opened: list[bool] = []
    for piece in paired:
        if piece.kind == "open":
            opened.append(is_format(piece))
        elif piece.kind == "close" and (not opened or opened.pop() != is_format(piece)):
            return None
    return paired if pairs and not opened else None


def is_format(piece: Piece) -> bool:
    """Whether this "open" or "close" stands for a format and not for markup of its own."""
    return piece.node.local in ("t", "noBreakHyphen", "r")


def _with_holders(pieces: Sequence[Piece]) -> Iterator[tuple[Element | None, Piece]]:
    holders: list[Element | None] = [None]
    for piece in pieces:
        if piece.kind == "close":
            holders.pop()
        yield holders[-1], piece
        if piece.kind == "open":
            holders.append(piece.node)
