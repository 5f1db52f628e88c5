"""A paragraph as a flat list of pieces: text, things in runs, marks between runs, links and fields."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter

from glossweave.errors import InputError
from glossweave.formats.base import MAX_NESTING
from glossweave.formats.docx.properties import child, format_of, value
from glossweave.formats.layouts import Kind
from glossweave.formats.office.package import relationship_id
from glossweave.formats.xml_events import Element

# Empty runs that bracket a formatted stretch where runs alone would not say how placeholders nest.
OPENING_RSID, CLOSING_RSID = "67770001", "67770002"

_START = attrgetter("start")
CODE_STYLE = re.compile(
    r"(Source|Inline|HTML)?-?Code(Block|Char|Text|Listing|Inline|Sample)*\d*|Verbatim.*|MacroText|.+(?-i:Tok)"
    r"|HTML(Preformatted.*|Typewriter|Keyboard|Sample)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[\d\s.()-]*")
_SYMBOL_FONT = re.compile(r"Symbol$|Wingdings|Webdings")
_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdt", "fldSimple")
_PROPERTIES = ("pPr", "rPr", "smartTagPr", "customXmlPr", "fldData")
_NOISE = ("proofErr", "lastRenderedPageBreak", "softHyphen")
_WORDS = ("oMath", "sym", "object", "pgNum")
# Word computes the result of any other field.
_PROSE_FIELDS = "HYPERLINK REF STYLEREF TOC INDEX TITLE SUBJECT FORMTEXT QUOTE AUTOTEXTLIST"


@dataclass(frozen=True, eq=False, slots=True)
class Piece:
    kind: Kind
    start: int
    end: int
    node: Element
    starts_in: Element | None = None  # the run that is open where it starts
    ends_in: Element | None = None
    run: Element | None = None  # the run of a text
    format: int = 0
    text: str = ""  # or, for a placeholder, what it shows
    holds: Sequence[Element] = ()  # elements within its span that may have text of their own
    reading: str = ""  # the ruby over a text


@dataclass
class Flattener:
    keeps_ruby: bool  # as a pair. Otherwise its base is text, and is translated without it.
    # Bookmarks that Word leaves in mid-word as one types, by id. Like other noise, they get no piece.
    stray_bookmarks: set[str] = field(default_factory=set)
    strays: list[Element] = field(default_factory=list)
    brackets: list[Element] = field(default_factory=list)

    def flatten(self, holder: Element) -> list[Piece]:
        pieces: list[Piece] = []
        for element in holder.elements:
            if element.local in _PROPERTIES or element.local in _NOISE or self._is_stray(element):
                continue
            if element.name == f"{holder.prefix}r":
                pieces += self._run(element)
            elif element.local in _CONTAINERS:
                inner = child(element, "sdtContent") or element
                pieces += self._container(Piece("thing", element.start, element.end, element), inner)
            else:
                pieces.append(_standalone(Piece("thing", element.start, element.end, element)))
        return _with_fields(_with_code_joined(pieces))

    def strays_in(self, sentence: Sequence[Piece]) -> Iterator[Element]:
        """Those that no placeholder holds."""
        for before, after in pairwise(sentence) if self.strays else ():
            yield from _between(self.strays, before.end, after.start)

    def brackets_in(self, sentence: Sequence[Piece]) -> list[Element]:
        """With those that open right before it and close right after it."""
        runs = self.brackets
        first, last = (bisect_left(runs, at, key=_START) for at in (sentence[0].start, sentence[-1].end))
        while first and value(runs[first - 1], "rsidRPr") == OPENING_RSID:
            first -= 1
        while last < len(runs) and value(runs[last], "rsidRPr") == CLOSING_RSID:
            last += 1
        return runs[first:last]

    def _is_stray(self, element: Element) -> bool:
        if element.local == "bookmarkStart" and value(element, "name").startswith(
            ("_GoBack", "_Hlk", "OLE_LINK")
        ):
            self.stray_bookmarks.add(value(element, "id"))
        is_stray = element.local.startswith("bookmark") and value(element, "id") in self.stray_bookmarks
        self.strays += [element] * is_stray
        return is_stray

    def _run(self, run: Element) -> Iterator[Piece]:
        properties = child(run, "rPr")
        content = [e for e in run.elements if e is not properties and e.local not in _NOISE]
        if not content and value(run, "rsidRPr") in (OPENING_RSID, CLOSING_RSID):
            self.brackets.append(run)
        is_code = CODE_STYLE.fullmatch(value(child(properties, "rStyle"))) or _SYMBOL_FONT.match(
            value(child(properties, "rFonts"), "ascii")
        )
        format = format_of(run)
        for element in content:
            start, starts_in = (run.start, None) if element is content[0] else (element.start, run)
            end, ends_in = (run.end, None) if element is content[-1] else (element.end, run)
            piece = Piece("thing", start, end, element, starts_in, ends_in, run, format)
            if element.local in ("t", "noBreakHyphen"):
                text = element.text if element.local == "t" else "\u2011"
                yield replace(
                    piece, kind="word" if is_code else "text" if text.strip() else "space", text=text
                )
            elif base := child(element, "rubyBase"):
                texts = [] if self.keeps_ruby else _without_ruby(piece, base)
                yield from texts or self._container(piece, base)
            else:
                yield _standalone(piece)

    def _container(self, whole: Piece, inner: Element) -> list[Piece]:
        content = self.flatten(inner)
        start = next((e.end for e in inner.elements[:1] if e.local in _PROPERTIES), inner.inner_start)
        opening = replace(whole, end=start, ends_in=None, holds=[_tag_alone(whole.node)])
        closing = replace(whole, start=inner.inner_end, starts_in=None)
        instruction = value(whole.node, "instr") if whole.node.local == "fldSimple" else None
        return _wrapped(opening, content, closing, instruction)


def identity(piece: Piece, addresses: Mapping[str, str]) -> str:
    """What a placeholder is, without the markup and ids that Word rewrites whenever it saves."""
    node = piece.node
    names = [node.local, piece.text if node.local == "t" else "", addresses.get(relationship_id(node), "")]
    return f"<{' '.join([*names, value(node, 'anchor')]).strip()}>"


def _without_ruby(ruby: Piece, base: Element) -> list[Piece]:
    """The base as one text that spans the whole ruby, if it has text."""
    texts, run = list(base.find_all("t")), child(base, "r")
    words = "".join(text.text for text in texts)
    if not words.strip():
        return []
    reading = "".join(text.text for over in ruby.node.find_all("rt") for text in over.find_all("t"))
    return [
        replace(ruby, kind="text", node=texts[0], run=run, format=format_of(run), text=words, reading=reading)
    ]


def _between(elements: Sequence[Element], start: int, end: int) -> Sequence[Element]:
    return elements[bisect_left(elements, start, key=_START) : bisect_left(elements, end, key=_START)]


def _standalone(piece: Piece) -> Piece:
    name = piece.node.local
    if name in ("tab", "ptab", "fldChar", "instrText") or value(piece.node, "type") in ("page", "column"):
        return replace(piece, kind="break", text=name)
    shown = "drawing" if name in ("AlternateContent", "pict") else name.removesuffix("Reference")
    holds = [] if name in ("del", "moveFrom") else [piece.node]
    return replace(piece, kind="word" if name in _WORDS else "thing", text=shown, holds=holds)


def _wrapped(opening: Piece, content: list[Piece], closing: Piece, instruction: str | None) -> list[Piece]:
    """A pair around its content, or one placeholder if that is not prose. A field has an instruction."""
    text = "".join(piece.text for piece in content if piece.node.local == "t")
    name = "".join((instruction or "").upper().split()[:1])
    is_prose = name in _PROSE_FIELDS.split() and not (name == "REF" and _NUMBER.fullmatch(text))
    if not content or (instruction is not None and not is_prose):
        holds = [element for piece in content for element in piece.holds]
        whole = replace(opening, end=closing.end, ends_in=closing.ends_in, holds=holds)
        return [
            replace(whole, kind="word" if text.strip() else "thing", text=text or name or opening.node.local)
        ]
    if any(piece.kind == "break" for piece in content):
        return [replace(opening, kind="break", text=""), *content, replace(closing, kind="break", text="")]
    return [replace(opening, kind="open"), *content, replace(closing, kind="close", node=opening.node)]


def _with_fields(pieces: Sequence[Piece]) -> list[Piece]:
    """Folds each field that begins and ends here. The marks of any other stay breaks, so they never move."""
    folded: list[Piece] = []
    begun: list[list[int]] = []  # where each open field's begin and separate marks stand
    for piece in pieces:
        role = value(piece.node, "fldCharType") if (piece.kind, piece.text) == ("break", "fldChar") else ""
        if role == "begin":
            begun.append([len(folded)])
            if len(begun) > MAX_NESTING:
                raise InputError(f"fields are nested more than {MAX_NESTING} deep")
        elif role == "separate" and begun:
            begun[-1].append(len(folded))
        elif role == "end" and begun:
            first, separate, *_ = *begun.pop(), len(folded) - 1
            head, result = folded[first : separate + 1], folded[separate + 1 :]
            if _is_closed(head) and _is_closed(result):
                opening = replace(head[0], end=head[-1].end, ends_in=head[-1].ends_in)
                instruction = "".join(part.node.text for part in head if part.node.local == "instrText")
                folded[first:] = _wrapped(opening, result, piece, instruction)
                continue
            begun.clear()
        folded.append(piece)
    return folded


def _is_closed(pieces: Sequence[Piece]) -> bool:
    """False if a container, such as a tracked insertion, starts or ends here but not both."""
    return len(
        ends := [p.node for p in pieces if p.kind == "break" and p.node.local in _CONTAINERS]
    ) == 2 * len(set(ends))


def _with_code_joined(pieces: Sequence[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and all(p.kind == "word" and p.node.local == "t" for p in (joined[-1], piece)):
            text = (joined[-1].text + piece.text)[:500]
            joined[-1] = replace(joined[-1], end=piece.end, ends_in=piece.ends_in, text=text)
        else:
            joined.append(piece)
    return joined


def _tag_alone(element: Element) -> Element:
    return replace(element, children=[])
