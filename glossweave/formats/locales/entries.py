"""An entry is what a locale file holds under one key. This is the part that all locale formats share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from typing import Self

from babel.core import get_global

from glossweave.errors import InputError
from glossweave.formats.base import Format, ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import decode
from glossweave.formats.locales.forms import Marks, Unit
from glossweave.formats.locales.messages import Message
from glossweave.formats.splice import Patch, Span, newline_of, splice
from glossweave.formats.verbatim import without_addresses
from glossweave.text import markup
from glossweave.text.languages import Language, language
from glossweave.text.segments import Segment

LONGEST_DESCRIPTION = 400

ByKey = Mapping[str, Mapping[str, str]]  # translations by key and form


class Entry:
    """`messages` has one for each plural slot of the file, or a single one under ""."""

    def __init__(
        self, key: str, messages: Mapping[str, Message], span: Span, line: int, description: str = ""
    ) -> None:
        self.key, self.messages, self.span = key, messages, span
        marks = Marks()
        details = {"key": key, "line": line, "description": _without_addresses(description)}
        self.units = {
            slot: {form.name: Unit(form, marks, **details) for form in message.forms}
            for slot, message in messages.items()
        }
        self.segments = [
            unit.segment
            for units in self.units.values()
            for unit in units.values()
            if markup.has_words(unit.segment.text)
        ]

    def values(self, translations: Mapping[str, str], finished: "Finished") -> dict[str, str]:
        """The value of each slot. One that says what the present target file says stays as it is there."""
        return {
            slot: self.kept(slot, translations, finished) or self._written(slot, translations)
            for slot in self.messages
        }

    def kept(self, slot: str, translations: Mapping[str, str], finished: "Finished") -> str | None:
        units = self.units[slot]
        values = set()
        for name in units.keys() & translations.keys() or units:
            found = finished.find(self.key, name)
            if not found or not units[name].agrees(translations.get(name), found[0]):
                return None
            values.add(found[1])
        return values.pop() if len(values) == 1 else None

    def _written(self, slot: str, translations: Mapping[str, str]) -> str:
        units, message = self.units[slot], self.messages[slot]
        texts = {name: translations.get(name, unit.segment.text) for name, unit in units.items()}
        unchanged = all(
            markup.bare(texts[name]) == markup.bare(unit.segment.text) for name, unit in units.items()
        )
        if unchanged and message.faithful:
            return message.value
        return message.join(lambda name, rewritten: units[name].write(texts[name], rewritten))


class Finished(Mapping[tuple[str, str], Segment]):
    """The translations in a target file, by key and form.

    A person may have chosen other branches than we would. Looking up a form that a finished message lacks
    gives its most general one, so that the message is kept and not translated again. Such forms
    cannot be listed: look segments up here, not in a copy.
    """

    def __init__(self) -> None:
        self._forms: dict[tuple[str, str], tuple[Unit, str]] = {}
        self._general: dict[str, tuple[Unit, str]] = {}

    def add(self, entry: Entry, also: Collection[str] | None = None) -> None:
        """The entry's general form stands in for the forms in `also`, or for any."""
        forms = {
            name: (unit, entry.messages[slot].value)
            for slot, units in entry.units.items()
            for name, unit in units.items()
            if unit.segment.text
        }
        if not forms:
            return
        general = forms.get("other") or list(forms.values())[-1]
        if also is None:
            self._general[entry.key] = general
        for name in also or ():
            self._forms.setdefault((entry.key, name), general)
        self._forms.update({(entry.key, name): found for name, found in forms.items()})

    def find(self, key: str, form: str) -> tuple[Unit, str] | None:
        """The form, and the whole value that it is a part of."""
        return self._forms.get((key, form)) or self._general.get(key)

    def __getitem__(self, key_and_form: tuple[str, str]) -> Segment:
        if found := self.find(*key_and_form):
            return found[0].segment
        raise KeyError(key_and_form)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._forms)

    def __len__(self) -> int:
        return len(self._forms)


class Catalog(ABC):
    """A locale file as a `Document`."""

    links: Collection[tuple[str, str]] = ()
    entries: Sequence[Entry] = ()
    declares_charset = False

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        self.decoded = decode(data, options.encoding, declares=self.declares_charset)
        self.source, self.options = self.decoded.text, options
        self.newline = newline_of(self.source)

    @abstractmethod
    def read_entries(self) -> Sequence[Entry]:
        """What there is to translate, if this is the source."""

    @abstractmethod
    def read_finished(self) -> Finished:
        """What is translated, if this is the target."""

    @abstractmethod
    def write(self, translations: ByKey, existing: Self | None, dropped: Set[str]) -> str:
        """The text of the target file. See `RenderOptions` for `dropped`."""

    @property
    @abstractmethod
    def structure(self) -> object: ...

    @classmethod
    def format(cls, holds_both_languages: bool = False) -> Format:
        def parse(data: bytes, options: ParseOptions) -> Catalog:
            catalog = cls(data, options)
            catalog.entries = catalog.read_entries()
            return catalog

        return Format(parse, lambda data, options: cls(data, options).read_finished(), holds_both_languages)

    @cached_property
    def segments(self) -> Sequence[Segment]:
        return [segment for entry in self.entries for segment in entry.segments]

    @property
    def skeleton(self) -> Sequence[str]:
        pieces, position = [], 0
        for entry in self.entries:
            if entry.segments:
                pieces += [self.source[position : entry.span[0]], *[""] * (len(entry.segments) - 1)]
                position = max(position, entry.span[1])
        return [*pieces, self.source[position:]]

    def render(self, translations: Translations, options: RenderOptions = RenderOptions()) -> bytes:  # noqa: B008
        grouped: dict[str, dict[str, str]] = {}
        failed = set()
        for segment, translation in zip(self.segments, translations, strict=True):
            if translation is None:
                failed.add(segment.key)
            else:
                grouped.setdefault(segment.key, {})[segment.form] = translation
        whole = {key: forms for key, forms in grouped.items() if key not in failed}
        existing = (
            type(self)(options.existing, replace(self.options, encoding=None)) if options.existing else None
        )
        return self.decoded.encode(self.write(whole, existing, set(options.dropped)))


def patched(source: str, patches: Sequence[Patch]) -> str:
    return splice(source, [], [], patches)


def unique(keys: Sequence[str]) -> list[str]:
    """Where a key is repeated, programs read the last. The earlier ones get a number."""
    left = Counter(keys)
    numbered = []
    for key in keys:
        left[key] -= 1
        numbered.append(f"{key} [{left[key]}]" if left[key] else key)
    return numbered


@cache
def language_of(tag: str) -> Language | None:
    try:
        return language(tag.partition("@")[0].partition(".")[0])
    except InputError:
        return None


@cache
def serves(declared: Language, target: Language) -> bool:
    """Whether a file in the declared language is a translation into the target: `pt` is one into `pt-BR`."""
    if (declared.base, declared.script) != (target.base, target.script):
        return False
    likely = get_global("likely_subtags").get(declared.base, "").rpartition("_")[2]
    return target.locale.territory in (None, declared.locale.territory or likely)


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None


def _without_addresses(description: str) -> str:
    return without_addresses(" ".join(description.split()))[:LONGEST_DESCRIPTION]
