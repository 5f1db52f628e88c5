"""Bytes to text and back."""

import codecs
import re
from dataclasses import dataclass

import chardet
from chardet.registry import REGISTRY, lookup_encoding

from glossweave.errors import InputError
from glossweave.formats.base import MAX_TEXT_BYTES

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# A short list, because one accented letter fits most code pages equally well.
_LEGACY = ["cp1252", "cp1250", "cp1251", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"]
_DECLARATION = re.compile(
    rb"""(?:<\?xml\s[^<>]*?encoding|(?:<meta\s[^<>]*?|^"Content-Type:[^"\n]*?)charset)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.MULTILINE,
)
_DECLARED_WITHIN = 20_000  # a PO file's header may follow a long list of translators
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
    """`declares` is for HTML, XML and PO, which may name their charset."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"larger than the limit of {MAX_TEXT_BYTES // 10**6} MB of text; split it")
    if not encoding:
        legacy = (declares and _declared(data)) or _LEGACY
        encoding = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=_UNICODE + legacy, no_match_encoding=legacy[0]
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
    return Decoded(text, bom, _BOMS.get(bom, name if name.startswith(("utf-16-", "utf-32-")) else "utf-8"))


def _declared(data: bytes) -> list[str]:
    """The legacy charset that a file names, as browsers understand the name: Latin-1 is Windows-1252."""
    found = _DECLARATION.search(data, 0, _DECLARED_WITHIN)
    name = lookup_encoding(found[1].decode()) if found else None
    return [] if not name or name.startswith(("utf", "ascii")) else [REGISTRY[name].superset or name]
