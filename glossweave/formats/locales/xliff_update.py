"""An XLIFF target gains the units that it lacks and the sources that have changed, as with msgmerge."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Protocol

from glossweave.formats.locales.outline import Merge, Part
from glossweave.formats.locales.xliff_plurals import Plural
from glossweave.formats.locales.xliff_units import Pair
from glossweave.formats.locales.xml_files import children, inside, retagged
from glossweave.formats.splice import LINE_END, Patch, newline_of
from glossweave.formats.xml_events import Element


class File(Protocol):
    source: str
    root: Element
    pairs: Mapping[str, Pair]
    plurals: Mapping[str, Plural]

    def is_finished(self, pair: Pair) -> bool: ...


def free_ids(ours: File, theirs: File) -> Iterator[Patch]:
    """Gives each of our units that they lack an id that they do not use. Symfony's are mere numbers."""
    taken = {pair.unit.attributes.get("id") for pair in theirs.pairs.values()}
    for key, pair in ours.pairs.items():
        id = pair.unit.attributes.get("id")
        if key not in theirs.pairs and id in taken and "resname" in pair.unit.attributes:
            while id in taken:
                id = f"{id}-new"
            taken.add(id)
            yield retagged(ours.source, pair.unit, {"id": id})


def updates(ours: File, theirs: File, dropped: Collection[str], settled: Collection[str]) -> Iterator[Patch]:
    """The patches for their text. `ours` holds no other language's targets.

    The units under the `settled` keys keep their sources.
    """
    mine, own = _units(ours), _units(theirs)
    replaced, newline = set(), newline_of(theirs.source)
    for name in mine.keys() & own.keys():
        pairs = list(zip(mine[name], own[name], strict=False))
        is_cut_alike = len(mine[name]) == len(own[name]) and all(
            a.source.local == b.source.local for a, b in pairs
        )
        is_ahead = any(map(ours.is_finished, mine[name])) and not any(map(theirs.is_finished, own[name]))
        if is_ahead or (not is_cut_alike and _words(mine[name]) != _words(own[name])):
            replaced.add(name)
        elif is_cut_alike and name not in settled:
            for new, old in pairs:
                yield from _new_source(ours, new, theirs, old, newline)
    gone = {key for key in dropped if key not in ours.pairs and key not in ours.plurals}
    merge = Merge(
        ours.source,
        theirs.source,
        lambda part: part.name in replaced,
        lambda part: part.name not in own,
        lambda part: part.key in gone,
    )
    yield from merge.patches(_outline(ours, mine), _outline(theirs, own))


def _new_source(ours: File, new: Pair, theirs: File, old: Pair, newline: str) -> Iterator[Patch]:
    """A target's state no longer vouches for it once the source has changed."""
    if _words([new]) == _words([old]) and _codes(new) == _codes(old):
        return
    for name in ("source", "seg-source"):
        for mine, own in zip(children(new.element, name), children(old.element, name), strict=False):
            yield Patch(own.start, own.end, LINE_END.sub(newline, ours.source[mine.start : mine.end]))
    if old.stateful and theirs.is_finished(old) and old.state not in ("new", "initial"):
        if old.stateful is old.element:
            yield retagged(theirs.source, old.element, {"state": "translated", "subState": None})
        else:
            yield retagged(theirs.source, old.element, {"approved": None})
            yield retagged(theirs.source, old.stateful, {"state": "needs-review-translation"})


def _words(pairs: list[Pair]) -> str:
    return "".join("".join(pair.source.text for pair in pairs).split())


def _codes(pair: Pair) -> list[tuple[str, str | None]]:
    return [(each.local, each.attributes.get("id")) for each in pair.source.walk()]


def _units(file: File) -> dict[str, list[Pair]]:
    """The pairs of each unit, under the key of its first."""
    grouped = (list(group) for _, group in groupby(file.pairs.items(), lambda item: item[1].unit.start))
    return {group[0][0]: [pair for _, pair in group] for group in grouped}


def _outline(file: File, units: Mapping[str, list[Pair]]) -> Part:
    """Groups do not count, but for those that make a plural: two files may group their units differently."""
    plural_of = {pair.unit: key for key, plural in file.plurals.items() for pair in plural.members.values()}
    elements = children(file.root, "file")
    parts: dict[Element, list[Part]] = {element: [] for element in elements}
    groups = set()
    remaining = iter(elements)
    element = next(remaining, file.root)
    for name, (pair, *_) in units.items():
        unit, key = pair.unit, plural_of.get(pair.unit, name)
        while unit.start > element.end:
            element = next(remaining)
        if not pair.group:
            parts[element].append(Part(name, unit.start, unit.end, key=key, value=(unit.start, unit.end)))
        elif pair.group not in groups:
            groups.add(pair.group)
            parts[element].append(Part(key, pair.group.start, pair.group.end, key=key))
    files = []
    for element, held in parts.items():
        for body in children(element, "body")[:1]:
            held = [Part("body", body.start, body.end, held, inside=inside(body))]
        names = element.attributes.get("original") or element.attributes.get("id", "")
        files.append(
            Part(names * (len(elements) > 1), element.start, element.end, held, inside=inside(element))
        )
    return Part("", file.root.start, file.root.end, files, inside=inside(file.root))
