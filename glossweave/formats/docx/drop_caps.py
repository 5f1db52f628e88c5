"""Word keeps a drop cap in a paragraph of its own. It is translated with the word that it begins."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from glossweave.formats.docx.properties import child, value
from glossweave.formats.splice import Code, Slot
from glossweave.formats.xml_events import Element, escape_text

_INITIAL = regex.compile(r"\s*(\p{P}?\X)")


def drop_cap_in(paragraph: Element) -> Element | None:
    """Its text element, if the paragraph is one."""
    if value(child(child(paragraph, "pPr"), "framePr"), "dropCap") in ("", "none"):
        return None
    texts = [element for element in paragraph.walk() if element.local == "t"]
    return texts[0] if len(texts) == 1 and texts[0].text.strip() else None


def shared_with(drop_cap: Element, slot: Slot) -> tuple[Slot, Slot]:
    """A slot that writes a translation's initial, and one that writes the rest."""
    initial = Slot(drop_cap.inner_start, drop_cap.inner_end, slot.segment, lambda parts: _split(parts)[0])
    return initial, replace(slot, write=lambda parts: slot.write(_split(parts)[1]))


def _split(parts: Sequence[str | Code]) -> tuple[str, list[str | Code]]:
    for index, part in enumerate(parts):
        if isinstance(part, str) and (found := _INITIAL.match(part)) and part.strip():
            return escape_text(found[1]), [*parts[:index], part[found.end() :], *parts[index + 1 :]]
    return "", list(parts)
