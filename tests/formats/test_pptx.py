import io
import re
import zipfile

import openpyxl
import pptx
import pytest
from pptx.enum.text import PP_ALIGN

from glossweave.errors import InputError
from glossweave.formats.marks import carry
from glossweave.models.pseudo import pseudo_translate
from tests.formats.office_files import (
    chart,
    deck,
    edited,
    parse,
    presentation_sample,
    saved,
    table,
    text_box,
    texts,
    translate,
    unzipped,
    workbook,
)

SAMPLE = presentation_sample()
SLIDE = "ppt/slides/slide1.xml"
SENTENCE = "It was <g1>very</g1> good, as <g2>the tables</g2> show"


def shapes(data):
    return pptx.Presentation(io.BytesIO(data)).slides[0].shapes


def fitted(translation, **box):
    """The size of the type in points, its scale by autofit, and the warnings."""
    document = parse("pptx", deck(lambda slide: text_box(slide, "Short", **box)))
    output, warnings = translate(document, {"Short": translation})
    size = shapes(output)[0].text_frame.paragraphs[0].runs[0].font.size
    scale = re.search(rb'fontScale="(\d+)"', unzipped(output)[SLIDE])
    return size.pt if size else 18, int(scale[1]) / 100_000 if scale else 1, warnings


def test_every_kind_of_text_is_a_segment_once_and_a_template_s_prompts_are_none():
    assert texts(parse("pptx", SAMPLE)) == [
        "Harvest report",
        SENTENCE,
        "One line<x1/>and more at <x2/>",
        "Fruit",
        "Two rising lines",
        "Crates sold",
        "Apples",
        "Spring",
        "Q3",
        "Pears",
        "Pick the fruit",
        "Thank the pickers",
    ]


def test_formatting_and_links_follow_the_words():
    output, _ = translate(parse("pptx", SAMPLE), {SENTENCE: "<g2>Tabellen</g2> zeigen <g1>viel</g1>"})
    runs = shapes(output)[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold, run.hyperlink.address) for run in runs] == [
        ("Tabellen", None, "https://example.com/tables"),
        (" zeigen ", None, None),
        ("viel", True, None),
    ]
    assert {run.font.language_id.name for run in runs} == {"GERMAN"}


def test_smartart_is_written_to_its_data_and_to_its_shapes():
    members = unzipped(translate(parse("pptx", SAMPLE))[0])
    for name in ("diagramData", "diagramDrawing"):
        assert pseudo_translate("Pick the fruit") in members[f"ppt/diagrams/{name}.xml"].decode()


def test_a_chart_s_labels_are_translated_in_its_workbook_too():
    labels = {"Apples": "=Pommes", "Spring": "Printemps", "Q3": "T3"}
    output, warnings = translate(parse("pptx", deck(chart), "fr"), labels)
    drawn = shapes(output)[0].chart
    assert list(drawn.plots[0].categories) == ["Printemps", "T3"]
    assert [(one.name, one.values) for one in drawn.series] == [("=Pommes", (1, 2)), ("Pears", (3, 4))]
    sheet = openpyxl.load_workbook(io.BytesIO(drawn.part.chart_workbook.xlsx_part.blob)).active
    assert list(sheet.values) == [(None, "=Pommes", "Pears"), ("Printemps", 1, 3), ("T3", 2, 4)]
    assert sheet["B1"].data_type == "s"
    assert warnings == []


def test_a_chart_whose_workbook_lies_elsewhere_is_reported():
    data = deck(chart)
    [listing] = [name for name in unzipped(data) if name.startswith("ppt/charts/_rels")]
    _, [warning] = translate(
        parse("pptx", edited(data, listing, " Target=", ' TargetMode="External" Target='))
    )
    assert "editing this chart's data" in warning


def test_text_that_fits_keeps_its_size():
    assert fitted("Etwas länger als zuvor") == (18, 1, [])


def test_text_that_needs_more_lines_is_shrunk_by_autofit():
    size, scale, warnings = fitted("Ein ganzer Satz, der nicht in die Zeile passt")
    assert (size, warnings) == (18, [])
    assert 0.7 <= scale < 0.9


@pytest.mark.parametrize(("translation", "wraps"), [("Vertriebskanäle", True), ("Ein Weg zum Ziel", False)])
def test_a_word_or_line_that_is_too_wide_gets_smaller_type(translation, wraps):
    size, scale, _ = fitted(translation, width=120, height=200, wraps=wraps)
    assert 12 < size < 15
    assert scale == 1


@pytest.mark.parametrize(("words", "message"), [(11, "was shrunk to 52%"), (80, "does not fit its box")])
def test_tiny_type_and_overflow_are_reported(words, message):
    *_, [warning] = fitted(" ".join(["Worte"] * words), height=30, width=330)
    assert warning.startswith("slide 1: the text of 'TextBox 1'")
    assert message in warning


def test_a_table_s_type_shrinks_and_reads_back_as_it_was_written():
    document = parse("pptx", deck(lambda slide: table(slide, "Fruit", "Price")))
    output, warnings = translate(document, {"Fruit": "Obst und Gemüse, reif"})
    cells = shapes(output)[0].table.rows[0].cells
    [size] = {cell.text_frame.paragraphs[0].runs[0].font.size.pt for cell in cells}
    assert size < 15
    assert warnings == []
    read = parse("pptx", output, layout=[segment.layout for segment in document.segments])
    assert texts(read) == ["Obst und Gemüse, reif", "Price"]


def test_right_to_left_is_set_and_removed_again():
    output, _ = translate(parse("pptx", deck(lambda slide: text_box(slide, "Open")), "he"), {"Open": "פתח"})
    assert shapes(output)[0].text_frame.paragraphs[0].alignment == PP_ALIGN.RIGHT
    assert b'rtl="1"' in unzipped(output)[SLIDE]
    output, _ = translate(parse("pptx", output, "en"), {"פתח": "Open"})
    assert shapes(output)[0].text_frame.paragraphs[0].alignment == PP_ALIGN.LEFT
    assert b'rtl="1"' not in unzipped(output)[SLIDE]


def test_a_link_that_a_person_added_is_kept():
    document = parse("pptx", deck(lambda slide: text_box(slide, "See this")))
    theirs = pptx.Presentation(io.BytesIO(translate(document, {"See this": "Siehe"})[0]))
    run = theirs.slides[0].shapes[0].text_frame.paragraphs[0].add_run()
    run.text, run.hyperlink.address = " hier", "https://example.com/?a=1&b=2"
    [found] = parse("pptx", saved(theirs), layout=[document.segments[0].layout]).segments
    output = document.render([carry(found, document.segments[0], by_order=False)])
    runs = shapes(output)[0].text_frame.paragraphs[0].runs
    assert [(run.text, run.hyperlink.address) for run in runs] == [
        ("Siehe ", None),
        ("hier", "https://example.com/?a=1&b=2"),
    ]


def test_the_same_translation_gives_the_same_bytes():
    first, second = (translate(parse("pptx", SAMPLE))[0] for _ in range(2))
    assert first == second
    assert zipfile.ZipFile(io.BytesIO(first)).namelist() == list(unzipped(SAMPLE))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xd0\xcf\x11\xe0 and more", r"password, or an old \.ppt file"),
        (workbook([]), "not a PowerPoint presentation"),
        (edited(SAMPLE, "ppt/_rels/presentation.xml.rels", "slide1.xml", "gone.xml"), "lists a slide"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        parse("pptx", data)
