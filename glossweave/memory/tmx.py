"""Translation memories as TMX 1.4. Placeholders are its inline elements."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.encoding import decode
from glossweave.formats.xml_events import Element, escape_text, xml_tree
from glossweave.terms.labels import closest, labelled
from glossweave.text import markup
from glossweave.text.languages import Language
from glossweave.text.markup import Placeholder


class _Code(NamedTuple):
    role: str  # g opens a pair, /g closes it, x stands alone
    pair: object  # the same for both ends of a pair
    link: str  # the same in source and translation, if the writer says so
    native: str


def tmx_bytes(pairs: Iterable[tuple[str, str]], source: Language, target: Language) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<tmx version="1.4">',
        f'  <header creationtool="glossweave" creationtoolversion="{version("glossweave")}"'
        f' segtype="paragraph" o-tmf="glossweave" adminlang="en" srclang="{source.tag}" datatype="unknown"/>',
        "  <body>",
    ]
    for pair in pairs:
        shown = {part.mark: part.shows for part in markup.split(pair[0]) if isinstance(part, Placeholder)}
        lines.append("    <tu>")
        for language, text in zip((source, target), pair, strict=True):
            seg = "".join(_written(part, shown) for part in markup.split(text))
            lines.append(f'      <tuv xml:lang="{language.tag}"><seg>{seg}</seg></tuv>')
        lines.append("    </tu>")
    return "\n".join([*lines, "  </body>", "</tmx>", ""]).encode()


def read_tmx(data: bytes, source: Language | None, target: Language) -> list[tuple[str, str]]:
    root = xml_tree(decode(data).text)
    if root.local != "tmx":
        raise InputError(f"not a TMX file: its root element is <{root.name}>")
    units = [dict(_variants(unit)) for part in root.elements for unit in part.elements if unit.local == "tu"]
    offered = {label: found for unit in units for label in unit if (found := labelled(label))}
    if not units:
        return []
    targets = closest(offered, target)
    others = {label: found for label, found in offered.items() if label not in targets}
    sources = _source_labels(root, others, source)
    pairs = []
    for unit in units:
        original, translation = (
            next((unit[label] for label in side if label in unit), None) for side in (sources, targets)
        )
        if original and translation and all(map(markup.has_words, pair := _tagged(original, translation))):
            pairs.append(pair)
    if not sources or not targets:
        held = ", ".join(sorted({found.name for found in offered.values()})) or "no known language"
        missing = source.name if source and targets else "a second language" if targets else target.name
        raise InputError(f"the TMX file holds {held}, but not {missing}")
    return pairs


def _written(part: str | Placeholder, shown: dict[str, str]) -> str:
    if isinstance(part, str):
        return escape_text(part)
    number = part.mark.lstrip("/gx")
    if part.mark == "raw":
        return f"<ph>{escape_text(part.shows)}</ph>"
    if part.mark.startswith("x"):
        return f'<ph x="{number}">{escape_text(part.shows or shown.get(part.mark, ""))}</ph>'
    return f'<bpt i="{number}" x="{number}"/>' if part.mark.startswith("g") else f'<ept i="{number}"/>'


def _variants(unit: Element) -> Iterator[tuple[str, Element]]:
    for variant in unit.elements:
        label = variant.attributes.get("xml:lang") or variant.attributes.get("lang", "")
        yield from ((label, seg) for seg in variant.elements if seg.local == "seg")


def _source_labels(root: Element, offered: dict[str, Language], source: Language | None) -> list[str]:
    if source is None:
        declared = labelled(next((part.attributes.get("srclang", "") for part in root.elements), ""))
        bases = {found.base for found in offered.values()}
        if declared and declared.base in bases:
            source = declared
        elif len(bases) > 1:
            raise InputError("the TMX file holds several languages: name the source language with --from")
        else:
            return list(offered)
    # Any variety will do on this side, since only equal text is ever matched.
    return [label for label, found in offered.items() if found.base == source.base]


def _tagged(original: Element, translation: Element) -> tuple[str, str]:
    source, target = _parts(original), _parts(translation)
    codes = [part for part in source if isinstance(part, _Code) and part.role != "/g"]
    numbers = {code.pair: number for number, code in enumerate(codes, 1)}
    waiting = [part for part in target if isinstance(part, _Code) and part.role != "/g"]
    # A code's counterpart is the one that the file links it to, else one with the same markup, else the next.
    for likeness in (
        lambda code: code.link,
        lambda code: code.native,
        lambda code: not (code.link and code.native),
    ):
        free: dict[object, list[_Code]] = {}
        for code in reversed(codes):
            free.setdefault((code.role, likeness(code)), []).append(code)
        for code in waiting:
            if likeness(code) and (alike := free.get((code.role, likeness(code)))):
                numbers[code.pair] = numbers[alike.pop().pair]
        used = {numbers[code.pair] for code in waiting if code.pair in numbers}
        codes = [code for code in codes if numbers[code.pair] not in used]
        waiting = [code for code in waiting if code.pair not in numbers]
    numbers |= {
        code.pair: number for number, code in enumerate(waiting, max(numbers.values(), default=0) + 1)
    }
    return _joined(source, numbers), markup.bare(_joined(target, numbers))


def _joined(parts: list[str | _Code], numbers: dict[object, int]) -> str:
    def placeholder(code: _Code) -> Placeholder:
        shows = " ".join(code.native.split())[: markup.SHOWN_CHARACTERS] if code.role == "x" else ""
        return Placeholder(f"{code.role}{numbers[code.pair]}", shows)

    text = markup.join(part if isinstance(part, str) else placeholder(part) for part in parts)
    return re.sub(r"\s*[\t\r\n]\s*", " ", text).strip()


def _parts(seg: Element) -> list[str | _Code]:
    """Ends that do not nest, or lack their other end, stand alone."""
    parts = list(_flattened(seg))
    opened: list[tuple[int, _Code]] = []
    for index, part in enumerate(parts):
        if isinstance(part, str) or part.role == "x":
            continue
        parts[index] = part._replace(role="x", pair=object())
        if part.role == "g":
            opened.append((index, part))
        elif opened and opened[-1][1].pair == part.pair:
            start, opener = opened.pop()
            parts[start] = opener._replace(pair=(pair := object()))
            parts[index] = part._replace(pair=pair)
    return parts


def _flattened(parent: Element) -> Iterator[str | _Code]:
    for child in parent.children:
        if not isinstance(child, Element):
            yield child.text
        elif child.local == "hi":
            yield _Code("g", child, child.attributes.get("x", ""), "")
            yield from _flattened(child)
            yield _Code("/g", child, "", "")
        else:
            role = {"bpt": "g", "ept": "/g"}.get(child.local, "x")
            pair = child if role == "x" else child.attributes.get("i")
            yield _Code(role, pair, child.attributes.get("x", ""), child.text)
