"""The language tags that locale files declare."""

import re
from functools import cache

from babel.core import get_global

from glossweave.errors import InputError
from glossweave.text.languages import Language, language


@cache
def language_of(tag: str) -> Language | None:
    try:
        return language(re.sub(r"\.[^@]*|@(?!latin$|cyrillic$).*", "", tag))
    except InputError:
        return None


@cache
def serves(declared: Language, target: Language) -> bool:
    """Whether a file in the declared language is a translation into the target: `pt` is one into `pt-BR`."""
    if (declared.base, declared.script) != (target.base, target.script):
        return False
    return target.locale.territory in (None, declared.locale.territory or usual_region(declared))


def usual_region(language: Language) -> str:
    likely: str = get_global("likely_subtags").get(language.base, "")
    return likely.rpartition("_")[2]
