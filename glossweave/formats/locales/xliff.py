"""XLIFF 1.2 and 2.0."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions
from glossweave.formats.locales import messages
from glossweave.formats.locales.entries import (
    Catalog,
    Entry,
    Finished,
    at_line,
    language_of,
    patched,
    serves,
    unique,
)
from glossweave.formats.locales.placeholders import ELEMENT, ELEMENT_END, ELEMENT_START, ICU_CHOICE, Syntax
from glossweave.formats.splice import Lines, Patch
from glossweave.formats.xml_events import Element, declared_encoding, escape_text, escape_value, xml_tree

_UNFINISHED = ("new", "needs-translation", "initial")
_FINAL = ("final", "signed-off")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


@dataclass(frozen=True)
class Pair:
    """A source with its target: a trans-unit of 1.2, or a segment of 2.0."""

    element: Element
    source: Element
    target: Element | None
    unit: Element
    languages: tuple[str, str]  # as the file declares them
    locked: bool

    @property
    def stateful(self) -> Element | None:
        return self.element if self.element.local == "segment" else self.target

    @property
    def state(self) -> str:
        return self.stateful.attributes.get("state", "") if self.stateful else ""


class Xliff(Catalog):
    charset = re.compile(rb"""\A<\?xml\s[^>]*?encoding\s*=\s*["']([\w-]+)""")

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        super().__init__(data, options)
        self.root, self._lines = xml_tree(self.source), Lines(self.source)
        if self.root.local != "xliff":
            raise InputError(f"line {self._lines.at(self.root.start)}: the root element is not <xliff>")
        self._is_2 = self.root.attributes.get("version", "").startswith("2")
        self._files = _children(self.root, "file")
        named = [found for file in self._files for found in self._pairs(file)]
        self.pairs = dict(zip(unique([key for key, _ in named]), (pair for _, pair in named), strict=True))
        values = [self._value(pair.source) for pair in self.pairs.values()]
        # Angular's ICU has neither quotes nor `#`.
        is_angular = any(re.search(r"\{\s*VAR_(?:PLURAL|SELECT)", value) for value in values)
        self._syntax = replace(Syntax() if is_angular else messages.file_syntax(values), elements=True)

    @property
    def structure(self) -> object:
        return [(key, self._value(pair.source)) for key, pair in self.pairs.items()]

    def read_entries(self) -> list[Entry]:
        entries = []
        for key, pair in self.pairs.items():
            is_final = pair.state in _FINAL or pair.unit.attributes.get("approved") == "yes"
            if pair.locked or (is_final and self._is_finished(pair)):
                continue
            value, notes = self._value(pair.source), _notes(pair.unit)
            # Symfony may have ids as sources, and the text in a file "translated" into its own language.
            if pair.target and pair.target.text and len({*pair.languages}) == 1 and not self._is_target(pair):
                notes += [pair.source.text] * (pair.source.text != pair.target.text)
                value = self._value(pair.target)
            entries.append(self._entry(key, pair, value, "; ".join(notes), strict=True))
        return entries

    def read_finished(self) -> Finished:
        finished = Finished()
        for key, pair in self.pairs.items():
            if pair.target and self._is_finished(pair):
                finished.add(self._entry(key, pair, self._value(pair.target), "", strict=False))
        return finished

    def write(self, translations: Mapping[str, Mapping[str, str]], existing: Self | None) -> str:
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
                patches += self._written(pair, _as_xml(entry.values(forms, Finished())[""]))
            elif not holders and pair.target and not self._is_target(pair):
                patches += self._removed(pair, pair.target)
        return patched(self.source, patches)

    def _pairs(self, file: Element) -> Iterator[tuple[str, Pair]]:
        if self._is_2:
            languages = self.root.attributes.get("srcLang", ""), self.root.attributes.get("trgLang", "")
        else:
            languages = file.attributes.get("source-language", ""), file.attributes.get("target-language", "")
        prefix = f"{file.attributes.get('original') or file.attributes.get('id')}/" * (len(self._files) > 1)
        for unit, locked in _units(file, False):
            name = unit.attributes.get("resname", "")
            name = prefix + (name if re.fullmatch(r"\S+", name) else unit.attributes.get("id", ""))
            holders = _children(unit, "segment") if unit.local == "unit" else [unit]
            for index, holder in enumerate(holders):
                sources = _children(holder, "seg-source") or _children(holder, "source")
                if not sources:
                    raise InputError(f"line {self._lines.at(holder.start)}: <{holder.local}> has no <source>")
                target = next(iter(_children(holder, "target")), None)
                # A number, a hash or a sentence tells the translator nothing.
                key = (
                    "#" * bool(re.search(r"^[\da-f]*$|\d{6}|\s", name)) + name + f"/{index + 1}" * bool(index)
                )
                yield key, Pair(holder, sources[0], target, unit, languages, locked)

    def _entry(self, key: str, pair: Pair, value: str, description: str, strict: bool) -> Entry:
        line = self._lines.at(pair.source.start)
        is_angular_choice = self._syntax.braces == "plain" and re.search(ICU_CHOICE, value)
        syntax = replace(self._syntax, braces="wide") if is_angular_choice else self._syntax
        with at_line(line):
            message = messages.message(value, syntax, self.options.target, strict)
        return Entry(
            key, {"": message}, (pair.element.inner_start, pair.element.inner_end), line, description
        )

    def _value(self, element: Element) -> str:
        """Its text, with the inline elements marked off."""
        pieces = []
        for child in element.children:
            if not isinstance(child, Element):
                pieces.append(child.text if child.kind == "text" else self._marked(child.start, child.end))
            elif child.local in ("g", "pc", "mrk") and child.children and not _is_protected(child):
                pieces += [self._marked(child.start, child.inner_start), self._value(child)]
                pieces.append(self._marked(child.inner_end, child.end))
            else:
                pieces.append(self._marked(child.start, child.end))
        return "".join(pieces)

    def _marked(self, start: int, end: int) -> str:
        return ELEMENT_START + self.source[start:end] + ELEMENT_END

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
        for note in _children(theirs.unit, "note"):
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
        for element in [self.root] if self._is_2 else self._files:
            declared = language_of(element.attributes.get(name, ""))
            if not declared or not serves(declared, self.options.target):
                yield self._retagged(element, {name: self.options.target.tag})

    def _retagged(self, element: Element, attributes: Mapping[str, str | None]) -> Patch:
        return Patch(element.start, element.inner_start, _with_attributes(self._tag(element), attributes))

    def _tag(self, element: Element) -> str:
        return self.source[element.start : element.inner_start]

    def _space_before(self, element: Element) -> str:
        before = self.source[max(element.start - 200, 0) : element.start]
        return before[len(before.rstrip()) :]


def _children(element: Element, name: str) -> list[Element]:
    return [child for child in element.elements if child.local == name]


def _units(element: Element, locked: bool) -> Iterator[tuple[Element, bool]]:
    locked = {"no": True, "yes": False}.get(element.attributes.get("translate", ""), locked)
    if element.local in ("trans-unit", "unit"):
        yield (
            element,
            locked
            or any(
                name.endswith("locked") and value in ("true", "yes")
                for name, value in element.attributes.items()
            ),
        )
    elif element.local in ("file", "body", "group"):
        for child in element.elements:
            yield from _units(child, locked)


def _notes(unit: Element) -> list[str]:
    notes = [note for parent in (unit, *_children(unit, "notes")) for note in _children(parent, "note")]
    return [note.text for note in notes if note.attributes.get("category") != "location"]


def _is_protected(element: Element) -> bool:
    return element.attributes.get("translate") == "no" or element.attributes.get("mtype") == "protected"


def _as_xml(value: str) -> str:
    parts = re.split(f"({ELEMENT})", value)
    return "".join(
        part[1:-1] if index % 2 else escape_text(part).replace("\r", "&#13;")
        for index, part in enumerate(parts)
    )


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
