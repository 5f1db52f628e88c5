"""Fields whose instruction holds words that a reader will see. Instructions are never translated."""

import re
from collections.abc import Iterator

from glossweave.formats.docx.properties import value
from glossweave.formats.xml_events import Element

_QUOTED_WORDS = r'[^"]*+(?:"[^"]*+"[^"]*+)*?"[\W\d_]*?[^\W\d_]'
_WITH_WORDS = re.compile(
    rf"(?:IF|FILLIN|ASK|SET|QUOTE)\b(?={_QUOTED_WORDS})"
    r"|(?:XE|TA|TC)\b"  # entries of an index or a table of contents
    r"|(?:MACRO|GOTO)BUTTON \S+ [\W\d]*+\w"
    r"|EQ\b.*[(,;][^(),;\\]*?(?:[^\W\d]{2}|[^\W\x00-\u03ff])",
    re.IGNORECASE,
)
_READ_CHARACTERS = 300


def fields_with_words(root: Element) -> Iterator[str]:
    """Their instructions."""
    for instruction in _instructions(root):
        if _WITH_WORDS.match(instruction := " ".join(instruction.split())[:_READ_CHARACTERS]):
            yield instruction


def _instructions(root: Element) -> Iterator[str]:
    begun: list[list[str]] = []
    for element in root.find_all("fldSimple", "fldChar", "instrText"):
        role = value(element, "fldCharType")
        if element.local == "fldSimple":
            yield value(element, "instr")
        elif role == "begin":
            begun.append([])
        elif role == "end" and begun:
            yield "".join(begun.pop())
        elif element.local == "instrText" and begun:
            begun[-1].append(element.text)
