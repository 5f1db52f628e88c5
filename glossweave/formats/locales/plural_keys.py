"""Plurals that are spread over members: Rails' `one:` and `other:`, i18next's `_one`, an array's items."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from glossweave.formats.json_strings import Node, Path
from glossweave.formats.locales import messages, plurals
from glossweave.formats.locales.members import Members
from glossweave.formats.locales.placeholders import ICU_CHOICE
from glossweave.formats.locales.plural_tables import i18next_slots
from glossweave.formats.locales.plurals import CATEGORIES, Case
from glossweave.formats.splice import Patch
from glossweave.text.languages import Language

# "numbered" is i18next before version 21: key and key_plural, or key_0, key_1 and so on.
Style = Literal["nested", "suffix", "numbered", "array"]

_SUFFIXED = re.compile(rf"(?s)(.+)_({'|'.join(CATEGORIES)}|plural|[0-5])")
_COUNT = re.compile(r"[{<%]\s*count\b")
_NUMBER = re.compile(r"%(?:\d\$)?l*[dinsu]\b|[{(%:]\s*(?:count|n|num|number|0)\b")


@dataclass(frozen=True)
class Family:
    """Keys that may be the forms of one plural."""

    path: Path
    style: Style
    members: Mapping[str, Node]  # by category
    counts_from_zero: bool = False  # even two numbered forms end in _0 and _1

    @property
    def general(self) -> Node:
        return self.members["other"]

    def is_plural(self, tree: Members, languages: Sequence[Language]) -> bool:
        """`type_one`, `type_two` and `type_other` need not be one, nor `male`, `female` and `other`."""
        values = [node.value or "" for node in self.members.values()]
        if "other" not in self.members or any(re.search(ICU_CHOICE, value) for value in values):
            return False
        if self.style == "array":
            return True
        alone = len(values) == 1
        siblings = tree.children[self.path] if self.style == "nested" else []
        if any(node.path[-1] in CATEGORIES and node.value is None for node in siblings):
            return False
        crowded = len(siblings) > len(values)
        if any(map(_COUNT.search, values)):
            return not (alone and crowded)
        known = [{case.name for case in plurals.cases(language, self._ordinal)} for language in languages]
        names = {*self.members, "zero"}
        return (
            not alone and not crowded and any(names == {*each, "zero"} for each in [*known, {"one", "other"}])
        )

    def cases(self, target: Language, is_used: Callable[[Node], bool]) -> list[Case]:
        """The target's forms, and those of the source that something else relies on."""
        if self.style == "numbered":
            return list(i18next_slots(target))
        if self.style == "array":
            return plurals.everyday_slots(target)
        has_zero = "zero" in self.members and "zero" not in {case.name for case in plurals.cases(target)}
        needed = {case.name: case for case in plurals.cases(target, self._ordinal, (0,) * has_zero)}
        for name, node in self.members.items():
            if name == "zero" or is_used(node):
                needed.setdefault(name, Case(name, (CATEGORIES.index(name),)))
        return [needed[name] for name in CATEGORIES if name in needed]

    def patches(
        self, tree: Members, values: Mapping[str, str], quote: Callable[[Node, str], str]
    ) -> Iterator[Patch]:
        """Makes the members those of `values`, once the `surplus` is gone."""
        if self.style == "array":
            yield from self._item_patches(tree, list(values.values()), quote)
            return
        names = self._names(list(values))
        *others, last = values
        present = {node.path[-1]: node for node in self.members.values() if node is not self.general}
        staying = {slot: present[names[slot]] for slot in others if names[slot] in present}
        staying[last] = self.general
        waiting: list[str] = []
        for slot, value in values.items():
            if slot not in staying:
                key = tree.renamed(self.general, names[slot]) + tree.colon(self.general)
                waiting.append(key + quote(self.general, value))
                continue
            node = staying[slot]
            yield tree.before(node, waiting)
            yield Patch(node.start, node.end, quote(node, value))
            waiting = []
        if self.general.key:
            yield Patch(*self.general.key, tree.renamed(self.general, names[last]))

    def surplus(self, slots: Sequence[str]) -> list[Node]:
        """The members that the target lacks. The general one stays, so that new ones have a neighbour."""
        others = [node for node in self.members.values() if node is not self.general]
        if self.style == "array":
            return others if len(slots) == 1 else []
        needed = list(self.paths(slots).values())[:-1]
        return [node for node in others if node.path not in needed]

    def paths(self, slots: Sequence[str]) -> dict[str, Path]:
        """Where each of the target's forms stands."""
        if self.style == "array":
            return {slot: (*self.path, index) for index, slot in enumerate(slots)}
        return {slot: (*self.general.path[:-1], name) for slot, name in self._names(slots).items()}

    def _item_patches(
        self, tree: Members, values: Sequence[str], quote: Callable[[Node, str], str]
    ) -> Iterator[Patch]:
        one, other = self.members.values()
        if len(values) > 1:
            yield Patch(one.start, one.end, quote(one, values[0]))
        yield tree.before(other, [quote(other, value) for value in values[1:-1]])
        yield Patch(other.start, other.end, quote(other, values[-1]))

    @property
    def _ordinal(self) -> bool:
        return self.style == "suffix" and str(self.path[-1]).endswith("_ordinal")

    def _names(self, slots: Sequence[str]) -> dict[str, str]:
        if self.style == "nested":
            return {slot: slot for slot in slots}
        endings = [f"_{slot if self.style == 'suffix' else index}" for index, slot in enumerate(slots)]
        if self.style == "numbered" and len(slots) == 2 and not self.counts_from_zero:
            endings = ["", "_plural"]
        return {slot: f"{self.path[-1]}{ending}" for slot, ending in zip(slots, endings, strict=True)}


def stem(path: Path) -> Path:
    """The same for all forms of a plural, in any language."""
    if not path or isinstance(path[-1], int):
        return path[:-1]
    while suffixed := _SUFFIXED.fullmatch(str(path[-1])):
        path = (*path[:-1], suffixed[1])
    return path[:-1] if path[-1] in CATEGORIES else path


def families(strings: Sequence[Node], target: Language | None = None) -> list[Family]:
    """Given the file's own language as `target`, numbered keys are read too."""
    last = {node.path: node for node in strings}
    slots = i18next_slots(target) if target else ()
    found: dict[tuple[Path, Style], dict[str, Node]] = defaultdict(dict)
    for path, node in last.items():
        name = path[-1] if path and isinstance(path[-1], str) else ""
        suffixed = _SUFFIXED.fullmatch(name)
        base, ending = ((*path[:-1], suffixed[1]), suffixed[2]) if suffixed else ((), "")
        if name in CATEGORIES:
            found[path[:-1], "nested"][name] = node
        elif ending in CATEGORIES:
            found[base, "suffix"][ending] = node
        elif ending == "plural" and base in last:
            names = [slot.name for slot in slots] if len(slots) == 2 else ["one", "other"]
            found[base, "numbered"].update(zip(names, [last[base], node], strict=True))
        elif ending.isdigit() and int(ending) < len(slots):
            found[base, "numbered"][slots[int(ending)].name] = node
    return [Family(path, style, members) for (path, style), members in found.items()]


def plural_arrays(tree: Members) -> list[Family]:
    """The source's pairs such as ["%d tag", "%d tags"]. Once one is beyond doubt, all counted pairs are."""
    pairs = {
        path: items
        for path, items in _string_arrays(tree)
        if len(items) == 2 and _NUMBER.search(items[1].value or "")
    }
    sure = {
        path
        for path, (one, other) in pairs.items()
        if messages.are_inflected(one.value or "", other.value or "")
    }
    return [
        Family(path, "array", {"one": one, "other": other})
        for path, (one, other) in pairs.items()
        if path in sure or (sure and _NUMBER.search(one.value or ""))
    ]


def finished_arrays(tree: Members, target: Language) -> list[Family]:
    """The arrays of a target file that may be plurals, with their items as gettext numbers the forms."""
    names = [slot.name for slot in plurals.everyday_slots(target)]
    return [
        Family(path, "array", dict(zip(names, items, strict=False)))
        for path, items in _string_arrays(tree)
        if len(items) <= len(CATEGORIES)
    ]


def _string_arrays(tree: Members) -> Iterator[tuple[Path, list[Node]]]:
    for path, items in tree.children.items():
        if path and all(item.key is None and item.value is not None for item in items):
            yield path, items
