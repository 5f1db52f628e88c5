"""A page's `lang`, `dir` and styles of direction, set for the target language."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, Translations
from glossweave.formats.html.structure import names_language
from glossweave.formats.html.styles import Turn, style_patches
from glossweave.formats.html.tokens import Token
from glossweave.formats.html.tree import Node
from glossweave.formats.part import changes
from glossweave.formats.splice import Patch, Slot
from glossweave.text import markup
from glossweave.text.languages import Language, language

_LANG = ("lang", "xml:lang")


class Tags(NamedTuple):
    patches: list[Patch]
    foreign: list[Node]  # the elements that name a third language


def language_patches(source: str, root: Node, options: ParseOptions, xml: bool, turn: Turn | None) -> Tags:
    elements = [node for node in root.walk() if node.token.kind == "start"]
    outermost = [node.token for node in elements if node.token.name in ("html", "body")]
    sources = {options.source.base} if options.source else set()
    sources |= set(map(_base, outermost))
    turn = turn or Turn(
        options.target, any(map(is_right_to_left, sources)) or any(t.get("dir") == "rtl" for t in outermost)
    )
    patches: list[Patch] = []
    foreign = []
    for node in elements:
        tag = node.token
        if tag.name == "html":
            patches += _page_patches(source, tag, options.target, xml)
        elif names_language(tag) and "content" in tag.attributes:
            separator = "_" if tag.get("property") else "-"
            patches.append(set_attribute(source, tag, "content", options.target.tag.replace("-", separator)))
        elif tag.name == "style":
            patches += style_patches(source, tag.end, node.end, turn)
        elif not node.prose or tag.name in ("bdo", "link", "input"):
            continue
        elif _base(tag) in {"", *sources}:
            patches += retagged(source, tag, options.target)
        else:
            foreign.append(node)
        if style := tag.attributes.get("style"):
            patches += style_patches(source, style.value_start, style.end, turn)
    return Tags(patches, foreign)


def foreign_patches(
    source: str, foreign: Sequence[Node], slots: Sequence[Slot], translations: Translations, target: Language
) -> Iterator[Patch]:
    """An element that names a third language, such as a Latin motto, keeps its tag only with its words."""
    changed = sorted(
        (slot.start, index)
        for index, (slot, text) in enumerate(zip(slots, translations, strict=True))
        if foreign and slot.segment.kind != "alt" and changes([slot.segment], [text])
    )
    pairs = {span[0]: (index, mark) for _, index in changed for mark, span in slots[index].spans.items()}
    for node in foreign:
        if node.token.start in pairs:
            index, mark = pairs[node.token.start]
            is_translated = _words_in(mark, slots[index].segment.text) != _words_in(
                mark, translations[index] or ""
            )
        else:
            is_translated = bisect_left(changed, (node.token.start,)) < bisect_left(changed, (node.end,))
        yield from retagged(source, node.token, target) if is_translated else ()


def _words_in(mark: str, tagged: str) -> list[str]:
    return re.findall(
        r"\w+", markup.plain(tagged.partition(f"<{mark}>")[2].partition(f"</{mark}>")[0]).casefold()
    )


def is_right_to_left(tag: str) -> bool:
    try:
        return language(tag).right_to_left
    except InputError:
        return False


def retagged(source: str, tag: Token, target: Language) -> Iterator[Patch]:
    """Changes the attributes that the tag has."""
    yield from (set_attribute(source, tag, name, target.tag) for name in _LANG if tag.get(name))
    if tag.get("dir") in ("ltr", "rtl"):
        yield set_attribute(source, tag, "dir", direction(target))


def set_attribute(source: str, tag: Token, name: str, value: str) -> Patch:
    if name not in tag.attributes:
        position = tag.start + 1 + len(tag.name)
        return Patch(position, position, f' {name}="{value}"')
    _, name_start, start, end = tag.attributes[name]
    if start == end:
        return Patch(name_start, end, f' {name}="{value}"')
    quote = source[start] if source[start] in "'\"" else ""
    return Patch(start, end, quote + value + quote)


def direction(target: Language) -> str:
    return "rtl" if target.right_to_left else "ltr"


def _page_patches(source: str, tag: Token, target: Language, xml: bool) -> Iterator[Patch]:
    present = [name for name in _LANG if name in tag.attributes]
    for name in present or (_LANG if xml else ["lang"]):
        yield set_attribute(source, tag, name, target.tag)
    if target.right_to_left or tag.get("dir") == "rtl":
        yield set_attribute(source, tag, "dir", direction(target))


def _base(tag: Token) -> str:
    return (tag.get("lang") or tag.get("xml:lang")).replace("_", "-").partition("-")[0]
