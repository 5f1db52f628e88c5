"""Where new strings go in a target file that has an order of its own."""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Sequence
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)

_SURELY_SORTED = 8  # fewer names may be in order by chance


def neighbours(ours: Sequence[Name], theirs: Sequence[Name], new: Collection[Name]) -> dict[int, list[Name]]:
    """The new names, by the index of the target's name that they follow. Under -1 are those that go first.

    A sorted target stays sorted. In any other, a name follows the one that it follows in the source.
    """
    placed: dict[int, list[Name]] = {}
    labels = [str(name) for name in theirs]
    if len(labels) >= _SURELY_SORTED and isinstance(theirs[0], str) and labels == sorted(labels):
        for name in sorted(new, key=str):
            placed.setdefault(bisect_left(labels, str(name)) - 1, []).append(name)
        return placed
    index_of = {name: index for index, name in enumerate(theirs)}
    previous, waiting = -1, set(new)
    for name in ours:
        previous = index_of.get(name, previous)
        if name in waiting:
            waiting.remove(name)
            placed.setdefault(previous, []).append(name)
    return placed
