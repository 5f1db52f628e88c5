"""Small presentations and workbooks, made by libraries that know nothing of glossweave."""

import io
from datetime import datetime
import zipfile

import pptx
import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.models.pseudo import pseudo_translate
from glossweave.text import markup
from glossweave.text.languages import language
from tests.formats.samples_packages import zipped
from tests.formats.word_files import DRAWING, OFFICE

TITLE_AND_BODY, BLANK = 1, 6


def parse(format, data, target="de", **options):
    return get_format(format).parse(data, ParseOptions(language(target), **options))


def texts(document):
    return [markup.bare(segment.text) for segment in document.segments]


def translate(document, translations=None, **options):
    """The output and the warnings. Without `translations`, by source text, all is pseudo-translated."""
    warnings = []
    chosen = map(pseudo_translate if translations is None else translations.get, texts(document))
    return document.render(list(chosen), RenderOptions(warn=warnings.append, **options)), warnings


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, member, old, new):
    members = unzipped(data)
    assert old.encode() in members[member]
    return zipped(members | {member: members[member].replace(old.encode(), new.encode())})


def related(data, listing, role, target, content):
    """The file with one more part, which lies beside the folder of the part that `listing` belongs to."""
    row = f'<Relationship Id="{role}" Type="{OFFICE}/relationships/{role}" Target="../{target}"/>'
    members = unzipped(edited(data, listing, "</Relationships>", f"{row}</Relationships>"))
    return zipped(members | {f"{listing.split('/')[0]}/{target}": content})


def saved(file):
    data = io.BytesIO()
    file.save(data)
    return data.getvalue()


def deck(fill, layout=BLANK):
    """A presentation of one slide, which `fill` is given."""
    presentation = pptx.Presentation()
    presentation.core_properties.title = ""
    fill(presentation.slides.add_slide(presentation.slide_layouts[layout]))
    return saved(presentation)


def deck_of(texts):
    """A presentation with each text on a slide of its own."""
    presentation = pptx.Presentation()
    presentation.core_properties.title = ""
    for text in texts:
        presentation.slides.add_slide(presentation.slide_layouts[TITLE_AND_BODY]).placeholders[1].text = text
    return saved(presentation)


def text_box(slide, text, width=300, height=30, wraps=True):
    frame = slide.shapes.add_textbox(Pt(20), Pt(20), Pt(width), Pt(height)).text_frame
    frame.text, frame.word_wrap = text, wraps
    return frame


def table(slide, *cells):
    added = slide.shapes.add_table(1, len(cells), Pt(20), Pt(470), Pt(150 * len(cells)), Pt(30)).table
    for column, text in enumerate(cells):
        added.cell(0, column).text = text


def chart(slide):
    data = CategoryChartData()
    data.categories = ["Spring", "Q3"]
    data.add_series("Apples", (1, 2))
    data.add_series("Pears", (3, 4))
    added = slide.shapes.add_chart(XL_CHART_TYPE.LINE, Pt(400), Pt(300), Pt(300), Pt(200), data)
    added.chart.chart_title.text_frame.text = "Crates sold"
    added.element.xpath(".//p:cNvPr")[0].set("descr", "Two rising lines")


def with_smartart(data):
    paragraph = "<a:p><a:r>{}<a:t>Pick the fruit</a:t></a:r></a:p>".format
    bold, listing = '<a:rPr b="1"/>', "ppt/slides/_rels/slide1.xml.rels"
    parts = {
        "diagramData": f'<dataModel xmlns:a="{DRAWING}/main"><pt><t>{paragraph("")}</t></pt></dataModel>',
        "diagramDrawing": f'<drawing xmlns:a="{DRAWING}/main"><txBody>{paragraph(bold)}</txBody></drawing>',
    }
    for role, content in parts.items():
        data = related(data, listing, role, f"diagrams/{role}.xml", content)
    return data


def presentation_sample():
    def fill(slide):
        slide.shapes.title.text = "Harvest report"
        paragraph = slide.placeholders[1].text_frame.paragraphs[0]
        runs = [paragraph.add_run() for _ in range(5)]
        for run, text in zip(runs, ["It was ", "very", " good, as ", "the tables", " show"], strict=True):
            run.text = text
        runs[1].font.bold, runs[3].hyperlink.address = True, "https://example.com/tables"
        text_box(slide, "One line\vand more at https://example.com/a")
        table(slide, "Fruit", "12")
        chart(slide)
        slide.notes_slide.notes_text_frame.text = "Thank the pickers"

    return with_smartart(deck(fill, TITLE_AND_BODY))


def workbook(rows, fill=lambda book, sheet: None, **options):
    """A workbook whose first sheet has these rows. `fill` may add more."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, options) as book:
        book.set_properties({"created": datetime(2020, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        fill(book, sheet)
    return data.getvalue()


def workbook_sample():
    def fill(book, sheet):
        headers = [{"header": name} for name in ("Fruit", "State", "Crates")]
        sheet.add_table("A1:C3", {"name": "Stock", "columns": headers})
        sheet.write_rich_string("A6", "Store them ", book.add_format({"bold": True}), "dry", " and\ncool")
        sheet.write_comment("A2", "Which kind?")
        sheet.data_validation(
            "C2", {"validate": "integer", "criteria": ">", "value": 0, "error_message": "Too few"}
        )
        sheet.insert_textbox("E20", "Counted in autumn")
        added = book.add_chart({"type": "bar"})
        added.add_series({"categories": "=Sheet1!$A$2:$A$3", "values": "=Sheet1!$C$2:$C$3", "name": "Sold"})
        added.set_title({"name": "Crates by fruit"})
        sheet.insert_chart("E2", added)

    rows = [
        [],
        ["Apples", "ripe", 3],
        ["Pears", "green", 4],
        [],
        ["ripe", '=SUMIF(B2:B3,"ripe",C2:C3)', "=SUM(Stock[Crates])"],
    ]
    return workbook(rows, fill)
