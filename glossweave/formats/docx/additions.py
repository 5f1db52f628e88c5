"""Links, pictures and the like that a person added to a translation.

A hand fix only names them. Their markup, and the files that they need, are copied from the person's own file.
"""

import hashlib
import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from glossweave.formats.base import RenderOptions, Translations
from glossweave.formats.docx.formatting import usual_texts
from glossweave.formats.docx.pieces import Flattener, Piece, identity
from glossweave.formats.docx.properties import child, value
from glossweave.formats.docx.runs import Added, as_text, opening_of
from glossweave.formats.layouts import Layouts
from glossweave.formats.office.package import OfficeDocument, Package, Relationship
from glossweave.formats.splice import Code, Patch, Slot
from glossweave.formats.xml_events import Element, markup_of, start_tag
from glossweave.formats.xml_part import XmlReader, appended, patched, retagged
from glossweave.text import markup

STORIES = ("footnotes", "endnotes", "comments", "header", "footer")  # the roles of those besides the body

# These need nothing in other parts but a file or an address.
_COPIED = re.compile(
    r"<(hyperlink|fldChar|fldSimple|drawing|pict|AlternateContent|oMath|ruby|sym|br|cr|t)[ >]"
)
# A format is written by the runs, and a tracked change counts as accepted.
_NEEDS_NO_COPY = re.compile(r"[^<]|<\w+:r |<(ins|del|move\w+|smartTag)>")
_REFERENCE = re.compile(r'( [\w.-]+:(?:id|embed|link|pict|dm)=")([^"]*)')
_CONTENT_TYPES = "[Content_Types].xml"


@dataclass(frozen=True)
class WordDocument(OfficeDocument):
    def spliced(self, translations: Translations, options: RenderOptions) -> dict[str, bytes]:
        by_part, parts = self.by_part(translations), dict(self.parts)
        copier: _Copier | None = None
        for name, part in self.parts.items():
            slots = list(part.slots)
            for index, text in enumerate(by_part[name]):
                if text and "raw" in markup.marks(text):
                    copier = copier or _Copier(self.archive, options.existing, options.warn)
                    slots[index] = replace(slots[index], write=partial(copier.write, name, slots[index]))
            parts[name] = replace(part, slots=slots)
        members = {name: part.translated(by_part[name], options) for name, part in parts.items()}
        if copier:
            copier.finish(members)
        return members


class _Copier:
    def __init__(self, package: Package, existing: bytes | None, warn: Callable[[str], None]) -> None:
        self._package, self._warn = package, warn
        self._theirs = Package(existing, "DOCX") if existing else package
        self._stretches: dict[str, list[tuple[XmlReader, list[Piece]]]] = defaultdict(list)  # by their text
        for reader, pieces in _stretches_of(self._theirs) if existing else ():
            text = "".join(piece.text for piece in pieces if piece.kind == "text")
            self._stretches["".join(text.split())].append((reader, pieces))
        self._relationships: dict[str, dict[str, Relationship]] = defaultdict(dict)
        self._namespaces: dict[str, dict[str, str]] = defaultdict(dict)
        self._files: dict[str, str] = {}  # their member for each that we add
        self._styles: set[str] = set()

    def write(self, member: str, slot: Slot, parts: Sequence[str | Code]) -> str:
        """Writes a translation with the person's markup in it.

        Markup of the same kind is taken from their file too, since nothing says which of two pictures is new.
        """
        names = [slot.segment.codes.get(p.mark, p.markup) if isinstance(p, Code) else "" for p in parts]
        added = {p.markup for p in parts if isinstance(p, Code) and p.mark == "raw"}
        wanted = {name for name in added if _COPIED.match(name)}
        copies = (
            self._copies(member, parts, [name for name in names if name in wanted]) if wanted else deque()
        )
        for name in sorted(added - wanted if copies else added):
            if not _NEEDS_NO_COPY.match(name):
                words = markup.plain(slot.segment.text)[:40]
                self._warn(f"{member}: the {name} that was added by hand to {words!r} could not be kept")
        if copies:
            parts = [copies.popleft() if name in wanted else p for p, name in zip(parts, names, strict=True)]
        return slot.write(parts)

    def finish(self, members: dict[str, bytes]) -> None:
        """Adds what the copied markup refers to."""
        for member, declared in self._namespaces.items():
            members[member] = patched(members[member], partial(_declaring, declared))
        for member, added in self._relationships.items():
            members |= self._package.listing_with(member, added)
        if self._files and (types := self._package.find(_CONTENT_TYPES)):
            members |= {name: self._theirs.read(theirs) for name, theirs in self._files.items()}
            members[types] = patched(
                self._package.read(types), lambda root: [appended(root, self._types(root))]
            )
        for styles in self._package.related(self._package.main, "styles") if self._styles else ():
            members[styles] = patched(
                members[styles], lambda root: [appended(root, self._missing_styles(root))]
            )

    def _copies(self, member: str, parts: Sequence[str | Code], names: list[str]) -> deque[Added]:
        """The markup with these names from the stretch that has the translation's text: all or none."""
        text = "".join(as_text(p) for p in parts if isinstance(p, str) or not p.markup.startswith("</"))
        candidates = self._stretches["".join(text.split())]
        for index, (reader, pieces) in enumerate(candidates):
            addresses = self._theirs.addresses(reader.member)
            found = [
                one
                for one in pieces
                if one.kind not in ("text", "space") and identity(one, addresses) in names
            ]
            if [identity(one, addresses) for one in found] == names:
                del candidates[index]
                usual = usual_texts(pieces)
                copies = [self._copy(member, reader, one, usual.get(one.node)) for one in found]
                return deque(filter(None, copies)) if all(copies) else deque()
        return deque()

    def _copy(self, member: str, reader: XmlReader, piece: Piece, usual: Piece | None) -> Added | None:
        written = opening_of(piece.starts_in, reader.source) if piece.starts_in else ""
        written += reader.source[piece.start : piece.end] + (
            f"</{piece.ends_in.name}>" if piece.ends_in else ""
        )
        theirs = self._theirs.relationships(reader.member)
        needed = {found[2]: theirs[found[2]] for found in _REFERENCE.finditer(written) if found[2] in theirs}
        if any(one.member and self._theirs.relationships(one.member) for one in needed.values()):
            return None  # a chart or the like, which is more than one file
        ids = {id: self._relate(member, one) for id, one in needed.items()}
        copy = Added("added", _REFERENCE.sub(lambda found: found[1] + ids.get(found[2], found[2]), written))
        copy.piece, copy.usual = replace(piece, starts_in=None, ends_in=None), usual
        declared = (pair for pair in reader.root.attributes.items() if pair[0].startswith("xmlns:"))
        self._namespaces[member] |= {name: uri for name, uri in declared if f"{name[6:]}:" in written}
        self._styles |= {value(child(child(usual.run, "rPr"), "rStyle"))} - {""} if usual else set()
        return copy

    def _relate(self, member: str, theirs: Relationship) -> str:
        """Adds a relationship, and returns its id."""
        if theirs.member:
            digest = hashlib.sha256(self._theirs.read(theirs.member)).hexdigest()[:16]
            target = f"media/{digest}{posixpath.splitext(theirs.member)[1]}"
            name = posixpath.join(posixpath.dirname(member), target)
            if not self._package.find(name):
                self._files[name] = theirs.member
            theirs = Relationship(theirs.type, target, name)
        id = f"added{len(self._package.relationships(member))}-{len(self._relationships[member])}"
        self._relationships[member][id] = theirs
        return id

    def _types(self, root: Element) -> str:
        listing = self._theirs.find(_CONTENT_TYPES)
        types = {
            (one.attributes.get("PartName") or "." + one.attributes.get("Extension", "")).lower(): one
            for one in (self._theirs.tree(listing).elements if listing else ())
        }
        overrides = []
        for name, theirs in self._files.items():
            found = types.get(f"/{theirs}".lower()) or types.get(posixpath.splitext(theirs)[1].lower())
            kind = found.attributes.get("ContentType", "") if found else "application/octet-stream"
            overrides.append(
                start_tag(f"{root.prefix}Override", {"PartName": f"/{name}", "ContentType": kind}, "/>")
            )
        return "".join(overrides)

    def _missing_styles(self, ours: Element) -> str:
        """Word adds its Hyperlink style to a file only once it is used."""
        missing = self._styles - {value(style, "styleId") for style in ours.elements}
        roots = map(self._theirs.tree, self._theirs.related(self._theirs.main, "styles"))
        styles = (style for root in roots for style in root.elements if value(style, "styleId") in missing)
        return "".join(markup_of(one) for one in styles if all(e.prefix == ours.prefix for e in one.walk()))


def _stretches_of(package: Package) -> Iterator[tuple[XmlReader, list[Piece]]]:
    """The pieces between the breaks of each paragraph."""
    for name in [package.main, *package.related(package.main, *STORIES)]:
        reader = package.parse(name, partial(XmlReader, member=name, layouts=Layouts()))
        for paragraph in reader.root.find_all("p"):
            pieces = Flattener(keeps_ruby=True).flatten(paragraph)
            for is_break, group in groupby(pieces, lambda piece: piece.kind == "break"):
                if not is_break:
                    yield reader, list(group)


def _declaring(namespaces: dict[str, str], root: Element) -> list[Patch]:
    missing = {name: uri for name, uri in namespaces.items() if name not in root.attributes}
    return [retagged(root, missing)] if missing else []
