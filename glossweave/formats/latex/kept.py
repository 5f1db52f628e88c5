"""Finds words that a reader will see and that are not translated, so that the user is told."""

import re
from collections.abc import Iterator

from glossweave.formats.latex.macros import Macros, looks_like_prose
from glossweave.formats.latex.pieces import Piece
from glossweave.formats.latex.source import Source
from glossweave.formats.latex.vocabulary import COMMANDS, ENVIRONMENTS

_BY_NAME = {
    "index": "an index entry",
    "algorithmic": "pseudocode",
    "import": "a file that \\import names",
    "subimport": "a file that \\import names",
}
_IN_DRAWING = re.compile(r"\{[^\W\d_]{3}[\w ,.-]*+\}\s*+;")
_IN_FORMULA = re.compile(r"\\(?:\w{0,10}text|textrm|textnormal|mbox)\{\s*+[^\W\d_]{2,}+[ ]")
_IN_OPTIONS = re.compile(r"\b(?:title|caption|pdftitle|description)[ ]?=[ ]?\{?[^\W\d_]")
_OPTIONS = "a title or caption in a list of options"


def kept_text(text: str, piece: Piece) -> str:
    """What the text is that a piece keeps, if it keeps any."""
    if piece.name in _BY_NAME:
        return _BY_NAME[piece.name]
    if piece.name.endswith("picture"):
        return "the text in a drawing" if _IN_DRAWING.search(text, piece.start, piece.end) else ""
    if not piece.name:
        return "the text in a formula" if _IN_FORMULA.search(text, piece.start, piece.end) else ""
    if piece.name == "verb":
        opening = text[piece.start : min(piece.end, piece.start + 300)].partition("]")[0]
        return _OPTIONS if "}[" in opening and _IN_OPTIONS.search(opening) else ""
    kept = [argument for argument in piece.arguments if argument.letter in "om?"]
    if any(_IN_OPTIONS.search(text, argument.start, argument.end) for argument in kept):
        return _OPTIONS
    is_known = piece.name in COMMANDS or piece.name.strip("{}*") in ENVIRONMENTS
    if is_known and piece.name != "texorpdfstring":
        return ""
    if any(looks_like_prose(text, argument.start, argument.end, words=2) for argument in kept):
        name = f"\\begin{piece.name}" if piece.name.startswith("{") else f"\\{piece.name}"
        return f"the argument of {name}"
    return ""


def kept_in_code(source: Source, macros: Macros, preamble_end: int) -> Iterator[tuple[str, int]]:
    """The same for definitions and the preamble, with the place of each."""
    for definition in macros.definitions:
        if not definition.parameters and looks_like_prose(source.text, definition.start, definition.end):
            yield "the text in a command's definition", definition.start
    for found in _IN_OPTIONS.finditer(source.text, 0, preamble_end):
        yield _OPTIONS, found.start()
