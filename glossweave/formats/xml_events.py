"""XML as events, or as a tree, with character spans into the decoded source. Entities are never expanded."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from xml.parsers import expat

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING

Kind = Literal["start", "end", "text", "other"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARED_ENCODING = re.compile(r"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)""")


class Event(NamedTuple):
    """Events cover the source without gaps. The end of `<empty/>` has an empty span, after the tag."""

    kind: Kind  # "other" is a comment, a processing instruction or a piece of the prolog
    start: int
    end: int
    name: str  # as written, with its prefix
    attributes: Mapping[str, str]
    text: str  # neighbouring characters, references and CDATA sections as one decoded string

    @property
    def local(self) -> str:
        return self.name.rpartition(":")[2]


@dataclass(slots=True, eq=False)
class Element:
    name: str
    attributes: Mapping[str, str]
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0  # equals `inner_start` for `<empty/>`
    children: list["Element | Event"] = field(default_factory=list)  # events are "text" or "other"

    @property
    def local(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def text(self) -> str:
        return "".join(child.text for child in self.children)

    def walk(self) -> Iterator["Element"]:
        """This element and all below it, in document order."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.elements)


def xml_events(source: str) -> list[Event]:
    data = source.encode(errors="surrogatepass")
    found = _located(data)
    events: list[Event] = []
    start = 0
    for index, (kind, offset, name, attributes, texts) in enumerate(found):
        stop = found[index + 1][1] if index + 1 < len(found) else len(data)
        end = start + len(data[offset:stop].decode())
        events.append(Event(kind, start, end, name, attributes, "".join(texts)))
        start = end
    return events


def xml_tree(source: str) -> Element:
    """The root element."""
    path = [Element("", {}, 0, 0)]
    for event in xml_events(source):
        if event.kind == "start":
            element = Element(event.name, event.attributes, event.start, event.end)
            path[-1].children.append(element)
            path.append(element)
        elif event.kind == "end":
            element = path.pop()
            element.inner_end, element.end = event.start, event.end
        else:
            path[-1].children.append(event)
    return path[0].elements[0]


def escape_text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("", text), quote=False)


def escape_value(text: str) -> str:
    """For an attribute in either kind of quotes."""
    return escape_text(text).replace('"', "&quot;").replace("'", "&#39;")


def declared_encoding(source: str) -> tuple[int, int] | None:
    """The span of the encoding's name in the XML declaration."""
    declaration = _DECLARED_ENCODING.match(source)
    return declaration.span(1) if declaration else None


def entity_declaration(line: int) -> InputError:
    return InputError(f"line {line}: XML entity declarations are not supported")


_Located = tuple[Kind, int, str, Mapping[str, str], list[str]]


def _located(data: bytes) -> list[_Located]:
    """Each event with the byte at which it starts."""
    parser = expat.ParserCreate("utf-8")  # overrules the declaration, since the text is decoded already
    found: list[_Located] = [("other", 0, "", {}, [])]
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise InputError(f"line {parser.CurrentLineNumber}: nested more than {MAX_NESTING} deep")
        found.append(("start", parser.CurrentByteIndex, name, attributes, []))

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        found.append(("end", parser.CurrentByteIndex, name, {}, []))

    def text(characters: str = "") -> None:
        if found[-1][0] != "text":
            found.append(("text", parser.CurrentByteIndex, "", {}, []))
        found[-1][4].append(characters)

    def refuse(*_: object) -> None:
        raise entity_declaration(parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = text
    # An external DTD is never read; the entities that such files use are HTML's.
    parser.SkippedEntityHandler = lambda name, _: text(html.unescape(f"&{name};"))
    parser.DefaultHandlerExpand = lambda _: found.append(("other", parser.CurrentByteIndex, "", {}, []))
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: malformed XML: {expat.ErrorString(error.code)}") from None
    return found if found[1][1] else found[1:]
