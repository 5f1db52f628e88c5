"""Estimates the room that a drawing's text takes, in points, from the letter widths of a usual sans-serif."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import regex

from glossweave.formats.office.package import number
from glossweave.formats.office.text_styles import TextStyle, amount, present, setting
from glossweave.formats.xml_events import Element
from glossweave.text import scripts

EMU = 12_700  # in a point
WHOLE = 100_000  # Office's 100%

_USUAL_SIZE = 1800
_LINE_HEIGHT = 1.2
_BOLD = 1.07
_WIDTHS = {0.25: "ijl'|", 0.3: " \xa0ftI.,:;!/", 0.36: "r-()", 0.52: "cksvxyz", 0.86: "mwMWжшщюмы", 2.0: "\t"}
_WORD = regex.compile(rf"\n|(?:[{scripts.UNSPACED}]|[^ \n\-{scripts.UNSPACED}]+-?|-) *| +")


class Paragraph(NamedTuple):
    lines: list[list[float]]  # between line breaks, the width of each word with the space after it
    line_height: float
    indent: float
    spacing: float  # before and after


def paragraphs_of(body: Element, style: TextStyle) -> list[Paragraph]:
    return [_measured(found, style.of_paragraph(found)) for found in body.elements if found.local == "p"]


def size_of(properties: Element | None, inherited: Sequence[Element]) -> int:
    """A run's type size in hundredths of a point. `inherited` are its paragraph's properties."""
    return amount([properties, *(one.child("defRPr") for one in inherited)], "sz", _USUAL_SIZE)


def height(paragraphs: Sequence[Paragraph], width: float, scale: float) -> float:
    total = -paragraphs[0].spacing if paragraphs else 0.0
    for paragraph in paragraphs:
        room = max(width - paragraph.indent, 1) / scale
        lines = sum(_line_count(words, room) for words in paragraph.lines)
        total += lines * paragraph.line_height * scale + paragraph.spacing
    return total


def widest(paragraphs: Sequence[Paragraph], *, wraps: bool) -> float:
    """The width of the longest word or, if lines do not wrap, of the longest line."""
    return max(
        (
            one.indent + (max(words, default=0) if wraps else sum(words))
            for one in paragraphs
            for words in one.lines
        ),
        default=0,
    )


def _measured(paragraph: Element, inherited: Sequence[Element]) -> Paragraph:
    text, widths, sizes = [], [], []
    defaults = [one.child("defRPr") for one in inherited]
    for run in paragraph.elements:
        if run.local == "br":
            text.append("\n")
            widths.append(0.0)
        elif content := run.child("t"):
            properties = [run.child("rPr"), *defaults]
            sizes.append(size_of(properties[0], inherited) / 100)
            letters = content.text.upper() if setting(properties, "cap") == "all" else content.text
            em = sizes[-1] * (_BOLD if setting(properties, "b") in ("1", "true") else 1)
            text.append(letters)
            widths += [em * _width(letter) for letter in letters]
    lines: list[list[float]] = [[]]
    for word in _WORD.finditer("".join(text)):
        if word[0] == "\n":
            lines.append([])
        else:
            lines[-1].append(sum(widths[word.start() : word.end()]))
    single = _LINE_HEIGHT * max(sizes, default=size_of(paragraph.child("endParaRPr"), inherited) / 100)
    return Paragraph(
        lines,
        _spacing(inherited, "lnSpc", single) or single,
        amount(inherited, "marL") / EMU,
        _spacing(inherited, "spcBef", single) + _spacing(inherited, "spcAft", single),
    )


def _spacing(inherited: Sequence[Element], name: str, single: float) -> float:
    for spacing in present(one.child(name) for one in inherited):
        return (
            number(spacing.child("spcPts"), "val") / 100
            + number(spacing.child("spcPct"), "val") / WHOLE * single
        )
    return 0


def _line_count(words: Sequence[float], room: float) -> int:
    lines, used = 1, 0.0
    for word in words:
        if used and used + word > room:
            lines, used = lines + 1, 0
        used += word
        if used > room:  # the word is cut
            lines += math.ceil(used / room) - 1
            used %= room
    return lines


@cache
def _width(character: str) -> float:
    """In ems."""
    letter = unicodedata.normalize("NFD", character)[0]
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    usual = 0.7 if letter.isupper() else 0.57
    return next((width for width, letters in _WIDTHS.items() if letter in letters), usual)
