"""Where a sentence lies in its markup, and a record of that, so that its translation is read back alike.

A translation may begin with a placeholder, hold no letters or look like an address. Read afresh, it would
be cut differently from its source.
"""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

_PREFIX = "cut:"

# A "word", such as code, is part of a sentence. A "thing", such as an image, or an unpaired "tag" is not
# when it stands at the edge. No sentence runs across a "break".
Kind = Literal["text", "space", "open", "close", "word", "thing", "tag", "break"]


class Piece(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def node(self) -> object:
        """The same object for an "open" and its "close"."""


class Cut(NamedTuple):
    lead: int = 0  # how many pieces before the sentence belong to the skeleton
    trail: int = 0
    verbatim: Sequence[str] = ()  # the addresses and paths in it
    has_empty: bool = False  # HTML: whether an empty element stands in it
    formats: Sequence[int] = ()  # Word: the format of its plain text, then of each link's


class Layouts:
    """Numbers the stretches of one document, with or without words, in the order they are read."""

    def __init__(self, written: Sequence[str] | None = None) -> None:
        rows = (json.loads(row.removeprefix(_PREFIX)) for row in written or () if row.startswith(_PREFIX))
        self._cuts = {number: Cut(*cut) for number, *cut in rows}
        self._count = 0
        self.reading_back = written is not None

    def next(self) -> tuple[int, Cut | None]:
        """The next stretch's number and, when reading back a segment, how its source was cut."""
        self._count += 1
        return self._count, self._cuts.get(self._count)

    def was_written(self, read: str) -> bool:
        """Whether the stretch that was read with this layout is a segment of the source."""
        return json.loads(read.removeprefix(_PREFIX))[0] in self._cuts


def layout(number: int, cut: Cut) -> str:
    """For `Segment.layout`."""
    return _PREFIX + json.dumps([number, *cut], separators=(",", ":"))


def sentence_in(pieces: Sequence[Piece], known: Cut | None) -> tuple[int, int, Cut]:
    """The first piece of the sentence and the one after its last."""
    solid = [index for index, piece in enumerate(pieces) if piece.kind != "space"]
    first, last = (known.lead, len(solid) - known.trail) if known else (0, 0)
    if first >= last or not _is_balanced(pieces[solid[first] : solid[last - 1] + 1]):
        first, last = _without_edges([pieces[index] for index in solid])
    if first >= last:
        return 0, 0, Cut()
    return solid[first], solid[last - 1] + 1, Cut(first, len(solid) - last)


def _without_edges(pieces: Sequence[Piece]) -> tuple[int, int]:
    """Leaves out the markup that wraps all the words, or lies wholly before or after them."""
    words = [index for index, piece in enumerate(pieces) if piece.kind in ("text", "word")]
    if not words:
        return 0, 0
    first, last = words[0], words[-1]
    between = {id(piece.node) for piece in pieces[first : last + 1] if piece.kind in ("open", "close")}
    ends = [
        i for i, piece in enumerate(pieces) if piece.kind in ("open", "close") and id(piece.node) in between
    ]
    return min([first, *ends]), max([last, *ends]) + 1


def _is_balanced(pieces: Sequence[Piece]) -> bool:
    opened, closed = ({id(p.node) for p in pieces if p.kind == kind} for kind in ("open", "close"))
    return opened == closed
