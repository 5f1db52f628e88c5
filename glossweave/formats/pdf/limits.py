"""Measures a PDF before it is read, so that a small file cannot cost much time or memory."""

import re
from collections import Counter
from typing import Any

import pikepdf

from glossweave.errors import InputError
from glossweave.formats.base import MAX_UNPACKED_BYTES
from glossweave.formats.pdf.objects import entry, items, number, values

MAX_FILE_BYTES = 500_000_000
MAX_PAGES = 10_000
MAX_STREAM_BYTES = 50_000_000
# These hold for each page.
MAX_TOKENS = 2_000_000  # operators and operands, counting a drawing each time it is used
MAX_PIXELS = 200_000_000
MAX_CHARACTERS = 50_000
MAX_DEPTH = 30

_USE = re.compile(rb"(/[^\s/]{1,127})\s+(?:[\d.]{1,20}\s+)?(Do|gs|scn|SCN|Tf)\b")
_KINDS = {b"Do": "/XObject", b"gs": "/ExtGState", b"scn": "/Pattern", b"SCN": "/Pattern", b"Tf": "/Font"}
_ESCAPE = re.compile(rb"#([0-9a-fA-F]{2})")
_TOO_LARGE = f"a part of it unpacks to more than {MAX_STREAM_BYTES // 10**6} MB"


def bound_unpacking() -> None:
    """For the whole process."""
    most = MAX_STREAM_BYTES
    pikepdf.settings.set_qpdf_limits(
        flate_max_memory=most, png_max_memory=most, run_length_max_memory=most, tiff_max_memory=most
    )


def check_bytes(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"larger than {MAX_FILE_BYTES // 10**6} MB: split it first")
    if b"%PDF-" not in data[:1024]:
        raise InputError("not a PDF file")
    if data.rfind(b"%%EOF") < data.rfind(b"endobj"):
        raise InputError("a damaged PDF: its end is missing, as after an unfinished download")


def check_file(pdf: pikepdf.Pdf) -> None:
    """Pictures are measured by their pixels, page by page, and attachments are never opened."""
    if len(pdf.pages) > MAX_PAGES:
        raise InputError(f"more than {MAX_PAGES:,} pages: split it first")
    sizes, total = {}, 0
    for stream in pdf.objects:
        if isinstance(stream, pikepdf.Stream) and not _stays_packed(stream):
            sizes[stream.objgen] = len(_unpacked(stream))
            total += sizes[stream.objgen]
            if total > MAX_UNPACKED_BYTES:
                break
    contents = (each for page in pdf.pages for each in _streams(page.obj.get("/Contents")))
    if max(total, sum(sizes.get(stream.objgen, 0) for stream in contents)) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB")


def check_page(page: pikepdf.Page) -> None:
    scale = _Scale()
    content = bytearray()
    for stream in _streams(page.obj.get("/Contents")):
        content += _unpacked(stream) + b"\n"
        if len(content) > MAX_STREAM_BYTES:
            raise InputError(_TOO_LARGE)
    scale.tokens(bytes(content), page.obj.get("/Resources"), 0)
    if scale.pixels > MAX_PIXELS:
        raise InputError(f"its pictures have more than {MAX_PIXELS // 10**6} million pixels")


class _Scale:
    """Adds up what a page draws: its forms, patterns, masks, pictures and drawn fonts, and theirs."""

    def __init__(self) -> None:
        self.pixels = 0.0
        self._known: dict[tuple[int, int], int] = {}

    def tokens(self, content: bytes, resources: Any, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise InputError(f"its drawings are nested more than {MAX_DEPTH} levels deep")
        total = max(len(content) - len(content.translate(None, b" \n\r\t\f\0/[(<")), len(content) // 25)
        uses = Counter(_USE.findall(content) if total <= MAX_TOKENS else ())
        for (spelled, operator), count in uses.items():
            key = _ESCAPE.sub(lambda found: bytes.fromhex(found[1].decode()), spelled)
            used = entry(resources, _KINDS[operator], key.decode(errors="surrogateescape"))
            drawn = [used, entry(used, "/SMask", "/G"), *values(entry(used, "/CharProcs"))]
            own = entry(used, "/Resources") or resources
            cost = sum(self._of(each, own, depth) for each in drawn if isinstance(each, pikepdf.Stream))
            total += cost * count if operator == b"Do" else cost
            if total > MAX_TOKENS:
                break
        if total > MAX_TOKENS:
            raise InputError(f"its drawing instructions have more than {MAX_TOKENS:,} parts")
        return total

    def _of(self, stream: Any, resources: Any, depth: int) -> int:
        if stream.objgen not in self._known:
            if stream.get("/Subtype") == "/Image":
                for picture in (stream, entry(stream, "/SMask"), entry(stream, "/Mask")):
                    self.pixels += abs(number(entry(picture, "/Width")) * number(entry(picture, "/Height")))
                self._known[stream.objgen] = 10
            else:
                own = stream.get("/Resources", resources)
                self._known[stream.objgen] = 10 + self.tokens(_unpacked(stream), own, depth + 1)
        return self._known[stream.objgen]


def _streams(value: Any) -> list[Any]:
    return [each for each in items(value) if isinstance(each, pikepdf.Stream)]


def _stays_packed(stream: Any) -> bool:
    return bool(stream.get("/Subtype") == "/Image" or stream.get("/Type") == "/EmbeddedFile")


def _unpacked(stream: Any) -> bytes:
    """Empty if it is damaged. That is found when it is read."""
    try:
        data: bytes = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except (pikepdf.PikepdfError, RuntimeError) as error:
        if "memory limit" in str(error):
            raise InputError(_TOO_LARGE) from None
        return b""
    if len(data) > MAX_STREAM_BYTES:
        raise InputError(_TOO_LARGE)
    return data
