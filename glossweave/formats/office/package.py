"""An Office file: an archive whose parts name each other through relationships."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.archive import Archive, ArchiveDocument
from glossweave.formats.base import RenderOptions, Translations
from glossweave.formats.layouts import Layouts
from glossweave.formats.part import Part
from glossweave.formats.xml_events import Element, start_tag
from glossweave.formats.xml_part import XmlReader, appended, patched

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

_AS_IS = RenderOptions()
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


class Relationship(NamedTuple):
    type: str
    target: str
    member: str | None  # None for an address outside the file

    @property
    def role(self) -> str:
        return self.type.rpartition("/")[2]


class Package(Archive):
    """`extension` is what the file should be: "DOCX"."""

    def __init__(self, data: bytes, extension: str, within: Archive | None = None) -> None:
        if data.startswith(_COMPOUND_FILE):
            old = extension.lower().removesuffix("x")
            raise InputError(
                f"protected by a password, or an old .{old} file; save it as {extension} without a password"
            )
        kind = f"{'an' if extension == 'XLSX' else 'a'} {extension} file"
        super().__init__(data, kind, within)
        self._relationships: dict[str, dict[str, Relationship]] = {}
        main = self.related("", "officeDocument")
        if not main:
            raise InputError(f"not {kind}: the archive names no main document")
        self.main = main[0]

    def relationships(self, member: str) -> Mapping[str, Relationship]:
        """What a part refers to, by id."""
        if member not in self._relationships:
            listing = self.find(_listing_of(member))
            self._relationships[member] = {
                found.attributes.get("Id", ""): self._relationship(member, found.attributes)
                for found in (self.tree(listing).elements if listing else ())
            }
        return self._relationships[member]

    def addresses(self, member: str) -> dict[str, str]:
        return {id: found.target for id, found in self.relationships(member).items()}

    def related(self, member: str, *roles: str) -> list[str]:
        """The parts that this one refers to in these roles, role by role."""
        found = self.relationships(member).values()
        names = (one.member for role in roles for one in found if one.role == role and one.member)
        return list(dict.fromkeys(names))

    def referred_to(self, member: str, element: Element) -> str | None:
        """The part that an element of `member` names in its `r:id`."""
        found = self.relationships(member).get(relationship_id(element))
        return found.member if found else None

    def listing_with(self, member: str, added: Mapping[str, Relationship]) -> dict[str, bytes]:
        """The member that lists a part's relationships, with more of them."""
        name = self.find(_listing_of(member))

        def rows(root: Element) -> Iterable[str]:
            for id, new in added.items():
                mode = {} if new.member else {"TargetMode": "External"}
                attributes = {"Id": id, "Type": new.type, "Target": new.target, **mode}
                yield start_tag(f"{root.prefix}Relationship", attributes, "/>")

        present = self.read(name) if name else _NO_RELATIONSHIPS
        listing = patched(present, lambda root: [appended(root, "".join(rows(root)))])
        return {name or _listing_of(member): listing}

    def _relationship(self, member: str, attributes: Mapping[str, str]) -> Relationship:
        target, is_external = attributes.get("Target", ""), attributes.get("TargetMode") == "External"
        return Relationship(
            attributes.get("Type", ""), target, None if is_external else self.find(target, member)
        )


# A step after splicing, which may change and add members.
Finish = Callable[[dict[str, bytes], RenderOptions], None]


@dataclass(frozen=True)
class OfficeDocument(ArchiveDocument):
    archive: Package
    notes: Sequence[str] = ()  # what stays untranslated, for the user
    finishes: Sequence[Finish] = ()

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        for note in self.notes:
            options.warn(note)
        return super().render(translations, options)

    def members(self, translations: Translations, options: RenderOptions) -> dict[str, bytes]:
        members = self.spliced(translations, options)
        for finish in self.finishes:
            finish(members, options)
        return members

    def spliced(self, translations: Translations, options: RenderOptions) -> dict[str, bytes]:
        """The members before they are finished."""
        return super().members(translations, options)


def read_labels(names: Sequence[str], member: str, layouts: Layouts, data: bytes) -> Part:
    """A part in which the elements with these names hold plain text."""
    reader = XmlReader(data, member, layouts)
    for element in reader.root.find_all(*names):
        reader.read_text(element)
    return reader.part()


def relationship_id(element: Element) -> str:
    return next((id for name, id in element.attributes.items() if name.endswith(":id")), "")


def number(element: Element | None, attribute: str, default: int = 0) -> int:
    """An attribute's whole number, or the default if it is missing or is none."""
    text = element.attributes.get(attribute, "") if element else ""
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 16 else default


def _listing_of(member: str) -> str:
    folder, name = posixpath.split(member)
    return posixpath.join(folder, "_rels", f"{name}.rels")
