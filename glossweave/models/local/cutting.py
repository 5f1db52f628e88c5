"""Given a paragraph, t5-small drops sentences. So text is cut into phrases, and the rest is copied."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import regex

from glossweave.models.local.tags import TAG, prepared
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.sentences import split_sentences

MOST_CHARACTERS = 240
QUOTE = '["“”„«»]'

_STOP = "[.,;:!?]*"
_LEADING = regex.compile(r"(?:\s|[‘—–]|--+|\.\.\.|…|(?:[^\w\s<>&]|&lt;)+(?=\s)|\p{So})*")
_TRAILING = regex.compile(
    r"(?r)(?:\s|[—–]|--+|(?<=[.,;:!?…—])(?:['’]|<x\d+/>)|(?<=\s)(?:[\p{S}\p{M}\u200d--[<>%]]|&lt;)+|[\p{So}\ufe0f])*",
    regex.V1,
)
_FIRST_TAG = regex.compile(r"[^\w<]*<(x\d+)/>")
_LAST_TAG = regex.compile(r"(?r)<(x\d+)/>[^\w<>]*")
_WRAPPED = regex.compile(
    rf"(?|(<(?P<mark>g\d+)>)(.*)(</(?P=mark)>{_STOP})|(\()()([^()]*)(\){_STOP})|(')()((?:[^']|\b'\b)*)('{_STOP}))"
)
# Where a sentence comes apart at no cost: at a semicolon, and between speech and narration.
_SEAM = regex.compile(
    r"""(?<=(?<!&(?:amp|lt));|[,;:!?—]["”])\s+|(?<=[,:])\s+(?=["“‘'])|(?<=[,;:!?](?:--|—))"""
)
_CLAUSE = regex.compile(
    r"(?<=[:,])\s+(?=(?:and|but|or|so|yet|which|who|while|because|as|though|although|when|where|if|for)\s)"
    r"|(?<=:|\s[—–-]|\s--)\s+|(?<=\w(?:—|--))(?=\w)|\s+(?=\([^()]*\)\W*$)"
)
_COMMA = regex.compile(r"(?<=,)\s+|\s+(?=(?:and|but|that|which|because|when|if)\s)")
_SPACE = regex.compile(r"\s+|(?<=>)(?=<)")


class Phrase(NamedTuple):
    """Tagged text for the model. Its pairs are whole, and its only breaks are cue breaks."""

    text: str
    cue_breaks: frozenset[str]
    after_speech: bool = False  # such as `said she`


Layout = list[str | Phrase]


def lay_out(source: str) -> tuple[Layout, dict[str, str]]:
    """Also what the tags that it added stand for."""
    hints = {part.mark: part.shows for part in markup.split(source) if isinstance(part, markup.Placeholder)}
    cue_breaks = frozenset(mark for mark, shows in hints.items() if shows == "cue")
    line_breaks = {
        mark for mark, shows in hints.items() if re.fullmatch(r"(?i)<br\b.*|tab|line break|\\n?|↵", shows)
    }
    text, signs = prepared(markup.bare(source))
    cuts = [edge for tag in TAG.finditer(text) if tag[0][1:-2] in line_breaks for edge in tag.span()]
    layout, before = _phrases_of(_cut(text, cuts), cue_breaks), ""
    for place, part in enumerate(layout):
        if isinstance(part, Phrase) and re.search(r'[,!?]["”’] $', before):
            layout[place] = part._replace(after_speech=before[-3] == "," or part.text[0].islower())
        before = (before + (part.text if isinstance(part, Phrase) else part))[-3:]
    return layout, signs


def by_clause(phrase: Phrase) -> Layout | None:
    halves = _halves(phrase.text, _CLAUSE, 15)
    return _phrases_of(halves, phrase.cue_breaks) if halves else None


def by_force(phrase: Phrase) -> Layout | None:
    """Smaller pieces, whatever that does to the grammar. None for a single word."""
    text = phrase.text
    edges = [edge for tag in TAG.finditer(text) for edge in tag.span()]
    pieces = _halves(text, _COMMA, 15) or (_cut(text, edges) if edges else _halves(text, _SPACE, 1))
    return _phrases_of(pieces, phrase.cue_breaks) if pieces else None


def _phrases_of(pieces: Iterable[str], cue_breaks: frozenset[str]) -> Layout:
    layout: Layout = []
    waiting = [(piece, True) for piece in pieces][::-1]
    while waiting:
        text, prose = waiting.pop()
        if not prose or not markup.has_words(text):
            layout.append(text)
        elif (peeled := _peel(text, cue_breaks))[1] != text:
            waiting += [(peeled[2], False), (peeled[1], True), (peeled[0], False)]
        elif len(smaller := _smaller(text)) > 1:
            waiting += [(piece, True) for piece in reversed(smaller)]
        else:
            layout.append(Phrase(text, cue_breaks.intersection(markup.marks(text))))
    return layout


def _peel(text: str, cue_breaks: frozenset[str]) -> tuple[str, str, str]:
    """Takes off what only stands around the words: the model would lose it, or translate worse for it."""
    if wrapped := _WRAPPED.fullmatch(text):
        opening, _, inside, closing = wrapped.groups()
        if _balanced(inside):
            return opening, inside, closing
    start = _LEADING.match(text).end()  # type: ignore[union-attr]
    end = _TRAILING.match(text, start).start()  # type: ignore[union-attr]
    if start or end < len(text):
        return text[:start], text[start:end], text[end:]
    if (first := _FIRST_TAG.match(text)) and first[1] in cue_breaks:
        return first[0], text[first.end() :], ""
    if (last := _LAST_TAG.match(text)) and last[1] in cue_breaks:
        return "", text[: last.start()], last[0]
    if quotes := [quote.start() for quote in re.finditer(QUOTE, text)]:
        at_start, at_end = quotes[0] == 0, bool(re.fullmatch(_STOP, text[quotes[-1] + 1 :]))
        # Quotes in between must have their partners there: `“Call it “X” then`.
        between = quotes[at_start : len(quotes) - at_end]
        if len(between) % 2 == 0 and (not between or text[between[0] - 1] == " "):
            start, end = int(at_start), quotes[-1] if at_end else end
    return text[:start], text[start:end], text[end:]


def _smaller(text: str) -> list[str]:
    # With its pairs blanked out, sentence ends inside them are found too.
    view = re.sub(r"</?g\d+>", lambda tag: "_" * len(tag[0]), text)
    cuts, position = [], 0
    for sentence in split_sentences(view, language("en"))[:-1]:
        cuts.append(position := position + len(sentence))
    cuts = cuts or _outside_pairs(text, [seam.end() for seam in _SEAM.finditer(text)])
    if cuts or len(view) <= MOST_CHARACTERS:
        return _cut(text, cuts)
    if halves := _halves(text, _CLAUSE, 40):
        return halves
    if len(view) <= 1.5 * MOST_CHARACTERS:
        return [text]
    middle = _SPACE.search(text, len(text) // 2)
    return _halves(text, _COMMA, 40) or _cut(text, [middle.end()] if middle else [])


def _halves(text: str, places: regex.Pattern[str], least: int) -> list[str] | None:
    least = max(least, len(text) // 8)
    cuts = [place.end() for place in places.finditer(text) if least <= place.end() <= len(text) - least]
    cuts = _outside_pairs(text, cuts)
    return _cut(text, [min(cuts, key=lambda cut: abs(2 * cut - len(text)))]) if cuts else None


def _pairs(text: str) -> list[tuple[re.Match[str], re.Match[str]]]:
    opened, pairs = {}, []
    for tag in re.finditer(r"<(/?)(g\d+)>", text):
        if not tag[1]:
            opened[tag[2]] = tag
        elif tag[2] in opened:
            pairs.append((opened[tag[2]], tag))
    return pairs


def _balanced(text: str) -> bool:
    return 2 * len(_pairs(text)) == text.count("<g") + text.count("</g")


def _outside_pairs(text: str, cuts: list[int]) -> list[int]:
    outside, depth, counted = [], 0, 0
    for cut in cuts:
        depth += text.count("<g", counted, cut) - text.count("</g", counted, cut)
        counted = cut
        if not depth:
            outside.append(cut)
    return outside


def _cut(text: str, cuts: list[int]) -> list[str]:
    """The tags of a pair that a cut goes through become pieces of their own."""
    cuts = sorted(cuts)
    edges = {0, len(text), *cuts}
    for opening, closing in _pairs(text):
        if bisect_right(cuts, opening.start()) < bisect_left(cuts, closing.end()):
            edges.update(opening.span(), closing.span())
    return [text[start:end] for start, end in pairwise(sorted(edges))]
