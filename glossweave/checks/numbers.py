"""Numbers that changed. Each language may write them its own way, in words too."""

import re
import unicodedata
from collections.abc import Iterator

from glossweave.checks.finding import Finding, found
from glossweave.checks.prose import URL, Pair

_DIGITS = re.compile(r"\d+")
# Digits with whatever may group them: 1,234.5, 1 234, 12万3456, 10:30.
_NUMBER = re.compile(r"\d+(?:(?:[.,:'’٫٬·万萬亿億兆千만억천]|\s(?=\d{3}(?!\d)))\d+)*")
# With these about, 1.5 and 150 may be the same number.
_SCALE = re.compile(
    r"illi|illó|ilh|ilj|ili[oaóu]|ilyo|\b(?:mio|mrd|mln|mld|mil|tsd|tis|tys|lakh|crore|thousand|tausend"
    r"|hundred)|\d ?(?:k|m|b|bn|tn)\b|млн|млрд|тыс|тис|[иі]лл?[иіь]|[万萬亿億兆千百割成折만억천조]|लाख|करोड़"
    r"|अरब|हज़?ार|िलियन|ألف|مليو|مليا|ล้าน"
)
# A translator may rightly turn these into the reader's measures or calendar.
_CONVERTIBLE = re.compile(
    r"\d[ -]?(?:°|℉|℃|[\"”″′]|'(?!\w)|(?:square |sq |nautical )?(?:miles?|mi|mph|f(?:ee|oo)?t|inch(?:es)?"
    r"|in|yards?|yds?|lbs?|pounds?|oz|ounces?|gal(?:lons?)?|acres?|stone|cups?|degrees|f)\b"
    r"|[里斤尺坪畳亩畝折割成])|平成|昭和|令和|大正|明治|民[国國]|世[纪紀]|centur"
)
_MONTH = re.compile(r"(?<!\d)(\d\d?) ?[月월]")
_CLOCK = re.compile(r"\d ?[ap]\.?m\b|\d[:.h]\d\d|o.clock|\d ?(?:uhr|h\b|[時时点點시])")


def numbers_in(text: str) -> list[str]:
    """The runs of digits, as ASCII and without leading zeros."""
    return [
        (run if run.isascii() else "".join(str(unicodedata.decimal(digit)) for digit in run)).lstrip("0")
        or "0"
        for run in _DIGITS.findall(text)
    ]


def changed_numbers(pair: Pair) -> Iterator[Finding]:
    if not _DIGITS.search(pair.source.text):
        return
    source, target = (URL.sub(" ", prose.lower) for prose in (pair.source, pair.target))
    if set(numbers_in(source)) <= set(numbers_in(target)):
        return
    both = f"{source} | {target}"
    scaled, clock = bool(_SCALE.search(both)), bool(_CLOCK.search(both))
    lost, new = _unmatched(source, target, scaled, clock), _unmatched(target, source, scaled, clock)
    # A month's name becomes a number in some languages.
    months = set(_MONTH.findall(both))
    lost, rivals = ([number for number in numbers if number not in months][:20] for numbers in (lost, new))
    if lost and rivals:
        alike = any(_mistakable(old, rival, len(lost) == len(rivals)) for old in lost for rival in rivals)
        sure = alike and not _CONVERTIBLE.search(both)
        yield found("number", f"The source has {_listed(lost)}, not {_listed(rivals)}.", sure=sure)
    elif exact := [number for number in lost if len(_digits(number).rstrip("0")) > 2]:
        yield found("number", f"Missing: {_listed(exact)}.", sure=False)


def _mistakable(old: str, new: str, one_for_one: bool) -> bool:
    """Whether one can stand for the other. A small new number is more often a word put into digits."""
    old, new = _digits(old), _digits(new)
    if len(old) == len(new):
        return len(old) > 1 or one_for_one
    return old.rstrip("0") == new.rstrip("0") != "" or (len(new) > len(old) and one_for_one)


def _digits(number: str) -> str:
    return numbers_in("".join(_DIGITS.findall(number)))[0]


def _listed(numbers: list[str]) -> str:
    return " and ".join(number[:20] for number in numbers[:3])


def _unmatched(text: str, other: str, scaled: bool, clock: bool) -> list[str]:
    """The numbers of the text that the other has in no form."""
    others = dict.fromkeys(_NUMBER.findall(other))
    known = set(numbers_in(other)).union(*(_forms(number, scaled, clock) for number in others))
    return [
        number
        for number in dict.fromkeys(_NUMBER.findall(text))
        if not (_forms(number, scaled, clock) & known or set(numbers_in(number)) <= known)
    ]


def _forms(number: str, scaled: bool, clock: bool) -> set[str]:
    groups = numbers_in(number)
    digits = _digits(number)
    forms = {digits}
    if scaled:
        forms.add(digits.rstrip("0"))
    if len(groups) > 1 and len(last := _DIGITS.findall(number)[-1]) < 3:  # 3.50 is 3,5 and 10:00 is 10
        forms.add(digits[: len(digits) - len(last) + len(last.rstrip("0"))])
    if clock and len(groups[0]) <= 2 and int(groups[0]) <= 24:
        forms.add(f"{int(groups[0]) % 12}:{groups[1] if len(groups) > 1 else 0}")
    if clock and len(number) in (3, 4) and number.isdecimal():  # 0430
        forms |= {f"{int(number) // 100 % 12}:{minutes}" for minutes in (0, int(number) % 100)}
    if len(number) == 4 and number.isdecimal():
        if 2400 <= int(number) < 2700:  # the Buddhist era
            forms.add(str(int(number) - 543))
        if 1900 <= int(number) < 2100:  # the 1980s, 2023/24
            forms.add(numbers_in(number[2:])[0])
    return forms
