"""Translations that stand under another segment's id: a run that slipped, or two that changed places."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from glossweave.checks.numbers import numbers_in
from glossweave.checks.prose import Prose

_EVIDENCE = 7.0  # how much better another arrangement must fit, roughly in log odds
_MOST_SUSPECTS = 40


@dataclass(frozen=True)
class _Outline:
    """What survives translation."""

    size: float
    anchors: frozenset[str]  # numbers, names and other longer words
    asks: bool
    finished: bool

    @classmethod
    def of(cls, prose: Prose, scale: float = 1.0) -> "_Outline":
        names = (word for word in prose.vocabulary if len(word) > 3 and not word.islower())
        anchors = frozenset((*names, *numbers_in(prose.text)))
        return cls(prose.size * scale + 4, anchors, prose.ending in ("?", "？", "؟"), prose.finished)

    def fit(self, target: "_Outline") -> float:
        variance = 0.015 + 3.0 / min(self.size, target.size)
        misfit = min(math.log(target.size / self.size) ** 2 / (2 * variance), 5.0)
        shared = min(len(self.anchors & target.anchors), 3)
        return 2.5 * shared - misfit - 2.0 * (self.asks != target.asks) - (self.finished != target.finished)


def misplaced(sources: Sequence[Prose], targets: Sequence[Prose | None], ratio: float) -> set[int]:
    """The positions whose translation belongs to another source."""
    if len(sources) < 2:
        return set()
    due = [_Outline.of(source, ratio) for source in sources]
    given = {index: _Outline.of(target) for index, target in enumerate(targets) if target and target.words}
    own = {index: due[index].fit(outline) for index, outline in given.items()}

    def gain(index: int, other: int) -> float:
        """How much better this translation fits the other source than its own."""
        if index not in given or not 0 <= other < len(due):
            return 0.0
        return due[other].fit(given[index]) - own[index]

    wrong = set(_copies(sources, targets, own))
    for offset in (-2, -1, 1, 2):
        wrong.update(_runs([gain(index, index + offset) for index in range(len(due))]))
    suspects = sorted(own, key=own.__getitem__)[:_MOST_SUSPECTS]
    for one, other in combinations((index for index in suspects if own[index] <= 0), 2):
        if (
            (first := gain(one, other)) > 1.5
            and (second := gain(other, one)) > 1.5
            and first + second > _EVIDENCE
        ):
            wrong |= {one, other}
    return wrong & given.keys()


def _runs(gains: list[float]) -> Iterator[int]:
    """The positions in each stretch whose gains add up to evidence. One alone is for the other checks."""
    start, total, best, end = 0, 0.0, 0.0, 0
    for index, gain in enumerate([*gains, -math.inf]):
        total += gain
        if total > best:
            best, end = total, index + 1
        if total <= 0 or total < best - _EVIDENCE:
            if best > _EVIDENCE and best - max(gains[start:end]) > _EVIDENCE / 3:
                yield from range(start, end)
            start, total, best = index + 1, 0.0, 0.0


def _copies(
    sources: Sequence[Prose], targets: Sequence[Prose | None], own: dict[int, float]
) -> Iterator[int]:
    """One long translation given for two sources that have little in common."""
    first_use: dict[str, int] = {}
    for index in own:
        if (target := targets[index]) and target.size >= 40:
            first = first_use.setdefault(target.text, index)
            one, other = set(sources[first].lower), set(sources[index].lower)
            if sources[first].size > 2 * len(sources[first].text):  # characters are words here
                differ = len(one & other) < 0.4 * len(one | other)
            else:
                one, other = set(sources[first].lower_words), set(sources[index].lower_words)
                differ = len(one & other) < 0.25 * len(one | other)
            if differ:
                yield from (first, index)
