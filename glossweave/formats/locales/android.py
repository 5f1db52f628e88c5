"""Android's string resources: strings, plurals and arrays."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.locales import dialects, messages, naming, xml_files
from glossweave.formats.locales.escapes import escaped, unescaped
from glossweave.formats.locales.listed import Listed, Text
from glossweave.formats.locales.messages import Message
from glossweave.formats.locales.outline import Part, removal
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.locales.plurals import CATEGORIES
from glossweave.formats.locales.xml_files import children, marked
from glossweave.formats.splice import Patch, Span, space_before
from glossweave.formats.xml_events import Element, escape_text

_SPACE = "\x01"  # stands for white space that Android collapses
_PIECE = re.compile(r'(?s)"|[ \t\r\n]+|(?:\\.|[^"\\ \t\r\n])+')
_REFERENCE = re.compile(r"\s*[@?]\S*\s*")
# Arrays that the app stores or compares, as the values of a list preference, and items that name a class.
_STORED_VALUES = re.compile(r"array/\w*(?:_(?:value|key|tag|id|code)|Value|Key|Tag|Id|Code)s?\[")
_IDENTIFIER = re.compile(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_SPECIAL = r"""[\\'"\x00-\x1f\x7f-\x9f\ufffe\uffff]|[^\S \xa0]|(?<= ) """
_PROTECTED_CODE = "\x02<\\w+:g\\b[^\x02\x03%]*+%[^\x02\x03]*+\x03"


class Android(Listed):
    declares_charset = True

    def read_outline(self) -> Part:
        self._root = root = xml_files.root_of(self.source, "resources")
        self._elements: dict[str, Element] = {}
        self._untranslated: list[Element] = []
        parts = []
        for element, comment in xml_files.commented(self.source, root):
            is_text = element.name in ("string", "plurals", "string-array") or (
                element.name == "item" and element.attributes.get("type") == "string"
            )
            translatable = element.attributes.get("translatable", root.attributes.get("translatable"))
            if is_text and translatable != "false":
                parts.append(self._part(element, comment))
            else:
                self._untranslated.append(element)
                name = element.name, element.attributes.get("name")
                parts.append(Part(name, element.start, element.end, comment=comment))
        return Part("", root.start, root.end, parts, inside=xml_files.inside(root))

    def _part(self, element: Element, comment: Span | None) -> Part:
        name = "/".join(filter(None, [self._required(element, "name"), element.attributes.get("product")]))
        note = self.source[comment[0] + len("<!--") : comment[1] - len("-->")] if comment else ""
        note = note or element.attributes.get("description", "")
        items = children(element, "item")
        if element.name == "string-array":
            name = f"array/{name}"
            parts = [self._string(f"{name}[{index}]", item, note, None) for index, item in enumerate(items)]
        elif element.name == "plurals":
            name = f"plurals/{name}"
            forms = {self._required(item, "quantity"): item for item in items}
            if unknown := [item for form, item in forms.items() if form not in CATEGORIES]:
                raise InputError(f"line {self.lines.at(unknown[0].start)}: unknown quantity")
            if forms:
                values = {form: _value(self.source, forms[form]) for form in CATEGORIES if form in forms}
                self.texts[name] = Text(name, values, (items[0].start, items[-1].end), note)
                self._elements[name] = element
            parts = [
                Part(form, item.start, item.end, key=name, slot=form, value=(item.start, item.end))
                for form, item in forms.items()
            ]
        else:
            return self._string(name, element, note, comment)
        return Part(
            name, element.start, element.end, parts, comment=comment, inside=xml_files.inside(element)
        )

    def _string(self, key: str, element: Element, note: str, comment: Span | None) -> Part:
        self._elements[key] = element
        is_reference = bool(_REFERENCE.fullmatch(element.text))
        text = Text(key, {"": _value(self.source, element)}, (element.start, element.end), note, is_reference)
        return self.add(text, element.start, element.end, comment)

    def _required(self, element: Element, attribute: str) -> str:
        if not element.attributes.get(attribute):
            raise InputError(f"line {self.lines.at(element.start)}: <{element.name}> has no {attribute}")
        return element.attributes[attribute]

    def message(self, text: Text, strict: bool) -> Message:
        value = text.values[""]
        is_stored = _STORED_VALUES.match(text.key) or ("[" in text.key and _IDENTIFIER.fullmatch(value))
        if is_stored and " " not in value and any(map(str.isalpha, value)) and not text.locked:
            warning = f"{text.key} is taken for a value that the app stores, and is not translated"
            return replace(messages.locked(value), warning=warning)
        return super().message(text, strict)

    def syntax_of(self, text: Text) -> Syntax:
        values = list(text.values.values())
        syntax = dialects.printf(dialects.JAVA_PRINTF, values, _PROTECTED_CODE)
        if self._elements[text.key].attributes.get("formatted") == "false":
            syntax = replace(syntax, doubled="")  # unless the value itself shows that it is formatted
        has_escaped_tags = any(re.search("(?<!\x02)<[a-zA-Z]", value) for value in values)
        return replace(syntax, elements="" if has_escaped_tags else "</?[a-zA-Z]")

    def spell(self, text: Text, values: Mapping[str, str], target: Self) -> Iterator[Patch]:
        element = self._elements[text.key]
        if "" in values:
            yield Patch(*text.span, self._written(element, values[""], {}))
            return
        items = children(element, "item")
        written = [self._written(items[-1], value, {"quantity": form}) for form, value in values.items()]
        yield Patch(*text.span, space_before(self.source, items[0].start).join(written))

    def _written(self, element: Element, value: str, attributes: dict[str, str]) -> str:
        # The compiler takes any two percent signs for codes that lack their numbers.
        signs = re.findall(r"%(?:\d+\$|%|n)?", value)
        if element.name == "string" and "%" in signs and len([s for s in signs if s not in ("%%", "%n")]) > 1:
            attributes = {"formatted": "false"}
        tag = xml_files.with_attributes(xml_files.start_tag(self.source, element), attributes)
        in_cdata = self.source[element.inner_start : element.inner_end].lstrip().startswith("<![CDATA[")
        return f"{re.sub('/>$', '>', tag)}{_as_xml(value, in_cdata)}</{element.name}>"

    def other_patches(self, translated: Mapping[str, object]) -> Iterator[Patch]:
        """Lint refuses a translation that repeats what is not to be translated."""
        for element in self._untranslated if translated else ():
            yield removal(self.source, element.start, element.end)

    def header_patches(self, source: Self, added: str) -> Iterator[Patch]:
        lacking = {
            name: value
            for name, value in source._root.attributes.items()
            if name.startswith("xmlns:") and name not in self._root.attributes and f"{name[6:]}:" in added
        }
        end = self._root.start + len("<resources")
        yield Patch(end, end, xml_files.with_attributes("<a>", lacking)[2:-1])

    def can_lack(self, key: str) -> bool:
        """An array falls back only as a whole."""
        return f"{key.rpartition('[')[0]}[0]" not in self.texts

    def encode(self, text: str) -> bytes:
        return xml_files.encoded(self.decoded, text)


def _value(source: str, element: Element) -> str:
    """What the app shows, with the style tags marked off."""
    return re.sub(f"{_SPACE}+", " ", "".join(_pieces(source, element)).strip(_SPACE))


def _pieces(source: str, element: Element) -> Iterator[str]:
    quoted = False
    for child in element.children:
        if isinstance(child, Element) and (child.local == "g" or not child.children):
            yield marked(source, child.start, child.end)
        elif isinstance(child, Element):
            quoted = False
            yield marked(source, child.start, child.inner_start)
            yield from _pieces(source, child)
            yield marked(source, child.inner_end, child.end)
        else:
            for piece in _PIECE.findall(child.text):
                if piece == '"':
                    quoted = not quoted
                elif piece[0] in " \t\r\n" and not quoted:
                    yield _SPACE
                else:
                    yield re.sub("[\x01-\x03]", "", unescaped(piece, "nt"))


def _as_xml(value: str, in_cdata: bool) -> str:
    pieces, runs = [], list(xml_files.runs(value))
    for index, (run, is_element) in enumerate(runs):
        if is_element:
            pieces.append(run)
            continue
        edges = "|^[ @?]" * (index == 0) + "| $" * (index == len(runs) - 1)
        text = escaped(run, _SPECIAL + edges, "nt")
        pieces.append(
            f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>" if in_cdata else escape_text(text)
        )
    return "".join(pieces)


ANDROID = Android.format(naming.android)
