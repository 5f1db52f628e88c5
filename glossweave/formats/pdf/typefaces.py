"""Chooses installed fonts for a translation, and finds the characters that none of them has."""

import re
from collections.abc import Sequence
from functools import cache

import typst

from glossweave.errors import InputError
from glossweave.formats.pdf.fonts import PLAIN, Face
from glossweave.text.languages import Language, language

# The first that is installed and has a character is used. Typst brings the last of each with it.
_LATIN = {
    "serif": "Liberation Serif, Times New Roman, Libertinus Serif",
    "sans": "Liberation Sans, Arial, Helvetica, Noto Sans, DejaVu Sans, Libertinus Serif",
    "mono": "Liberation Mono, Courier New, DejaVu Sans Mono",
}
# By script: serif, then sans. Any other script gets the Noto fonts that are named after it.
_BY_SCRIPT = {
    "Jpan": (
        "Noto Serif CJK JP, Hiragino Mincho ProN, Yu Mincho",
        "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
    ),
    "Hans": ("Noto Serif CJK SC, Songti SC, SimSun", "Noto Sans CJK SC, PingFang SC, Microsoft YaHei"),
    "Hant": ("Noto Serif CJK TC, Songti TC, PMingLiU", "Noto Sans CJK TC, PingFang TC, Microsoft JhengHei"),
    "Kore": (
        "Noto Serif CJK KR, AppleMyungjo, Batang",
        "Noto Sans CJK KR, Apple SD Gothic Neo, Malgun Gothic",
    ),
    "Arab": ("Noto Naskh Arabic, Geeza Pro, Times New Roman", "Noto Sans Arabic, Geeza Pro, Arial"),
}
# For a word in another script. Typst looks for a font by itself too, but tries only one.
_OTHERS = ", ".join(families for pair in _BY_SCRIPT.values() for families in pair).split(", ")
CJK = ("Jpan", "Hans", "Hant", "Kore")
_ALPHABETS = ("Latn", "Cyrl", "Grek")


@cache
def installed() -> typst.Fonts:
    return typst.Fonts()


@cache
def _families(fonts: typst.Fonts) -> dict[str, str]:
    return {re.sub(r"\W", "", family.lower()): family for family in fonts.families()}


def families_for(face: Face, target: Language) -> list[str]:
    """The source's own family if it is installed, or one of its kind, and one for the target's script."""
    known, kind = _families(installed()), face.kind if face.kind in _LATIN else "serif"
    own = [known[face.family]] if face.family in known else []
    script = language("en").locale.scripts.get(target.script, "")
    serif, sans = _BY_SCRIPT.get(target.script, (f"Noto Serif {script}", f"Noto Sans {script}"))
    native = (f"{serif}, {sans}" if kind == "serif" else f"{sans}, {serif}").split(", ")
    latin = _LATIN[kind].split(", ")
    order = own + latin if target.script in _ALPHABETS else native + own + latin
    return [family for family in dict.fromkeys(order + _OTHERS) if family in known.values()]


def require_font(target: Language) -> None:
    locale = target.locale
    sample = "".join([locale.get_language_name() or "", *locale.months["format"]["wide"].values()])
    if missing_characters([letter for letter in sample if letter.isalpha()], target):
        package = "fonts-noto-cjk" if target.script in CJK else "fonts-noto-core"
        raise InputError(
            f"no installed font has the letters of {target.name}:"
            f" install one, such as Noto (`apt install {package}`)"
        )


def missing_characters(characters: Sequence[str], target: Language) -> list[str]:
    """Typst draws a box for a missing character without a word, except in PDF/A, where it is an error."""
    characters = sorted(set(characters))
    try:
        typst.compile(
            b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n"
            b'#text(font: sys.inputs.fonts.split(","), sys.inputs.text)',
            font_paths=installed(),
            sys_inputs={"text": " ".join(characters), "fonts": ",".join(families_for(PLAIN, target))},
            pdf_standards=["a-2b"],
        )
    except typst.TypstError:
        if len(characters) <= 1:
            return characters
        half = len(characters) // 2
        return missing_characters(characters[:half], target) + missing_characters(characters[half:], target)
    return []
