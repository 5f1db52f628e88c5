"""Placeholders that the engine adds for a while, and tags that it moves out of the model's way."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import count

TAG = re.compile(r"<[^>]*>")

_INVISIBLE = re.compile(r"(?<=\w)[\u00ad\u200b\u2060\ufeff]+")
_SPEECH = re.compile(r"(?<!\w)[‘']((?:[^‘'’]|\b['’]\b){1,2000}[,.!?])['’](?!\w)")
_EMPHASIS = re.compile(r"(?<![\w*])([_*])(?=\w\w|[AI]\1)([^_*<>]{1,200})(?<=[\w.,!?])\1(?![\w*])")


def unused_numbers(tagged: str) -> Iterator[int]:
    return count(1 + max(map(int, re.findall(r"<[gx](\d+)", tagged)), default=0))


def filled(tagged: str, texts: Mapping[str, str]) -> str:
    return TAG.sub(lambda tag: texts.get(tag[0], tag[0]), tagged)


def prepared(source: str) -> tuple[str, dict[str, str]]:
    """With whole words, speech in double quotes, and pairs for `_emphasis_`, which `filled` turns back."""
    numbers, signs = unused_numbers(source), {}

    def pair(found: re.Match[str]) -> str:
        mark = f"g{next(numbers)}"
        signs[f"<{mark}>"] = signs[f"</{mark}>"] = found[1]
        return f"<{mark}>{found[2]}</{mark}>"

    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", source))
    if not re.search('["“”]', text):
        text = _SPEECH.sub(r'"\1"', text)
    return _whole_words(_EMPHASIS.sub(pair, text)), signs


def _whole_words(text: str) -> str:
    """Moves a tag from inside a word to its edge, unless it marks an index, as in `n<g1>th</g1>`."""
    text = re.sub(r"(?<=[^\W\d])(</g\d+><g\d+>)([a-z]+)\b(?=[^<]*\w)", r"\2\1", text)
    text = re.sub(r"(?<![\w&])([^\W\d]+)((?:<g\d+>)+)(?=[a-z]{3}|[a-z]+ )", r"\2\1", text)
    return re.sub(r"(?<=[^\W\d])((?:</g\d+>)+)([a-z]+|['’]s\b)", r"\2\1", text)
