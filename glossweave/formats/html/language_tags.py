"""A page's `lang` and `dir`, set for the target language."""

from collections.abc import Iterator

from glossweave.formats.base import ParseOptions
from glossweave.formats.html.structure import names_language
from glossweave.formats.html.tokens import Token
from glossweave.formats.html.tree import Node
from glossweave.formats.splice import Patch
from glossweave.text.languages import Language

_LANG = ("lang", "xml:lang")


def language_patches(source: str, root: Node, options: ParseOptions, xml: bool) -> Iterator[Patch]:
    """An element that names a third language, such as a Latin motto, keeps its tags."""
    elements = [node for node in root.walk() if node.token.kind == "start"]
    sources = {options.source.base} if options.source else set()
    sources |= {_base(node.token) for node in elements if node.token.name in ("html", "body")}
    for node in elements:
        tag = node.token
        if tag.name == "html":
            yield from _page_patches(source, tag, options.target, xml)
        elif names_language(tag) and "content" in tag.attributes:
            separator = "_" if tag.get("property") else "-"
            yield set_attribute(source, tag, "content", options.target.tag.replace("-", separator))
        elif node.prose and _base(tag) in {"", *sources} and tag.name not in ("bdo", "link", "input"):
            yield from retagged(source, tag, options.target)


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


def direction(language: Language) -> str:
    return "rtl" if language.right_to_left else "ltr"


def _page_patches(source: str, tag: Token, target: Language, xml: bool) -> Iterator[Patch]:
    present = [name for name in _LANG if name in tag.attributes]
    for name in present or (_LANG if xml else ["lang"]):
        yield set_attribute(source, tag, name, target.tag)
    if target.right_to_left or tag.get("dir") == "rtl":
        yield set_attribute(source, tag, "dir", direction(target))


def _base(tag: Token) -> str:
    return (tag.get("lang") or tag.get("xml:lang")).replace("_", "-").partition("-")[0]
