"""Makes PDFs, and looks at them with PDFium's own reading, apart from glossweave's."""

import io
from typing import NamedTuple

import numpy as np
import pikepdf
import pypdfium2
import typst
from pikepdf import Dictionary, Name

from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.pdf import PDF
from glossweave.formats.pdf.geometry import Box, union
from glossweave.formats.pdf.typefaces import installed
from glossweave.text import markup
from glossweave.text.languages import language

WIDTH, HEIGHT = 300, 400


def typeset(source, **options):
    setup = f"#set page(width: {WIDTH}pt, height: {HEIGHT}pt, margin: 30pt)\n#set text(10pt)\n"
    return typst.compile(f"{setup}{source}".encode(), font_paths=installed(), **{"pdf_tags": False} | options)


def shown(text, x=30, y=350, setup=""):
    return f"q BT /F 10 Tf {setup} {x} {y} Td ({text}) Tj ET Q\n"


def drawn(*contents):
    """An open PDF with a page for each text of instructions. /F is Helvetica."""
    pdf = pikepdf.new()
    font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
    for content in contents:
        page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
        page.Contents = pdf.make_stream(content.encode("latin-1"))
        page.Resources = Dictionary(Font={"/F": font}, XObject={})
    return pdf


def form(pdf, content, **resources):
    return pdf.make_stream(
        content.encode(), Subtype=Name.Form, BBox=[0, 0, WIDTH, HEIGHT], Resources=Dictionary(**resources)
    )


def scanned(data, content=""):
    """A picture of the first page, with those instructions over it."""
    image = pypdfium2.PdfDocument(data)[0].render(2, grayscale=True).to_pil()
    pdf = drawn(f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do Q\n{content}")
    pdf.pages[0].Resources.XObject.Scan = pdf.make_stream(
        image.tobytes(),
        Subtype=Name.Image,
        Width=image.width,
        Height=image.height,
        ColorSpace=Name.DeviceGray,
        BitsPerComponent=8,
    )
    return pdf


def saved(pdf, **options):
    pdf.save(output := io.BytesIO(), **options)
    return output.getvalue()


def opened(data):
    return pikepdf.open(io.BytesIO(data))


def parse(source, to="de"):
    return PDF.parse(source if isinstance(source, bytes) else saved(source), ParseOptions(language(to)))


def texts(source):
    return [markup.bare(segment.text) for segment in parse(source).segments]


class Result(NamedTuple):
    data: bytes
    warnings: list[str]


def translate(source, translator=None, to="de", bilingual=False):
    """`translator` is a mapping of tagged texts, or a function of one. The default is upper case."""
    document, warnings = parse(source, to), []
    translator = translator.get if isinstance(translator, dict) else translator or upper
    translations = [translator(markup.bare(segment.text)) for segment in document.segments]
    data = document.render(translations, RenderOptions(bilingual=bilingual, warn=warnings.append))
    return Result(data, warnings)


def upper(tagged):
    return markup.join(part.upper() if isinstance(part, str) else part for part in markup.split(tagged))


def text_on(data, page=0):
    text = pypdfium2.PdfDocument(data)[page].get_textpage().get_text_range()
    return " ".join(text.replace("\ufffe", "").replace("\u2060", "").split())


def place_of(phrase, data, page=0):
    """The box around its first appearance. Here y grows upwards."""
    text = pypdfium2.PdfDocument(data)[page].get_textpage()
    start, count = text.search(phrase, match_case=True).get_next()
    return union(Box(*text.get_charbox(index)) for index in range(start, start + count))


def pixels(data, page=0):
    return np.array(pypdfium2.PdfDocument(data)[page].render(1).to_pil().convert("RGB"))
