"""The segments that depart from the term record, cut down to what a model must read to mend them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from glossweave.run.run import Run
from glossweave.run.work import Row
from glossweave.state.graph import Json
from glossweave.terms.record import Departure
from glossweave.terms.term import Term
from glossweave.terms.words import words_of
from glossweave.text.sentences import split_sentences

_DRIFT = 0.1  # how far, as a share of the paragraph, a sentence may lie from its place in the source


class Case(NamedTuple):
    row: Row
    terms: list[Term]
    entries: list[Json]  # the terms as the prompt gives them
    source: str  # the sentences at issue
    before: str  # the translation, as what stands before those sentences, they themselves, and the rest
    passage: str
    after: str

    @property
    def tokens(self) -> int:
        return self.row.tokens * len(self.source) // len(self.row.segment.text)


def cases_in(run: Run, rows: Iterable[Row]) -> list[Case]:
    ours = (row for row in rows if not row.work.by_hand and row.work.real_translation)
    return [_case(run, row, found) for row in ours if (found := departed(run, row))]


def departed(run: Run, row: Row) -> list[Departure]:
    if row.work.translation is None:
        return []
    found = run.terms.departures(row.segment.text, row.work.translation)
    return [one for one in found if one.term.enforced and one.term.target not in row.work.declined]


def _case(run: Run, row: Row, found: list[Departure]) -> Case:
    terms = [one.term for one in found]
    source, translation = row.segment.text, row.work.translation or ""
    sources, targets = split_sentences(source, run.source), split_sentences(translation, run.target)
    holding = [n for n, sentence in enumerate(sources) if any(t in terms for t in run.terms.find(sentence))]
    first, last = (holding[0], holding[-1] + 1) if holding else (0, len(sources))
    # Sentences may be cut differently, so only a rendering that is known to be the wrong one is trusted.
    windows = [(first, last)] if all(one.rival for one in found) else []
    for start, end in [*windows, _opposite(sources, targets, first, last)]:
        parts = [
            "".join(part)
            for part in (sources[first:last], targets[:start], targets[start:end], targets[end:])
        ]
        rivals_outside = any(one.rival in parts[1] + parts[3] for one in found if one.rival)
        if not rivals_outside and set(found) <= set(run.terms.departures(parts[0], parts[2])):
            return Case(row, terms, _entries(run, source, terms), *parts)
    return Case(row, terms, _entries(run, source, terms), source, "", translation, "")


def _opposite(sources: Sequence[str], targets: Sequence[str], first: int, last: int) -> tuple[int, int]:
    """The sentences of the translation that lie about where these do in the source."""
    left, right = (_shares(side) for side in (sources, targets))
    near = [
        n
        for n in range(len(targets))
        if right[n + 1] > left[first] - _DRIFT and right[n] < left[last] + _DRIFT
    ]
    return near[0], near[-1] + 1


def _shares(sentences: Sequence[str]) -> list[float]:
    ends = [0, *accumulate(map(len, sentences))]
    return [end / ends[-1] for end in ends]


def _entries(run: Run, source: str, terms: Sequence[Term]) -> list[Json]:
    """A name is given as the source has it, so that "the Bennets" is known to be meant."""
    words, entries = words_of(source), {}
    for mention in run.terms.mentions(source):
        if (term := mention.term) in terms:
            spelt = term.source if term.kind == "term" else words.text(mention.start, mention.end)
            entries[spelt] = term.model_dump() | {"source": spelt}
    return list(entries.values())
