"""A translation is a publication of its own: it gets a new identifier and date, and names its source."""

import hashlib
import re
import uuid
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from glossweave.formats.html.language_tags import set_attribute
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, escape_text
from glossweave.formats.xml_part import XmlReader
from glossweave.text.languages import Language

IDPF, ADOBE = "http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC"
MODIFIED = re.compile(r"""(?<=dcterms:modified)["'][^<>]*+>\s*+([^<\s]++)""")
_UUID = re.compile(r"(?i)(?:urn:uuid:)?([\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12})")
_SORTED_AS = ("file-as", "alternate-script")


class Identity(NamedTuple):
    old: list[str]  # the unique identifier first
    new: str


def identify(root: Element, target: Language) -> Identity:
    """The same book and language always give the same identifier."""
    old = [element.text.strip() for element in _identifiers(root)]
    return Identity(old, uuid.uuid5(uuid.NAMESPACE_URL, f"{old[:1]} {target.tag}").urn)


def identity_patches(reader: XmlReader, identity: Identity) -> Iterator[Patch]:
    """The source's identifiers become `dc:source`, and what only describes them or sorts the title goes."""
    identifiers = _identifiers(reader.root)
    for element, old in zip(identifiers, identity.old, strict=True):
        name = element.name.replace("identifier", "source").replace("Identifier", "Source")
        source = f"<{name}{namespaces(element)}>{escape_text(old)}</{name}>"
        if element is not identifiers[0]:
            yield Patch(element.start, element.end, source)
            continue
        yield from (
            Patch(element.inner_start, element.inner_end, identity.new),
            Patch(element.end, element.end, source),
        )
        tag = reader.tag(element)
        yield from (
            set_attribute(reader.source, tag, key, "UUID") for key in tag.attributes if key.endswith("scheme")
        )
    identifier_ids = {f"#{element.attributes.get('id')}" for element in identifiers}
    title_ids = {
        f"#{element.attributes.get('id')}" for element in reader.root.walk() if element.local == "title"
    }
    for meta in (element for element in reader.root.walk() if element.local == "meta"):
        refined, says = (
            meta.attributes.get("refines"),
            meta.attributes.get("property") or meta.attributes.get("name"),
        )
        if (
            refined in identifier_ids
            or (refined in title_ids and says in _SORTED_AS)
            or says == "calibre:title_sort"
        ):
            yield Patch(meta.start, meta.end, "")


def rekeyed(algorithm: str, identity: Identity, font: bytes) -> bytes:
    """An embedded font's start is masked with the book's identifier, so it must follow the new one."""
    size = 1040 if algorithm == IDPF else 1024
    old, new = (cycle(_key(algorithm, names)) for names in (identity.old, [identity.new]))
    return bytes(byte ^ next(old) ^ next(new) for byte in font[:size]) + font[size:]


def namespaces(element: Element) -> str:
    """Those that it declares itself, for a new element beside it."""
    return "".join(f' {name}="{uri}"' for name, uri in element.attributes.items() if name.startswith("xmlns"))


def _key(algorithm: str, identifiers: list[str]) -> bytes:
    if algorithm == IDPF:
        return hashlib.sha1(re.sub(r"[ \t\r\n]", "", identifiers[0]).encode(), usedforsecurity=False).digest()
    return next((uuid.UUID(found[1]).bytes for found in map(_UUID.fullmatch, identifiers) if found), b"\0")


def _identifiers(root: Element) -> list[Element]:
    found = [element for element in root.walk() if element.local.lower() == "identifier" and element.children]
    unique = root.attributes.get("unique-identifier")
    return sorted(found, key=lambda element: element.attributes.get("id") != unique)
