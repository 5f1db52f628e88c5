"""Languages as people name them: a tag (`es-MX`, `pt_br`) or an English name (`German`)."""

import re
from dataclasses import dataclass
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale

from glossweave.errors import InputError
from glossweave.text import scripts

_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}
_VARIETIES = {
    "american english": "en-US",
    "british english": "en-GB",
    "brazilian portuguese": "pt-BR",
    "canadian french": "fr-CA",
    "european portuguese": "pt-PT",
    "european spanish": "es-ES",
    "farsi": "fa",
    "latin american spanish": "es-419",
    "mandarin": "zh",
    "mexican spanish": "es-MX",
    "simplified chinese": "zh-Hans",
    "tagalog": "fil",
    "traditional chinese": "zh-Hant",
}


@dataclass(frozen=True)
class Language:
    tag: str  # pt-BR
    base: str  # pt
    script: str  # Latn (ISO 15924)
    name: str  # Portuguese (Brazil)

    @property
    def spaced(self) -> bool:
        """Whether spaces separate its words."""
        return self.script not in scripts.UNSPACED_CODES

    @property
    def right_to_left(self) -> bool:
        return self.script in scripts.RIGHT_TO_LEFT_CODES

    @property
    def locale(self) -> Locale:
        """The nearest CLDR locale, for plural rules and number formats."""
        for tag in (self.tag, self.base):
            try:
                return Locale.parse(tag, sep="-")
            except UnknownLocaleError:
                continue
        return Locale("root")


@cache
def language(spoken: str) -> Language:
    english = Locale("en")
    unknown = InputError(f"unknown language {spoken!r}: use a tag such as de or pt-BR, or an English name")
    try:
        base, region, script, *_ = parse_locale(_tag_of(spoken.strip()), sep="-")
    except ValueError:
        raise unknown from None
    base = get_global("language_aliases").get(base, base).partition("_")[0] if base != "no" else base
    if (
        base not in english.languages
        or base in ("und", "mul", "zxx")
        or (region and region not in english.territories)
        or (script and script not in english.scripts)
    ):
        raise unknown
    likely = get_global("likely_subtags")
    written = script or parse_locale(likely.get(f"{base}_{region}") or likely.get(base, "und_Latn"))[2]
    details = [english.scripts[written]] if script or base in ("zh", "sr") else []
    details += [english.territories[region]] if region else []
    name = english.languages[base] + (f" ({', '.join(details)})" if details else "")
    return Language("-".join(filter(None, (base, script, region))), base, written or "Latn", name)


def optional_language(spoken: str | None) -> Language | None:
    return language(spoken) if spoken else None


def _tag_of(spoken: str) -> str:
    """The tag for `German`, `Spanish (Mexico)` or `Brazilian Portuguese`; anything else is taken as a tag."""
    if spoken.lower() in _VARIETIES:
        return _VARIETIES[spoken.lower()]
    english = Locale("en")
    name, *details = (part.strip() for part in re.split(r"[(,]", spoken.lower().rstrip(")")))
    bases = {value.lower(): key for key, value in english.languages.items()}
    if (len(name) <= 3 and name in english.languages) or name not in bases:
        tag, _, modifier = spoken.replace("_", "-").partition("@")  # gettext writes sr@latin
        return re.sub(r"^\w+", rf"\g<0>-{_MODIFIERS.get(modifier, '?')}", tag) if modifier else tag
    subtags = {value.lower(): key for key, value in (*english.scripts.items(), *english.territories.items())}
    return "-".join([bases[name].replace("_", "-"), *(subtags.get(detail, "?") for detail in details)])
