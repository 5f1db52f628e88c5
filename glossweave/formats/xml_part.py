"""An XML member of an archive in which chosen elements and attributes hold plain text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from glossweave.formats.base import RenderOptions
from glossweave.formats.encoding import decode
from glossweave.formats.html.reader import Reader
from glossweave.formats.html.tokens import Token, read_tag
from glossweave.formats.layouts import Layouts
from glossweave.formats.part import Part
from glossweave.formats.prose import Prose, escaping
from glossweave.formats.splice import Lines, Patch, Slot
from glossweave.formats.xml_events import Element, escape_text, start_tag, xml_tree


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
        self.echoes: list[tuple[Slot, int]] = []  # copies of a slot's text, with that slot's stretch
        self._by_text: dict[str, list[int]] = defaultdict(list)  # the stretches of slots up to `_indexed`
        self._indexed = 0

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

    def echo_from(self, first: int) -> None:
        """Turns each slot from `first` on into an echo, if an earlier slot has its text."""
        for slot in self.slots[self._indexed : first]:
            self._by_text[slot.segment.text].append(slot.stretch)
        for slot in self.slots[first : self._indexed]:  # a copy may hold copies of its own
            self._by_text[slot.segment.text].pop()
        self._indexed = first
        copies, self.slots[first:] = self.slots[first:], []
        for slot in copies:
            if self.layouts.reading_back:
                self.slots += [slot] * (slot.stretch in self.layouts.known)
            elif earlier := self._by_text.get(slot.segment.text):
                self.echoes.append((slot, earlier[-1]))
            else:
                self.slots.append(slot)

    def part(self, structure: object = None) -> Part:
        if structure is None:
            structure = [(element.name, len(element.elements)) for element in self.root.walk()]
        slots = self.layouts.settle(self.source, self.slots)
        indices = {slot.stretch: index for index, slot in enumerate(slots)} if self.echoes else {}
        echoes = []
        for echo, original in reversed(self.echoes):  # an original may later have become an echo itself
            if original in indices:
                indices[echo.stretch] = indices[original]
                echoes.append((echo, indices[original]))
        return Part(self.decoded, slots, structure, self.patches, echoes=echoes)


def retagged(element: Element, changes: Mapping[str, str | None]) -> Patch:
    """Rewrites a start tag with these attributes set, or removed where the value is None."""
    attributes = {
        name: value for name, value in {**element.attributes, **changes}.items() if value is not None
    }
    ending = "/>" if element.inner_start == element.end else ">"
    return Patch(element.start, element.inner_start, start_tag(element.name, attributes, ending))


def appended(element: Element, markup: str) -> Patch:
    """Adds markup as an element's last content."""
    if element.inner_start == element.end:
        return Patch(element.end - len("/>"), element.end, f">{markup}</{element.name}>")
    return Patch(element.inner_end, element.inner_end, markup)


def tree_of(data: bytes) -> Element:
    return xml_tree(decode(data, declares=True).text)


def patched(data: bytes, patches_for: Callable[[Element], Iterable[Patch]]) -> bytes:
    """An XML file with the patches that a function finds from its root."""
    return with_patches(data, list(patches_for(tree_of(data))))


def with_patches(data: bytes, patches: Sequence[Patch]) -> bytes:
    if not patches:
        return data
    return Part(decode(data, declares=True), (), None, patches).translated((), RenderOptions())
