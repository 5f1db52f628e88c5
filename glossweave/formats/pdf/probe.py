"""Asks PDFium what the fonts' codes and the colours are, by showing it a specimen of each.

PDFium knows every encoding, font format and colour space, but its own reading of a page reorders, merges
and drops characters. Asked about one character at a time, it has nothing to guess.
"""

import ctypes
import io
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any

import pikepdf
import pypdfium2
from pypdfium2 import raw

from glossweave.formats.pdf.fonts import Character, Font, Fonts, Paint
from glossweave.formats.pdf.geometry import Box

_SIZE = 10
_STEP = 1000  # between specimens, and between the two copies in one
_ON_A_PAGE = 50


def probe(source: pikepdf.Pdf, fonts: Fonts) -> None:
    """Fills in each font's `characters`, and the `colours`."""
    specimens = pikepdf.new()

    def copied(item: Any) -> Any:
        holder = source.make_indirect(pikepdf.Array([item]))
        return specimens.copy_foreign(holder)[0]

    def add_page(content: bytes, **resources: Any) -> None:
        page = specimens.add_blank_page()
        page.Contents, page.Resources = specimens.make_stream(content), pikepdf.Dictionary(**resources)

    sheets = []
    for font in fonts.fonts.values():
        remaining, shown = iter(font.characters), specimens.make_indirect(copied(font.source))
        while codes := list(islice(remaining, _ON_A_PAGE)):
            sheets.append((font, codes))
            content = b"".join(_specimen(code, *_place(font, number)) for number, code in enumerate(codes))
            add_page(content, Font={"/F": shown})
    names = {key: f"/C{number}" for number, key in enumerate(fonts.spaces)}
    add_page(
        "".join(_patch(names.get(paint.space, paint.space), paint) for paint in fonts.colours).encode(),
        ColorSpace={names[key]: copied(space) for key, space in fonts.spaces.items()},
    )
    specimens.save(saved := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none)
    with pypdfium2.PdfDocument(saved.getvalue()) as document:
        # While one page stays open, PDFium keeps its font loaded for the next.
        last = document[len(sheets)]
        for paint, patch in zip(fonts.colours, last.get_objects(), strict=True):
            red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
            raw.FPDFPageObj_GetFillColor(patch, red, green, blue, alpha)
            fonts.colours[paint] = red.value, green.value, blue.value
        for number, (font, codes) in enumerate(sheets):
            page = document[number]
            _read(page, font, codes)
            last.close()
            last = page


def _patch(space: str, paint: Paint) -> str:
    components = " ".join(f"{component:.4f}" for component in paint.components)
    return f"q {space} cs {components} scn 0 0 1 1 re f Q\n" if components else "0 0 1 1 re f\n"


def _place(font: Font, number: int) -> tuple[int, int]:
    """In steps. Each specimen starts at 0 in its writing direction, where coordinates are most precise."""
    return (-number, 0) if font.vertical else (0, -number)


def _specimen(code: bytes, x: int, y: int) -> bytes:
    """The character twice, since PDFium passes over a lone space, and once more to show its advance."""
    digits, place = code.hex(), f"{x * _STEP} {y * _STEP}"
    return f"BT /F {_SIZE} Tf {_STEP} Tc {place} Td <{digits * 2}> Tj <{digits}> Tj ET\n".encode()


def _read(page: Any, font: Font, codes: Sequence[bytes]) -> None:
    text, found = page.get_textpage(), defaultdict(list)
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        if not (raw.FPDFText_IsGenerated(text, index) or raw.FPDFText_HasUnicodeMapError(text, index)):
            raw.FPDFText_GetCharOrigin(text, index, x, y)
            found[round(x.value / _STEP), round(y.value / _STEP)].append(raw.FPDFText_GetUnicode(text, index))
    thirds = list(page.get_objects())[1::2]
    for number, (code, third) in enumerate(zip(codes, thirds, strict=False)):
        *_, left, bottom = third.get_matrix().get()
        travelled = bottom if font.vertical else left
        x0, y0, x1, y1 = third.get_bounds()
        ink = Box((x0 - left) / _SIZE, (y0 - bottom) / _SIZE, (x1 - left) / _SIZE, (y1 - bottom) / _SIZE)
        font.characters[code] = Character(
            _spelled([int.from_bytes(code)] if font.codes_are_unicode else found[_place(font, number)]),
            (travelled / 2 - _STEP) / _SIZE,
            ink if min(ink.width, ink.height) > 0.002 else None,
        )


def _spelled(units: Sequence[int]) -> str:
    """The text of one glyph, with ligatures and Arabic letter shapes as their plain letters."""
    joined = "".join(chr(unit) for unit in units if unit <= 0x10FFFF)
    text = joined.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        text = text[::-1]  # PDFium took the letters of a ligature for a line in visual order
    return "".join(
        unicodedata.normalize("NFKC", letter)
        if "\ufb00" <= letter <= "\ufefc" or "\u2f00" <= letter <= "\u2fd5"
        else letter
        for letter in text
        if letter.isspace() or (unicodedata.category(letter) not in ("Cc", "Cn") and letter != "\ufffd")
    )
