"""The units of an XLIFF file, and their content as one string."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glossweave.errors import InputError
from glossweave.formats.locales.placeholders import ELEMENT, ELEMENT_END, ELEMENT_START
from glossweave.formats.splice import Lines
from glossweave.formats.xml_events import Element, escape_text


@dataclass(frozen=True)
class Pair:
    """A source with its target: a trans-unit of 1.2, or a segment of 2.0."""

    element: Element
    source: Element
    target: Element | None
    unit: Element
    languages: tuple[str, str]  # as the file declares them
    locked: bool

    @property
    def stateful(self) -> Element | None:
        return self.element if self.element.local == "segment" else self.target

    @property
    def state(self) -> str:
        return self.stateful.attributes.get("state", "") if self.stateful else ""


def pairs(root: Element, lines: Lines) -> Iterator[tuple[str, Pair]]:
    """Each with its key."""
    files = children(root, "file")
    for file in files:
        if is_version_2(root):
            languages = root.attributes.get("srcLang", ""), root.attributes.get("trgLang", "")
        else:
            languages = file.attributes.get("source-language", ""), file.attributes.get("target-language", "")
        prefix = f"{file.attributes.get('original') or file.attributes.get('id')}/" * (len(files) > 1)
        for unit, locked in _units(file, False):
            name = unit.attributes.get("resname", "")
            name = prefix + (name if re.fullmatch(r"\S+", name) else unit.attributes.get("id", ""))
            holders = children(unit, "segment") if unit.local == "unit" else [unit]
            for index, holder in enumerate(holders):
                sources = children(holder, "seg-source") or children(holder, "source")
                if not sources:
                    raise InputError(f"line {lines.at(holder.start)}: <{holder.local}> has no <source>")
                target = next(iter(children(holder, "target")), None)
                # A number, a hash or a sentence tells the translator nothing.
                key = (
                    "#" * bool(re.search(r"^[\da-f]*$|\d{6}|\s", name)) + name + f"/{index + 1}" * bool(index)
                )
                yield key, Pair(holder, sources[0], target, unit, languages, locked)


def is_version_2(root: Element) -> bool:
    return root.attributes.get("version", "").startswith("2")


def value_of(source: str, element: Element) -> str:
    """Its text, with the inline elements marked off."""
    pieces = []
    for child in element.children:
        if not isinstance(child, Element):
            pieces.append(child.text if child.kind == "text" else _marked(source, child.start, child.end))
        elif child.local in ("g", "pc", "mrk") and child.children and not _is_protected(child):
            pieces += [_marked(source, child.start, child.inner_start), value_of(source, child)]
            pieces.append(_marked(source, child.inner_end, child.end))
        else:
            pieces.append(_marked(source, child.start, child.end))
    return "".join(pieces)


def _marked(source: str, start: int, end: int) -> str:
    return ELEMENT_START + source[start:end] + ELEMENT_END


def children(element: Element, name: str) -> list[Element]:
    return [child for child in element.elements if child.local == name]


def _units(element: Element, locked: bool) -> Iterator[tuple[Element, bool]]:
    locked = {"no": True, "yes": False}.get(element.attributes.get("translate", ""), locked)
    if element.local in ("trans-unit", "unit"):
        yield (
            element,
            locked
            or any(
                name.endswith("locked") and value in ("true", "yes")
                for name, value in element.attributes.items()
            ),
        )
    elif element.local in ("file", "body", "group"):
        for child in element.elements:
            yield from _units(child, locked)


def notes(unit: Element) -> list[str]:
    found = [note for parent in (unit, *children(unit, "notes")) for note in children(parent, "note")]
    return [note.text for note in found if note.attributes.get("category") != "location"]


def _is_protected(element: Element) -> bool:
    return element.attributes.get("translate") == "no" or element.attributes.get("mtype") == "protected"


def as_xml(value: str) -> str:
    parts = re.split(f"({ELEMENT})", value)
    return "".join(
        part[1:-1] if index % 2 else escape_text(part).replace("\r", "&#13;")
        for index, part in enumerate(parts)
    )
