"""PDF: the source's text is taken off each page, and its translation is typeset in the same place.

Reading starts in `source`, in a `worker` process. It goes from `content` (instructions) through `glyphs`,
`lines`, `blocks` and `rooms` to `frames`, which `paragraphs` and `tagging` make into segments. Writing goes
through `fitting`, `eraser` and `writer`.
"""

from glossweave.errors import InputError
from glossweave.formats.base import Document, Format, ParseOptions

_EXTRA = ("pikepdf", "pypdfium2", "typst", "PIL", "numpy")


def parse(data: bytes, options: ParseOptions) -> Document:
    try:
        from glossweave.formats.pdf.document import PdfDocument
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise InputError(
            "PDF support is not installed: in your clone of glossweave, "
            "run `uv sync --extra pdf` or `pip install '.[pdf]'`"
        ) from None
    return PdfDocument(data, options)


PDF = Format(parse, binary=True, editable=False, bilingual=True)
