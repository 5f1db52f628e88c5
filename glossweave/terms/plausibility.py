"""Tells a term from the other things that a model offers as one: numbers, sentences and chatter."""

import regex

from glossweave.terms.term import Term
from glossweave.terms.vocabulary import PRONOUNS
from glossweave.terms.words import Words, fold, is_unspaced

_MOST_WORDS = 7
_NOT_IN_A_TERM = regex.compile(
    r"[\p{Cc}<>{}\[\]|;；。…→=]|\.\.\.|->|://|[:：,，]$|\p{Ll}{5}[.!?]( |$)|[!?！？]\s*\w"
)
_ASIDE = regex.compile(r"[(（:：/\"“„«]|\b(or|oder|ou|или)\b")
_NO_ANSWER = {
    "n/a",
    "na",
    "none",
    "null",
    "unknown",
    "same",
    "unchanged",
    "no translation",
    "not found",
    "tbd",
}
_DATE = regex.compile(r"[\d\W]*\d(s|st|nd|rd|th|er|年|年代|月|日| ?(AD|BC|г\.?|год))?[\d\W年月日]*")


def looks_like_term(term: Term) -> bool:
    source, target = term.source, term.target
    return (
        _is_phrase(source)
        and _is_phrase(target)
        and ((source.isupper() and len(source) > 1) or source.lower() not in PRONOUNS)
        and (
            fold(target) not in _NO_ANSWER
            or fold(source) == fold(target)
            or (target.istitle() and term.kind == "person" and len(target) < 3)
        )
        and (not _ASIDE.search(target) or bool(_ASIDE.search(source)))
        and _length(target) <= 2 * _length(source) + 3
    )


def _is_phrase(text: str) -> bool:
    return (
        any(map(str.isalpha, text))
        and _length(text) <= _MOST_WORDS
        and not _NOT_IN_A_TERM.search(text)
        and not _DATE.fullmatch(text)
    )


def _length(text: str) -> float:
    """In words, of which one is about three characters where there are no spaces."""
    return sum(1 / 3 if is_unspaced(word) else 1 for word in Words(text).words)
