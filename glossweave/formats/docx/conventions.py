"""Settings that belong to the source's script: its numerals and vertical writing."""

import re
from collections.abc import Iterator

from glossweave.formats.docx.properties import child, value
from glossweave.formats.office.drawing import made_horizontal
from glossweave.formats.office.language import EAST_ASIAN
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element
from glossweave.formats.xml_part import XmlReader, retagged
from glossweave.text.languages import Language

# Number formats, the scripts that use them, and what any other script gets instead.
_NUMERALS = [
    (r"ideograph(Traditional|Zodiac.*)", "Jpan Hans Hant", "upperLetter"),
    (r"(chinese|taiwanese|japanese|ideograph).*", "Jpan Hans Hant", "decimal"),
    (r"(aiueo|iroha).*", "Jpan", "lowerLetter"),
    (r"ganada|chosung", "Kore", "lowerLetter"),
    (r"korean.*", "Kore", "decimal"),
    (r"decimalFullWidth.*", " ".join(EAST_ASIAN), "decimal"),
    (r"hebrew1", "Hebr", "decimal"),
    (r"hebrew2", "Hebr", "lowerLetter"),
    (r"arabicA.*", "Arab", "lowerLetter"),
    (r"hindi(Vowels|Consonants)", "Deva", "lowerLetter"),
    (r"hindi.*", "Deva", "decimal"),
    (r"thaiLetters", "Thai", "lowerLetter"),
    (r"thai.*", "Thai", "decimal"),
    (r"russianLower", "Cyrl", "lowerLetter"),
    (r"russianUpper", "Cyrl", "upperLetter"),
]
_MAY_APPLY = re.compile(r"numFmt|pgNumType|textDirection|eaVert")
_NARROW = str.maketrans("、．（）：", "..():")


def for_target(reader: XmlReader, target: Language) -> Iterator[Patch]:
    for element in reader.root.walk() if _MAY_APPLY.search(reader.source) else ():
        name, w = element.local, element.prefix
        attribute = {"numFmt": "val", "pgNumType": "fmt"}.get(name)
        if attribute and (other := _other_numerals(value(element, attribute), target)):
            yield retagged(element, {w + attribute: other})
        elif name == "lvl" and target.spaced and _other_numerals(value(child(element, "numFmt")), target):
            if (suffix := child(element, "suff")) and value(suffix) == "nothing":
                yield retagged(suffix, {f"{w}val": "space"})
        elif name == "bodyPr":
            yield from made_horizontal(element, target)
        elif name in ("sectPr", "tcPr") and target.script not in EAST_ASIAN:
            # A cell's text may also be turned on its side, as in any language.
            direction = child(element, "textDirection")
            if direction and (name == "sectPr" or value(direction).endswith("V")):
                yield Patch(direction.start, direction.end, "")


def label_punctuation(label: Element, target: Language) -> Iterator[Patch]:
    """For an automatic label without words, such as `%1、`."""
    narrow = value(label).translate(_NARROW)
    if target.script not in EAST_ASIAN and narrow != value(label):
        yield retagged(label, {f"{label.prefix}val": narrow})


def _other_numerals(format: str, target: Language) -> str | None:
    for pattern, scripts, other in _NUMERALS:
        if re.fullmatch(pattern, format):
            return None if target.script in scripts.split() else other
    return None
