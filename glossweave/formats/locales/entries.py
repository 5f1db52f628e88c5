"""An entry is what a locale file holds under one key. This is the part that all locale formats share."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.base import Format, ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import decode
from glossweave.formats.locales import plurals
from glossweave.formats.locales.forms import Marks, Unit
from glossweave.formats.locales.messages import Message, finished_messages
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.splice import Patch, Span, newline_of, splice
from glossweave.formats.verbatim import without_addresses
from glossweave.text import markup
from glossweave.text.languages import Language
from glossweave.text.segments import Segment

LONGEST_DESCRIPTION = 400

# As in &File or Save _As, but not in R&D or file_name.
_ACCESS_KEYS = {
    "&": re.compile(r"(?<![&A-Z\d])&(?=[^\W_])|(?<=\b[A-Z])&(?=[a-z])"),
    "_": re.compile(r"(?<!\w)_(?=[^\W_]+\b)|\b[A-Z][a-z]*_(?=[a-z]+\b)"),
}

ByKey = Mapping[str, Mapping[str, str]]  # translations by key and form


class Entry:
    """`messages` has one for each plural slot of the file, or a single one under "".

    `access_signs` may mark an access key in it, and `limit` is the most characters that it has room for.
    """

    def __init__(
        self,
        key: str,
        messages: Mapping[str, Message],
        span: Span,
        line: int,
        description: str = "",
        *,
        access_signs: str = "",
        limit: int = 0,
    ) -> None:
        self.key, self.messages, self.span, self.line, self._limit = key, messages, span, line, limit
        self._access_sign = next((sign for sign in access_signs if _has_access_key(messages, sign)), "")
        notes = [_without_addresses(description)]
        if self._access_sign:
            notes.append(f"(Keep one {self._access_sign} before a letter: it marks the access key.)")
        if limit:
            notes.append(f"(At most {limit} characters.)")
        marks = Marks()
        details = {"key": key, "line": line, "description": " ".join(notes).strip()}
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
        if not slot and self.key in finished.blanks:
            return finished.blanks[self.key]
        units = self.units[slot]
        values = set()
        for name in units.keys() & translations.keys() or units:
            found = finished.find(self.key, name)
            if not found or not units[name].agrees(translations.get(name), found[0]):
                return None
            values.add(found[1])
        return values.pop() if len(values) == 1 else None

    def changes(self, translations: Mapping[str, str] | None, finished: "Finished") -> list[str]:
        """The slots that the target file must be given.

        Without translations, its own value stays unless that needs a variable which the source has lost.
        """
        if translations is not None or not self.segments:
            return [slot for slot in self.messages if not self.kept(slot, translations or {}, finished)]
        if self.key in finished.blanks:
            return []
        pairs = [
            (unit, finished.find(self.key, name))
            for units in self.units.values()
            for name, unit in units.items()
        ]
        theirs = [(unit, found[0]) for unit, found in pairs if found]
        return [] if theirs and all(unit.takes(own) for unit, own in theirs) else list(self.messages)

    def warnings(self, translations: Mapping[str, str]) -> Iterator[str]:
        yield from (message.warning for message in self.messages.values() if message.warning)
        for text in (markup.plain(translation, "") for translation in translations.values()):
            if self._access_sign and not re.search(rf"{self._access_sign}\w", text):
                yield f"the translation has no access key ({self._access_sign}): {text}"
            if 0 < self._limit < len(text):
                yield f"the translation has {len(text)} characters, and room for {self._limit}: {text}"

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
        self._unlisted: dict[tuple[str, str], tuple[Unit, str]] = {}
        self.blanks: dict[str, str] = {}  # a person writes a space where the language needs no word
        self._general: dict[str, tuple[Unit, str]] = {}

    def add(self, entry: Entry, also: Collection[str] | None = None, listed: bool = True) -> None:
        """The entry's general form stands in for the forms in `also`, or for any.

        An entry that is not `listed` is only found by those who ask for it.
        """
        forms = {
            name: (unit, entry.messages[slot].value)
            for slot, units in entry.units.items()
            for name, unit in units.items()
            if unit.segment.text
        }
        if "" in entry.messages and entry.messages[""].value.isspace():
            self.blanks[entry.key] = entry.messages[""].value
        if not forms:
            return
        general = forms.get("other") or list(forms.values())[-1]
        if also is None:
            self._general[entry.key] = general
        held = self._forms if listed else self._unlisted
        for name in also or ():
            held.setdefault((entry.key, name), general)
        held.update({(entry.key, name): found for name, found in forms.items()})

    def add_plural(self, key: str, values: Mapping[str, str], syntax: Syntax, target: Language) -> None:
        """Forms by category. People leave out those for fractions and millions, so these count as given."""
        also = plurals.rare_forms(target) if values.get("other") or values.get("many") else []
        self.add(Entry(key, finished_messages(values, syntax), (0, 0), 0), also)

    def find(self, key: str, form: str) -> tuple[Unit, str] | None:
        """The form, and the whole value that it is a part of."""
        return self._forms.get((key, form)) or self._unlisted.get((key, form)) or self._general.get(key)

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
    holds_both_languages = False
    declared: Language | None = None  # the language of its translations, in PO and Qt's files
    is_target = True  # false if it declares another language than the target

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
    def write(self, translations: ByKey, existing: Self | None, options: RenderOptions) -> str:
        """The text of the target file. If there is an `existing` one, that is its text with what it gains."""

    @property
    @abstractmethod
    def structure(self) -> object: ...

    @classmethod
    def format(cls, output_path: Callable[[PurePath, Language], PurePath] | None = None) -> Format:
        def parse(data: bytes, options: ParseOptions) -> Catalog:
            catalog = cls(data, options)
            catalog.entries = catalog.read_entries()
            return catalog

        def read_translations(data: bytes, options: ParseOptions) -> Finished:
            return cls(data, options).finished if data.strip() else Finished()

        return Format(
            parse,
            read_translations,
            cls.holds_both_languages,
            output_path=output_path,
            declared_language=lambda data, options: cls(data, options).declared,
        )

    @cached_property
    def finished(self) -> Finished:
        return self.read_finished()

    def can_gain_from(self, source: Self) -> bool:
        """Whether this target file is added to, and not written anew."""
        return self.is_target

    def reread(self, text: str) -> Self:
        """That text as a file of this kind."""
        return type(self)(text.encode(), replace(self.options, encoding="utf-8"))

    def encode(self, text: str) -> bytes:
        return self.decoded.encode(text)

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
        existing = self._existing(options.existing)
        finished = (existing or self).finished if existing or self.holds_both_languages else Finished()
        for entry in self.entries:
            forms = whole.get(entry.key, {})
            if (warnings := dict.fromkeys(entry.warnings(forms))) and entry.changes(forms, finished):
                for warning in warnings:
                    options.warn(f"line {entry.line}: {warning}")
        options = replace(options, dropped=set(options.dropped))
        return (existing or self).encode(self.write(whole, existing, options))

    def _existing(self, data: bytes | None) -> Self | None:
        if not data or not data.strip():
            return None
        existing = type(self)(data, replace(self.options, encoding=None))
        return existing if existing.can_gain_from(self) else None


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


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None


def _has_access_key(messages: Mapping[str, Message], sign: str) -> bool:
    first = next(iter(messages.values()))
    if sign not in first.value:
        return False
    prose = " ".join(piece for piece in first.forms[0].pieces if isinstance(piece, str))
    return len(_ACCESS_KEYS[sign].findall(prose)) == 1


def _without_addresses(description: str) -> str:
    return without_addresses(" ".join(description.split()))[:LONGEST_DESCRIPTION]
