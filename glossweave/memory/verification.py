"""Whether one translation holds to the terms that its source mentions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from glossweave.memory.terms import Term
from glossweave.memory.vocabulary import is_rare
from glossweave.memory.words import Span, Words, is_unspaced, phrase_of

if TYPE_CHECKING:
    from glossweave.memory.record import TermRecord


class Departure(NamedTuple):
    term: Term
    rival: str  # as the translation spells it; empty if it merely lacks the term


class Verification:
    def __init__(self, record: "TermRecord", mentioned: Counter[Term], source: Words, text: Words) -> None:
        self._record, self._mentioned, self._source, self._text = record, mentioned, source, text
        self._forms = {term: record.rendering(term).forms(text) for term in mentioned}
        self._right = _covered(chain(*self._forms.values()))

    def departures(self) -> Iterator[Departure]:
        for term, forms in self._forms.items():
            suspects = chain(self._rivals(term), self._respellings(term))
            if rival := next((span for span in suspects if not self._is_another_name(span)), None):
                yield Departure(term, self._text.text(*rival))
            elif not forms and not self._has_other_form(term):
                yield Departure(term, "")

    def _alias_forms(self, term: Term) -> Iterator[Span]:
        for alias in self._record.aliases(term):
            yield from self._record.rendering(alias).forms(self._text)

    def _rivals(self, term: Term) -> Iterator[Span]:
        for rival in self._record.rivals(term):
            yield from (span for span in rival.forms(self._text) if not self._right.issuperset(range(*span)))

    def _respellings(self, term: Term) -> Iterator[Span]:
        rendering = self._record.rendering(term)
        # With every mention accounted for, only a word that is no known word can be one more.
        complete = len(self._forms[term]) >= self._mentioned[term]
        if complete and ((term.kind != "person" and rendering.kind != "name") or rendering.unspaced):
            return
        for start, end in rendering.respellings(self._text, self._right):
            words = set(self._text.keys[start:end])
            foreign = words.difference(phrase_of(term.source).keys, rendering.phrase.keys)
            if complete and not (foreign and all(map(is_rare, foreign))):
                continue
            # A word that the source has too is somebody else.
            if not foreign or any(map(is_unspaced, foreign)) or not foreign.issubset(self._source.keys):
                yield start, end

    def _is_another_name(self, span: Span) -> bool:
        """A translation may name somebody where the source has a pronoun."""
        return any(start <= span[0] and span[1] <= end for start, end in self._names)

    @cached_property
    def _names(self) -> list[Span]:
        rendered = self._record.rendered(self._text)
        return [(m.start, m.end) for m in rendered if self._record.rendering(m.term).kind != "term"]

    def _has_other_form(self, term: Term) -> bool:
        rendering = self._record.rendering(term)
        # The Bennet of Mrs. Bennet is no short form of Mr. Bennet.
        full_names = (span for span in chain(*self._forms.values()) if span[1] - span[0] > 1)
        taken = set() if rendering.unspaced else _covered(full_names)
        return (
            rendering.is_scattered_over(self._text)
            or any(taken.isdisjoint(range(*span)) for span in rendering.short_forms(self._text))
            or any(self._alias_forms(term))
        )


def _covered(spans: Iterable[Span]) -> set[int]:
    return {index for span in spans for index in range(*span)}
