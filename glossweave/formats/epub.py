"""EPUB 2 and 3. A book is one document: its metadata, its pages in spine order, then its contents."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from glossweave.errors import InputError
from glossweave.formats.archive import Archive, ArchiveDocument
from glossweave.formats.base import Format, ParseOptions
from glossweave.formats.encoding import decode
from glossweave.formats.html import fragment_slots
from glossweave.formats.html.language_tags import direction, retagged, set_attribute
from glossweave.formats.html.page import read_page
from glossweave.formats.layouts import Layouts
from glossweave.formats.part import Part, on_one_line
from glossweave.formats.prose import unescaped_offsets
from glossweave.formats.splice import Lines, Patch
from glossweave.formats.xml_events import Element, escape_text
from glossweave.formats.xml_part import XmlReader
from glossweave.text.languages import Language

_PAGES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document")
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_PROSE_METADATA = re.compile(
    r"title|subject|rights|alternative|abstract|(long-)?description|accessibilitySummary|belongs-to-collection"
)
_HTML_TAG = re.compile(r"</[a-zA-Z]\w*>|<br\s*/?>")
_VERTICAL = re.compile(r"writing-mode\s*:\s*(vertical-rl|tb-rl)")
_VERTICAL_SCRIPTS = ("Jpan", "Hans", "Hant")


def parse(data: bytes, options: ParseOptions) -> ArchiveDocument:
    archive, layouts = Archive(data, "an EPUB"), Layouts(options.layout)
    _refuse_drm(archive)
    parts: dict[str, Part] = {}
    for package in _packages(archive):
        parts[package] = archive.parse(package, partial(_read_package, package, options.target, layouts))
        for name, media_type in _reading_order(archive, package):
            read: Callable[[bytes], Part | None]
            if media_type in _PAGES:
                read = partial(read_page, options=options, layouts=layouts, member=name)
            elif media_type == "application/x-dtbncx+xml":
                read = partial(_read_ncx, name, options.target, layouts)
            elif media_type == "text/css":
                read = partial(_read_styles, options.target)
            else:
                continue
            if name not in parts and (part := archive.parse(name, read)):
                parts[name] = part
    return ArchiveDocument(archive, parts)


def _refuse_drm(archive: Archive) -> None:
    listed = archive.find("META-INF/encryption.xml")
    methods = _named(archive.tree(listed), "EncryptionMethod") if listed else []
    if any(method.attributes.get("Algorithm") not in _FONT_OBFUSCATION for method in methods):
        raise InputError("the book is protected by DRM, so its text cannot be read; use a copy without DRM")


def _packages(archive: Archive) -> list[str]:
    container = archive.find("META-INF/container.xml")
    names = [
        archive.find(root.attributes.get("full-path", ""))
        for root in (_named(archive.tree(container), "rootfile") if container else [])
        if "oebps" in root.attributes.get("media-type", "oebps")
    ]
    if not any(names):
        raise InputError("not an EPUB: META-INF/container.xml names no package file that the archive holds")
    return list(dict.fromkeys(filter(None, names)))


def _reading_order(archive: Archive, package: str) -> Iterator[tuple[str, str]]:
    """Each member with its media type."""
    root = archive.tree(package)
    items = [item.attributes for item in _named(root, "item")]
    by_id = {item.get("id"): item for item in items}
    spine = [by_id.get(reference.attributes.get("idref"), {}) for reference in _named(root, "itemref")]
    for index, item in enumerate([*spine, *items]):
        name, media_type = archive.find(item.get("href", ""), package), item.get("media-type", "").lower()
        if index >= len(spine):
            yield from [(name, media_type)] if name else []
        elif item and not name:
            raise InputError(f"{package}: the page {item.get('href')!r} is missing from the book")
        elif name and re.search("html|xml", media_type):  # a page may be SVG, or be labelled wrongly
            yield name, _PAGES[0]


def _read_package(member: str, target: Language, layouts: Layouts, data: bytes) -> Part:
    reader = XmlReader(data, member, layouts)
    reader.patches += retagged(reader.source, reader.tag(reader.root), target)
    for element in (found for metadata in _named(reader.root, "metadata") for found in metadata.walk()):
        name = element.attributes.get("property", element.local.lower()).rpartition(":")[2]
        if _PROSE_METADATA.fullmatch(name):
            reader.patches += retagged(reader.source, reader.tag(element), target)
            _read_metadata(reader, element, "heading" if name == "title" else "")
    for reference in _named(reader.root, "reference"):
        reader.read_attribute(reference, "title")
    for spine in map(reader.tag, _named(reader.root, "spine")):
        turns, is_epub3 = "page-progression-direction", reader.root.attributes.get("version", "") >= "3"
        turned_right = spine.get(turns) == "rtl" and target.script not in _VERTICAL_SCRIPTS
        if turned_right or (target.right_to_left and is_epub3):
            reader.patches.append(set_attribute(reader.source, spine, turns, direction(target)))
    second_language = []
    for first in _named(reader.root, "language")[:1]:
        reader.replace_text(first, target.tag)
        copy = f"<{first.name}{_namespaces(first)}>{target.tag}</{first.name}>"
        second_language.append(Patch(first.end, first.end, copy))
    return _with_bilingual(reader.part(), second_language)


def _read_metadata(reader: XmlReader, element: Element, kind: str) -> None:
    """A description is often HTML, escaped or in a CDATA section."""
    if not _HTML_TAG.search(element.text):
        reader.read_text(element, kind)
        return
    start, end = element.inner_start, element.inner_end
    inner = reader.source[start:end]
    if "<![CDATA[" in inner:
        start, end = start + inner.index("<![CDATA[") + len("<![CDATA["), start + inner.rindex("]]>")
        text, offsets, escape = reader.source[start:end], list(range(start, end + 1)), False
    else:
        text, offsets, escape = html.unescape(inner), unescaped_offsets(reader.source, start, end), True
    for slot in fragment_slots(text, 0, len(text), Lines(""), escape_text if escape else str, reader.layouts):
        spans = {mark: (offsets[first], offsets[last]) for mark, (first, last) in slot.spans.items()}
        codes = {mark: escape_text(code) if escape else code for mark, code in slot.segment.codes.items()}
        line = reader.lines.at(offsets[slot.start])
        segment = replace(slot.segment, codes=codes, written="", line=line, part=reader.member)
        reader.slots.append(
            replace(slot, start=offsets[slot.start], end=offsets[slot.end], segment=segment, spans=spans)
        )


def _read_ncx(member: str, target: Language, layouts: Layouts, data: bytes) -> Part:
    reader = XmlReader(data, member, layouts)
    reader.patches += retagged(reader.source, reader.tag(reader.root), target)
    for element in reader.root.walk():
        if element.local not in ("pageTarget", "docAuthor"):
            for label in element.elements:
                if label.local in ("docTitle", "navLabel", "navInfo"):
                    reader.patches += retagged(reader.source, reader.tag(label), target)
                    for text in _named(label, "text"):
                        reader.read_text(text, "item")
    return _with_bilingual(reader.part(), [])


def _read_styles(target: Language, data: bytes) -> Part | None:
    """Vertical lines become horizontal for a language that is not written that way."""
    if target.script in _VERTICAL_SCRIPTS or not _VERTICAL.search(data.decode("latin-1")):
        return None
    decoded = decode(data, declares=True)
    patches = [Patch(*found.span(1), "horizontal-tb") for found in _VERTICAL.finditer(decoded.text)]
    return Part(decoded, [], None, patches)


def _with_bilingual(part: Part, patches: list[Patch]) -> Part:
    return replace(part, bilingual=lambda: ([on_one_line(s, part.decoded.text) for s in part.slots], patches))


def _named(root: Element, local: str) -> list[Element]:
    return [element for element in root.walk() if element.local == local]


def _namespaces(element: Element) -> str:
    return "".join(f' {name}="{uri}"' for name, uri in element.attributes.items() if name.startswith("xmlns"))


EPUB = Format(parse, bilingual=True, binary=True)
