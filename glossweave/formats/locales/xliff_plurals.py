"""Plurals that are spread over XLIFF units: gettext's groups, and the ids that Xcode exports."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from glossweave.formats.locales import plurals
from glossweave.formats.locales.entries import unique
from glossweave.formats.locales.plurals import CATEGORIES, Case
from glossweave.formats.locales.xliff_units import Pair
from glossweave.formats.locales.xml_files import start_tag, with_attributes
from glossweave.formats.splice import Patch, space_before
from glossweave.text.languages import Language

_FORM = f"({'|'.join(CATEGORIES)})"
_APPLE_ID = re.compile(rf"(?s)(.*:dict/){_FORM}(:dict/:string)|(.*\|==\|(?:.*\.)?plural\.){_FORM}()")


@dataclass(frozen=True)
class Plural:
    members: Mapping[str, Pair]  # by category, or in gettext's way by number
    is_numbered: bool

    @property
    def wordings(self) -> Mapping[str, Pair]:
        """The source's, by category."""
        pairs = list(self.members.values())
        return {"one": pairs[0], "other": pairs[-1]} if self.is_numbered else self.members

    def cases(self, target: Language) -> Sequence[Case]:
        if self.is_numbered:
            return plurals.everyday_slots(target)
        return plurals.apple_cases(target, "zero" in self.members)

    def holders(self, target: Language) -> Mapping[str, Pair]:
        """The unit for each of the target's forms that has one."""
        if not self.is_numbered:
            return self.members
        return dict(zip([case.name for case in self.cases(target)], self.members.values(), strict=False))

    def additions(self, source: str, target: Language) -> Iterator[Patch]:
        """Units for the forms that the source language does not have."""
        model, present = self.wordings["other"], self.holders(target)
        unit, space = model.unit, space_before(source, model.unit.start)
        inner = space_before(source, model.source.start) + source[model.source.start : model.source.end]
        rest = inner + space_before(source, unit.inner_end) + source[unit.inner_end : unit.end]
        for index, case in enumerate(self.cases(target)):
            if case.name in present:
                continue
            names = {
                name: _numbered(value, index) if self.is_numbered else _for_form(value, case.name)
                for name, value in unit.attributes.items()
                if name in ("id", "resname")
            }
            text = with_attributes(start_tag(source, unit), {**names, "approved": None}) + rest
            yield (
                Patch(unit.end, unit.end, space + text)
                if self.is_numbered
                else Patch(unit.start, unit.start, text + space)
            )


def find_plurals(pairs: Mapping[str, Pair]) -> dict[str, Plural]:
    """By the key of their first unit, less its form."""
    found: dict[tuple[str, bool], dict[str, Pair]] = {}
    first_keys: dict[int, str] = {}
    for key, pair in pairs.items():
        if pair.group:
            first_keys.setdefault(pair.group.start, re.sub(r"\[0\](?: \[\d+\])?$", "[]", key))
    group_keys = dict(zip(first_keys, unique(list(first_keys.values())), strict=True))
    for key, pair in pairs.items():
        if pair.group:
            members = found.setdefault((group_keys[pair.group.start], True), {})
            members[str(len(members))] = pair
        elif named := _APPLE_ID.fullmatch(key):
            found.setdefault((_for_form(key, "*"), False), {})[named[2] or named[5]] = pair
    return {
        key: Plural(members, is_numbered)
        for (key, is_numbered), members in found.items()
        if (is_numbered or "other" in members) and not all(pair.locked for pair in members.values())
    }


def _for_form(id: str, form: str) -> str:
    named = _APPLE_ID.fullmatch(id)
    return f"{named[1] or named[4]}{form}{named[3] or ''}" if named else f"{id}.{form}"


def _numbered(id: str, index: int) -> str:
    return re.sub(r"(?:\[\d+\])?$", f"[{index}]", id, count=1)
