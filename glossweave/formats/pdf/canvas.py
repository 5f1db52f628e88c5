"""A page as pixels, which show better than its instructions what is visible and where there is room."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pikepdf import Matrix
from PIL import Image, ImageChops
from pypdfium2 import raw

from glossweave.formats.pdf.geometry import Box, View

FREE, INK = 0, -1
_RESOLUTION = 1.5  # pixels to a point
_LONGEST_SIDE = 1800  # pixels
_EDGE = 10  # the least step of brightness, out of 255, that is the edge of something drawn


class Rendering:
    """A page drawn with its text and without."""

    def __init__(self, page: Any) -> None:
        page.set_rotation(0)
        self.paper = Box(*page.get_bbox())
        self.scale = min(_RESOLUTION, _LONGEST_SIDE / max(self.paper.width, self.paper.height, 1))
        self._page = page

    def draw(self) -> None:
        whole = self._draw()
        for text in self._page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=100):
            raw.FPDFPageObj_SetIsActive(text, False)
        self.background = self._draw()
        self.text = ImageChops.difference(whole, self.background).convert("L")
        grey = np.asarray(self.background.convert("L"), dtype=np.int16)
        edges = np.zeros(grey.shape, dtype=bool)
        edges[1:] = abs(grey[1:] - grey[:-1]) >= _EDGE
        edges[:, 1:] |= abs(grey[:, 1:] - grey[:, :-1]) >= _EDGE
        self.edges = Image.fromarray(edges)

    def _draw(self) -> Image.Image:
        drawn = self._page.render(self.scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True)
        image: Image.Image = drawn.to_pil().convert("RGB")
        return image

    def seen_in(self, view: View, image: Image.Image, outside: int = 0) -> NDArray[Any]:
        scale, paper = self.scale, self.paper
        to_pixels = Matrix(scale, 0, 0, -scale, -paper.x0 * scale, paper.y1 * scale)
        a, b, c, d, e, f = (
            Matrix().scaled(1 / scale, 1 / scale) @ view.matrix.inverse() @ to_pixels
        ).shorthand
        width, height = (max(int(side * scale), 1) for side in view.size)
        turned = image.transform(
            (width, height), Image.Transform.AFFINE, (a, c, e, b, d, f), fillcolor=outside
        )
        return np.asarray(turned)


class Canvas:
    """One view of a page. Each pixel is `FREE`, `INK`, or the number of the text that has claimed it."""

    def __init__(self, rendering: Rendering, view: View) -> None:
        self.view = view
        self._rendering, self._scale = rendering, rendering.scale
        self._pixels = -rendering.seen_in(view, rendering.edges, outside=1).astype(np.int32)
        self._text = rendering.seen_in(view, rendering.text)
        self._colours: NDArray[Any] | None = None

    def shows_text(self, box: Box) -> bool:
        return bool(np.count_nonzero(self._text[self._slices(box.grown(0.5 / self._scale))]))

    def claim(self, box: Box, owner: int) -> None:
        self._pixels[self._slices(box)] = owner

    def is_free(self, box: Box, owners: Sequence[int] = ()) -> bool:
        pixels = self._pixels[self._slices(box)]
        return not pixels.any() or bool(owners and np.isin(pixels[pixels != FREE], owners).all())

    def has_ink(self, box: Box) -> bool:
        return bool((self._pixels[self._slices(box)] == INK).any())

    def ink_in(self, box: Box) -> Box | None:
        """The box, narrowed to the ink in it."""
        rows, columns = self._slices(box)
        inked = np.flatnonzero((self._pixels[rows, columns] == INK).any(axis=0)) + columns.start
        return box._replace(x0=inked[0] / self._scale, x1=inked[-1] / self._scale) if inked.size else None

    def has_rule(self, box: Box, upright: bool) -> bool:
        """Whether something drawn runs through the box from side to side, or from top to bottom."""
        inked = self._pixels[self._slices(box)] == INK
        if not inked.any():
            return False
        crossed = inked.mean(axis=0 if upright else 1)
        return bool(crossed.max() > 0.95 and (crossed.min() < 0.3 or len(crossed) < 4))

    def reach(self, box: Box, side: str, limit: float, owner: int) -> tuple[float, bool]:
        """How far that side of the box (`x0`, `y1`...) can move out, and whether ink is what stops it."""
        start, outwards = getattr(box, side), 1 if side[1] == "1" else -1
        if (limit - start) * outwards <= 0:
            return 0, False
        ends = sorted((start, limit))
        strip = box._replace(**{f"{side[0]}0": ends[0], f"{side[0]}1": ends[1]})
        pixels = self._pixels[self._slices(strip)]
        pixels = (pixels.T if side[0] == "x" else pixels)[::outwards]
        blocked = np.flatnonzero(((pixels != FREE) & (pixels != owner)).any(axis=1))
        if not blocked.size:
            return abs(limit - start), False
        return float(blocked[0]) / self._scale, bool((pixels[blocked[0]] == INK).any())

    def paper_and_ink(self, box: Box) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The colours of a scanned line's background and letters."""
        if self._colours is None:
            self._colours = self._rendering.seen_in(self.view, self._rendering.background)
        pixels = self._colours[self._slices(box)].reshape(-1, 3).astype(int)
        paper = np.median(pixels, axis=0) if len(pixels) else np.full(3, 255)
        return tuple(map(int, paper)), (0, 0, 0) if paper.mean() > 100 else (255, 255, 255)

    def _slices(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(round(edge * self._scale), 0) for edge in box)
        return slice(y0, y1), slice(x0, x1)
