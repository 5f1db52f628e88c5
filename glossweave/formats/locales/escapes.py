"""Backslash escapes, as Android, Apple and Java write them."""

import re

_ESCAPE = re.compile(r"(?s)\\(?:[uU]([0-9a-fA-F]{4})|(.))")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}


def unescaped(text: str, letters: str) -> str:
    """`letters` are those that stand for a control character. Any other stands for itself."""

    def meaning(escape: re.Match[str]) -> str:
        if escape[1]:
            return chr(int(escape[1], 16))
        return _LETTERS[escape[2]] if escape[2] in letters else escape[2]

    if "\\" not in text:
        return text
    return _ESCAPE.sub(meaning, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escaped(text: str, signs: str, letters: str, u: str = "u", upper: bool = True) -> str:
    """With an escape for each character that matches the pattern `signs`."""
    names = {_LETTERS[letter]: letter for letter in letters}

    def escape(found: re.Match[str]) -> str:
        sign = found[0]
        if sign in names or "!" <= sign <= "~":
            return "\\" + names.get(sign, sign)
        units = sign.encode("utf-16-be", "surrogatepass").hex(" ", 2)
        return "".join(f"\\{u}{unit}" for unit in (units.upper() if upper else units).split())

    return re.sub(signs, escape, text)
