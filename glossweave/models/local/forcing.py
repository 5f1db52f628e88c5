"""Putting a term's rendering where the model would not write it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from glossweave.models.local.tags import unused_numbers
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.terms.words import Words, words_of
from glossweave.text import markup


class _Place(NamedTuple):
    start: int
    end: int
    term: Term
    plural: bool


def lacking(record: TermRecord, source: str, draft: str) -> set[Term]:
    due = Counter(place.term for place in _places(record, source))
    return {term for term, count in due.items() if len(record.rendering(term).forms(words_of(draft))) < count}


def hinted(record: TermRecord, source: str, terms: Collection[Term]) -> str:
    """With the renderings in the English. The model mostly keeps them, and inflects them."""

    def inflected(rendering: str, plural: bool) -> str:
        return markup.escape(rendering) + "s" * (plural and not rendering.endswith("s"))

    return _replaced(record, source, terms, inflected)


def forced(record: TermRecord, source: str, terms: Collection[Term]) -> tuple[str, dict[str, str]]:
    """With placeholders for the terms, and what is to replace each of them."""
    numbers = unused_numbers(source)
    renderings: dict[str, str] = {}

    def placeholder(rendering: str, _plural: bool) -> str:
        tag = str(markup.Placeholder(f"x{next(numbers)}"))
        renderings[tag] = markup.escape(rendering)
        return tag

    return _replaced(record, source, terms, placeholder), renderings


def _replaced(
    record: TermRecord, source: str, terms: Collection[Term], write: Callable[[str, bool], str]
) -> str:
    pieces, position = [], 0
    for start, end, term, plural in _places(record, source):
        if term in terms:
            capital = source[start].isupper() and term.source[0].islower() and term.source != term.target
            rendering = write(term.target[0].upper() + term.target[1:] if capital else term.target, plural)
            # A pair that begins or ends within the term now takes in all of it.
            opening, closing = (
                "".join(re.findall(tag, source[start:end])) for tag in (r"<g\d+>", r"</g\d+>")
            )
            pieces += [source[position:start], opening, rendering, closing]
            position = end
    return "".join(pieces) + source[position:]


def _places(record: TermRecord, source: str) -> Iterator[_Place]:
    """The mentions that a dictionary form can stand for: a plural, but no `-ing` or `-ed`."""
    mentions = record.mentions(source)
    if not mentions:
        return
    words = words_of(source).words
    view = re.sub(r"<[^>]*>|&\w+;", lambda hidden: " " * len(hidden[0]), source)
    spans, position = [], 0
    for word in words:
        start = view.find(word, position)
        position = start + len(word) if start >= 0 else position
        spans.append((start, position))
    for mention in mentions:
        (start, _), (last, end) = spans[mention.start], spans[mention.end - 1]
        inside = source[start:end]
        if min(start, last) < 0 or "<x" in inside or re.search("</g.*<g", inside):
            continue
        plural = inside[-1] in "sS" and mention.term.source[-1] not in "sS"
        if plural or not mention.derived:
            signs = Words(mention.term.source).gaps  # .NET, Yahoo!
            start -= len(signs[0]) * source.endswith(signs[0], 0, start)
            end += len(signs[-1]) * source.startswith(signs[-1], end)
            yield _Place(start, end, mention.term, plural)
