"""How languages say no."""

import re
from functools import cache

from glossweave.checks.identify import family
from glossweave.text.languages import Language

# Whole words, in lower case.
_WORDS = {
    "en": r"no|not|never|none|nobody|nothing|nowhere|neither|nor|without|cannot|\w+n['’]t",
    "de": r"nicht|nichts|nie|niemals|niemand\w*|nirgend\w*|kein\w*|weder|ohne",
    "nl": "niet|niets|geen|nooit|niemand|nergens|noch|zonder",
    "sv": "inte|ej|ingen|inget|inga|ingenting|aldrig|utan",
    "da": "ikke|ingen|intet|ingenting|aldri|aldrig|uden|uten",
    "is": r"ekki|ekkert|engi\w+|enga\w*|aldrei|án",
    "fr": "ne|n(?=['’])|pas|jamais|rien|aucune?|ni|sans",
    "es": r"no|nunca|jamás|nadie|nada|ning[uú]n\w*|ni|tampoco|sin",
    "pt": r"não|nunca|jamais|ninguém|nada|nenhum\w*|nem|sem",
    "it": r"non|mai|nessun\w*|niente|nulla|né|senza",
    "ro": r"nu|n(?=-)|nici\w*|nimeni|nimic|fără",
    "pl": r"nie|nigdy|nikt|nic|żad\w+|ani|bez",
    "cs": r"ne(?!bo|ž)\w*|nie|nikd\w+|nic|žádn\w+|bez",
    "ru": "не|нет|ни|нельзя|никогда|никто|ничего|без",
    "uk": "не|ні|нема|немає|ніколи|ніхто|нічого|без",
    "el": "δεν?|μην?|όχι|ποτέ|χωρίς",
    "hu": r"nem|ne|sem|soha|senki|semmi|nincs\w*|nélkül",
    "fi": "ei|en|et|emme|ette|eivät|eikä|älä|älkää|ilman",
    "tr": r"değil\w*|yok\w*|asla|hiç\w*|\w+m[ae](?:z|d[ıi]|y[ae]c|m[ıi]ş|yın|yin)\w*|\w+m[ıiuü]yor\w*",
    "id": "tidak|tak|bukan|belum|jangan|tanpa",
    "vi": "không|chưa|chẳng|đừng",
    "ar": r"[وف]?(?:لا|لم|لن|ليس\w*)|بدون",
    "he": r"[וש]?(?:לא|אי[ןנ]\w*)|בלי|ללא",
}
_PARTS = {
    "hi": r"नहीं|बिना|(?<!\S)(?:न|मत)(?!\S)",
    "zh": "[不没沒无無未勿莫]|[别別](?![人的])",
    "ja": "な(?:い|かっ|く|けれ)|ません|ず(?:に|\\b)|[不無未]",
    "ko": r"않|없|못|아니|\b안\b|지 마",
    "th": "ไม่|อย่า(?!ง)|ห้าม",
}


@cache
def negation(language: Language | None) -> re.Pattern[str] | None:
    """Finds the negations of a text in lower case. None for a language whose words we do not know."""
    bases = (language.base, family(language.base)) if language else ()
    words = {base: rf"\b(?:{pattern})\b" for base, pattern in _WORDS.items()} | _PARTS
    return next((re.compile(words[base]) for base in bases if base in words), None)
