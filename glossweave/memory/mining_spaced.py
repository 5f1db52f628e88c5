"""Candidates in scripts with spaces: names by their capitals, terms by being commoner here than elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import log, sqrt

import regex

from glossweave.languages import Language
from glossweave.memory.renderings import TITLES
from glossweave.memory.words import is_unspaced
from glossweave.tokens import encoding

Scored = tuple[str, int, float]  # text, count, usefulness

_CAPITALISED = r"\p{Lu}[\p{Ll}\p{Lu}\p{M}\d]*+(?:[-'’]\p{Lu}\p{Ll}+)*+"
_LINK = r"(?:(?<=\b(?:Mrs?|Ms|Dr|St|Mme|Sra?|\p{Lu}))\. | (?:(?:de|von|van|der|du|la|da|di|del|bin|al) )?)"
_RUN = regex.compile(rf"(?<![\p{{Ll}}\p{{Lu}}\d])(?=\p{{Lu}}){_CAPITALISED}(?:{_LINK}{_CAPITALISED}){{0,5}}")
_CORE = regex.compile(r"^[\W_]*(.*?)(?:['’]s)?[\W_]*$")
_IS_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+(?:-\p{L}+)*").fullmatch
_DASHES = re.compile(r"--+|[—–/]")
# A German noun follows an article or an inflected adjective, and a name seldom does.
_GERMAN_DETERMINER = re.compile(
    r"\b(?:d(?:er|ie|as|e[mns])|[dkms]?eine?[mnrs]?|ihre?[mnrs]?|[aiz]u?m|zur|vom|beim|ins"
    r"|[a-zäöüß]+(?:ig|lich|isch|ß|eu|ll|ut|lt|es|nd|er|in)e[mnrs]?) $",
    re.IGNORECASE,
)
_FUNCTION_WORD_RANK = 1_700
_RAREST = 200_000


def spaced_candidates(whole: str, language: Language | None) -> Iterator[Scored]:
    chunks = _DASHES.sub(" — ", whole).replace("\n", " ¶ ").split()
    cores = {chunk: _core(chunk) for chunk in set(chunks)}
    counts: Counter[str] = Counter()
    for chunk, count in Counter(chunks).items():
        counts[cores[chunk]] += count
    german = language is not None and language.base in ("de", "lb")
    names = list(_names(whole, counts, german))
    yield from names
    named = {word for name, _, _ in names for word in name.split()}
    words = {
        word: count
        for word, count in counts.items()
        if count > 1 and _IS_WORD(word) and word not in named and not is_unspaced(word)
        if (word.istitle() if german else not word.istitle())
    }
    yield from _terms(chunks, cores, words, len(chunks))


def _core(chunk: str) -> str:
    return chunk if chunk.isalpha() or len(chunk) > 60 else _CORE.sub(r"\1", chunk)


@lru_cache(maxsize=100_000)
def rarity(word: str) -> int:
    """The tokenizer's vocabulary is ordered by frequency, so it serves as a word list of many languages."""
    tokens = encoding().encode_ordinary(word if is_unspaced(word) else f" {word}")
    return tokens[0] + 1 if len(tokens) == 1 else _RAREST


def _names(whole: str, counts: Counter[str], german: bool) -> Iterator[Scored]:
    runs: Counter[str] = Counter()
    inside: Counter[str] = Counter()  # capitalised where no sentence begins
    determined: Counter[str] = Counter()
    for run in _RUN.finditer(whole):
        text, before = run[0], whole[max(0, run.start() - 24) : run.start()]
        runs[text] += 1
        last = before.rstrip(" _*")[-1:]
        inside.update(text.split()[0 if last.isalnum() or (last and last in ",;、，") else 1 :])
        if german and _GERMAN_DETERMINER.search(before):
            determined[text.split()[0]] += 1

    def is_name(word: str) -> bool:
        lower, capitalised = counts[word.lower()], counts[word]
        if len(word) < 2 or (word.isupper() and counts[word.title()] + lower > capitalised):
            return False
        if german and not word.isupper() and determined[word] * 4 > capitalised:
            return False
        if not inside[word]:
            return not lower and rarity(word.lower()) == _RAREST
        return inside[word] * 2 > lower or (not word.istitle() and not word.isupper())

    found: Counter[str] = Counter()
    for text, count in runs.items():
        words = text.split()
        while words and not (is_name(words[0]) or (len(words) > 1 and _leads_name(words[0], inside, counts))):
            del words[0]
        while words and (len(words[-1]) < 2 or (german and determined[words[-1]] and not is_name(words[-1]))):
            del words[-1]
        if len(words) > 1 or (words and is_name(words[0]) and words[0].lower().rstrip(".") not in TITLES):
            found[" ".join(words)] += count
    # A surname that never stands alone must still be spelt one way in all its full names.
    bearers = Counter(name.split()[-1] for name in found if " " in name)
    for word in bearers:
        if is_name(word) and (word in found or bearers[word] > 1) and word.lower() not in TITLES:
            found[word] = max(found[word], counts[word])
    for name, count in found.items():
        if count > 1:
            everyday = " " not in name and rarity(name) < 12_000 and not name.isupper()
            yield name, count, sqrt(count) * (1.5 if everyday else 4 if " " not in name else 3)


def _leads_name(word: str, inside: Counter[str], counts: Counter[str]) -> bool:
    """The Lady of Lady Lucas and the New of New York, but not the When of When Jane came."""
    return word.lower().rstrip(".") in TITLES or (len(word) > 1 and inside[word] * 3 > max(3, counts[word]))


def _terms(chunks: list[str], cores: dict[str, str], words: dict[str, int], total: int) -> Iterator[Scored]:
    def keyness(word: str) -> float:
        """How much commoner the word is here than Zipf's law expects."""
        return log(words[word] / max(total, 2_000) * rarity(word) * 5)

    commonest = {word for word, _ in Counter(words).most_common(60) if len(word) < 5}
    content = {
        word
        for word in words
        if len(word) > 2
        and rarity(word) > _FUNCTION_WORD_RANK
        and (word not in commonest or keyness(word) > 4)
    }
    for word in (word for word in words if word in content):
        count = words[word] + words.get(f"{word}s", 0)
        if count > 2 and keyness(word) > 3 and not (word.endswith("s") and word[:-1] in words):
            yield word, count, sqrt(count) * min(1, (keyness(word) - 3) / 3)
    pairs = Counter(
        (first, cores[second])
        for first, second in pairwise(chunks)
        if first in content and cores[second] in content and second[0].isalpha()
    )
    for (first, second), count in pairs.items():
        bond = count / min(words[first], words[second])
        if count > 2 and bond > 0.15 and max(keyness(first), keyness(second)) > 2:
            yield f"{first} {second}", count, sqrt(count) * (0.8 + bond)
