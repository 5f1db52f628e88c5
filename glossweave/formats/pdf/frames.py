"""What is remembered of a page once it is read: frames of text, and how to draw again what is no prose."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pikepdf import Matrix

from glossweave.formats.pdf.fonts import Face, Font
from glossweave.formats.pdf.geometry import Box, View

Colour = tuple[int, ...]  # red, green and blue, out of 255
Link = tuple[int, int]  # the page, and the place in its annotations

LINE_END_HYPHEN = "\ue000"  # in a `Text`: a hyphen that may or may not belong to its word


class Style(NamedTuple):
    face: Face
    colour: Colour
    alpha: float = 1
    stroke: str = ""  # underline or strike
    tint: Colour | None = None
    link: Link | None = None


class Text(NamedTuple):
    text: str
    style: Style


class Stamp(NamedTuple):
    font: Font
    code: bytes
    matrix: Matrix
    colour: Colour


class Bar(NamedTuple):
    box: Box
    colour: Colour
    hollow: bool = False


class Drawing(NamedTuple):
    """Glyphs and bars that move as one. Their origin is on the baseline at the left, and y grows upwards."""

    stamps: Sequence[Stamp]
    bars: Sequence[Bar]
    extent: Box
    link: Link | None


class Kept(NamedTuple):
    """A formula, a piece of code or the like. A line may break between its drawings."""

    text: str
    drawings: Sequence[Drawing]


Span = Text | Kept


@dataclass(eq=False)
class Frame:
    """A block of prose, and the room that its translation may take."""

    view: View
    spans: list[Span]
    box: Box
    size: float
    pitch: float
    baseline: float  # the first
    lines: int
    room: Box
    align: str  # start, end, center or justify
    inset: float  # of its marker, or else of its leftmost line, from the room's start
    first_indent: float  # from the room's start too
    indent: float  # of the other lines
    spare: float  # after the last line, up to the end of the longest
    runs_on: bool  # from the frame before it
    in_row: bool
    may_turn: bool  # whether it can be aligned to the other side, for the other writing direction
    marker: Kept | None
    has_leader: bool
    glyphs: Sequence[int]
    shapes: Sequence[int]
    covers: Sequence[Bar]  # to paint over its lines in a scan
    above: "Frame | None" = None  # the frame with which it shares its room, in one column of body text

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def last_baseline(self) -> float:
        return self.baseline + (self.lines - 1) * self.pitch


@dataclass
class Page:
    number: int  # from 0
    frames: list[Frame] = field(default_factory=list)
    # For each link that holds nothing but text, those glyphs. It goes once they have all moved.
    links: dict[int, set[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what the user is told of it
    fault: str = ""  # why it could not be read
