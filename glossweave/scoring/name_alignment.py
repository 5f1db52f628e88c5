"""Finds how each mention of a name is rendered, from the two texts alone.

A rendering is a word that looks like a name, and that either is spelt much like the name or turns up
where the name does and seldom elsewhere.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from glossweave.terms.mining_unspaced import FUNCTION_CHARACTERS, KATAKANA_WORD
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.terms.vocabulary import PRONOUNS, TITLES, is_rare
from glossweave.terms.words import Words, fold, is_unspaced, prose, unaccented
from glossweave.text.languages import Language
from glossweave.text.scripts import HAN

_ALIKE = 0.66  # of two spellings, from 0 to 1
_CHANCE = 0.01  # the most that a word's meetings with a name may be owed to it
_RUN = re.compile(f"{KATAKANA_WORD}|[{HAN}]{{2,}}")
_GRAMMAR = frozenset("的了说說是在和就也又们們")
_is_han = re.compile(f"[{HAN}]").match
_UNSPACED_TITLE = re.compile("|".join(filter(is_unspaced, sorted(TITLES, key=len, reverse=True))))


class Unit(NamedTuple):
    """A place in a translation where a name may stand."""

    text: str
    start: int
    end: int


class NameMention(NamedTuple):
    name: str
    segment: int
    rendering: str  # empty if none was found


def align_names(
    pairs: Sequence[tuple[str, str]], names: Sequence[str], source: Language | None, target: Language
) -> list[NameMention]:
    """Every mention, in reading order."""
    record = TermRecord((Term(source=name, target=name, kind="person") for name in names), source, target)
    mentioned = [[mention.term.source for mention in record.mentions(text)] for text, _ in pairs]
    # A name of two or three Chinese characters becomes several words.
    whole_runs = source is not None and not source.spaced
    units = _units([prose(translation) for _, translation in pairs], target, whole_runs)
    if whole_runs and target.spaced:  # names that were left in their own script
        for (_, translation), places in zip(pairs, units, strict=True):
            left = record.mentions(translation) if not translation.isascii() else []
            places += [Unit(m.term.source, m.start, m.end) for m in left if is_unspaced(m.term.source)]
    evidence = _Evidence(mentioned, units)
    return [
        NameMention(name, index, rendering)
        for index, (here, places) in enumerate(zip(mentioned, units, strict=True))
        for name, rendering in zip(here, evidence.linked(here, places), strict=True)
    ]


def _units(texts: list[str], target: Language, whole_runs: bool) -> list[list[Unit]]:
    rows = [Words(text) for text in texts]
    lower = Counter(word for row in rows for word in row.words if not word[0].isupper())
    inside = Counter(
        word
        for row in rows
        for index, word in enumerate(row.words)
        if word[0].isupper() and not row.opens_sentence(index)
    )
    caseless = target.script not in ("Latn", "Cyrl", "Grek", "Armn")

    @cache
    def is_name(word: str) -> bool:
        if len(word) < 2 or is_unspaced(word) or fold(word) in TITLES or fold(word) in PRONOUNS:
            return False
        return (caseless and target.spaced) or (word[0].isupper() and inside[word] * 3 >= lower[word.lower()])

    found = []
    for text, row in zip(texts, rows, strict=True):
        units: list[Unit] = []
        for index, word in enumerate(row.words):
            follows = bool(units) and whole_runs and units[-1].end == index and row.gaps[index] in (" ", "-")
            if follows and (is_name(word) or row.gaps[index] == "-" or (word.istitle() and len(word) > 1)):
                units[-1] = Unit(row.text(units[-1].start, index + 1), units[-1].start, index + 1)
            elif is_name(word):
                units.append(Unit(word, index, index + 1))
        found.append(units if target.spaced else [*units, *_character_units(text, len(row))])
    return found


def _character_units(text: str, offset: int) -> Iterator[Unit]:
    """A run of katakana is one word. Of Han characters, any two to five in a row may be."""
    for run in _RUN.finditer(
        _UNSPACED_TITLE.sub(lambda title: " " * len(title[0]) if _is_han(title[0]) else title[0], text)
    ):
        word, at = run[0], offset + run.start()
        if not _is_han(word):
            yield from [Unit(word, at, at + len(word))] if word not in TITLES else []
            continue
        for start in range(len(word) - 1):
            for end in range(start + 2, min(start + 5, len(word)) + 1):
                if word[start] not in FUNCTION_CHARACTERS and _GRAMMAR.isdisjoint(word[start:end]):
                    yield Unit(word[start:end], at + start, at + end)


class _Evidence:
    def __init__(self, mentioned: list[list[str]], units: list[list[Unit]]) -> None:
        self._segments = len(mentioned)
        self._names = Counter(name for here in mentioned for name in set(here))
        self._words: Counter[str] = Counter()
        self._together: dict[str, Counter[str]] = defaultdict(Counter)
        for here, places in zip(mentioned, units, strict=True):
            texts = dict.fromkeys(unit.text for unit in places).keys()
            self._words.update(texts)
            for name in set(here):
                self._together[name].update(texts)
        self._usual = {name: self._commonest(name) for name in self._names}
        self._owners = {usual: name for name in reversed(self._by_strength()) if (usual := self._usual[name])}
        self._merit = lru_cache(maxsize=None)(self._merit_of)

    def linked(self, names: list[str], units: list[Unit]) -> list[str]:
        """Each place serves one mention, and the surest links are made first."""
        links = [
            (self._merit(name, unit.text), name, unit) for name in dict.fromkeys(names) for unit in units
        ]
        due, taken = Counter(names), set[int]()
        found: dict[str, list[Unit]] = defaultdict(list)
        for merit, name, unit in sorted((link for link in links if link[0]), key=lambda link: -link[0]):
            # Once a name is found, its other mentions may be pronouns: they take only a like spelling.
            spare = len(found[name]) < due[name] and (merit > 1 or not found[name])
            if spare and taken.isdisjoint(span := range(unit.start, unit.end)):
                taken.update(span)
                found[name].append(unit)
        in_order = {name: iter(sorted(places, key=lambda unit: unit.start)) for name, places in found.items()}
        return [next((unit.text for unit in in_order.get(name, ())), "") for name in names]

    def _dice(self, name: str, word: str) -> float:
        return 2 * self._together[name][word] / (self._names[name] + self._words[word])

    def _by_strength(self) -> list[str]:
        return sorted(self._names, key=lambda name: -self._dice(name, self._usual[name]))

    def _attracts(self, name: str, word: str) -> bool:
        meetings = self._together[name][word]
        by_chance = (self._names[name] / self._segments) ** meetings
        return (
            meetings > 1
            and meetings >= 0.6 * self._words[word]
            and (by_chance < _CHANCE or self._dice(name, word) > 0.9)
        )

    def _commonest(self, name: str) -> str:
        likely = (
            word
            for word, meetings in self._together[name].items()
            if meetings > 1 or not _is_han(word) or word == name
        )
        words = [word for word in likely if self._attracts(name, word) or _likeness(name, word) >= _ALIKE]
        best = max(words, key=lambda word: self._dice(name, word) + _likeness(name, word), default="")
        if not _is_han(best):
            return best
        # Its pieces are at least as common as the name itself.
        least = 0.8 * self._dice(name, best)
        return max((word for word in words if best in word and self._dice(name, word) >= least), key=len)

    def _merit_of(self, name: str, word: str) -> float:
        usual = self._usual[name]
        if word == usual:
            return 3 + self._dice(name, word)
        share = self._together[name][word] / self._words[word]
        if share < 0.3 or self._owners.get(word, name) != name:
            return 0
        if _is_han(word) and word != name:
            # Its ends are unknown, so only the usual length is tried: character for character.
            if len(word) != len(usual):
                return 0
            same = sum(map(str.__eq__, word, usual)) / len(word)
            return (
                1 + same
                if same > 0.5
                else share * (1 + same) / 2
                if same and (share == 1 or self._attracts(name, word))
                else 0
            )
        likeness = max(_likeness(name, word), _likeness(usual, word))
        if likeness >= _ALIKE:
            return 1 + likeness
        drawn = self._attracts(name, word) and is_rare(word)
        return share * (1 + likeness) / 2 if drawn or (likeness >= 0.5 and share == 1) else 0


def _likeness(one: str, other: str) -> float:
    return Indel.normalized_similarity(unaccented(fold(one)), unaccented(fold(other)))
