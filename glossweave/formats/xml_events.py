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
_NO_ATTRIBUTES: Mapping[str, str] = {}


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
    def prefix(self) -> str:
        """With its colon."""
        return self.name[: self.name.rfind(":") + 1]

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def text(self) -> str:
        return "".join(child.text for child in self.children)

    def child(self, *path: str) -> "Element | None":
        """The first child with that local name, then its first child with the next name, and so on."""
        for found in self.children:
            if isinstance(found, Element) and found.local == path[0]:
                return found.child(*path[1:]) if len(path) > 1 else found
        return None

    def find_all(self, *names: str) -> Iterator["Element"]:
        """The elements with one of these local names, from this one down."""
        return (element for element in self.walk() if element.local in names)

    def walk(self) -> Iterator["Element"]:
        """This element and all below it, in document order."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            if element.children:
                waiting += reversed(element.elements)


def xml_tree(source: str) -> Element:
    """The root element."""
    return _TreeBuilder(source).document().elements[0]


def xml_events(source: str) -> list[Event]:
    return list(_events_in(_TreeBuilder(source).document()))


def _events_in(element: Element) -> Iterator[Event]:
    for child in element.children:
        if isinstance(child, Event):
            yield child
        else:
            yield Event("start", child.start, child.inner_start, child.name, child.attributes, "")
            yield from _events_in(child)
            yield Event("end", child.inner_end, child.end, child.name, {}, "")


def escape_text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("", text), quote=False)


def escape_value(text: str) -> str:
    """For an attribute in either kind of quotes."""
    return escape_text(text).replace('"', "&quot;").replace("'", "&#39;")


def start_tag(name: str, attributes: Mapping[str, str], ending: str = ">") -> str:
    written = "".join(f' {key}="{escape_value(value)}"' for key, value in attributes.items())
    return f"<{name}{written}{ending}"


def markup_of(element: Element) -> str:
    """One spelling of an element that holds no text, such as a run's properties."""
    inner = "".join(map(markup_of, element.elements))
    ending = f">{inner}</{element.name}>" if inner else "/>"
    return start_tag(element.name, dict(sorted(element.attributes.items())), ending)


def declared_encoding(source: str) -> tuple[int, int] | None:
    """The span of the encoding's name in the XML declaration."""
    declaration = _DECLARED_ENCODING.match(source)
    return declaration.span(1) if declaration else None


def entity_declaration(line: int) -> InputError:
    return InputError(f"line {line}: XML entity declarations are not supported")


class _TreeBuilder:
    """Builds the tree from expat's calls. Expat says only where a token starts, which ends the one before."""

    def __init__(self, source: str) -> None:
        self._data = source.encode(errors="surrogatepass")
        self._is_ascii = source.isascii()
        self._parser = expat.ParserCreate("utf-8")  # overrules the declaration: the text is decoded already
        self._path = [Element("", {}, 0, 0)]
        # The latest token: its kind, where it starts in bytes and in characters, and its element or text.
        self._kind: Kind = "start"
        self._byte = self._position = 0
        self._element = self._path[0]
        self._texts: list[str] = []

    def document(self) -> Element:
        """A nameless element that holds the prolog and the root."""
        parser = self._parser
        parser.specified_attributes = True  # a DTD's defaults would be copied into every element
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._text
        # An external DTD is never read; the entities that such files use are HTML's.
        parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))
        parser.DefaultHandlerExpand = lambda _: self._begin("other", parser.CurrentByteIndex)
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            raise InputError(f"line {error.lineno}: malformed XML: {expat.ErrorString(error.code)}") from None
        self._begin("other", len(self._data))
        del self._parser  # its handlers point back here, and would keep the tree alive
        return self._path[0]

    def _begin(self, kind: Kind, byte: int) -> int:
        """Ends the latest token, and returns the character at which the next one begins."""
        start = self._position
        end = byte if self._is_ascii else start + len(self._data[self._byte : byte].decode())
        if self._kind == "start":
            self._element.inner_start = end
        elif self._kind == "end":
            self._element.end = end
        else:
            text = "".join(self._texts)
            self._path[-1].children.append(Event(self._kind, start, end, "", _NO_ATTRIBUTES, text))
            self._texts.clear()
        self._kind, self._byte, self._position = kind, byte, end
        return end

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._path) > MAX_NESTING:
            raise InputError(f"line {self._parser.CurrentLineNumber}: nested more than {MAX_NESTING} deep")
        start = self._begin("start", self._parser.CurrentByteIndex)
        self._element = Element(name, attributes or _NO_ATTRIBUTES, start, start)
        self._path[-1].children.append(self._element)
        self._path.append(self._element)

    def _end(self, _: str) -> None:
        inner_end = self._begin("end", self._parser.CurrentByteIndex)
        self._element = self._path.pop()
        self._element.inner_end = inner_end

    def _text(self, characters: str = "") -> None:
        if self._kind != "text":
            self._begin("text", self._parser.CurrentByteIndex)
        self._texts.append(characters)

    def _refuse_entity(self, *_: object) -> None:
        raise entity_declaration(self._parser.CurrentLineNumber)
