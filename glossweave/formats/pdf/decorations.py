"""Finds the shapes and links that belong to a line's words, and must move with them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pikepdf

from glossweave.formats.pdf.canvas import FREE, Canvas
from glossweave.formats.pdf.content import Shape
from glossweave.formats.pdf.geometry import Box, around, union
from glossweave.formats.pdf.glyphs import Glyph
from glossweave.formats.pdf.lines import Line
from glossweave.formats.pdf.objects import annotations, numbers


def attach_shapes(lines: Sequence[Line], shapes: Iterable[Shape], canvas: Canvas) -> None:
    """Gives each line its underlines, tints and fraction bars, and takes them off the canvas."""
    by_height, matrix = sorted(lines, key=lambda line: line.y), canvas.view.matrix
    heights = [line.y for line in by_height]
    for shape in shapes:
        box = shape.box.through(matrix)
        if not canvas.has_ink(box.grown(1)):
            continue  # it has no edges, as a tile of a flattened background
        for line in by_height[bisect_left(heights, box.y0 - 8) : bisect_right(heights, box.y1 + 20)]:
            if _attach(line, shape._replace(box=box)):
                canvas.claim(box.grown(1.2), FREE)
                break


def _attach(line: Line, shape: Shape) -> bool:
    box, em = shape.box, line.size
    start = line.marker[0].x0 if line.marker else line.x0
    if box.x0 < start - 0.5 * em or box.x1 > line.x1 + 0.5 * em:
        return False
    if box.y0 < line.y - 1.25 * em or box.y1 > line.y + 0.55 * em:
        return False
    covered = [glyph for glyph in line.marker + line.glyphs if box.x0 < glyph.middle < box.x1]
    if not covered or min(glyph.x0 for glyph in covered) - box.x0 > 0.5 * em:
        return False
    thin, whole = box.height < 0.15 * em, len(covered) >= len(line.glyphs)
    if (
        thin
        and box.y0 < line.y - 0.5 * em
        and not any(glyph.run.face.kind == "math" for glyph in line.glyphs)
    ):
        return False  # it underlines the line above
    if all(glyph.kept for glyph in covered):
        line.bars.append(shape._replace(stroked=shape.stroked and not thin))
    elif thin and -0.5 * em < box.y0 - line.y < 0.3 * em and _spans_words(box, covered, line):
        for glyph in covered:
            glyph.stroke = "underline" if box.y1 > line.y else "strike"
    elif box.height > 0.8 * em and not (whole or shape.stroked):
        for glyph in covered:
            glyph.tint = shape.paint
    else:
        return False
    line.shapes.append(shape.number)
    return True


def _spans_words(box: Box, covered: Sequence[Glyph], line: Line) -> bool:
    """False for a dash of a table's dashed rule, which begins and ends anywhere."""
    start, end = min(glyph.x0 for glyph in covered), max(glyph.x1 for glyph in covered)
    return (
        -0.35 < (box.x0 - start) / line.size < 0.1
        and box.x1 > end - 0.1 * line.size
        and box.width > 0.6 * line.size
    )


def attach_links(page: pikepdf.Page, lines: Sequence[Line], canvas: Canvas) -> dict[int, set[int]]:
    """Sets `link` on glyphs. Returns the glyphs of each link that holds nothing else."""
    first_with: dict[bytes, int] = {}
    held: dict[int, set[int]] = {}
    for index, annotation in annotations(page):
        if annotation.get("/Subtype") != "/Link" or len(numbers(annotation.get("/Rect"))) != 4:
            continue
        target = annotation.get("/A", annotation.get("/Dest"))
        spelled = (target if isinstance(target, pikepdf.Object) else annotation).unparse(resolved=True)
        same = first_with.setdefault(spelled, index)  # one link has a box on each line
        boxes = [area.through(canvas.view.matrix) for area in areas(annotation)]
        glyphs = [glyph for area in boxes for glyph in _glyphs_in(area, lines)]
        for glyph in glyphs:
            glyph.link = same
        if glyphs:
            inked = union(Box(g.x0, g.y - g.size, g.x1, g.y) for g in glyphs).grown(glyphs[0].size)
            if all(inked.holds(*area[:2]) and inked.holds(*area[2:]) for area in boxes):
                held[index] = {glyph.number for glyph in glyphs}
    return held


def areas(link: Any) -> list[Box]:
    corners = numbers(link.get("/QuadPoints"))
    quads = [corners[start : start + 8] for start in range(0, len(corners) - 7, 8)]
    return [around(zip(quad[::2], quad[1::2], strict=True)) for quad in quads or [numbers(link.Rect)]]


def _glyphs_in(area: Box, lines: Sequence[Line]) -> Iterator[Glyph]:
    for line in lines:
        if area.y0 - line.size < line.y < area.y1 + line.size:
            for glyph in line.marker + line.glyphs + line.leader:
                if area.holds(glyph.middle, glyph.y - 0.3 * glyph.size):
                    yield glyph
