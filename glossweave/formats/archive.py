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

_AS_IS = RenderOptions()


class Archive:
    """`kind` is what the file should be, for messages: "an EPUB"."""

    def __init__(self, data: bytes, kind: str) -> None:
        self.data = data
        self._text_bytes = 0
        with _reading(kind):
            self._zip = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
        for member in members:
            path = PureWindowsPath(member.filename)  # knows both kinds of slash, and drives
            if path.anchor or ".." in path.parts:
                raise InputError(f"the member {member.filename!r} has a path outside the archive")
            if member.flag_bits & 1:
                raise InputError("protected by a password; save a copy without one")
        with _reading(kind):  # so that damage shows now, and not after the translation is paid for
            if damaged := self._zip.testzip():
                raise zipfile.BadZipFile(f"{damaged!r} is damaged")
        self._names = {_folded(name): name for name in self._zip.namelist()}
        self._names |= {name: name for name in self._zip.namelist()}

    def find(self, reference: str, beside: str = "") -> str | None:
        """The member that a URL in the member `beside` names. Apps forgive its case, and so do we."""
        for spelling in (unquote(reference.partition("#")[0]), reference):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(beside), spelling)).lstrip("/")
            if name := self._names.get(path) or self._names.get(_folded(path)):
                return name
        return None

    def parse(self, name: str, read: Callable[[bytes], T]) -> T:
        self._text_bytes += self._zip.getinfo(name).file_size
        if self._text_bytes > MAX_TEXT_BYTES:
            raise InputError(f"holds more than the limit of {MAX_TEXT_BYTES // 10**6} MB of text; split it")
        try:
            return read(self._zip.read(name))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def tree(self, name: str) -> Element:
        return self.parse(name, lambda data: xml_tree(decode(data, declares=True).text))

    def with_members(self, replaced: Mapping[str, bytes]) -> bytes:
        """Order, dates and compression methods are the input's, so the result is always the same."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as written:
            written.comment = self._zip.comment
            for name in dict.fromkeys(self._zip.namelist()):
                member = copy.copy(self._zip.getinfo(name))
                member.extra = b""  # may hold the old sizes
                content = io.BytesIO(replaced[name]) if name in replaced else self._zip.open(name)
                with content, written.open(member, "w") as destination:
                    shutil.copyfileobj(content, destination)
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
        rest = iter(translations)
        return self.archive.with_members(
            {
                name: part.translated(list(islice(rest, len(part.slots))), options)
                for name, part in self.parts.items()
            }
        )


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"not {kind}, or a damaged one: {error or 'it ends early'}") from None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
