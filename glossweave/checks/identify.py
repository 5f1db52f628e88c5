"""Which language a text is in: by its script, then its commonest words, and last a statistical model."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex

from glossweave.checks.common_words import COMMON_WORDS
from glossweave.checks.prose import HAN, KANA, Prose, size
from glossweave.errors import InputError
from glossweave.text.languages import Language, language

_SAMPLE_SEGMENTS, _SAMPLE_CHARACTERS = 60, 6_000
_WIDE = {"en", "de", "fr", "es", "pt", "it", "nl", "ru", "ar", "hi"}
_COMPOUND_SCRIPTS = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
    "Aran": ["Arab"],
}
# Scripts that name their language.
_OWN_SCRIPTS = {
    "Hang": "ko", "Grek": "el", "Hebr": "he", "Thai": "th", "Geor": "ka", "Armn": "hy", "Taml": "ta",
    "Telu": "te", "Knda": "kn", "Mlym": "ml", "Gujr": "gu", "Guru": "pa", "Sinh": "si", "Khmr": "km",
    "Laoo": "lo", "Mymr": "my",
}  # fmt: skip
# Languages that a paragraph is too little to tell apart, under the name that stands for them all.
_KIN = {
    "no": "nb nn", "hr": "bs sr sh cnr", "id": "ms", "tl": "fil", "zh": "wuu yue lzh cmn nan hak gan",
    "ar": "arz ary", "en": "pcm", "es": "ext an", "el": "grc", "he": "hbo", "fa": "prs",
}  # fmt: skip
_HEADS = {member: head for head, members in _KIN.items() for member in members.split()}
_CHINESE_WORDS = re.compile("[的了是在不有我他她你们們这這那个個吗嗎呢吧也之曰和与與为為]")


def family(base: str) -> str:
    return _HEADS.get(base, base)


@cache
def _letters_of(script: str) -> regex.Pattern[str] | None:
    properties = "".join(rf"\p{{scx={code}}}" for code in _COMPOUND_SCRIPTS.get(script, [script]))
    try:
        return regex.compile(rf"[[{properties}]&&[\p{{L}}\p{{M}}]]+", regex.V1)
    except regex.error:  # Unicode does not have it
        return None


def share_in_script(prose: Prose, script: str) -> float:
    """How much of the words is written in this script."""
    letters, pattern = "".join(prose.words), _letters_of(script)
    if not letters or not pattern:
        return 1.0
    if letters.isascii():
        return float(script == "Latn")
    return size("".join(pattern.findall(letters))) / size(letters)


def _lacking(characters: str, charset: str) -> set[str]:
    return set(characters) - set(characters.encode(charset, "ignore").decode(charset))


def han_varieties(text: str) -> dict[str, set[str]]:
    """The characters that only Simplified or only Traditional Chinese has, by the national character sets."""
    han = "".join(HAN.findall(text))
    not_simplified, not_traditional = _lacking(han, "gb2312"), _lacking(han, "big5")
    return {"Hans": not_traditional - not_simplified, "Hant": not_simplified - not_traditional}


def is_everyday_han(text: str) -> bool:
    """Whether most characters are in the first level, that of frequent ones, of either national set."""
    han = set("".join(HAN.findall(text)))
    frequent = sum(
        b"" < character.encode("gb2312", "ignore") < b"\xd8"
        or b"" < character.encode("big5", "ignore") < b"\xc7"
        for character in han
    )
    return frequent >= 0.8 * len(han)


def chinese_or_japanese(text: str) -> str | None:
    """None where Han characters alone could be either, as in a name or a headline."""
    han, kana = "".join(HAN.findall(text)), "".join(KANA.findall(text))
    if len(kana) >= 2 and len(kana) > 0.2 * len(han):
        return "ja"
    signs = len(_lacking(han, "cp932")) + len(set(_CHINESE_WORDS.findall(han))) + ("，" in text)
    return "zh" if signs >= 2 else None


@cache
def _users() -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for base, words in COMMON_WORDS.items():
        for word in words:
            users.setdefault(word, []).append(base)
    return users


def common_word_votes(prose: Prose) -> Counter[str]:
    """For each language, how many different common words of it the text has."""
    users = _users()
    return Counter(base for word in users.keys() & prose.lower_words for base in users[word])


def model_scores(text: str) -> dict[str, float]:
    """How far each language lies behind the likeliest, which comes first. A gap of 1 is e to 1 against."""
    import py3langid  # most of a second to load

    sample = text[:_SAMPLE_CHARACTERS]
    ranking = py3langid.rank(sample)
    scale = math.sqrt(len(sample.encode(errors="replace")) or 1)
    gaps: dict[str, float] = {}
    for base, score in ranking:
        gaps.setdefault(family(base), (ranking[0][1] - score) / scale)
    return gaps


def detect_language(texts: Sequence[str]) -> Language | None:
    """The language of a document, from the prose of its segments. None when unsure."""
    spread = texts[:: max(1, len(texts) // _SAMPLE_SEGMENTS)]
    room = _SAMPLE_CHARACTERS // max(1, len(spread))
    prose = Prose.of(" ".join(text[: 2 * room] for text in spread))
    if not prose.words:
        return None
    # Text in any script holds Latin names and commands, so a third of another script decides.
    foreign = share_in_script(prose, "Latn") < 0.67
    if foreign:
        prose = Prose(re.sub("[A-Za-z]+", " ", prose.text))
    tag = _by_script(prose) if foreign else None
    if not tag and share_in_script(prose, "Hani") < 0.5:
        tag = _by_words(prose)
    if tag == "hr" and foreign:
        tag = "sr"
    try:
        return language(tag) if tag else None
    except InputError:  # the model's name for text in no language
        return None


def _by_script(prose: Prose) -> str | None:
    for script, base in _OWN_SCRIPTS.items():
        if share_in_script(prose, script) > 0.5:
            return "yi" if base == "he" and {"און", "איז", "ניט", "דער"} & prose.vocabulary else base
    if share_in_script(prose, "Jpan") <= 0.5:
        return None
    if (written := chinese_or_japanese(prose.text)) == "ja":
        return written
    varieties = han_varieties(prose.text)
    # A Japanese name or label may be all Han, but hardly a sentence.
    if not written and prose.size < (15 if prose.finished else 45) and not _lacking(prose.text, "cp932"):
        return None
    return "zh-Hant" if len(varieties["Hant"]) > len(varieties["Hans"]) else "zh"


def _by_words(prose: Prose) -> str | None:
    votes = common_word_votes(prose)
    (first, most), (_, next_most), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    # A relative that has no list would pass for these, were a good part of the text not their common words.
    if first in ("en", "de", "fr") and most >= 3 and most >= 1.5 * next_most:
        covered = sum(word in COMMON_WORDS[first] for word in prose.lower_words)
        if covered >= 0.3 * len(prose.words):
            return first
    if len(prose.words) < 3:
        return None
    gaps = model_scores(prose.text)
    # A few words fit many small languages by chance, so there the widely written ones get a start.
    start = 0.5 if len(prose.words) < 12 else 0.0
    (least, best), (gap, _), *_ = sorted((gap - start * (base in _WIDE), base) for base, gap in gaps.items())
    needed = 0.1 if votes[best] == most > next_most else 0.5 if votes[best] == most > 0 else 1.0
    return best if gap - least >= needed else None
