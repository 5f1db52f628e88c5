"""CSS that sets the direction of text, turned to the target language's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glossweave.formats.splice import Patch
from glossweave.text.languages import Language

_VERTICAL_SCRIPTS = ("Jpan", "Hans", "Hant")
_TURNED = re.compile(
    r"writing-mode\s*+:\s*+(?P<mode>(?:vertical|sideways|tb)-(?:rl|lr)|tb\b)"
    r"|(?<![\w.#-])(?:direction\s*+:\s*+(?P<direction>ltr|rtl)"
    r"|text-align(?:-last)?\s*+:\s*+(?P<alignment>left|right)"
    r"|(?:float|clear)\s*+:\s*+(?P<side>left|right)|(?:margin|padding|border)-(?P<edge>left|right)(?=[\w-]*+\s*+:))"
    r"|(?P<brace>[{}])",
    re.IGNORECASE,
)
# A rule for code, or for a direction or language that it names, holds whatever the page's language is.
_FIXED = re.compile(r"(?i)\b(?:pre|code|kbd|samp|tt|math|bdo|ltr|rtl)\b|:lang\(|\[(?:xml\W++)?lang\b")
_TURNABLE = re.compile(r"(?i)(?:vertical|sideways|horizontal|tb)-(?:rl|lr|tb)|tb\b|ltr|rtl|left|right")
_OPPOSITE = {"left": "right", "right": "left"}


class Turn(NamedTuple):
    """How the target's text runs, and the source's."""

    target: Language
    from_right_to_left: bool
    # Only a book has all its style sheets at hand, and half a mirrored layout is worse than none.
    mirrors_layout: bool = False

    @property
    def direction(self) -> str:
        return "rtl" if self.target.right_to_left else "ltr"

    @property
    def is_mirrored(self) -> bool:
        return self.target.right_to_left != self.from_right_to_left

    @property
    def may_be_vertical(self) -> bool:
        return self.target.script in _VERTICAL_SCRIPTS


def style_patches(source: str, start: int, end: int, turn: Turn) -> Iterator[Patch]:
    """For a style sheet or a `style` attribute in this span."""
    selector_start, is_fixed = start, False
    for found in _TURNED.finditer(source, start, end):
        kind = found.lastgroup or ""
        if kind == "brace":
            is_fixed = found[0] == "{" and bool(_FIXED.search(source, selector_start, found.start()))
            selector_start = found.end()
        elif kind == "mode":
            yield from [] if turn.may_be_vertical else [Patch(*found.span(kind), "horizontal-tb")]
        elif is_fixed or not turn.is_mirrored:
            continue
        elif kind == "direction":
            yield Patch(*found.span(kind), turn.direction)
        elif kind == "alignment" or turn.mirrors_layout:
            yield Patch(*found.span(kind), _OPPOSITE[found[kind].lower()])


def without_turns(style: str) -> str:
    """What a translation leaves of a `style` attribute."""
    return _TURNABLE.sub("", style)
