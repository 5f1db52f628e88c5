"""How Office names languages, and the marks of a language that it keeps outside the words."""

import re
from functools import cache

from babel.core import get_global, parse_locale

from glossweave.text.languages import Language

EAST_ASIAN = ("Jpan", "Hans", "Hant", "Kore")

_ORDINAL_SUFFIX = re.compile(r"st|nd|rd|th|(?:er|re|ère|[èe]me|nde)s?|[ºª]", re.IGNORECASE)
_BEFORE_A_WORD = re.compile(r"[eoa]\s+[^\W\d]")


@cache
def proofing_tag(language: Language) -> str:
    """The tag with a region, since Office picks a dictionary by both."""
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language.base}_{language.script}") or likely.get(language.base, language.base)
    region = parse_locale(language.tag, sep="-")[1] or parse_locale(usual)[1]
    script = language.script if language.base in ("sr", "bs", "az", "uz") else None
    return "-".join(filter(None, ("nb" if language.base == "no" else language.base, script, region)))


def is_ordinal_suffix(before: str, raised: str, after: str) -> bool:
    """Whether superscript text only ends an ordinal number, which another language may write without it.

    A single letter may as well point to a note, so it counts only before a word, as in "2e étage".
    """
    if not re.fullmatch(r"[\dIVX]", before[-1:]):
        return False
    suffix = raised.rstrip()
    return bool(
        _ORDINAL_SUFFIX.fullmatch(suffix) or (len(suffix) == 1 and _BEFORE_A_WORD.match(raised + after))
    )


def readings(pairs: list[tuple[str, str]]) -> str:
    """A segment's description, which tells the model how words with ruby are read."""
    told = dict.fromkeys(f"{base} is read {reading}" for base, reading in pairs if base and reading)
    return "; ".join(told)
