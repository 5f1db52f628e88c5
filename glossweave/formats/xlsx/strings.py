"""A workbook's string, in a cell or a comment, as runs and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from glossweave.formats.layouts import Layouts
from glossweave.formats.office.language import readings
from glossweave.formats.office.package import number
from glossweave.formats.office.rich_text import Run, joined, plain_text, slot_for, text_runs, with_brackets_of
from glossweave.formats.splice import Slot
from glossweave.formats.xml_events import Element, escape_text, markup_of, xml_tree

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\r\v]")


class String:
    """The content of `<si>`, `<is>` or a comment's `<text>`."""

    def __init__(self, element: Element, source: str) -> None:
        self.span = element.inner_start, element.inner_end
        self.runs = list(_runs(element, source))
        self.text = plain_text(self.runs)
        # Readings point into the source's characters, so a translation is written without them.
        self.readings = readings(
            [
                (self.text[number(one, "sb") : number(one, "eb")], one.text)
                for one in element.elements
                if one.local == "rPh"
            ]
        )
        self._prefix = element.prefix

    @property
    def size(self) -> int:
        """Of its markup, in characters."""
        return self.span[1] - self.span[0]

    def slot(self, layouts: Layouts, font: Element | None = None, **details: Any) -> Slot | None:
        """`font` is the cell's. Excel omits it from a string's first run, and spells it in the others."""
        looks = (run.look for run in self.runs if run.look)
        usual = next((look for look in looks if _seen(xml_tree(look)) == _seen(font)), "") if font else ""
        runs = [run._replace(look=run.look or usual) for run in self.runs] if usual else self.runs
        return slot_for(runs, self.span, layouts, partial(_written, self._prefix), **details)


def unescaped(text: str) -> str:
    """Excel writes a character that XML cannot hold as `_x000D_`."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _seen(font: Element) -> dict[str, Mapping[str, str]]:
    """The visible properties of a style's font, or of a run's."""
    named = {"name" if one.local == "rFont" else one.local: one.attributes for one in font.elements}
    return {name: values for name, values in named.items() if name not in ("family", "charset", "scheme")}


def _runs(string: Element, source: str) -> Iterator[Run]:
    for child in with_brackets_of(string, source):
        if isinstance(child, Run):
            yield child
        elif child.local == "t":
            yield from text_runs(unescaped(child.text))
        elif child.local == "r" and (text := child.child("t")):
            properties = child.child("rPr")
            yield from text_runs(unescaped(text.text), markup_of(properties) if properties else "")


def _written(x: str, runs: Sequence[Run]) -> str:
    def text(run: Run) -> str:
        return f'<{x}t xml:space="preserve">{escape_text(escaped(run.text))}</{x}t>'

    whole = list(joined(runs))
    if len(whole) == 1 and not whole[0].look:
        return text(whole[0])
    return "".join(run.markup or f"<{x}r>{run.look}{text(run)}</{x}r>" for run in whole)
