"""Bytes to text and back."""

import codecs
import re
from dataclasses import dataclass

import chardet

from glossweave.errors import InputError
from glossweave.formats.base import MAX_TEXT_BYTES

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# The old Mac, DOS and rarer ISO pages are left out: they would claim many a text with one accent in it.
_CODE_PAGES = [
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *("euc_jis_2004", "gb18030", "big5hkscs", "koi8-r", "koi8-u", "iso8859-2", "iso8859-5", "iso8859-7"),
]
_DECLARATION = re.compile(
    rb"""(?:<\?xml\s[^<>]*?encoding|(?:<meta\s[^<>]*?|Content-Type:[^"\n]*?)charset)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE,
)
_DECLARED_WITHIN = 20_000  # a PO file's header may follow a long list of translators
# The charsets that a file may declare. Some names stand for a larger one, as they do in browsers.
_DECLARABLE = {
    **{name: name for name in (*_CODE_PAGES, "cp437", "cp850", "mac-roman", "mac-cyrillic", "koi8-t")},
    **{f"iso8859-{number}": f"iso8859-{number}" for number in (3, 4, 6, 8, 10, 13, 14, 15, 16)},
    **{"iso8859-1": "cp1252", "iso8859-9": "cp1254", "iso8859-11": "cp874", "tis-620": "cp874"},
    **{"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_2", "euc_kr": "cp949"},
    **{"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "cp950": "big5hkscs"},
}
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
    read_as: str = "utf-8"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.written_as)


def decode(data: bytes, encoding: str | None = None, *, declares: bool = False) -> Decoded:
    """`declares` is for HTML, XML and PO, which may name their charset."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"larger than the limit of {MAX_TEXT_BYTES // 10**6} MB of text; split it")
    if not encoding:
        declared = _declared(data) if declares else None
        candidates = _UNICODE + ([declared] if declared else _CODE_PAGES)
        encoding = chardet.detect(
            data,
            max_bytes=len(data) + 1,
            include_encodings=candidates,
            no_match_encoding=declared or "cp1252",
        )["encoding"]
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
    written_as = _BOMS.get(bom, name if name.startswith(("utf-16-", "utf-32-")) else "utf-8")
    return Decoded(text, bom, written_as, name)


def _declared(data: bytes) -> str | None:
    """The legacy charset that a file names."""
    found = _DECLARATION.search(data, 0, _DECLARED_WITHIN)
    try:
        return _DECLARABLE.get(codecs.lookup(found[1].decode()).name) if found else None
    except LookupError:
        return None
