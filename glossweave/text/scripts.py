"""The writing systems that need special care, as the insides of regular expression character classes.

They are written as ranges, so that both `re` and `regex` read them.
"""

HAN = "\u2e80-\u2fd5\u3005\u3007\u3021-\u3029\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u3096\u309d-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # with the mark of a long vowel
HANGUL = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"

# The scripts that put no spaces between words, by ISO 15924 code.
_UNSPACED = {
    "Hans": HAN,
    "Hant": HAN,
    "Jpan": HAN + HIRAGANA + KATAKANA,
    "Thai": "\u0e01-\u0e3a\u0e40-\u0e5b",
    "Laoo": "\u0e81-\u0edf",
    "Tibt": "\u0f00-\u0fd4",
    "Mymr": "\u1000-\u109f",
    "Khmr": "\u1780-\u17f9",
}
UNSPACED_CODES = frozenset(_UNSPACED)
UNSPACED = "".join(ranges for code, ranges in _UNSPACED.items() if ranges != HAN)
RIGHT_TO_LEFT_CODES = frozenset({"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"})
