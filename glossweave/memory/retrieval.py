"""Choosing the earlier pairs that a chunk gets to see."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, zip_longest
from sys import intern

import regex

from glossweave.text import markup, scripts

Pair = tuple[str, str]

_UNSPACED = f"[{scripts.UNSPACED}]"
_WORD = regex.compile(rf"(?=({_UNSPACED}{{2}}))|([\w--{_UNSPACED}]+)", regex.V1)
_ASCII_WORD = re.compile(r"\w+")
_COMMON = 50  # a word in more pairs than this tells them apart no longer


@lru_cache(maxsize=4096)
def vocabulary(tagged: str) -> frozenset[str]:
    """Its words, or pairs of characters where there are no spaces."""
    text = markup.plain(tagged).lower()
    if max(text, default="") < "\u0300" or not regex.search(r"[\p{M}\u0e00-\u1fff\u2e80-\uffff]", text):
        return frozenset(map(intern, _ASCII_WORD.findall(text)))
    return frozenset(pair or word for pair, word in _WORD.findall(text))


def most_similar(text: str, pairs: Sequence[Pair], count: int) -> list[Pair]:
    """By how much of each source consists of rare words that the text has too."""
    wanted = vocabulary(text)
    shared = [wanted & vocabulary(source) for source, _ in pairs]
    spread = Counter(chain.from_iterable(shared))
    weight = {word: math.log((len(pairs) + 1) / found) ** 2 for word, found in spread.items()}
    scores = {
        index: math.fsum(map(weight.__getitem__, words)) / (len(vocabulary(pairs[index][0])) + 10)
        for index, words in enumerate(shared)
        if words
    }
    return [pairs[index] for index in sorted(nlargest(count, scores, key=scores.__getitem__))]


def nearest(
    query: Sequence[float], vectors: Sequence[Sequence[float]], count: int, similarity: float, recency: float
) -> list[int]:
    """The indices of the best vectors, of which the last is the most recent."""

    def score(index: int) -> float:
        vector = vectors[index]
        lengths = math.hypot(*query) * math.hypot(*vector) or 1
        cosine = sum(a * b for a, b in zip(query, vector, strict=True)) / lengths
        return similarity * cosine + recency * (index + 1) / len(vectors)

    return sorted(nlargest(count, range(len(vectors)), key=score))


def spread_of_keys(keys: Sequence[str], count: int) -> list[int]:
    """The indices of the latest keys of each kind in turn. A key's kind is its last word: title, error."""
    kinds = defaultdict(list)
    for index in reversed(range(len(keys))):
        kinds["".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", keys[index])[-1:]).lower()].append(index)
    in_turn = (index for row in zip_longest(*kinds.values()) for index in row if index is not None)
    return sorted(list(in_turn)[:count])


class PairIndex:
    """Human and imported pairs, which may be many and lie anywhere."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, (source, _) in enumerate(pairs):
            for word in vocabulary(source):
                self._holders[word].append(index)

    def candidates(self, text: str, count: int) -> list[Pair]:
        scores: Counter[int] = Counter()
        for word in sorted(vocabulary(text)):
            holders = self._holders.get(word, [])
            if len(holders) <= _COMMON:
                scores.update(dict.fromkeys(holders, _COMMON // max(len(holders), 1)))
        return [self._pairs[index] for index, _ in scores.most_common(count)]
