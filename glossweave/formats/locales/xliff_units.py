"""The units of an XLIFF file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glossweave.errors import InputError
from glossweave.formats.locales.xml_files import children
from glossweave.formats.splice import Lines
from glossweave.formats.xml_events import Element


@dataclass(frozen=True)
class Pair:
    """A source with its target: a trans-unit of 1.2, or a segment of 2.0."""

    element: Element
    source: Element
    target: Element | None
    unit: Element
    languages: tuple[str, str]  # as the file declares them
    locked: bool
    group: Element | None  # of gettext's plural forms
    protected_by: str  # see `Content`
    limit: int  # the most characters that its target has room for, or 0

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
        profiles = [each.attributes.get("generalProfile") for each in children(file, "profiles")]
        prefix = f"{file.attributes.get('original') or file.attributes.get('id')}/" * (len(files) > 1)
        for unit, locked, group in _units(file, False, None):
            name = unit.attributes.get("resname", "")
            name = prefix + (name if re.fullmatch(r"\S+", name) else unit.attributes.get("id", ""))
            limit = _limit(unit, "xliff:codepoints" in profiles)
            holders, protected_by = children(unit, "segment") if unit.local == "unit" else [unit], ""
            for index, holder in enumerate(holders):
                sources = children(holder, "seg-source") or children(holder, "source")
                if not sources:
                    raise InputError(f"line {lines.at(holder.start)}: <{holder.local}> has no <source>")
                target = next(iter(children(holder, "target")), None)
                # A number, a hash or a sentence tells the translator nothing.
                key = (
                    "#" * bool(re.search(r"^[\da-f]*$|\d{6}|\s", name)) + name + f"/{index + 1}" * bool(index)
                )
                yield (
                    key,
                    Pair(holder, sources[0], target, unit, languages, locked, group, protected_by, limit),
                )
                protected_by = _marks_left_open(holder, protected_by)


def is_version_2(root: Element) -> bool:
    return root.attributes.get("version", "").startswith("2")


def _units(
    element: Element, locked: bool, group: Element | None
) -> Iterator[tuple[Element, bool, Element | None]]:
    attributes = element.attributes
    locked = {"no": True, "yes": False}.get(attributes.get("translate", ""), locked)
    if element.local in ("trans-unit", "unit"):
        locked |= any(
            name.endswith("locked") and value in ("true", "yes") for name, value in attributes.items()
        )
        yield element, locked or attributes.get("restype") == "x-gettext-domain-header", group
    elif element.local in ("file", "body", "group"):
        group = element if attributes.get("restype") == "x-gettext-plurals" else None
        for child in element.elements:
            yield from _units(child, locked, group)


def notes(unit: Element) -> list[str]:
    found = [note for parent in (unit, *children(unit, "notes")) for note in children(parent, "note")]
    return [note.text for note in found if note.attributes.get("category") != "location"]


def _limit(unit: Element, counts_code_points: bool) -> int:
    attributes = unit.attributes
    most = attributes.get("maxwidth", "") if attributes.get("size-unit") == "char" else ""
    for name, value in attributes.items():
        if counts_code_points and name.endswith(":sizeRestriction"):
            most = value.rpartition(",")[2]
    return int(most) if re.fullmatch("[0-9]{1,9}", most) else 0


def _marks_left_open(element: Element, open_before: str) -> str:
    """The id of a mark that forbids translation, and that goes on after this segment."""
    for source in children(element, "source"):
        for each in source.walk():
            if each.local == "sm" and each.attributes.get("translate") == "no":
                open_before = open_before or each.attributes.get("id", "")
            elif each.local == "em" and each.attributes.get("startRef") == open_before:
                open_before = ""
    return open_before
