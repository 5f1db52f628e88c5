"""Rectangles, and the view of a page in which its text runs level."""

from collections.abc import Iterable
from typing import NamedTuple

from pikepdf import Matrix


class Box(NamedTuple):
    """In a `View`, y grows downwards, so `y0` is the top."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def meets(self, other: "Box") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    def within(self, other: "Box") -> "Box":
        """Their common part. If there is none, the result holds no point."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def through(self, matrix: Matrix) -> "Box":
        """The box around this one's image."""
        return around(matrix.transform((x, y)) for x in (self.x0, self.x1) for y in (self.y0, self.y1))


def around(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


class View(NamedTuple):
    """A page turned so that text at one angle is level, with the origin at its top left.

    The view of right-to-left text is mirrored, so that lines start at the left in every view.
    """

    page: int
    paper: Box
    angle: int
    mirrored: bool = False

    @property
    def size(self) -> tuple[float, float]:
        turned = self.paper.through(Matrix().rotated(-self.angle))
        return turned.width, turned.height

    @property
    def upright(self) -> Matrix:
        """From the page's coordinates to the view's, before mirroring."""
        turn = Matrix().rotated(-self.angle)
        turned = self.paper.through(turn)
        return turn @ Matrix(1, 0, 0, -1, -turned.x0, turned.y1)

    @property
    def matrix(self) -> Matrix:
        """From the page's coordinates to the view's."""
        return self.upright @ Matrix(-1, 0, 0, 1, self.size[0], 0) if self.mirrored else self.upright
