"""Bytes to text and back."""

import codecs
import re
from dataclasses import dataclass

import chardet

from glossweave.errors import InputError
from glossweave.formats.base import MAX_TEXT_BYTES

# What text is saved in. The old Mac, DOS and rarer ISO pages would claim many a text with one accent in it.
_IN_USE = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *("euc_jis_2004", "gb18030", "big5hkscs", "koi8-r", "koi8-u", "iso8859-2", "iso8859-5", "iso8859-7"),
]
_DECLARATION = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?(?!utf|charset)\w""", re.IGNORECASE)
_DECLARED_WITHIN = 4096
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


@dataclass(frozen=True)
class Decoded:
    text: str  # without the BOM, line ends as they were
    bom: bytes
    written_as: str  # a Unicode encoding is kept; a legacy one becomes UTF-8

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.written_as)


def decode(data: bytes, encoding: str | None = None, *, declares: bool = False) -> Decoded:
    """`declares` is for HTML, XML and PO, which may name a charset of any kind."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"larger than the limit of {MAX_TEXT_BYTES // 10**6} MB of text; split it")
    if not encoding:
        allowed = None if declares and _DECLARATION.search(data, 0, _DECLARED_WITHIN) else _IN_USE
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=allowed, prefer_superset=True)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError("not a text file (if it is one, name its encoding with --encoding)")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not valid {encoding}; name the encoding with --encoding") from None
    bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
    name = codecs.lookup(encoding).name
    return Decoded(text, bom, _BOMS.get(bom, name if name.startswith(("utf-16-", "utf-32-")) else "utf-8"))
