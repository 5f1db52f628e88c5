"""XLIFF 1.2 and 2.0."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import groupby
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions
from glossweave.formats.locales import messages
from glossweave.formats.locales.entries import (
    ByKey,
    Catalog,
    Entry,
    Finished,
    at_line,
    language_of,
    patched,
    serves,
    unique,
)
from glossweave.formats.locales.placeholders import ICU_CHOICE, Syntax
from glossweave.formats.locales.xliff_units import (
    Pair,
    as_xml,
    children,
    is_version_2,
    notes,
    pairs,
    value_of,
)
from glossweave.formats.splice import LINE_END, Lines, Patch, space_before
from glossweave.formats.xml_events import Element, declared_encoding, escape_value, xml_tree

_UNFINISHED = ("new", "needs-translation", "initial")
_FINAL = ("final", "signed-off")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


class Xliff(Catalog):
    declares_charset = True

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        super().__init__(data, options)
        self.root, self._lines = xml_tree(self.source), Lines(self.source)
        if self.root.local != "xliff":
            raise InputError(f"line {self._lines.at(self.root.start)}: the root element is not <xliff>")
        self._is_2 = is_version_2(self.root)
        named = list(pairs(self.root, self._lines))
        self.pairs = dict(zip(unique([key for key, _ in named]), (pair for _, pair in named), strict=True))
        values = [value_of(self.source, pair.source) for pair in self.pairs.values()]
        # Angular's ICU has neither quotes nor `#`.
        is_angular = any(re.search(r"\{\s*VAR_(?:PLURAL|SELECT)", value) for value in values)
        self._syntax = replace(Syntax() if is_angular else messages.file_syntax(values), elements=True)

    @property
    def structure(self) -> object:
        return [(key, value_of(self.source, pair.source)) for key, pair in self.pairs.items()]

    def read_entries(self) -> list[Entry]:
        entries = []
        for key, pair in self.pairs.items():
            is_final = pair.state in _FINAL or pair.unit.attributes.get("approved") == "yes"
            if pair.locked or (is_final and self._is_finished(pair)):
                continue
            value, said = value_of(self.source, pair.source), notes(pair.unit)
            # Symfony may have ids as sources, and the text in a file "translated" into its own language.
            if pair.target and pair.target.text and len({*pair.languages}) == 1 and not self._is_target(pair):
                said += [pair.source.text] * (pair.source.text != pair.target.text)
                value = value_of(self.source, pair.target)
            entries.append(self._entry(key, pair, value, "; ".join(said), strict=True))
        return entries

    def read_finished(self) -> Finished:
        finished = Finished()
        for key, pair in self.pairs.items():
            if pair.target and self._is_finished(pair):
                finished.add(self._entry(key, pair, value_of(self.source, pair.target), "", strict=False))
        return finished

    def write(self, translations: ByKey, existing: Self | None, dropped: Set[str]) -> str:
        files = [existing, self] if existing else [self]
        finished = [file.read_finished() for file in files]
        entries = {entry.key: entry for entry in self.entries}
        patches = list(self._language_patches())
        for key, pair in self.pairs.items():
            entry, forms = entries.get(key), translations.get(key, {})
            holders = [file for file in files if key in file.pairs and file._has_target(file.pairs[key])]
            if entry and forms:
                holders = [f for f, done in zip(files, finished, strict=True) if entry.kept("", forms, done)]
            elif not entry and (self in holders or (pair.locked and not holders)):
                continue
            if holders and holders[0] is not self:
                patches += self._copied(pair, holders[0], holders[0].pairs[key])
            elif not holders and entry and (forms or (translations and not entry.segments)):
                patches += self._written(pair, as_xml(entry.values(forms, Finished())[""]))
            elif not holders and pair.target and not self._is_target(pair):
                patches += self._removed(pair, pair.target)
        return patched(self.source, [*patches, *(self._additions(existing, dropped) if existing else ())])

    def _additions(self, theirs: Self, dropped: Set[str]) -> Iterator[Patch]:
        """The translated units that only the target file has, each after the one that it followed there."""
        if not self.pairs or theirs._is_2 != self._is_2:
            return
        ids = {pair.unit.attributes.get("id") for pair in self.pairs.values()}
        previous = next(iter(self.pairs.values())).unit
        for _, group in groupby(theirs.pairs.items(), lambda item: item[1].unit.start):
            held = dict(group)
            unit = next(iter(held.values())).unit
            if shared := [key for key in held if key in self.pairs]:
                previous = self.pairs[shared[0]].unit
            elif any(theirs._has_target(pair) and key not in dropped for key, pair in held.items()):
                id = unit.attributes.get("id")
                while id and id in ids:
                    id += "-kept"
                ids.add(id)
                text = (
                    _with_attributes(theirs._tag(unit), {"id": id})
                    + theirs.source[unit.inner_start : unit.end]
                )
                yield Patch(
                    previous.end,
                    previous.end,
                    self._space_before(previous) + LINE_END.sub(self.newline, text),
                )

    def _entry(self, key: str, pair: Pair, value: str, description: str, strict: bool) -> Entry:
        line = self._lines.at(pair.source.start)
        is_angular_choice = self._syntax.braces == "plain" and re.search(ICU_CHOICE, value)
        syntax = replace(self._syntax, braces="wide") if is_angular_choice else self._syntax
        with at_line(line):
            message = messages.message(value, syntax, self.options.target, strict)
        return Entry(
            key, {"": message}, (pair.element.inner_start, pair.element.inner_end), line, description
        )

    def _is_target(self, pair: Pair) -> bool:
        declared = language_of(pair.languages[1]) if pair.languages[1] else None
        return declared is None or serves(declared, self.options.target)

    def _has_target(self, pair: Pair) -> bool:
        return bool(pair.target and pair.target.children and self._is_target(pair))

    def _is_finished(self, pair: Pair) -> bool:
        if not pair.target or not self._has_target(pair) or pair.state == "needs-translation":
            return False
        # Tools fill new targets with copies of the sources, which people translate and leave marked as new.
        is_new = pair.state in _UNFINISHED or not (pair.state or pair.languages[1])
        return not is_new or pair.target.text.split() != pair.source.text.split()

    def _written(
        self, pair: Pair, inner: str, state: str | None = "translated", approved: str | None = None
    ) -> Iterator[Patch]:
        name = pair.source.name.removesuffix(pair.source.local) + "target"
        if pair.target:
            tag = self._tag(pair.target).removesuffix(">").removesuffix("/").rstrip() + ">"
            span, space = (pair.target.start, pair.target.end), ""
        else:
            preserves = pair.source.attributes.get("xml:space") == "preserve"
            tag = f"""<{name}{' xml:space="preserve"' * preserves}>"""
            span, space = (pair.source.end, pair.source.end), self._space_before(pair.source)
        if pair.target and "xml:lang" in pair.target.attributes:
            tag = _with_attributes(tag, {"xml:lang": self.options.target.tag})
        if not self._is_2:
            tag = _with_attributes(tag, {"state": state, "state-qualifier": None})
        yield Patch(*span, f"{space}{tag}{inner}</{name}>")
        yield self._retagged(
            pair.element, {"state": state, "subState": None} if self._is_2 else {"approved": approved}
        )

    def _copied(self, pair: Pair, file: Self, theirs: Pair) -> Iterator[Patch]:
        """A target with its state, which no longer vouches for it if the source has changed since."""
        assert theirs.target
        inner = re.sub(
            r"\r?\n", self.newline, file.source[theirs.target.inner_start : theirs.target.inner_end]
        )
        if theirs.source.text.split() == pair.source.text.split() or theirs.state in _UNFINISHED:
            yield from self._written(
                pair, inner, theirs.state or None, theirs.unit.attributes.get("approved")
            )
        else:
            yield from self._written(pair, inner, "translated" if self._is_2 else "needs-review-translation")
        own = {note.text for note in pair.unit.walk() if note.local == "note"}
        for note in children(theirs.unit, "note"):
            if (
                note.attributes.get("from") not in ("description", "meaning", "developer")
                and note.text not in own
            ):
                end = pair.unit.elements[-1].end
                yield Patch(end, end, self._space_before(pair.source) + file.source[note.start : note.end])

    def _removed(self, pair: Pair, target: Element) -> Iterator[Patch]:
        yield Patch(target.start - len(self._space_before(target)), target.end, "")
        yield self._retagged(pair.element, dict.fromkeys(["state", "subState", "approved"]))

    def _language_patches(self) -> Iterator[Patch]:
        if (span := declared_encoding(self.source)) and self.decoded.written_as == "utf-8":
            yield from [Patch(*span, "UTF-8")] * (self.source[slice(*span)].upper() != "UTF-8")
        name = "trgLang" if self._is_2 else "target-language"
        for element in [self.root] if self._is_2 else children(self.root, "file"):
            declared = language_of(element.attributes.get(name, ""))
            if not declared or not serves(declared, self.options.target):
                yield self._retagged(element, {name: self.options.target.tag})

    def _retagged(self, element: Element, attributes: Mapping[str, str | None]) -> Patch:
        return Patch(element.start, element.inner_start, _with_attributes(self._tag(element), attributes))

    def _tag(self, element: Element) -> str:
        return self.source[element.start : element.inner_start]

    def _space_before(self, element: Element) -> str:
        return space_before(self.source, element.start)


def _with_attributes(tag: str, attributes: Mapping[str, str | None]) -> str:
    """The start tag with these attributes set, or removed where they are None."""
    written = {
        name: "" if value is None else f' {name}="{escape_value(value)}"'
        for name, value in attributes.items()
    }
    tag = _ATTRIBUTE.sub(lambda old: written.pop(old[1], old[0]), tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    return tag[:end] + "".join(written.values()) + tag[end:]


XLIFF = Xliff.format(holds_both_languages=True)
