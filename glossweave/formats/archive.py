"""A ZIP archive of parts as one document. Nothing is ever unpacked to disk."""

import copy
import io
import posixpath
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PureWindowsPath
from typing import TypeVar
from urllib.parse import unquote

from glossweave.errors import InputError
from glossweave.formats.base import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, RenderOptions, Translations
from glossweave.formats.encoding import decode
from glossweave.formats.part import Part, changes
from glossweave.formats.xml_events import Element, xml_tree
from glossweave.text.segments import Segment

T = TypeVar("T")

MAX_MEMBERS = 50_000
MAX_ELEMENTS = 2_000_000
MAX_ATTRIBUTES = 5_000_000

_AS_IS = RenderOptions()
_MEMBER_SIGNATURE = b"PK\x01\x02"


@dataclass
class _Usage:
    """What has been read so far, to hold against the limits."""

    unpacked_bytes: int = 0
    text_bytes: int = 0
    elements: int = 0
    attributes: int = 0


class Archive:
    """`kind` is what the file should be, for messages: "an EPUB". One `within` another shares its limits."""

    def __init__(self, data: bytes, kind: str, within: "Archive | None" = None) -> None:
        self.data = data
        self._usage: _Usage = within._usage if within else _Usage()
        self._counted: set[str] = set()
        if data.count(_MEMBER_SIGNATURE) > MAX_MEMBERS:
            raise InputError(f"holds more than the limit of {MAX_MEMBERS:,} files")
        with _reading(kind):
            self._zip = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
        members = self._zip.infolist()
        self._usage.unpacked_bytes += sum(member.file_size for member in members)
        if self._usage.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
        for member in members:
            path = PureWindowsPath(member.filename)  # knows both kinds of slash, and drives
            if path.anchor or ".." in path.parts:
                raise InputError(f"the member {member.filename!r} has a path outside the archive")
            if member.flag_bits & 1:
                raise InputError("protected by a password; save a copy without one")
            # These formats allow no other method, and the others cannot be unpacked a little at a time.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"not {kind}: the member {member.filename!r} is not compressed with Deflate")
        with _reading(kind):  # so that damage shows now, and not after the translation is paid for
            for name in dict.fromkeys(self._zip.namelist()):
                self._verify(name)
        self._names = {_folded(name): name for name in self._zip.namelist()}
        self._names |= {name: name for name in self._zip.namelist()}

    def _verify(self, name: str) -> None:
        try:
            with self._zip.open(name) as content:
                while content.read(2**20):
                    pass
        except zipfile.BadZipFile:
            raise zipfile.BadZipFile(f"{name!r} is damaged") from None

    def find(self, reference: str, beside: str = "") -> str | None:
        """The member that a URL in the member `beside` names. Apps forgive its case, and so do we."""
        for spelling in (unquote(reference.partition("#")[0]), reference):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(beside), spelling)).lstrip("/")
            if name := self._names.get(path) or self._names.get(_folded(path)):
                return name
        return None

    def read(self, name: str) -> bytes:
        with self._zip.open(name) as member:  # never more than the size that it declares
            return member.read(self._zip.getinfo(name).file_size)

    def parse(self, name: str, read: Callable[[bytes], T]) -> T:
        """Reads a member of markup, within the limits. An error is given the member's name."""
        is_new = name not in self._counted
        self._counted.add(name)
        if is_new:
            self.count_text(self._zip.getinfo(name).file_size)
        data = self.read(name)
        if is_new:
            self._count_markup(data)
        try:
            return read(data)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def count_text(self, size: int) -> None:
        """Holds this many more bytes of text against the limit."""
        self._usage.text_bytes += size
        if self._usage.text_bytes > MAX_TEXT_BYTES:
            raise InputError(f"holds more than the limit of {MAX_TEXT_BYTES // 10**6} MB of text; split it")

    def _count_markup(self, data: bytes) -> None:
        usage = self._usage
        usage.elements += data.count(b"<") - data.count(b"</")
        usage.attributes += data.count(b"=")
        if usage.elements > MAX_ELEMENTS:
            raise InputError(f"holds more than the limit of {MAX_ELEMENTS:,} XML elements; split it")
        if usage.attributes > MAX_ATTRIBUTES:
            raise InputError(f"holds more than the limit of {MAX_ATTRIBUTES:,} XML attributes; split it")

    def tree(self, name: str) -> Element:
        return self.parse(name, lambda data: xml_tree(decode(data, declares=True).text))

    def with_members(self, replaced: Mapping[str, bytes]) -> bytes:
        """The archive with members replaced or added.

        Order, dates and compression methods are the input's, so the result is always the same.
        """
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as written:
            written.comment = self._zip.comment
            for name in dict.fromkeys(self._zip.namelist()):
                member = copy.copy(self._zip.getinfo(name))
                member.extra = b""  # may hold the old sizes
                content = io.BytesIO(replaced[name]) if name in replaced else self._zip.open(name)
                with content, written.open(member, "w") as destination:
                    shutil.copyfileobj(content, destination)
            for name in sorted(replaced.keys() - self._zip.namelist()):
                written.writestr(zipfile.ZipInfo(name), replaced[name], zipfile.ZIP_DEFLATED)
        return output.getvalue()


@dataclass(frozen=True)
class ArchiveDocument:
    archive: Archive
    parts: Mapping[str, Part]  # in reading order
    links: Collection[tuple[str, str]] = ()

    @cached_property
    def segments(self) -> list[Segment]:
        return [segment for part in self.parts.values() for segment in part.segments]

    @property
    def structure(self) -> object:
        return {name: part.structure for name, part in self.parts.items() if part.structure}

    @property
    def skeleton(self) -> list[str]:
        pieces = [""]
        for part in self.parts.values():
            first, *rest = part.skeleton
            pieces[-1:] = [pieces[-1] + first, *rest]
        return pieces

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        if not changes(self.segments, translations):
            return self.archive.data
        return self.archive.with_members(self.members(translations, options))

    def members(self, translations: Translations, options: RenderOptions) -> dict[str, bytes]:
        """The translated members, by name."""
        return {
            name: self.parts[name].translated(own, options)
            for name, own in self.by_part(translations).items()
        }

    def by_part(self, translations: Translations) -> dict[str, Translations]:
        rest = iter(translations)
        return {name: list(islice(rest, len(part.slots))) for name, part in self.parts.items()}


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"not {kind}, or a damaged one: {error or 'it ends early'}") from None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
