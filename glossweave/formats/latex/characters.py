"""Characters as TeX spells them: accents, ligatures and escapes."""

import re
import unicodedata

from glossweave.formats.wrap import joint

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_ACCENT_COMMANDS = {mark: name for name, mark in _ACCENTS.items()}
_SPECIALS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "`": "textasciigrave",
    '"': "textquotedbl",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_BRACKETS = {"[": "lbrack", "]": "rbrack"}
_NAMED = {
    **{name: character for character, name in (_SPECIALS | _BRACKETS).items()},
    **{"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "o": "ø", "O": "Ø"},
    **{"l": "ł", "L": "Ł", "i": "ı", "textendash": "–", "textemdash": "—"},
    **{"glqq": "„", "grqq": "“", "flqq": "«", "frqq": "»", "og": "«", "fg": "»"},
    **dict.fromkeys(["ldots", "dots", "textellipsis"], "…"),
}
_SIGNS = {sign: sign for sign in "#$%&_{}"} | {" ": " ", "\n": " ", ",": "\u202f", "-": "", "/": "", "@": ""}
# pdfLaTeX knows these only as mathematics.
_SYMBOLS = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≠≈≡∼∞∈√⇒⇔↔−",
        (  # noqa: SIM905
            r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi \pi "
            r"\rho \sigma \tau \upsilon \varphi \chi \psi \omega \Gamma \Delta \Theta \Lambda \Xi \Pi "
            r"\Sigma \Phi \Psi \Omega \leq \geq \neq \approx \equiv \sim \infty \in \surd \Rightarrow "
            r"\Leftrightarrow \leftrightarrow -"
        ).split(),
        strict=True,
    )
)
_CHARACTER_OF = {command: character for character, command in _SYMBOLS.items()}

_LETTER = r"(?:[a-zA-Z]|\\[ij](?![a-zA-Z])[ ]?+)"
_ACCENTED = rf"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![a-zA-Z]))[ ]*+(?P<base>{_LETTER}|\{{{_LETTER}?\}})"""
_COMMAND = rf"\\(?P<name>{'|'.join(_NAMED)})(?![a-zA-Z@])(?:\{{\}}|(?<!dots)(?<!qq)(?<!fg)[ ]*+)?"
_SYMBOL = rf"\\ensuremath\{{(?P<symbol>{'|'.join(map(re.escape, _CHARACTER_OF))})\}}"
_SPELLED = re.compile(
    rf"(?P<braced>\{{)?(?:{_ACCENTED}|{_COMMAND})(?(braced)\}})|{_SYMBOL}"
    rf"|\\(?!@[a-zA-Z])(?P<sign>[-#$%&_{{}} \n,/@])"
)

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "!`": "¡", "?`": "¿"}
_GERMAN = {'"`': "„", "\"'": "“", '"=': "-", '"-': "", '"s': "ß"} | {
    f'"{vowel}': umlaut for vowel, umlaut in zip("aouAOU", "äöüÄÖÜ", strict=True)
}
_SHORTHANDS = _LIGATURES | _GERMAN
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))
_LIGATURE_IN_GERMAN = re.compile("|".join(map(re.escape, _SHORTHANDS)))
_LINE_END = re.compile(r"(?<=(\S))[ \t]*+\n[ \t]*+(?=(\S))")

_ESCAPES = (
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {character: f"\\{name}{{}}" for character, name in _SPECIALS.items()}
    | {"\xa0": "~", "\u202f": "\\,", "\u2009": "\\,", "\u2010": "-", "\u2011": "-", "\u200b": ""}
)
_UNSAFE = re.compile(r"""[#$%&_{}\\~^`"<>|\[\]\xa0\u0180-\u24ff]|([-',])(?=\1)""")
# What pdfLaTeX can set in any document with the T1 encoding.
_ALWAYS_SET = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[\0-\u017e\u0218-\u021b\u1e9e–—‘’‚“”„†‡•…‰‹›€№™←↑→↓]")


def read_character(text: str, position: int, limit: int) -> tuple[str, int] | None:
    """The character that a command spells here, and the command's end."""
    found = _SPELLED.match(text, position, limit)
    if not found:
        return None
    if found["accent"]:
        base = found["base"].strip("{}\\ ")
        character = (
            unicodedata.normalize("NFC", base + _ACCENTS[found["accent"]]) if base else found["accent"]
        )
    elif found["name"]:
        character = _NAMED[found["name"]]
    else:
        character = _CHARACTER_OF[found["symbol"]] if found["symbol"] else _SIGNS[found["sign"]]
    return character, found.end()


def read_text(text: str, *, german: bool) -> str:
    """Text without commands, as it is set. German sources spell ä as `"a`."""
    if not text.isascii():
        text = _LINE_END.sub(lambda end: joint(end[1], end[2]), text)
    return (_LIGATURE_IN_GERMAN if german else _LIGATURE).sub(lambda found: _SHORTHANDS[found[0]], text)


def escape(prose: str, *, in_brackets: bool = False, native: re.Pattern[str] | None = None) -> str:
    """Spells prose so that TeX sets it as it is. `native` matches letters that the preamble provides."""

    def spelled(found: re.Match[str]) -> str:
        character = found[0]
        if found[1]:
            return character + "{}"  # it would form a ligature with the next
        if character in _BRACKETS:
            return f"\\{_BRACKETS[character]}{{}}" if in_brackets else character
        return character if native and native.match(character) else _spelled(character)

    return _UNSAFE.sub(spelled, prose)


def _spelled(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in _SYMBOLS:
        return f"\\ensuremath{{{_SYMBOLS[character]}}}"
    decomposed = unicodedata.normalize("NFD", character)
    base, accent = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENT_COMMANDS:
        return f"\\{_ACCENT_COMMANDS[accent]}{{{base}}}"
    return character


def beyond_pdflatex(prose: str, native: re.Pattern[str] | None) -> list[str]:
    """The characters for which `escape` has no spelling, and pdfLaTeX no glyph."""
    return sorted(
        character
        for character in set(prose)
        if not (_ALWAYS_SET.match(character) or (native and native.match(character)))
        and _spelled(character) == character
    )
