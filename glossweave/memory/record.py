"""The job's names and terms: which occur in a text, and whether a translation holds to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from glossweave.languages import Language
from glossweave.memory.entries import looks_like_term
from glossweave.memory.inflection import inflection
from glossweave.memory.matching import Mention, TermIndex, keeps_case, rank
from glossweave.memory.renderings import Rendering
from glossweave.memory.terms import Term
from glossweave.memory.words import Span, Words, fold, prose, punctuation, words_of


class Conflict(NamedTuple):
    kept: Term
    rival: Term


class Departure(NamedTuple):
    term: Term
    rival: str  # as the translation spells it; empty if it merely lacks the term


class TermRecord:
    def __init__(self, terms: Iterable[Term], source: Language | None, target: Language) -> None:
        self.source, self.target = source, target
        self.conflicts: list[Conflict] = []
        self._terms: dict[str, Term] = {}
        self._sources = TermIndex(inflection(source))
        self._targets = TermIndex(inflection(target))
        self._unfiled: list[Term] = []  # few jobs look a rendering up, so `_targets` is filled late
        self._rivals: dict[str, list[Term]] = defaultdict(list)
        self._links: dict[str, set[str]] = defaultdict(set)
        self._full_names: dict[str, Term] = {}  # by each of their words
        self._renderings: dict[tuple[str, str], Rendering] = {}
        for term in terms:
            self.add(term)

    @property
    def terms(self) -> list[Term]:
        return list(self._terms.values())

    def __contains__(self, source: str) -> bool:
        words = Words(source)
        mention = self._sources.mention_at(words, 0)
        return mention is not None and mention.end == len(words)

    def add(self, term: Term) -> bool:
        """Whether the term is now in force, as offered, and was not before."""
        phrase = _phrase(term.source)
        if not phrase.words or not term.target:
            return False
        entries = self._sources.entries(phrase)
        held = next((entry for entry in entries if _same_source(*entry, phrase, term)), None)
        if held and rank(held[1]) <= rank(term):
            self._note_conflict(held[1], term)
            return False
        kept = term if held else self._in_line_with_relatives(term, phrase)
        if kept is None:
            return False
        if held:
            entries.remove(held)
            loser = self._terms.pop(held[1].source)
            for rival in [*self._rivals.pop(loser.source, []), loser]:
                self._note_conflict(term, rival)
        entries.append((phrase, kept))
        self._file(kept, phrase)
        return kept is term

    def mentions(self, text: str) -> list[Mention]:
        return self._sources.mentions(words_of(text)) if self._terms else []

    def find(self, text: str) -> list[Term]:
        return list({mention.term.source: mention.term for mention in self.mentions(text)}.values())

    def verifiable(self, source: str) -> Counter[Term]:
        """How often the source mentions each term that a translation can be held to."""
        return Counter(m.term for m in self.mentions(source) if len(m.term.source) > 1 and not m.derived)

    def departures(self, source: str, translation: str) -> list[Departure]:
        mentioned = self.verifiable(source)
        if not mentioned:
            return []
        text = words_of(translation)
        forms = {term: self.rendering(term).forms(text) for term in mentioned}
        found = []
        for term, count in mentioned.items():
            rival = self._rival_in(text, term, forms)
            if not rival and len(forms[term]) < count:
                rival = self._respelling_in(text, term, forms, words_of(source))
            if rival or not (forms[term] or self._has_other_form(text, term, forms)):
                found.append(Departure(term, text.text(*rival) if rival else ""))
        return found

    def plausible(self, term: Term, source_text: str) -> bool:
        return looks_like_term(term) and bool(TermRecord([term], self.source, self.target).find(source_text))

    def validated(self, term: Term, pairs: Sequence[tuple[str, str]]) -> Term | None:
        """The term with the form that was `seen`, if a pair bears it out."""
        if looks_like_term(term):
            alone = TermRecord([term], self.source, self.target)
            for source, translation in pairs:
                if alone.find(source) and (
                    forms := alone.rendering(term).forms(text := words_of(translation))
                ):
                    seen = text.text(*forms[0])
                    return term.model_copy(update={"seen": "" if seen == term.target else seen})
        return None

    def rendering(self, term: Term) -> Rendering:
        capitalised = not term.source.islower() and term.source != term.source.lower()
        german_noun = self.source is not None and self.source.base == "de" and term.source != term.target
        named = (capitalised and not german_noun) or (term.target.istitle() and self.target.base != "de")
        key = term.target, "name" if term.kind == "term" and named and keeps_case(term) else term.kind
        if key not in self._renderings:
            self._renderings[key] = Rendering(_phrase_text(term.target), inflection(self.target), key[1])
        return self._renderings[key]

    def rivals(self, term: Term) -> list[Rendering]:
        """A losing rendering that only adds to the right one, or shortens it, does no harm."""
        right = self.rendering(term)
        losers = (
            self.rendering(term.model_copy(update={"target": rival.target}))
            for rival in self._rivals.get(term.source, ())
        )
        return [loser for loser in losers if not right.forms(loser.phrase) and not _is_part(loser, right)]

    def rendered(self, text: Words) -> list[Mention]:
        """The renderings of any terms in a translation."""
        while self._unfiled:
            term = self._unfiled.pop()
            self._targets.entries(phrase := _phrase(term.target)).append((phrase, term))
        return [m for m in self._targets.mentions(text) if self._terms.get(m.term.source) is m.term]

    def _file(self, term: Term, phrase: Words) -> None:
        self._terms[term.source] = term
        self._unfiled.append(term)
        if term.same:
            self._links[term.source].add(term.same)
            self._links[term.same].add(term.source)
        if term.kind == "person" and len(phrase) > 1:
            for word in phrase.words:
                self._full_names.setdefault(word, term)

    def _note_conflict(self, kept: Term, rival: Term) -> None:
        known = [kept, *self._rivals.get(kept.source, ())]
        if any(fold(rival.target) == fold(term.target) for term in known):
            return
        offered = self.rendering(rival).phrase
        if (0, len(offered)) not in self.rendering(kept).forms(offered):
            self._rivals[kept.source].append(rival)
            self.conflicts.append(Conflict(kept, rival))

    def _in_line_with_relatives(self, term: Term, phrase: Words) -> Term | None:
        """Darcy and Mr. Darcy are two entries, but must be spelt one way."""
        if term.origin == "glossary" or term.kind == "term":
            return term
        for inner in self._sources.mentions(phrase):
            offered, right = self.rendering(term).phrase, self.rendering(inner.term)
            if rank(inner.term) > rank(term) or len(inner.term.source) < 2 or right.forms(offered):
                continue
            if (
                term.kind == inner.term.kind == "person"
                and inner.end - inner.start < len(phrase)
                and not right.unspaced
                and phrase.gaps[1]
            ) or any(right.respellings(offered, ())):
                self.conflicts.append(Conflict(inner.term, term))
                return None
        full = self._full_names.get(term.source)
        if full and rank(full) <= rank(term) and self._terms.get(full.source) is full:
            settled, offered_name = self.rendering(full).phrase, self.rendering(term)
            if not offered_name.forms(settled) and (
                span := next(offered_name.respellings(settled, ()), None)
            ):
                kept = term.model_copy(update={"target": settled.text(*span), "seen": ""})
                self._note_conflict(kept, term)
                return kept
        return term

    def _aliases(self, term: Term) -> list[Term]:
        near = self._links.get(term.source, set())
        linked = near.union(*(self._links[source] for source in near)) - {term.source}
        return [self._terms[source] for source in sorted(linked) if source in self._terms]

    def _rival_in(self, text: Words, term: Term, forms: dict[Term, list[Span]]) -> Span | None:
        if term.source not in self._rivals:
            return None
        aliases = (self.rendering(alias).forms(text) for alias in self._aliases(term))
        taken = _covered(chain(*forms.values(), *aliases))
        spans = (span for rival in self.rivals(term) for span in rival.forms(text))
        return next((span for span in spans if not taken.issuperset(range(*span))), None)

    def _respelling_in(
        self, text: Words, term: Term, forms: dict[Term, list[Span]], source: Words
    ) -> Span | None:
        own = _phrase(term.source).keys
        taken = _covered(chain(*forms.values()))
        for start, end in self.rendering(term).respellings(text, taken):
            # A word that the source has too, or another term's rendering, is somebody else.
            foreign = set(text.keys[start:end]) - set(own) - set(self.rendering(term).phrase.keys)
            if foreign and foreign.issubset(source.keys):
                continue
            if not any(m.start <= start and end <= m.end and m.term.enforced for m in self.rendered(text)):
                return start, end
        return None

    def _has_other_form(self, text: Words, term: Term, forms: dict[Term, list[Span]]) -> bool:
        rendering = self.rendering(term)
        # The Bennet of Mrs. Bennet is no short form of Mr. Bennet.
        taken = _covered(
            span for span in chain(*forms.values()) if span[1] - span[0] > 1 and not rendering.unspaced
        )
        return (
            rendering.is_scattered_over(text)
            or any(taken.isdisjoint(range(*span)) for span in rendering.short_forms(text))
            or any(self.rendering(alias).forms(text) for alias in self._aliases(term))
        )


def _phrase_text(text: str) -> str:
    return text if text.isascii() else prose(text.replace("&", "&amp;").replace("<", "&lt;"))


def _phrase(text: str) -> Words:
    return Words(_phrase_text(text))


def _covered(spans: Iterable[Span]) -> set[int]:
    return {index for span in spans for index in range(*span)}


def _is_part(part: Rendering, whole: Rendering) -> bool:
    return len(part.phrase) < len(whole.phrase) and bool(part.forms(whole.phrase))


def _same_source(held_phrase: Words, held: Term, phrase: Words, term: Term) -> bool:
    """Their words are known to be the same but for case. Rose and rose are two terms."""
    if punctuation(held_phrase.gaps[0]) != punctuation(phrase.gaps[0]):
        return False
    if held_phrase.words == phrase.words or len(phrase) > 1:
        return True
    if "person" in (held.kind, term.kind):
        return not held.source.islower() and not term.source.islower()
    return held.origin != term.origin or not (keeps_case(held) and keeps_case(term))
