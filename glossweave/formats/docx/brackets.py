"""The markup that stands for the ends of a formatted stretch: two empty runs.

They are written only where runs alone would not say how a translation nested its placeholders.
They show nothing.
"""

from collections.abc import Iterator, Sequence

from glossweave.formats.docx.pieces import CLOSING_RSID, OPENING_RSID, Piece
from glossweave.formats.docx.properties import format_of, seen_properties
from glossweave.formats.splice import Code
from glossweave.formats.xml_events import Element, markup_of, xml_tree


def opening_bracket(w: str, run: Element | None) -> str:
    own = (e for e in seen_properties(run) if e.prefix == w and not e.children)
    return f'<{w}r {w}rsidRPr="{OPENING_RSID}"><{w}rPr>{"".join(map(markup_of, own))}</{w}rPr></{w}r>'


def closing_bracket(w: str) -> str:
    return f'<{w}r {w}rsidRPr="{CLOSING_RSID}"/>'


def added_formats(w: str, parts: Sequence[str | Code]) -> Iterator[tuple[int, Piece]]:
    """The ends of each stretch that a person formatted, by their place in the translation."""
    for index, part in enumerate(parts):
        if isinstance(part, Code) and part.mark == "raw" and part.markup.startswith(f"<{w}r "):
            run = xml_tree(part.markup)
            run.attributes = {}
            yield index, Piece("open" if run.children else "close", 0, 0, run, run=run, format=format_of(run))
