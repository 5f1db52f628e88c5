"""Walks a page's drawing instructions, and says where each one puts text, a thin shape or a picture."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Matrix

from glossweave.errors import InputError
from glossweave.formats.pdf.fonts import Font, Fonts, Paint
from glossweave.formats.pdf.geometry import Box, around
from glossweave.formats.pdf.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_TOKENS
from glossweave.formats.pdf.objects import entry

_DEVICE_SPACES = {"g": "/DeviceGray", "rg": "/DeviceRGB", "k": "/DeviceCMYK"}
_SPACINGS = {"Tc": "spacing", "Tw": "word_spacing", "Tz": "stretch", "TL": "leading", "Ts": "rise"}
_NUMBERS = _SPACINGS | {"Tr": "mode", "w": "line_width"}
_EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)
_FILLS = ("f", "F", "f*", "B", "B*", "b", "b*")


@dataclass(slots=True)
class State:
    matrix: Matrix = field(default_factory=Matrix)
    clip: Box = _EVERYWHERE  # around what can be seen
    font: Font | None = None
    size: float = 0
    spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0
    line_width: float = 1
    alpha: float = 1
    fill: Paint = field(default_factory=Paint)
    stroke: Paint = field(default_factory=Paint)

    @property
    def widening(self) -> float:
        return 1 if self.font and self.font.vertical else self.stretch / 100

    def advance(self, code: bytes) -> float:
        """How far showing that code moves on, in text space."""
        assert self.font
        spacing = self.spacing + self.word_spacing if code == b" " else self.spacing
        return (self.font.characters[code].advance * self.size + spacing) * self.widening


@dataclass(eq=False)
class Stream:
    """The instructions of a page, or of one use of a form."""

    owner: Any
    resources: Any
    instructions: list[Any]
    parent: "Place | None" = None


class Place(NamedTuple):
    stream: Stream
    at: int


class Alternative(NamedTuple):
    """What marked content says that its glyphs mean (`ActualText`)."""

    place: Place
    text: str


class Shown(NamedTuple):
    """One instruction that shows text. Glyphs are numbered through the page, from `first`."""

    place: Place
    state: State
    font: Font
    matrix: Matrix  # from text space to the page
    first: int
    codes: list[bytes]
    start: float  # along the line, before the instruction
    offsets: list[float]  # of each glyph along the line, in text space, and then of the end
    alternative: Alternative | None


class Shape(NamedTuple):
    """A short path: perhaps an underline, a fraction's bar, or a tint or frame around a word."""

    place: Place
    number: int
    box: Box
    paint: Paint
    stroked: bool
    after: int  # so many glyphs
    is_panel: bool  # a filled, upright rectangle


class Picture(NamedTuple):
    box: Box


def _points(path: Sequence[Any]) -> Iterator[tuple[float, float]]:
    for step in path:
        numbers = [float(number) for number in step.operands]
        if len(numbers) == 4 and str(step.operator) == "re":
            numbers[2:] = numbers[0] + numbers[2], numbers[1] + numbers[3]
        yield from zip(numbers[::2], numbers[1::2], strict=True)


def _named(resources: Any, kind: str, name: Any) -> Any:
    listed = entry(resources, kind)
    return listed.get(name) if isinstance(listed, pikepdf.Dictionary) else None


class Walk:
    def __init__(self, page: pikepdf.Page, fonts: Fonts) -> None:
        self.root = Stream(page.obj, page.obj.get("/Resources"), list(pikepdf.parse_content_stream(page)))
        self.lacks_font = False  # some text is shown in a font that the file does not define
        self._fonts = fonts
        self._state = State()
        self._line = Matrix()
        self._advance = 0.0  # since the start of `_line`
        self._path: list[Any] = []
        self._marked: list[Alternative | None] = [None]
        self._glyphs = self._shapes = self._instructions = 0

    def __iter__(self) -> Iterator[Shown | Shape | Picture]:
        return self._walk(self.root, 0)

    def _walk(self, stream: Stream, depth: int) -> Iterator[Shown | Shape | Picture]:
        self._instructions += len(stream.instructions) + 10
        if self._instructions > MAX_TOKENS or depth > MAX_DEPTH:  # `limits` takes only a quick look
            raise InputError("its drawings are too many or too deeply nested")
        saved: list[State] = []
        for at, instruction in enumerate(stream.instructions):
            operator = instruction.operator.unparse().decode("latin-1")
            try:
                if operator in ("m", "l", "c", "v", "y", "re"):
                    self._path.append(instruction)
                elif operator in ("Tj", "TJ", "'", '"'):
                    yield from self._show(Place(stream, at), operator, instruction.operands)
                elif operator in (*_FILLS, "S", "s", "n"):
                    yield from self._paint(Place(stream, at), operator)
                elif operator in ("W", "W*"):
                    self._state.clip = self._state.clip.within(
                        around(_points(self._path)).through(self._state.matrix)
                    )
                elif operator == "q":
                    saved.append(copy(self._state))
                elif operator == "Q":
                    self._state = saved.pop()
                elif operator == "Do":
                    yield from self._draw(Place(stream, at), instruction.operands[0], depth)
                elif not self._move(operator, instruction.operands):
                    self._set(Place(stream, at), operator, instruction.operands)
            except InputError:
                raise
            except (TypeError, ValueError, LookupError, AttributeError):
                continue  # viewers, too, pass over an instruction with wrong operands

    def _draw(self, place: Place, name: Any, depth: int) -> Iterator[Shown | Shape | Picture]:
        drawn, outer = place.stream.resources.XObject[name], self._state
        if drawn.get("/Subtype") != "/Form":
            yield Picture(Box(0, 0, 1, 1).through(outer.matrix))
            return
        resources = drawn.get("/Resources", place.stream.resources)
        form = Stream(drawn, resources, list(pikepdf.parse_content_stream(drawn)), place)
        matrix = Matrix(*map(float, drawn.get("/Matrix", ()))) @ outer.matrix
        self._state = copy(outer)
        self._state.matrix = matrix
        yield from self._walk(form, depth + 1)
        self._state = outer

    def _move(self, operator: str, operands: Any) -> bool:
        """Follows the instruction if it starts a line of text."""
        if operator in ("Td", "TD"):
            x, y = map(float, operands)
            self._line = Matrix(1, 0, 0, 1, x, y) @ self._line
            if operator == "TD":
                self._state.leading = -y
        elif operator == "Tm":
            self._line = Matrix(*map(float, operands))
        elif operator == "BT":
            self._line = Matrix()
        elif operator == "T*":
            self._line = Matrix(1, 0, 0, 1, 0, -self._state.leading) @ self._line
        else:
            return False
        self._advance = 0
        return True

    def _set(self, place: Place, operator: str, operands: Any) -> None:
        state, resources = self._state, place.stream.resources
        painted = "fill" if operator.islower() else "stroke"
        if operator == "Tf":
            state.font, state.size = (
                self._fonts.font(_named(resources, "/Font", operands[0])),
                float(operands[1]),
            )
        elif operator in _NUMBERS:
            setattr(state, _NUMBERS[operator], float(operands[0]))
        elif operator == "cm":
            state.matrix = Matrix(*map(float, operands)) @ state.matrix
        elif operator.lower() in _DEVICE_SPACES:
            setattr(state, painted, Paint(_DEVICE_SPACES[operator.lower()], tuple(map(float, operands))))
        elif operator in ("cs", "CS"):
            space = entry(resources, "/ColorSpace", str(operands[0])) or operands[0]
            setattr(state, painted, Paint(self._fonts.space(space)))
        elif operator.lower() in ("sc", "scn"):
            setattr(state, painted, Paint(getattr(state, painted).space, tuple(map(float, operands))))
        elif operator == "gs":
            state.alpha = float(resources.ExtGState[operands[0]].get("/ca", state.alpha))
        elif operator in ("BDC", "BMC"):
            self._marked.append(self._marked[-1])
            if isinstance(operands[-1], pikepdf.Dictionary) and "/ActualText" in operands[-1]:
                self._marked[-1] = Alternative(place, str(operands[-1].ActualText))
        elif operator == "EMC" and len(self._marked) > 1:
            self._marked.pop()

    def _show(self, place: Place, operator: str, operands: Any) -> Iterator[Shown]:
        state, font = self._state, self._state.font
        if operator == '"':
            state.word_spacing, state.spacing = float(operands[0]), float(operands[1])
        if operator in ("'", '"'):
            self._move("T*", ())
        if font is None:
            self.lacks_font = True
            return
        codes: list[bytes] = []
        offsets, position = [], self._advance
        for item in operands[0] if operator == "TJ" else [operands[-1]]:
            if not isinstance(item, pikepdf.String):
                position -= float(item) / 1000 * state.size * state.widening
                continue
            if self._glyphs + len(codes) + len(bytes(item)) // 2 > MAX_CHARACTERS:
                raise InputError(f"it has more than {MAX_CHARACTERS:,} characters")
            for code in font.split(bytes(item)):
                codes.append(code)
                offsets.append(position)
                position += state.advance(code)
        offsets.append(position)
        start, self._advance = self._advance, position
        matrix = self._line @ state.matrix
        yield Shown(place, copy(state), font, matrix, self._glyphs, codes, start, offsets, self._marked[-1])
        self._glyphs += len(codes)

    def _paint(self, place: Place, operator: str) -> Iterator[Shape]:
        path, self._path, state = self._path, [], self._state
        filled = operator in _FILLS
        if operator == "n" or not 0 < len(path) <= 10:
            return
        points = list(_points(path))
        straight = len({x for x, _ in points}) == len({y for _, y in points}) == 2 and len(path) not in (2, 3)
        is_panel = filled and straight and state.matrix.b == state.matrix.c == 0
        box = around(points).grown(0 if filled else state.line_width / 2).through(state.matrix)
        self._shapes += 1
        yield Shape(
            place,
            self._shapes,
            box,
            state.fill if filled else state.stroke,
            not filled,
            self._glyphs,
            is_panel,
        )
