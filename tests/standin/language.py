"""Word-by-word translation into the made-up language, and the ways to recognise its results."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from glossweave.text.tokens import count_tokens

from .scripts import chance, script_for

_HAN, _KANA = "\u3400-\u9fff\U00020000-\U0002ffff", "\u3041-\u30fa\u30fc"
_UNSPACED = re.compile(f"[{_HAN}{_KANA}]")
_LETTER = rf"[^\W\d_{_HAN}{_KANA}]"
_ALPHANUMERIC = rf"[^\W_{_HAN}{_KANA}]"
MARKUP = r"</?(?:[gx]\d+|raw|gap)\b[^<>]*>|&#?\w+;"
_WORD = re.compile(
    rf"{MARKUP}|({_LETTER}++(?:['’](?!s\b){_LETTER}+)*(?!\d)|[{_HAN}]{{1,2}}|[{_KANA}]{{1,4}})"
    rf"|{_ALPHANUMERIC}+|['’]s\b"
)
_INNER_SPACE = re.compile(rf"(?<=[{_HAN}{_KANA}])\s+(?=[{_HAN}{_KANA}])")
_HINT = re.compile(r'(<[gx]\d+) is="[^"]*"')
_SUFFIX = re.compile(r"(ing|ly|ed|ions?|ness|ments?|ous|ful|less|ble|ity|ive|[ae]nce|est|ate|ies|i[sz]e)$")
_POWERS = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS |= {"千": 3, "万": 4, "亿": 8, "億": 8}
_PLACE = rf"(\d+(?:,\d{{3}})*(?:\.\d+)?)((?:[ -]?(?:{'|'.join(_POWERS)})s?(?![a-z]))+)"
_SCALED = re.compile(rf"(?:{_PLACE})+(?P<rest>\d*)")
# Where the tokenizer misleads.
_NAMES = (
    "Adam Alice Anna Anne Berlin Bob David England France George James Jane John London Maria Mary Paris "
    "Paul Peter Tom William"
)
_NOT_NAMES = "Mrs Madam Adieu Alas Nay"


@cache
def is_name(word):
    """A capitalised word whose lower-case form is too rare to be one token, and has no English suffix."""
    if len(word) < 3 or not word.istitle() or not word.isalpha() or word in _NOT_NAMES.split():
        return False
    if word in _NAMES.split():
        return True
    cost = count_tokens(" " + word.lower())
    if not word.isascii() or cost == 1:
        return False
    return count_tokens(" " + word) < cost or not _SUFFIX.search(word)


def whole(pattern):
    """Matches only where it is not the inside of a word."""
    return rf"(?:(?<!{_ALPHANUMERIC})|(?!{_ALPHANUMERIC}))(?:{pattern})(?:(?!{_ALPHANUMERIC})|(?<!{_ALPHANUMERIC}))"  # noqa: E501


def in_prose(pattern, text):
    """The matches of a pattern that are whole words and stand outside placeholders and escapes."""
    return [match for match in re.finditer(f"{MARKUP}|({whole(pattern)})", text) if match[1]]


def _in_digits(scaled):
    """The made-up language has no scale words, and a healthy model keeps a number's value."""
    places = (
        Decimal(digits.replace(",", "")) * 10 ** sum(map(_POWERS.get, re.findall("|".join(_POWERS), scales)))
        for digits, scales in re.findall(_PLACE, scaled[0])
    )
    return str(int(sum(places)) + int(scaled["rest"] or 0))


def words(text):
    return [match for match in _WORD.finditer(text) if match[1]]


@cache
def _word(script, source):
    length = len(source)
    if _UNSPACED.match(source):
        length = 8 if chance(source) < 0.2 else 4
    word = script.word(source.lower().replace("’", "'"), length)
    if source.isupper() and len(source) > 1:
        return word.upper()
    return word.capitalize() if source[0].isupper() else word


@lru_cache(256)
def _phrase_pattern(phrases):
    """Longest first; a phrase in lower case also matches with capitals."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    choices = (f"(?i:{re.escape(p)})" if p.islower() else re.escape(p) for p in ordered)
    initials = re.escape("".join({case for p in phrases for case in (p[0], p[0].upper())}))
    phrase = rf"(?<!{_LETTER}['’]){whole('|'.join(choices))}(?!['’](?!s\b){_LETTER})"
    return re.compile(f"{MARKUP}|(?=[{initials}])({phrase})")


class Mention(NamedTuple):
    """A name or a given term, as the source has it."""

    source: str


class Language:
    """The language `to`, for a reader who knows these `terms` (source to target) and `names`."""

    def __init__(self, to="", names=None, terms=None):
        self.to, self.script, self.names, self.terms = to, script_for(to), names, dict(terms or {})
        self._phrases = frozenset([*self.terms, *(names or ())])

    def translate(self, source, spell=None):
        spell = spell or self.stable
        return "".join(spell(p.source) if isinstance(p, Mention) else p for p in self.pieces(source))

    def stable(self, mention):
        return self.terms.get(mention) or self.spellings(mention)[0]

    def mentions(self, source):
        return [piece.source for piece in self.pieces(source) if isinstance(piece, Mention)]

    def spellings(self, mention):
        """What a translator who was not given the term might write."""
        if mention in self.names if self.names is not None else is_name(mention):
            return self.script.spellings(mention)
        unaided = Language(self.to, self.names)
        variants = range(len(self.script.spellings(mention)))
        return [unaided.translate(mention, lambda name, n=n: unaided.spellings(name)[n]) for n in variants]

    def forms(self, mention):
        return {self.stable(mention), *self.spellings(mention)}

    def renderings(self, mention, text):
        """Where a translation has the term's target or any other spelling."""
        found = {case for f in self.forms(mention) for case in (f, f[0].upper() + f[1:]) if case in text}
        return in_prose("|".join(map(re.escape, sorted(found, key=len, reverse=True))), text) if found else []

    def aligned(self, mention, source, text):
        """Finds a rendering that is no known spelling, such as an earlier glossary's, by its place."""
        pattern = ""
        for piece in filter(None, self.pieces(source)):
            if piece == Mention(mention):
                pattern += "([^<>]+?)"
            elif isinstance(piece, Mention):
                pattern += f"(?:{'|'.join(map(re.escape, self.forms(piece.source)))}|[^<>]+?)"
            else:
                pattern += re.escape(piece)
            pattern += f"(?:{self.script.space}{self.script.particle})*"
        match = re.fullmatch(pattern, text)
        return list(match.regs[1:]) if match else []

    def edit(self, draft):
        """Adds the particle after the last word."""
        end = next((word.end() for word in reversed(words(draft))), None)
        return draft if end is None else draft[:end] + self.script.space + self.script.particle + draft[end:]

    def pieces(self, source):
        """Translated words, untouched text, and the mentions that are still to be spelt."""
        pieces, after_word = [], False
        source = _SCALED.sub(_in_digits, _HINT.sub(r"\1", source))
        for gap, word in self._scan(_INNER_SPACE.sub("", source)):
            touching = after_word and word and gap in ("", " ")
            pieces += [self.script.space if touching else gap, word]
            after_word = bool(word)
        return pieces

    def _scan(self, source):
        position = 0
        if self._phrases:
            for match in _phrase_pattern(self._phrases).finditer(source):
                if match[1]:
                    *before, (gap, _) = self._scan_words(source[position : match.start()])
                    yield from before
                    yield gap, Mention(match[1] if match[1] in self._phrases else match[1].lower())
                    position = match.end()
        yield from self._scan_words(source[position:])

    def _scan_words(self, text):
        position = 0
        for match in words(text):
            gap, word, position = text[position : match.start()], match[1], match.end()
            yield gap, Mention(word) if self.names is None and is_name(word) else _word(self.script, word)
        yield text[position:], ""
