"""Cutting tagged text into sentences."""

import re
from itertools import pairwise

import sentencex

from glossweave.text import markup
from glossweave.text.languages import Language

_QUOTES = '"“”„«»‹›「」『』'
_APOSTROPHES = "'‘’‚"
_HIDDEN = re.compile(
    rf"{markup.TAG.pattern}|&\w+;|[{_QUOTES}_*]|(?<!\w)[{_APOSTROPHES}]|[{_APOSTROPHES}](?!\w)"
)
# What still belongs to a sentence after its full stop: closing marks, a footnote, and the space.
_TAIL = re.compile(r"""(?:“(?!\w)|[”’‘"'»«›‹」』)\]_*]|\s[»›](?!\w)|\s*</g\d+>|<(?:x|raw)[^>]*>)*(\s*)""")
_PAIR = re.compile(r"<(/?)g\d+")
_WORD = re.compile(r"[^\W_]")


def split_sentences(tagged: str, language: Language | None) -> list[str]:
    """Pieces that join to `tagged` again. A quotation may be cut; a placeholder pair never is."""
    view = _HIDDEN.sub(_stand_in, tagged)
    cuts, depth, counted = [0], 0, 0
    for sentence in sentencex.get_sentence_boundaries(language.base if language else "en", view):
        end = sentence["start_index"] + len(sentence["text"].rstrip())
        tail = _TAIL.match(tagged, end)
        if end <= counted or not tail:
            continue
        cut = tail.end()
        depth += sum(-1 if closes else 1 for closes in _PAIR.findall(tagged, counted, cut))
        counted = cut
        following = _WORD.search(view, cut)
        if not following:
            break
        # “Is he?” asked she. 「はい。」と言った。
        goes_on = tail[0].strip() and (following[0].islower() or (not tail[1] and following.start() == cut))
        if depth <= 0 and not (goes_on and tagged[cut - 1] != ">"):
            cuts.append(cut)
    return [tagged[start:end] for start, end in pairwise([*cuts, len(tagged)]) if start < end]


def _stand_in(found: re.Match[str]) -> str:
    """Text of the same length. Quotes go, as sentencex never cuts in them and is quadratic on open ones."""
    hidden, before = found[0], found.string[found.start() - 1 : found.start()]
    if hidden.startswith(("<x", "<raw")) and not before.strip():
        return "X".ljust(len(hidden), "x")
    return " " * len(hidden)
