"""HTML inside another format, such as Markdown.

`escape` is applied to a translation's prose after HTML's own escaping. `layouts` are those of the document.
"""

from collections.abc import Callable

from glossweave.formats.html.forms import option_values
from glossweave.formats.html.reader import Reader
from glossweave.formats.html.structure import structure
from glossweave.formats.html.tokens import read_tag, tokenize
from glossweave.formats.html.tree import build_tree
from glossweave.formats.html.vocabulary import holds_prose, visible_attributes, wish
from glossweave.formats.layouts import Layouts
from glossweave.formats.splice import Lines, Patch, Slot


def fragment_slots(
    source: str, start: int, end: int, lines: Lines, escape: Callable[[str], str], layouts: Layouts
) -> list[Slot]:
    """The text and visible attributes of a stretch of HTML, whose tags need not balance."""
    reader = Reader(source, lines, layouts, escape)
    reader.read(build_tree(tokenize(source, start, end), lines))
    return reader.slots


def attribute_slots(
    source: str, start: int, end: int, lines: Lines, escape: Callable[[str], str], layouts: Layouts
) -> list[Slot]:
    """The visible attributes of the one tag in this span."""
    reader, tag = Reader(source, lines, layouts, escape), read_tag(source, start, end)
    for name in visible_attributes(tag) if wish(tag) is not False else ():
        reader.read_attribute(tag, name)
    return reader.slots


def fragment_structure(source: str, start: int, end: int) -> object:
    """Equal for a stretch of HTML and its translation."""
    return structure(source, tokenize(source, start, end))


def fragment_patches(source: str, start: int, end: int, lines: Lines) -> list[Patch]:
    """What must change beside the text when a stretch of HTML is translated."""
    if "<option" not in source[start:end].lower():
        return []
    return list(option_values(source, build_tree(tokenize(source, start, end), lines)))


def opens_prose(source: str, start: int, end: int) -> bool:
    """False if the start tag in this span opens code, a script or something marked as not to translate."""
    return holds_prose(read_tag(source, start, end), inherited=True)
