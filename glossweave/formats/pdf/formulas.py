"""Tells prose from what is kept as it is drawn: mathematics, code, note marks, symbols and addresses."""

import re
import unicodedata
from functools import lru_cache

import regex

from glossweave.formats.pdf.glyphs import Glyph
from glossweave.formats.pdf.lines import UNSPACED, Line
from glossweave.formats.verbatim import find_verbatim

# A line is spelled with a letter for each glyph's kind, and spaces: m mathematics, k kept for another
# reason, s raised or lowered, a letter, i italic or bold letter, d digit, o operator, p punctuation,
# w a letter that is never a variable, and the signs ( ) , .
_FUNCTION = re.compile(
    r"\b(?:(?:arg ?)?m(?:ax|in)|log|ln|exp|lim|sup|inf|det|mod|sin|cos|tanh?|dim)(?![a-z])"
)
_VARIABLE = re.compile(
    r"(?<![ai])(?:[ai]{1,2}(?=m)|(?<=m)[ai](?![ai])|i{1,2}(?=s)"
    r"|i(?= ?o)|(?:(?<=o)|(?<=o ))i(?![ai])|i(?=\([mi]))"
)
_FORMULA = re.compile(r"(?:[mdos(), ]|\.(?=[dm]))+")
_WORD = regex.compile(r"[\p{L}\p{M}]{2,}|\p{Lo}")
_PAGE_NUMBER = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})|X{0,3}(?:IX|IV|V?I{0,3})")
_SIGN = re.compile(r"[=<>\[\]{}|~^\\]")  # a scanned formula is read as a jumble of these
# Small and off the baseline, yet no note mark: the end of an ordinal, or a label beside larger type.
_RAISED_WORDS = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|re|e|o|a)\b|\b[^\W\d]{4,}(?: [^\W\d]{3,})+:?")


def mark_kept(line: Line, has_code: bool) -> None:
    """Sets `kept` on the line's glyphs. Without `has_code`, a fixed-width face is the document's own."""
    owners: list[Glyph | None] = []
    for glyph in line.glyphs:
        owners += [None, glyph] if glyph.spaced and owners else [glyph]
    text = "".join((glyph.text or "?")[0] if glyph else " " for glyph in owners)
    kinds = [_kind(glyph, line, has_code) if glyph else " " for glyph in owners]

    def mark(start: int, end: int, kind: str) -> None:
        kinds[start:end] = kind * (end - start)

    for found in _RAISED_WORDS.finditer(text):
        if set(kinds[found.start() : found.end()]) <= {"s", " "}:
            mark(*found.span(), "w")
    for start, end, _ in find_verbatim(text):
        mark(start, end, "k")
    for found in _VARIABLE.finditer("".join(kinds)):
        mark(*found.span(), "m")
    if "m" in kinds:
        for found in _FUNCTION.finditer(text):
            if set(kinds[found.start() : found.end()]) == {"a"}:
                mark(*found.span(), "o")
        for found in _FORMULA.finditer("".join(kinds)):
            if "m" in found[0]:
                start, end = _trimmed(found[0])
                mark(found.start() + start, found.start() + end, "m")
    for owner, kind in zip(owners, kinds, strict=True):
        if owner:
            owner.kept = kind in "mks"


def _trimmed(kinds: str) -> tuple[int, int]:
    """Where a formula starts and ends, without the punctuation and the brackets of its sentence."""
    start, end = 0, len(kinds)
    while True:
        inner = kinds[start:end]
        unclosed = inner.count("(") - inner.count(")")
        if inner[0] in " ,.)" or (inner[0] == "(" and unclosed > 0):
            start += 1
        elif inner[-1] in " ,.(" or (inner[-1] == ")" and unclosed < 0):
            end -= 1
        else:
            return start, end


def _kind(glyph: Glyph, line: Line, has_code: bool) -> str:
    face, kind = glyph.run.face, _kind_of_text(glyph.text)
    if glyph.scanned:
        return "w"
    if face.kind == "math":
        return "m"
    if face.kind == "ornament" or (face.kind == "mono" and has_code and kind != "w"):
        return "k"
    small = glyph.size < 0.86 * line.size and abs(glyph.y - line.y) > 0.09 * line.size
    if (small and glyph.text not in tuple("‘’“”")) or (
        kind == "d" and glyph.ink.y1 < line.y - 0.25 * line.size
    ):
        return "s"
    return "i" if kind == "a" and (face.italic or face.bold) else kind


@lru_cache(maxsize=10_000)
def _kind_of_text(text: str) -> str:
    if not text:
        return "k"
    first, category = text[0], unicodedata.category(text[0])
    if UNSPACED.match(first):
        return "w"
    if first in "+=<>/|×−±*":
        return "o"
    if category == "Sm" or "\U0001d400" <= first <= "\U0001d7ff":
        return "w" if first == "~" else "m"
    if category in ("Co", "So") and first not in "©®™°№":
        return "k"
    if category[0] == "L":
        return "a" if first.lower() != first.upper() else "w"
    signs = {"(": "(", "[": "(", "{": "(", ")": ")", "]": ")", "}": ")", ",": ",", ".": "."}
    return "d" if first.isdigit() else signs.get(first, "p")


def prose_of(line: Line) -> str:
    return "".join(" " * glyph.spaced + (" " if glyph.kept else glyph.text) for glyph in line.glyphs)


def is_prose(line: Line) -> bool:
    """False for a line of code, a displayed formula, a number or a lone letter."""
    prose = prose_of(line)
    words = _WORD.findall(prose)
    if _PAGE_NUMBER.fullmatch(line.text) or (
        line.glyphs[0].scanned and len(_SIGN.findall(prose)) > len(prose) / 8
    ):
        return False
    mathematics = [glyph for glyph in line.glyphs if glyph.kept and glyph.run.face.kind != "mono"]
    if any(glyph.run.face.kind == "math" for glyph in mathematics) and len(words) < 3:
        named = re.findall(r"[^\W\d_]{2,}(?=[(\[])", prose)  # softmax(x)
        return len(mathematics) < 2 * sum(len(word) for word in words if word not in named)
    return bool(words)
