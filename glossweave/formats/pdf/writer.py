"""Puts typeset translations on their pages, with the formulas and links that moved with them."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pikepdf
from pikepdf import Matrix, Name

from glossweave.formats.pdf.decorations import areas
from glossweave.formats.pdf.eraser import erase
from glossweave.formats.pdf.fonts import Fonts
from glossweave.formats.pdf.frames import Bar, Colour, Drawing, Link, Page
from glossweave.formats.pdf.geometry import Box, View
from glossweave.formats.pdf.objects import annotations, copied
from glossweave.formats.pdf.typesetter import Setting, Typesetter

_SHEETS_AT_A_TIME = 50


class Writer:
    def __init__(self, pdf: pikepdf.Pdf, fonts: Fonts, typesetter: Typesetter) -> None:
        self._pdf, self._fonts, self._typesetter = pdf, fonts, typesetter
        self._pages = list(pdf.pages)
        self._links = {
            (number, index): link
            for number, page in enumerate(self._pages)
            for index, link in annotations(page)
        }
        self._sources: list[pikepdf.Pdf] = []  # what is copied from them is read only on saving

    def write(self, pages: Sequence[Page], settings: Sequence[Setting]) -> None:
        by_page, by_view = defaultdict(list), defaultdict(list)
        for setting in settings:
            by_page[setting.frame.view.page].append(setting.frame)
            by_view[setting.frame.view].append(setting)
        for number, frames in sorted(by_page.items()):
            page, glyphs = self._pages[number], {glyph for frame in frames for glyph in frame.glyphs}
            erase(self._pdf, page, self._fonts, glyphs, {shape for frame in frames for shape in frame.shapes})
            moved = {index for index, held in pages[number].links.items() if held <= glyphs}
            page.obj.Annots = pikepdf.Array([each for index, each in annotations(page) if index not in moved])
        # In the source's order, so that a watermark stays under the text.
        sheets = sorted(
            by_view.values(), key=lambda sheet: (sheet[0].frame.view.page, sheet[0].frame.glyphs[0])
        )
        for start in range(0, len(sheets), _SHEETS_AT_A_TIME):
            batch = sheets[start : start + _SHEETS_AT_A_TIME]
            self._sources.append(pikepdf.open(io.BytesIO(self._typesetter.set(batch))))
            for sheet, typeset in zip(batch, self._sources[-1].pages, strict=True):
                self._stamp(sheet, typeset)

    def _stamp(self, sheet: Sequence[Setting], typeset: pikepdf.Page) -> None:
        """Here y grows upwards, as on Typst's page."""
        view = sheet[0].frame.view
        page, (width, height) = self._pages[view.page], view.size
        to_page = _to_page(view)
        from_view = view.matrix.inverse() @ to_page.inverse()
        drawings, links = list(self._markers(sheet)), []
        for _, anchor in annotations(typeset):
            meaning = self._typesetter.anchors[int(str(anchor.A.URI).removeprefix("anchor:"))]
            if isinstance(meaning[0], Drawing):
                box = areas(anchor)[0]
                drawings.append((meaning[0], Matrix(meaning[1], 0, 0, meaning[1], box.x0, box.y0)))
            else:
                links += [(meaning, box) for box in areas(anchor)]
        links += [(each.link, each.extent.through(matrix).grown(1)) for each, matrix in drawings if each.link]
        fonts: dict[str, Any] = {}
        covers = [
            _rectangle(Bar(bar.box.through(from_view), bar.colour)) for s in sheet for bar in s.frame.covers
        ]
        content = [*covers, b"/Text Do", *(_drawn(drawing, matrix, fonts) for drawing, matrix in drawings)]
        text = self._pdf.copy_foreign(typeset.as_form_xobject())
        layer = self._pdf.make_stream(
            b"\n".join(content),
            Type=Name.XObject,
            Subtype=Name.Form,
            BBox=[0, 0, width, height],
            Matrix=to_page.as_array(),
            Resources=pikepdf.Dictionary(XObject={"/Text": text}, Font=fonts),
        )
        name = "/Translation"
        while name in page.Resources.XObject:
            name += "X"
        page.Resources.XObject[name] = layer
        page.contents_add(f"\n{name} Do\n".encode())
        for link, box in links:
            self._add_link(page, link, box.through(to_page))

    def _markers(self, sheet: Sequence[Setting]) -> Iterator[tuple[Drawing, Matrix]]:
        for setting in sheet:
            frame, (width, height) = setting.frame, setting.frame.view.size
            if frame.marker:
                x = (width - frame.room.x1 if frame.view.mirrored else frame.room.x0) + frame.inset
                if self._typesetter.starts_right(frame):
                    own = setting.scale * sum(drawing.extent.width for drawing in frame.marker.drawings)
                    x += frame.room.width - own - 2 * frame.inset
                for drawing in frame.marker.drawings:
                    yield drawing, Matrix(setting.scale, 0, 0, setting.scale, x, height - setting.baseline)
                    x += drawing.extent.width * setting.scale

    def _add_link(self, page: pikepdf.Page, link: Link, box: Box) -> None:
        moved = copied(self._links[link], "/QuadPoints", "/P", "/StructParent", "/AP", "/NM")
        moved["/Rect"] = [round(edge, 2) for edge in box]
        page.obj.Annots.append(self._pdf.make_indirect(moved))


def _to_page(view: View) -> Matrix:
    return Matrix(1, 0, 0, -1, 0, view.size[1]) @ view.upright.inverse()


def _numbers(numbers: Sequence[float]) -> bytes:
    return b" ".join(b"%.5f" % number for number in numbers)


def _colour(colour: Colour) -> bytes:
    return _numbers([value / 255 for value in colour])


def _rectangle(bar: Bar) -> bytes:
    box, paint = bar.box, b"%s RG 0.4 w %s re S" if bar.hollow else b"%s rg %s re f"
    return paint % (_colour(bar.colour), _numbers([box.x0, box.y0, box.width, box.height]))


def _drawn(drawing: Drawing, matrix: Matrix, fonts: dict[str, Any]) -> bytes:
    """Its instructions. The fonts that they name are added to `fonts`."""
    steps = [b"q %s cm" % _numbers(matrix.shorthand), *map(_rectangle, drawing.bars), b"BT"]
    for font, code, place, colour in drawing.stamps:
        name = f"/F{font.number}"
        fonts[name] = font.source
        shown = (name.encode(), _colour(colour), _numbers(place.shorthand), code.hex().encode())
        steps.append(b"%s 1 Tf %s rg %s Tm <%s> Tj" % shown)
    return b"\n".join([*steps, b"ET Q"])
