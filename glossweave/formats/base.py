"""The one interface of every format: bytes -> segments -> bytes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from glossweave.languages import Language
from glossweave.segments import Segment

MAX_TEXT_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_NESTING = 200

# One tagged text for each segment. None leaves that segment untranslated.
Translations = Sequence[str | None]


@dataclass(frozen=True)
class ParseOptions:
    target: Language
    source: Language | None = None
    encoding: str | None = None
    front_matter_keys: Collection[str] = (
        "title",
        "description",
        "summary",
        "subtitle",
        "sidebar_label",
        "linkTitle",
    )
    # When reading a translation back: the `layout` of each segment that it was written from.
    layout: Sequence[str] | None = None


@dataclass(frozen=True)
class RenderOptions:
    linked_anchors: Collection[str] = ()  # fragments of this document that other files link to
    bilingual: bool = False
    # Locale files: the present translated file, whose header and per-entry notes are worth keeping.
    existing: bytes | None = None
    dropped: Collection[str] = ()  # keys of `existing` that we wrote, and that the source no longer has


class Document(Protocol):
    @property
    def segments(self) -> Sequence[Segment]:
        """Whatever has words to translate, in reading order."""

    @property
    def structure(self) -> object:
        """Equal for a document and its translation, in whatever order that puts the placeholders."""

    @property
    def skeleton(self) -> Sequence[str]:
        """What stands before each segment and, last, after them all. It shows edits outside the prose."""

    @property
    def links(self) -> Collection[tuple[str, str]]:
        """The relative path and the fragment of each link to a heading in another file."""

    def render(self, translations: Translations, options: RenderOptions = ...) -> bytes:
        """The file with its prose replaced. Whatever a translation holds stays text."""


@dataclass(frozen=True)
class Format:
    """`parse` raises `InputError`, with the line where there is one and without the file's name."""

    parse: Callable[[bytes, ParseOptions], Document]
    # Locale files only: the finished translations in a file of the target language, by key and form.
    # Each segment's `codes` say what its placeholders stand for. Fuzzy and empty entries are left out.
    read_translations: Callable[[bytes, ParseOptions], Mapping[tuple[str, str], Segment]] | None = None
    holds_both_languages: bool = False  # PO and XLIFF: the source file itself may hold translations
    bilingual: bool = False  # whether it honours `RenderOptions.bilingual`
