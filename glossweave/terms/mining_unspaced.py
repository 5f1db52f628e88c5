"""Candidates in Chinese and Japanese: rows of characters that stick together, in varied company."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt

from glossweave.terms.mining_spaced import Found
from glossweave.terms.vocabulary import TITLES, is_rare
from glossweave.text.scripts import HAN

KATAKANA_WORD = "[ァ-ヺ][ァ-ヺー]+"
_NOT_HAN = re.compile(f"[^{HAN}]+")
_KATAKANA_NAME = re.compile(f"{KATAKANA_WORD}(?:[・＝]{KATAKANA_WORD})*")
_KANJI_WORD = re.compile(f"(?<![{HAN}])([{HAN}]{{2,6}})(?![{HAN}])(?=(さん|さま|くん|ちゃん)?)")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_LONGEST = 5
_SPEECH = "曰说說道"
_SPEAKER = re.compile(rf" (\S{{2,4}}?)[笑问問叹嘆]?[{_SPEECH}](?= )")
# Grammar, numbers and verbs of speech: they are no part of a name.
FUNCTION_CHARACTERS = frozenset(
    "的了是在和与與及或也之曰说說不无無有为為以而其此这這那我你他她它吾汝们們个個一二两兩三十皆乃遂"
    "便即就都又亦已将將被把从從到至于於来來去见見问問请請可能会會要欲若如何所者矣乎耶吗嗎呢着著"
    "过過得令使今却卻只中上下后後时時等出入"
)
_SURNAMES = frozenset(
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾"
    "萧蕭田董袁潘蒋蔣蔡杜叶葉程苏蘇魏吕呂丁沈姚卢盧姜崔钟鍾谭譚陆陸汪范廖贾賈夏韦韋孟秦薛关關司鲁魯"
    "庞龐孔甘荀诸諸"
)
_PLACE_ENDINGS = frozenset("州城山江河湖郡县縣国國关關寺府村镇鎮阳陽陵谷")


def unspaced_candidates(whole: str) -> Iterator[Found]:
    if whole.isascii():
        return
    for word, count in Counter(_KATAKANA_NAME.findall(whole)).items():
        if count > 1 and word not in TITLES:
            rare = is_rare(word)
            yield Found(word, count, sqrt(count) * (3 if rare else 1.5), rare)
    han = _NOT_HAN.sub(" ", whole)
    yield from _japanese(whole) if len(_HIRAGANA.findall(whole)) * 5 > len(han) else _chinese(f" {han} ")


def _japanese(whole: str) -> Iterator[Found]:
    """Kana divide the words, and an honorific marks a name."""
    found = _KANJI_WORD.findall(whole)
    addressed = {word for word, honorific in found if honorific}
    for word, count in Counter(word for word, _ in found).items():
        if count > 1:
            weight = 4 if word in addressed else 1.5 if is_rare(word) else 0.5
            yield Found(word, count, sqrt(count) * weight, word in addressed)


def _chinese(han: str) -> Iterator[Found]:
    counts = _recurring_rows(han)
    # A row that mostly has the same neighbour is a piece of a longer word.
    neighboured: Counter[str] = Counter()
    for row, count in counts.items():
        for piece in (row[1:], row[:-1]):
            joined = row.replace(piece, "", 1)
            if joined not in FUNCTION_CHARACTERS and joined not in _SPEECH:
                neighboured[piece] = max(neighboured[piece], count)
    speakers = Counter(_SPEAKER.findall(han))
    for row, count in counts.items():
        if not 1 < len(row) <= _LONGEST or neighboured[row] > 0.7 * count or row in TITLES:
            continue
        # At its weakest joint, the share of the rarer side's occurrences that lie in this row.
        bond = min(count / min(counts[row[:cut]], counts[row[cut:]]) for cut in range(1, len(row)))
        speaks = speakers[row] > max(1, 0.04 * count) and row[0] not in "大高厉厲"  # loudly
        surnamed = row[0] in _SURNAMES and len(row) < 4 and is_rare(row)
        grammar = FUNCTION_CHARACTERS.intersection(row[1:] if speaks and bond > 0.5 else row)
        if not grammar and bond > min(0.6, (0.04 if surnamed or speaks else 0.1) * (len(row) - 1) ** 2):
            named = surnamed or speaks or row[-1] in _PLACE_ENDINGS
            weight = 6 if named else 1.5 if is_rare(row) else 0.4
            yield Found(row, count, sqrt(count * bond) * weight, named)


def _recurring_rows(han: str) -> Counter[str]:
    """Only a row that recurs is made longer, so each round has less to count."""
    least = 2 if len(han) < 5_000 else 3 if len(han) < 100_000 else 5
    counts = Counter(han)
    starts: Sequence[int] = range(len(han))
    for size in range(2, _LONGEST + 2):
        rows = [han[start : start + size] for start in starts]
        recurring = {row: count for row, count in Counter(rows).items() if count >= least and " " not in row}
        counts.update(recurring)
        starts = [start for start, row in zip(starts, rows, strict=True) if row in recurring]
    return counts
