"""How well a translation holds to the enforced terms."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term


@dataclass
class TermUse:
    term: Term
    mentions: list[int] = field(default_factory=list)  # the indices of the segments that mention it
    departures: list[int] = field(default_factory=list)  # of those, the ones that depart from it
    rivals: dict[int, str] = field(default_factory=dict)  # what a departing segment has instead, if known


@dataclass(frozen=True)
class Consistency:
    terms: list[TermUse]  # in order of first mention

    @property
    def mentions(self) -> int:
        return sum(len(use.mentions) for use in self.terms)

    @property
    def departures(self) -> int:
        return sum(len(use.departures) for use in self.terms)

    @property
    def share(self) -> float | None:
        """Of the mentions that hold, from 0 to 1. None if there were none to verify."""
        return 1 - self.departures / self.mentions if self.terms else None


def term_consistency(pairs: Iterable[tuple[str, str | None]], record: TermRecord) -> Consistency:
    """A gap, whose translation is None, keeps its index and counts for nothing."""
    uses: dict[Term, TermUse] = {}
    for index, (source, translation) in enumerate(pairs):
        if translation is None:
            continue
        for term in record.verifiable(source):
            if term.enforced:
                uses.setdefault(term, TermUse(term)).mentions.append(index)
        for term, rival in record.departures(source, translation):
            if term.enforced:
                uses[term].departures.append(index)
                uses[term].rivals |= {index: rival} if rival else {}
    return Consistency(list(uses.values()))
