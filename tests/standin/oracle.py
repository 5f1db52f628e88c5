"""Judges outputs without glossweave's help."""

import re
from collections import Counter, defaultdict

from .language import Language, Mention


def translation(source, to="", names=None, terms=None):
    """The unedited translation, with stable names."""
    return Language(to, names, terms).translate(source)


def is_translation(source, output, to="", names=None, terms=None):
    """Is this the whole translation, edited or not? White space and the spelling of names are free."""
    language = Language(to, names, terms)
    rest = "".join(_particle(language).sub("", output).split())
    position = 0
    for piece in language.pieces(source):
        forms = [piece]
        if isinstance(piece, Mention):
            given = language.terms.get(piece.source)
            forms = [given] if given else language.spellings(piece.source)
        packed = ("".join(form.split()) for form in forms)
        found = next((form for form in packed if rest.startswith(form, position)), None)
        if found is None:
            return False
        position += len(found)
    return position == len(rest)


def is_edited(output, to=""):
    """Has the improve step been over it?"""
    return bool(_particle(Language(to)).search(output))


def _particle(language):
    script = language.script
    return re.compile(rf"(?<=\s){script.particle}(?![^\W_])" if script.space else script.particle)


def ltcr(source, output, to="", names=None, terms=None, by_majority=False):
    """LTCR-1, from 0 to 1: the share of each name's later mentions that are spelt as its first was.

    Takes whole texts with the same paragraphs, parted by blank lines. A mention that the output lacks, or
    leaves untranslated, counts against it. A family's plural (the Bennets) must be spelt as its name is.
    `by_majority` compares with the commonest spelling, so that it does not matter where a stray one falls.
    """
    language = Language(to, names, terms)
    spelt = defaultdict(list)
    everyone = {mention for original in _paragraphs(source) for mention in language.mentions(original)}
    family = {name + ending: name for name in everyone for ending in ("s", "es")}
    for original, translated in zip(_paragraphs(source), _paragraphs(output), strict=True):
        mentions, text = language.mentions(original), language.script.space.join(translated.split())
        for name, count in Counter(family.get(mention, mention) for mention in mentions).items():
            forms = {name, *(mention for mention in mentions if family.get(mention) == name)}
            places = {match.start(): match[0] for form in forms for match in language.renderings(form, text)}
            found = [places[start] for start in sorted(places)]
            spelt[name] += found + [None] * (count - len(found))
    for found in spelt.values() if by_majority else ():
        found.sort(key=Counter(found).get, reverse=True)
    later = [first is not None and other == first for first, *others in spelt.values() for other in others]
    if not later:
        raise ValueError("no name occurs twice in the source")
    return sum(later) / len(later)


def _paragraphs(text):
    return re.split(r"\n\s*\n", text.strip())
