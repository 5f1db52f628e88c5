"""The plural forms that a language needs, and the numbers that each covers."""

import gettext
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import NamedTuple

from babel.messages.plurals import get_plural

from glossweave.text.languages import Language

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

_SAMPLES = (*range(201), 1000, 10_000, 100_000, 1_000_000, 2_000_000)
_FRACTIONS = (0.5, 1.5, 2.5)
_MOST_SLOTS = 20


class Case(NamedTuple):
    name: str
    numbers: tuple[float, ...] = ()

    @property
    def single(self) -> bool:
        """Whether it stands for one number, which a word can then replace."""
        return len(self.numbers) == 1 and isinstance(self.numbers[0], int)

    @property
    def rare(self) -> bool:
        """Whether it is only for fractions or millions. People and older libraries leave such forms out."""
        return not any(isinstance(number, int) and number < 1000 for number in self.numbers)

    @property
    def example(self) -> str:
        later = [number for number in self.numbers[2:] if number > 20]
        return ", ".join(map(str, [*self.numbers[:2], *later[:1]]))


@cache
def cases(language: Language, ordinal: bool = False, without: tuple[float, ...] = ()) -> tuple[Case, ...]:
    """CLDR's categories. Those that cover nothing once `without` have their own wording are left out."""
    category_of = language.locale.ordinal_form if ordinal else language.locale.plural_form
    numbers: dict[str, list[float]] = defaultdict(list)
    for number in _SAMPLES:
        numbers[category_of(number)] += [] if number in without else [number]
    for fraction in () if ordinal else _FRACTIONS:
        if category_of(fraction) not in numbers:
            numbers[category_of(fraction)] = [
                n for n in _FRACTIONS if category_of(n) == category_of(fraction)
            ]
    return tuple(Case(name, tuple(numbers[name])) for name in CATEGORIES if numbers[name] or name == "other")


def apple_cases(language: Language, has_zero: bool) -> list[Case]:
    """Apple lets any language word zero by itself, so a source's `zero` stays."""
    usual = cases(language)
    if not has_zero or usual[0].name == "zero":
        return list(usual)
    return [Case("zero", (0,)), *cases(language, without=(0,))]


def source_case(case: Case, variables: Mapping[str, Collection[str]]) -> str:
    """The source's case to translate from. "One file" will not do for a form that also covers 21."""
    general = "other" if "other" in variables else list(variables)[-1]
    if case.name in variables and (case.single or set(variables[case.name]) >= set(variables[general])):
        return case.name
    return general


class Rule(NamedTuple):
    """gettext's way: a formula picks one of several numbered slots."""

    header: str
    slots: tuple[Case, ...]

    def closest(self, slot: Case) -> Case:
        """The slot of this rule that covers most of what a slot of another rule does."""
        return max(reversed(self.slots), key=lambda own: len({*own.numbers} & {*slot.numbers}))


@cache
def gettext_rule(language: Language, header: str = "") -> Rule:
    """The rule in that Plural-Forms header if it is a valid one, else the language's usual rule."""
    try:
        found = re.search(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)", header)
        if found and 0 < int(found[1]) <= _MOST_SLOTS:
            return Rule(header, _slots(language, int(found[1]), gettext.c2py(found[2])))
    except (ValueError, ZeroDivisionError, IndexError):
        pass
    usual = get_plural(language.locale)
    return Rule(usual.plural_forms, _slots(language, usual.num_plurals, gettext.c2py(usual.plural_expr)))


def everyday_slots(language: Language) -> list[Case]:
    """The numbered forms of libraries that copied gettext's rules before those knew of millions."""
    return [slot for slot in gettext_rule(language).slots if not slot.rare]


def numbered_slots(language: Language, formula: str) -> tuple[Case, ...]:
    """The forms among which a formula in gettext's syntax picks."""
    slot_of = gettext.c2py(formula)
    return _slots(language, max(map(slot_of, _SAMPLES)) + 1, slot_of)


def rare_forms(language: Language) -> list[str]:
    return [case.name for case in cases(language) if case.rare]


def _slots(language: Language, count: int, slot_of: Callable[[int], int]) -> tuple[Case, ...]:
    numbers: list[list[int]] = [[] for _ in range(count)]
    for number in _SAMPLES:
        numbers[slot_of(number)].append(number)
    slots: dict[str, Case] = {}
    for index, covered in enumerate(numbers):
        name = Counter(map(language.locale.plural_form, covered)).most_common(1)[0][0] if covered else "other"
        name = f"{name}{index}" if name in slots else name
        slots[name] = Case(name, tuple(covered))
    return tuple(slots.values())
