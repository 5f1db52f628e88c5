"""The made-up vocabularies. Words are built from one-token syllables, so they cost what real words cost."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import product

from glossweave.text.tokens import count_tokens

SPELLINGS = 16

# English words, rude ones, and the commonest of other languages, by which text would pass for one of them.
_UNWANTED = (
    "beta bisa biti bola bolo bono coca coco coda cola coma como culo daha dari data deli demo diva dodo "
    "feta gala gibi giga goto guru haha halo hero kako kami kilo kita kiwi lava lego lima limo logo mama "
    "maya mega memo menu meta midi mini mono nano nazi nebo nova pada papa para pela pelo pero peso pita "
    "polo puta repo rota saga samo saya semi seva silo soda sofa solo sono sudo taco taxi tego todo tofu "
    "tuna tutu veto veya visa wifi wiki yeti yoga zero беше була було бути была было вона вони като коли "
    "мене това този"
)
_HANZI = (
    "的一是不了人我在有他中大上到和地也子道出而要就下得可年生自那能着去之家多天心然都同起看定分好小部"
    "其些主理本前但因只想日者意力把十民第公此已工使情明性知全三又正外"
)


def number(*keys):
    """A large number that depends on nothing but the keys."""
    return int.from_bytes(blake2b(repr(keys).encode(), digest_size=8).digest())


def chance(*keys):
    return number(*keys) / 2**64


def _all(*letters):
    return ["".join(word) for word in product(*letters)]


def _cheap(words, before=""):
    unwanted = set(_UNWANTED.split())
    return [word for word in words if word not in unwanted and count_tokens(before + word) == 1]


@dataclass(frozen=True, eq=False)
class Script:
    stems: list[str]
    endings: list[str]
    name_stems: list[str]
    name_endings: list[str]  # of another shape than `endings`, so that no name is also a word
    syllables: Callable[[int], int]  # by the length of the source word
    particle: str  # the editor's visible change; no other word is or holds it
    space: str = " "

    def word(self, source, length):
        """Syllables may tokenize badly side by side, so this is the cheapest of a few tries."""
        syllables = range(1, self.syllables(length))
        tries = [
            _pick(self.stems, source, n) + "".join(_pick(self.endings, source, n, s) for s in syllables)
            for n in range(8 if syllables else 3)
        ]
        return min(tries, key=lambda word: (word == source, count_tokens(f" {word} {word.capitalize()}")))

    @cache  # noqa: B019 - there are five scripts, and they live for ever
    def spellings(self, name):
        """Every way to spell a name, the stable one first. No two could pass for forms of one word."""
        first, step = number(name), len(self.name_stems) // SPELLINGS
        stems = (self.name_stems[(first + n * step) % len(self.name_stems)] for n in range(SPELLINGS))
        return [(stem + _pick(self.name_endings, name, stem)).capitalize() for stem in stems]


def _pick(choices, *keys):
    return choices[number(*keys) % len(choices)]


def _alphabet(consonants, vowels, finals, particle):
    words = _all(consonants, vowels, consonants, finals)
    stems = _cheap(words, " ")
    closed = _cheap(_all(consonants, vowels, consonants))
    return Script(stems, _cheap(words), stems, closed, lambda n: 1 + (n > 7) + (n > 11), particle)


def _arabic():
    consonants = "بتجحخدرزسشصطعفقكلمنه"
    words = _all(consonants, "اوي", consonants)
    stems = _cheap(words, " ")
    return Script(
        stems,
        _cheap(words),
        stems,
        _all("اوي", consonants, consonants),
        lambda n: 1 + (n > 6) + (n > 9),
        "إذ",
    )


def _japanese():
    kana, katakana = (
        "かきくけこさしすせたちつてとなにのはまみもらりるれ",
        "カキクケコサシスセタチテトナニノマミモラリルレロ",
    )
    endings = [kanji + last for kanji, last in product(_HANZI[4:], kana)]
    names = _all(*[katakana] * 2), _all(*[katakana] * 3)
    return Script(_all(kana, kana), endings, *names, lambda n: 1 + (n > 6), "ね", "")


def _chinese():
    sounds = "阿巴卡拉莎娜塔瓦伊尼莉米西奇洛莫波索托布杜福古姆普斯特克德雷梅安丹曼森恩林"
    hanzi, names = list(_HANZI), _all(sounds, sounds)
    return Script(hanzi, hanzi, names, names, lambda n: 1 + (n > 3) + (n > 9), "呀", "")


_SCRIPTS = {
    "Russian": lambda: _alphabet("бвгдзклмнпрстхчш", "аеиоуы", "аеиоуы", "уж"),
    "Arabic": _arabic,
    "Japanese": _japanese,
    "Chinese": _chinese,
    "Latin": lambda: _alphabet("bcdfghklmnpqrstvwyz", "aeiou", "aiou", "oj"),
}
_TAGS = {"ru": "Russian", "ar": "Arabic", "ja": "Japanese", "zh": "Chinese"}


@cache
def _built(name):
    return _SCRIPTS[name]()


@cache
def script_for(language):
    """By a language's English name or tag. Any language but the four above is written in Latin letters."""
    words = re.findall("[A-Za-z]+", language) or [""]
    return _built(next((word for word in words if word in _SCRIPTS), _TAGS.get(words[0], "Latin")))
