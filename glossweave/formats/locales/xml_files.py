"""What the locale formats in XML share."""

import re
from collections.abc import Iterator, Mapping

from glossweave.errors import InputError
from glossweave.formats.encoding import Decoded
from glossweave.formats.locales.placeholders import ELEMENT, ELEMENT_END, ELEMENT_START
from glossweave.formats.splice import Lines, Patch, Span
from glossweave.formats.xml_events import Element, declared_encoding, escape_value, xml_tree

_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


def root_of(source: str, name: str) -> Element:
    root = xml_tree(source)
    if root.local != name:
        raise InputError(f"line {Lines(source).at(root.start)}: the root element is not <{name}>")
    return root


def children(element: Element, name: str) -> list[Element]:
    return [child for child in element.elements if child.local == name]


def child_text(element: Element, name: str) -> str:
    return next((child.text for child in children(element, name)), "")


def commented(source: str, parent: Element) -> Iterator[tuple[Element, Span | None]]:
    """Each child element, with the comment that has the line above it to itself."""
    comment, begins_line = None, True
    for child in parent.children:
        if isinstance(child, Element):
            yield child, comment
            comment, begins_line = None, False
        elif child.kind == "text":
            begins_line = "\n" in child.text
            comment = comment if child.text.count("\n") < 2 else None
        elif begins_line and source.startswith("<!--", child.start):
            comment = child.start, child.end


def inside(element: Element) -> int | None:
    """See `Part.inside`."""
    return None if element.end == element.inner_start else element.inner_end


def marked(source: str, start: int, end: int) -> str:
    """That markup, as it stands in a value."""
    return ELEMENT_START + source[start:end] + ELEMENT_END


def runs(value: str) -> Iterator[tuple[str, bool]]:
    """The prose and the marked elements of a value, and whether each is an element."""
    for index, run in enumerate(re.split(f"({ELEMENT})", value)):
        if run:
            yield (run[1:-1], True) if index % 2 else (run, False)


def start_tag(source: str, element: Element) -> str:
    return source[element.start : element.inner_start]


def retagged(source: str, element: Element, attributes: Mapping[str, str | None]) -> Patch:
    return Patch(element.start, element.inner_start, with_attributes(start_tag(source, element), attributes))


def with_attributes(tag: str, attributes: Mapping[str, str | None]) -> str:
    """The start tag with these attributes set, or removed where they are None."""
    written = {
        name: "" if value is None else f' {name}="{escape_value(value)}"'
        for name, value in attributes.items()
    }
    tag = _ATTRIBUTE.sub(lambda old: written.pop(old[1], old[0]), tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    return tag[:end] + "".join(written.values()) + tag[end:]


def encoded(decoded: Decoded, text: str) -> bytes:
    """The text of an XML file as bytes, with a declaration that is true of them."""
    span = declared_encoding(text)
    if span and decoded.written_as == "utf-8" and text[slice(*span)].upper() != "UTF-8":
        text = f"{text[: span[0]]}UTF-8{text[span[1] :]}"
    return decoded.encode(text)
