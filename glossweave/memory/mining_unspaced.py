"""Candidates in Chinese and Japanese: rows of characters that stick together and turn up in varied company."""

import re
from collections import Counter
from collections.abc import Iterator
from math import sqrt
from operator import add

from glossweave.memory.mining_spaced import Scored, rarity

_HAN = "㐀-䶿一-鿿々"
_NOT_HAN = re.compile(f"[^{_HAN}]+")
_KATAKANA_WORD = re.compile("[ァ-ヺ][ァ-ヺー]+(?:[・＝][ァ-ヺ][ァ-ヺー]+)*")
_KANJI_WORD = re.compile(f"(?<![{_HAN}])[{_HAN}]{{2,6}}(?![{_HAN}])(?=(さん|さま|くん|ちゃん)?)")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_LONGEST = 4
# Grammar, numbers and verbs of speech: they neither begin nor end a name.
_FUNCTION = set(
    "的了是在和与與及或也之曰说說不无無有为為以而其此这這那我你他她它吾汝们們个個一二两兩三十皆乃遂便即就都又亦已将將被把"
    "从從到至于於来來去见見问問请請可能会會要欲若如何所者矣乎耶吗嗎呢着著过過得令使今却卻只中上下后後时時等出入"
)
_SURNAMES = set(
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾萧蕭田董袁潘蒋蔣蔡"
    "余杜叶葉程苏蘇魏吕呂丁沈姚卢盧姜崔钟鍾谭譚陆陸汪范廖贾賈夏韦韋孟秦薛关關诸諸司鲁魯庞龐孔甘荀"
)
_PLACE_ENDINGS = set("州城山江河湖郡县縣国國关關寺府村镇鎮阳陽都陵谷")


def unspaced_candidates(whole: str) -> Iterator[Scored]:
    for word, count in Counter(_KATAKANA_WORD.findall(whole)).items():
        if count > 1:
            yield word, count, sqrt(count) * (3 if rarity(word) > 150_000 else 1.5)
    han = _NOT_HAN.sub(" ", whole)
    yield from _japanese(whole) if len(_HIRAGANA.findall(whole)) * 5 > len(han) else _chinese(f" {han} ")


def _japanese(whole: str) -> Iterator[Scored]:
    """Kana divide the words."""
    found = [(word[0], word[1]) for word in _KANJI_WORD.finditer(whole)]
    addressed = {word for word, honorific in found if honorific}
    for word, count in Counter(word for word, _ in found).items():
        if count > 1:
            yield (
                word,
                count,
                sqrt(count) * (4 if word in addressed else 1.5 if rarity(word) > 199_000 else 0.5),
            )


def _chinese(han: str) -> Iterator[Scored]:
    least = 2 if len(han) < 5_000 else 3 if len(han) < 100_000 else 5
    counts = Counter(han)
    before: Counter[str] = Counter()  # how often a row has its commonest neighbour on that side
    after: Counter[str] = Counter()
    rows = list(han)
    for size in range(2, _LONGEST + 2):
        if size == 2:
            starts = range(len(han) - 1)
            rows = list(map(add, han, han[1:]))
        else:
            starts = [start for start, row in zip(starts, rows, strict=True) if row in frequent]
            rows = [han[start : start + size] for start in starts]
        frequent = {row: count for row, count in Counter(rows).items() if count >= least and " " not in row}
        counts.update(frequent)
        for row, count in frequent.items():
            before[row[1:]] = max(before[row[1:]], count)
            if row[-1] not in "曰说說道的":
                after[row[:-1]] = max(after[row[:-1]], count)
    for row, count in counts.items():
        if not 1 < len(row) <= _LONGEST or max(before[row], after[row]) > 0.7 * count:
            continue
        surnamed = row[0] in _SURNAMES and len(row) < 4
        if (
            row[0] in _FUNCTION
            or (row[-1] in _FUNCTION)
            or (len(row) > 2 and _FUNCTION.intersection(row[1:-1]))
        ):
            continue
        # At its weakest joint, the share of the rarer side's occurrences that lie in this row.
        bond = min(count / min(counts[row[:cut]], counts[row[cut:]] or count) for cut in range(1, len(row)))
        speaks = sum(counts[row + verb] for verb in "曰说說道") / count
        named = surnamed or speaks > 0.08 or row[-1] in _PLACE_ENDINGS
        if bond > (0.04 if surnamed else 0.1) * (len(row) - 1) ** 2:
            common = rarity(row) < 199_000
            yield row, count, sqrt(count) * sqrt(bond) * (4 if named else 1) * (0.4 if common else 1.5)
