"""An XML member of an archive in which chosen elements and attributes hold plain text."""

from glossweave.formats.encoding import decode
from glossweave.formats.html.reader import Reader
from glossweave.formats.html.tokens import Token, read_tag
from glossweave.formats.layouts import Layouts
from glossweave.formats.part import Part
from glossweave.formats.prose import Prose, escaping
from glossweave.formats.splice import Lines, Patch
from glossweave.formats.xml_events import Element, escape_text, xml_tree


class XmlReader:
    def __init__(self, data: bytes, member: str, layouts: Layouts) -> None:
        self.decoded = decode(data, declares=True)
        self.source = self.decoded.text
        self.root = xml_tree(self.source)
        self.lines = Lines(self.source)
        self.member = member
        self.layouts = layouts
        self.patches: list[Patch] = []
        self._attributes = Reader(self.source, self.lines, layouts, part=member)
        self.slots = self._attributes.slots

    def tag(self, element: Element) -> Token:
        return read_tag(self.source, element.start, element.inner_start)

    def read_text(self, element: Element, kind: str = "") -> None:
        if element.elements:
            return
        inner = self.source[element.inner_start : element.inner_end]
        start = element.inner_end - len(inner.lstrip())
        prose = Prose(self.source, self.layouts)
        prose.text(element.text)
        details = {"kind": kind, "line": self.lines.at(start), "part": self.member}
        if slot := prose.finish(start, start + len(inner.strip()), escaping(escape_text), None, **details):
            self.slots.append(slot)

    def read_attribute(self, element: Element, name: str) -> None:
        if name in element.attributes:
            self._attributes.read_attribute(self.tag(element), name.lower())

    def replace_text(self, element: Element, text: str) -> None:
        if element.children:
            self.patches.append(Patch(element.inner_start, element.inner_end, text))

    def part(self, structure: object = None) -> Part:
        if structure is None:
            structure = [(element.name, len(element.elements)) for element in self.root.walk()]
        return Part(self.decoded, self.layouts.settle(self.source, self.slots), structure, self.patches)
