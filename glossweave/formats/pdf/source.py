"""Opens a PDF and reads all of it. This runs in the `worker`."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pikepdf
import pypdfium2

from glossweave.errors import InputError
from glossweave.formats.pdf import limits, outline
from glossweave.formats.pdf.content import Shape, Shown, Walk
from glossweave.formats.pdf.fonts import Font, Fonts
from glossweave.formats.pdf.frames import Page
from glossweave.formats.pdf.probe import probe
from glossweave.formats.pdf.reader import PageReader
from glossweave.formats.pdf.worker import start_step

_MOST_CODE = 0.8  # with a larger share of fixed-width text, a document is a typescript
_PAGES_AT_A_TIME = 50  # PDFium keeps what it has read until a document is closed
_DAMAGED = "its drawing instructions are damaged"
_GAVE_UP = re.compile("too many errors|giving up|limits error|EOF|decoding|nested")


class Source(NamedTuple):
    pages: list[Page]
    fonts: Fonts
    labels: list[tuple[str, str]]  # the part and text of each
    is_repaired: bool


def read(data: bytes) -> Source:
    limits.bound_unpacking()
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            limits.check_file(pdf)
            is_repaired = any("file is damaged" in warning for warning in pdf.get_warnings())
            pages = list(_pages(pdf, data, fonts := Fonts()))
            labels = [(label.part, label.text) for label in outline.labels(pdf)]
    except pikepdf.PasswordError:
        raise InputError("protected by a password; remove it first, as with `qpdf --decrypt`") from None
    except (pikepdf.PikepdfError, pypdfium2.PdfiumError) as error:
        cause = re.sub(r"stream <.*?>[:, ]*", "", str(error)).partition("\n")[0]
        raise InputError(f"a damaged PDF: {cause}") from None
    fonts.detach()
    return Source(pages, fonts, labels, is_repaired)


def _pages(pdf: pikepdf.Pdf, data: bytes, fonts: Fonts) -> Iterator[Page]:
    """A page that is damaged or over a limit has no frames, and so is left as it is."""
    pages, used, faults = list(pdf.pages), Counter[Font](), {}
    for number, page in enumerate(pages):
        try:
            used += _survey(pdf, page, fonts)
        except InputError as error:
            faults[number] = str(error)
    start_step()
    probe(pdf, fonts)
    has_code = (
        sum(count for font, count in used.items() if font.face.kind == "mono") < _MOST_CODE * used.total()
    )
    for start in range(0, len(pages), _PAGES_AT_A_TIME):
        with pypdfium2.PdfDocument(data) as document:
            if len(document) != len(pages):
                raise InputError("a damaged PDF: its list of pages is broken")
            for number, page in enumerate(pages[start : start + _PAGES_AT_A_TIME], start):
                if number in faults:
                    yield Page(number, notes=[f"not translated: {faults[number]}"], fault=faults[number])
                    continue
                start_step()
                shown = document[number]
                yield PageReader(number, page, shown, fonts, has_code).read()
                shown.close()


def _survey(pdf: pikepdf.Pdf, page: pikepdf.Page, fonts: Fonts) -> Counter[Font]:
    """Checks the page, and gathers its characters and colours in `fonts`. Counts each font's glyphs."""
    start_step()
    limits.check_page(page)
    used: Counter[Font] = Counter()
    pdf.get_warnings()  # forgets the earlier ones
    try:
        for drawn in Walk(page, fonts):
            if isinstance(drawn, Shown):
                used[drawn.font] += len(drawn.codes)
                fonts.colours[drawn.state.fill] = fonts.colours[drawn.state.stroke] = (0, 0, 0)
            elif isinstance(drawn, Shape):
                fonts.colours[drawn.paint] = (0, 0, 0)
    except (pikepdf.PikepdfError, TypeError):  # pikepdf raises the latter for an operator in an array
        raise InputError(_DAMAGED) from None
    # qpdf then leaves instructions out, and writing the page again would lose them.
    if any(_GAVE_UP.search(warning) for warning in pdf.get_warnings()):
        raise InputError(_DAMAGED)
    return used
