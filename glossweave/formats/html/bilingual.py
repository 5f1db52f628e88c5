"""Each text of a page followed by its translation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from glossweave.formats.html.language_tags import direction
from glossweave.formats.html.reader import Place
from glossweave.formats.html.structure import LANGUAGE_ATTRIBUTES
from glossweave.formats.html.tokens import Token, tokenize
from glossweave.formats.html.tree import build_tree
from glossweave.formats.html.vocabulary import HEADINGS, OBJECTS, ONE_LINE, is_marker, names
from glossweave.formats.part import on_one_line
from glossweave.formats.splice import Code, Lines, Patch, Slot, splice
from glossweave.text.languages import Language

# A second one would run, play or be submitted again.
_ONCE = (OBJECTS - {"svg", "picture"}) | names("script style iframe embed input")
_ONE_HEADING = names("hgroup nav summary legend")


def bilingual_slots(
    source: str, slots: Sequence[Slot], places: Mapping[int, Place], target: Language, xml: bool
) -> Iterator[Slot]:
    tags = f' {"xml:lang" if xml else "lang"}="{target.tag}" dir="{direction(target)}"'
    covered = 0
    for slot in slots:
        place = places.get(slot.start)
        if slot.start < covered:  # it is written only in the translation that holds it
            yield slot
        elif place is None or any(_has_one_line(node.token) for node in place.around):
            yield on_one_line(slot, source)
        else:
            yield _in_two_blocks(slot, source, place, tags, xml)
        covered = max(covered, slot.end)


def _has_one_line(tag: Token) -> bool:
    return tag.name in ONE_LINE or (tag.name == "nav" and "epub:type" in tag.attributes)


def _may_repeat(place: Place) -> bool:
    tag = place.around[-1].token
    is_alone = any(node.token.name in _ONE_HEADING for node in place.around)
    return place.is_whole and (tag.name == "p" or tag.name in HEADINGS) and not (is_alone or is_marker(tag))


def _in_two_blocks(slot: Slot, source: str, place: Place, tags: str, xml: bool) -> Slot:
    """A paragraph or heading is repeated. Elsewhere a second element would change a list or a table."""
    block = place.around[-1]
    rest = source[slot.end : block.end] if _may_repeat(place) else None
    if rest is not None and _copied(rest, xml, is_edge=True) == rest:
        opening = _copied(source[block.token.start : slot.start], xml, is_edge=True)
        name_end = 1 + len(block.token.name)
        # The source's own end tags now close the copy.
        before, after = source[slot.start : block.end] + opening[:name_end] + tags + opening[name_end:], ""
    else:
        before, after = f"{source[slot.start : slot.end]}<br{'/' * xml}><span{tags}>", "</span>"

    def write(parts: Sequence[str | Code]) -> str:
        return before + _copied(slot.write(parts), xml) + after

    return replace(slot, write=write)


def _copied(markup: str, xml: bool, is_edge: bool = False) -> str:
    """Without what may stand only once in a page. A picture at the edge is not shown twice."""
    cuts = []
    for node in build_tree(tokenize(markup, 0, len(markup), xml), Lines(""), xml).walk():
        tag = node.token
        is_page_number = is_marker(tag) and "pagebreak" in tag.get("epub:type") + tag.get("role")
        if tag.name in _ONCE or is_page_number or (is_edge and tag.name in ("img", "svg", "picture")):
            cuts.append(Patch(tag.start, node.end, ""))
            continue
        dropped = ["id", "xml:id", "accesskey", *(["name"] if tag.name == "a" else [])]
        dropped += LANGUAGE_ATTRIBUTES if is_edge and tag.name != "bdo" else ()
        cuts += [
            Patch(found.start, found.end, "") for name, found in tag.attributes.items() if name in dropped
        ]
    return splice(markup, [], [], cuts)
