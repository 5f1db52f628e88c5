"""Word documents: the body, then notes, comments, headers and footers, then what else holds text."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.archive import Archive, ArchiveDocument
from glossweave.formats.base import Format, ParseOptions
from glossweave.formats.docx.properties import Proofing, prefix, value
from glossweave.formats.docx.story import Story
from glossweave.formats.layouts import Layouts
from glossweave.formats.part import Part
from glossweave.formats.prose import Prose, escaping
from glossweave.formats.xml_events import escape_value
from glossweave.formats.xml_part import XmlReader
from glossweave.text.languages import Language

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_COUNTER = re.compile(r"%\d")


class _Member(NamedTuple):
    archive: Archive
    name: str
    layouts: Layouts
    target: Language


def parse(data: bytes, options: ParseOptions) -> ArchiveDocument:
    if data.startswith(_COMPOUND_FILE):
        raise InputError("protected by a password, or an old .doc file; save it as DOCX without a password")
    archive, layouts = Archive(data, "a DOCX file"), Layouts(options.layout)
    related = list(_related(archive, ""))
    body = next((name for role, name in related if role == "officeDocument"), None)
    if body is None:
        raise InputError("not a DOCX file: the archive names no main document")
    related += _related(archive, body)
    if any(role == "aFChunk" for role, _ in related):
        raise InputError("it embeds another file that Word has yet to merge; open it in Word and save it")
    parts: dict[str, Part] = {}
    for wanted, read in _READERS.items():
        for name in dict.fromkeys(name for role, name in related if role == wanted):
            parts[name] = archive.parse(name, partial(read, _Member(archive, name, layouts, options.target)))
    return ArchiveDocument(archive, parts)


def _relationships(archive: Archive, member: str) -> list[Mapping[str, str]]:
    listing = archive.find(f"_rels/{posixpath.basename(member)}.rels", member)
    return [relationship.attributes for relationship in archive.tree(listing).elements] if listing else []


def _related(archive: Archive, member: str) -> Iterator[tuple[str, str]]:
    """The role and name of each part that this one refers to."""
    for found in _relationships(archive, member):
        name = archive.find(found.get("Target", ""), member)
        if name and found.get("TargetMode") != "External":
            yield found.get("Type", "").rpartition("/")[2], name


def _read_story(member: _Member, data: bytes) -> Part:
    links = {
        link.get("Id", ""): link.get("Target", "") for link in _relationships(member.archive, member.name)
    }
    story = Story(data, member.name, member.layouts, member.target, links)
    if not any("wordprocessingml" in uri for uri in story.root.attributes.values()):
        raise InputError("not a Word document")
    return story.read()


def _read_labels(names: tuple[str, ...], member: _Member, data: bytes) -> Part:
    reader = XmlReader(data, member.name, member.layouts)
    for element in reader.root.walk():
        if element.local in names:
            reader.read_text(element)
    return reader.part()


def _read_numbering(member: _Member, data: bytes) -> Part:
    """The words of automatic labels, such as "Chapter %1"."""
    reader = XmlReader(data, member.name, member.layouts)
    for element in reader.root.walk():
        if element.local == "lvlText" and _COUNTER.search(value(element)):
            _, _, start, end = reader.tag(element).attributes[f"{prefix(element)}val".lower()]
            prose, position = Prose(reader.source, member.layouts), start + 1
            for counter in _COUNTER.finditer(reader.source, start, end):
                prose.escaped_text(position, counter.start())
                prose.standalone(*counter.span(), "1")
                position = counter.end()
            prose.escaped_text(position, end - 1)
            # A label has no way to escape a percent sign before a digit.
            write = escaping(lambda text: escape_value(_COUNTER.sub(lambda m: f"% {m[0][1]}", text)))
            inner = reader.source[start + 1 : end - 1]
            span = end - 1 - len(inner.lstrip()), start + 1 + len(inner.rstrip())
            if slot := prose.finish(*span, write, kind="item", line=reader.lines.at(start), part=member.name):
                reader.slots.append(slot)
    return reader.part()


def _read_defaults(member: _Member, data: bytes) -> Part:
    reader = XmlReader(data, member.name, member.layouts)
    reader.patches += Proofing(prefix(reader.root), member.target).defaults(reader.root)
    return reader.part(structure=())


_READERS: dict[str, Callable[[_Member, bytes], Part]] = {
    **dict.fromkeys(["officeDocument", "footnotes", "endnotes", "comments", "header", "footer"], _read_story),
    **dict.fromkeys(["chart", "diagramData", "diagramDrawing"], partial(_read_labels, ("t",))),
    "numbering": _read_numbering,
    "core-properties": partial(_read_labels, ("title", "subject")),  # cover pages and fields show them
    **dict.fromkeys(["styles", "settings"], _read_defaults),
}

DOCX = Format(parse, binary=True)
