"""The string resources of .NET: .resx and .resw."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.locales import dialects, naming, xml_files
from glossweave.formats.locales.entries import unique
from glossweave.formats.locales.forms import Form
from glossweave.formats.locales.listed import Listed, Text
from glossweave.formats.locales.messages import Message
from glossweave.formats.locales.outline import Part, removal
from glossweave.formats.locales.placeholders import Syntax, read
from glossweave.formats.locales.xml_files import child_text, children
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, escape_text

# What the forms designer stores as strings, though no user reads it.
_DESIGNER = re.compile(r">>.*|.*\.(?:Name|\w*ImageKey|Mask|Tag|DataPropertyName|DefaultExt|Glyph|FontFamily)")
_ARGUMENT = re.compile(r"\{\d+\s*[,:}]")
_FILTER = r"[^|]*+\|(?=[^|]*\*\.)[\w*.; -]++"
_FILE_FILTER = re.compile(rf"{_FILTER}(?:\|{_FILTER})*+")


class Resx(Listed):
    declares_charset = True
    access_signs = "&_"

    def read_outline(self) -> Part:
        root = xml_files.root_of(self.source, "root")
        self._untranslated: list[Element] = []
        parts = []
        for element, comment in xml_files.commented(self.source, root):
            name, note = element.attributes.get("name", ""), child_text(element, "comment")
            if element.name == "data" and not name:
                raise InputError(f"line {self.lines.at(element.start)}: <data> has no name")
            if _is_text(element) and not re.search(r"\{Locked\}|@Invariant", note):
                value = children(element, "value")[0]
                text = Text(name, {"": value.text}, (value.start, value.end), note)
                parts.append(self.add(text, element.start, element.end, comment))
            else:
                self._untranslated += [element] * (element.name in ("data", "metadata"))
                parts.append(Part((element.name, name), element.start, element.end))
        return Part("", root.start, root.end, parts, inside=xml_files.inside(root))

    def syntax_of(self, text: Text) -> Syntax:
        return dialects.DOTNET if _ARGUMENT.search(text.values[""]) else Syntax()

    def message(self, text: Text, strict: bool) -> Message:
        """A file dialog's filter has a form for each of its labels."""
        value = text.values[""]
        if not _FILE_FILTER.fullmatch(value):
            return super().message(text, strict)
        syntax, fields = replace(self.syntax_of(text), wide="|"), value.split("|")
        patterns = dict(zip(unique(fields[1::2]), fields[1::2], strict=True))
        forms = [
            Form(read(label, syntax), syntax, name) for label, name in zip(fields[::2], patterns, strict=True)
        ]
        return Message(
            value,
            forms,
            lambda write: "|".join(f"{write(name, str)}|{each}" for name, each in patterns.items()),
        )

    def spell(self, text: Text, values: Mapping[str, str], target: Self) -> Iterator[Patch]:
        value = escape_text(values[""]).replace("\r", "&#13;").replace("\n", self.newline)
        yield Patch(*text.span, f"<value>{value}</value>")

    def other_patches(self, translated: Mapping[str, object]) -> Iterator[Patch]:
        """Pictures, sizes and the like come from the neutral resources."""
        for element in self._untranslated if translated else ():
            yield removal(self.source, element.start, element.end)

    def can_lack(self, key: str) -> bool:
        return True

    def encode(self, text: str) -> bytes:
        return xml_files.encoded(self.decoded, text)


def _is_text(element: Element) -> bool:
    attributes = element.attributes
    return (
        element.name == "data"
        and attributes.get("type", "System.String").partition(",")[0] == "System.String"
        and "mimetype" not in attributes
        and not _DESIGNER.fullmatch(attributes["name"])
        and bool(children(element, "value"))
    )


RESX = Resx.format(naming.dotnet)
