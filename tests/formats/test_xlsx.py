import io

import openpyxl
import pytest

from glossweave.errors import InputError
from tests.formats.office_files import (
    edited,
    parse,
    related,
    texts,
    translate,
    unzipped,
    workbook,
    workbook_sample,
)

SAMPLE = workbook_sample()
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
GRID = [["ant", "bee", "cow"], ["dog", "eel", "fox"]]
# A formula below GRID, and the cells whose words decide its result.
FORMULAS = {
    "=A1": "ant",
    '=IF(B2="eel",1,0)': "eel",
    "=LEN(A2)&C1": "dog cow",
    '=COUNTIF(B1:B2,"b*")': "bee eel",
    "=SUM(A1:C2)+COUNTA(A1:C2)": "",
    '=IF(A1="",0,1)': "",
    '=SUMIF(A1:A2,"ant",B1:B2)': "ant dog",
    '=SUMPRODUCT((C1:C2="fox")*1)': "cow fox",
    '=VLOOKUP("dog",A1:C2,3,FALSE)': "ant dog cow fox",
    '=INDEX(B1:B2,MATCH("dog",A1:A2,0))': "ant dog bee eel",
    '=INDIRECT("B1")': "bee",
    "=OFFSET(A1,1,2)": "cow fox",
    "=Pet": "dog",
    "=Sheet1!C2": "fox",
    '="A1"&"x"': "",
}


def with_formula(formula):
    return workbook(
        [*GRID, [], ["", "", "", "", formula]], lambda book, _: book.define_name("Pet", "=Sheet1!$A$2")
    )


def sheet_of(data):
    return openpyxl.load_workbook(io.BytesIO(data), rich_text=True).active


def left_out(data, **options):
    return {text for row in GRID for text in row} - set(texts(parse("xlsx", data, **options)))


def test_cells_messages_comments_shapes_and_charts_are_segments():
    document = parse("xlsx", SAMPLE)
    assert texts(document) == [
        "Fruit",
        "State",
        "Apples",
        "Pears",
        "ripe",
        "Store them <g1>dry</g1> and<x2/>cool",
        "Too few",
        "Which kind?",
        "Counted in autumn",
        "Crates by fruit",
        "Sold",
    ]
    assert document.segments[2].description == "column: Fruit"
    assert translate(document)[1] == [
        "text inside formulas is not translated: Sheet1!B5",
        "cells that a formula, list, filter or pivot table reads are not translated:"
        " Sheet1!C1, Sheet1!B2, Sheet1!B3",
    ]


@pytest.mark.parametrize("formula", FORMULAS)
def test_cells_whose_words_a_formula_reads_stay(formula):
    assert left_out(with_formula(formula)) == set(FORMULAS[formula].split())


@pytest.mark.parametrize(
    ("element", "kept"),
    [
        ('<f t="shared" ref="E4:F4" si="0">A1</f>', "ant bee"),
        ('<f t="shared" ref="E4:F5" si="0">$A1</f>', "ant dog"),
        ('<f t="dataTable" ref="C2:E4" dt2D="1" r1="G1" r2="G2"/>', "bee cow eel fox"),
    ],
)
def test_a_formula_that_fills_other_cells_reads_for_them_too(element, kept):
    assert left_out(edited(with_formula("=A1"), SHEET, "<f>A1</f>", element)) == set(kept.split())


@pytest.mark.parametrize(
    ("fill", "kept"),
    [
        (lambda s: s.data_validation("A1", {"validate": "list", "source": "=$C$1:$C$2"}), "ant cow fox"),
        (lambda s: s.conditional_format("B1:B2", {"type": "formula", "criteria": '=$A1="ant"'}), "ant dog"),
        (lambda s: s.conditional_format("B1", {"type": "cell", "criteria": "==", "value": '"bee"'}), "bee"),
        (lambda s: s.conditional_format("B1", {"type": "cell", "criteria": ">", "value": 5}), ""),
        (lambda s: (s.autofilter("A1:C2"), s.filter_column_list("B", ["eel"])), "eel"),
    ],
)
def test_cells_that_a_list_rule_or_filter_reads_stay(fill, kept):
    assert left_out(workbook(GRID, lambda _, sheet: fill(sheet))) == set(kept.split())


def test_a_pivot_table_s_source_stays():
    source = '<pivotCacheDefinition><worksheetSource ref="A1:A2" sheet="Sheet1"/></pivotCacheDefinition>'
    data = related(workbook(GRID), "xl/_rels/workbook.xml.rels", "pivotCacheDefinition", "pivot.xml", source)
    assert left_out(edited(data, "xl/_rels/workbook.xml.rels", "../pivot", "pivot")) == {"ant", "dog"}


def test_a_formula_that_may_read_any_cell_leaves_the_choice_to_the_user():
    data = with_formula("=INDIRECT(CHAR(65)&ROW())")
    document = parse("xlsx", data)
    assert texts(document) == []
    assert "unless you choose columns" in translate(document)[1][0]
    assert texts(parse("xlsx", data, columns=["B"])) == ["bee", "eel"]


def test_a_shared_string_is_translated_only_where_no_formula_reads_it():
    sheet = sheet_of(translate(parse("xlsx", SAMPLE), {"ripe": "reif"})[0])
    assert [sheet[name].value for name in ("A5", "B2", "C2")] == ["reif", "ripe", 3]
    assert sheet["B5"].value == '=SUMIF(B2:B3,"ripe",C2:C3)'


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "12", "TRUE", "#N/A"])
def test_a_translation_stays_text(text, inline):
    document = parse("xlsx", workbook([["ant"]], constant_memory=inline))
    cell = sheet_of(translate(document, {"ant": text})[0])["A1"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_formatting_comments_and_messages_are_written():
    sentence = "Store them <g1>dry</g1> and<x2/>cool"
    translations = {sentence: "<g1>Trocken</g1><x2/>lagern", "Which kind?": "Sorte?", "Too few": 'Zu "wenig"'}
    sheet = sheet_of(translate(parse("xlsx", SAMPLE), translations)[0])
    assert [(run.text, bool(run.font.b)) for run in sheet["A6"].value] == [
        ("Trocken", True),
        ("\nlagern", False),
    ]
    assert sheet["A2"].comment.text == "Sorte?"
    assert sheet.data_validations.dataValidation[0].error == 'Zu "wenig"'


def test_a_table_s_headers_and_a_chart_s_labels_follow_their_cells():
    output, warnings = translate(parse("xlsx", SAMPLE), {"Fruit": "Obst", "State": "obst", "Pears": "Birnen"})
    sheet = sheet_of(output)
    assert (
        sheet.tables["Stock"].column_names == [cell.value for cell in sheet[1]] == ["Obst", "State", "Crates"]
    )
    assert warnings[-1].startswith("Sheet1!B1 is not translated: a table's headers")
    assert b"<c:v>Birnen</c:v>" in unzipped(output)["xl/charts/chart1.xml"]


@pytest.mark.parametrize(("source", "length"), [("Apples", 32_768), ("Too few", 256)])
def test_text_that_is_too_long_for_excel_is_left_out_and_reported(source, length):
    output, warnings = translate(parse("xlsx", SAMPLE), {source: "z" * length})
    assert f"{length - 1:,} characters" in warnings[-1]
    assert not any(b"zzzz" in member for member in unzipped(output).values())


def test_a_thread_its_copy_and_its_mention_are_updated():
    data = workbook(
        [[1]], lambda _, sheet: sheet.write_comment("A1", "Comment: Ask @Kim", {"author": "tc=1"})
    )
    thread = (
        '<ThreadedComments><threadedComment ref="A1"><text>Ask @Kim</text>'
        '<mentions><mention startIndex="4" length="4"/></mentions></threadedComment></ThreadedComments>'
    )
    data = related(data, "xl/worksheets/_rels/sheet1.xml.rels", "threadedComment", "thread.xml", thread)
    document = parse("xlsx", data)
    output = document.render(["Frag bitte @Kim"])
    assert sheet_of(output)["A1"].comment.text == "Comment: Frag bitte @Kim"
    assert b'startIndex="11"' in unzipped(output)["xl/thread.xml"]


def test_a_reading_is_shown_to_the_model_and_dropped():
    data = edited(workbook([["東海林"]]), STRINGS, "</t>", '</t><rPh sb="0" eb="3"><t>ショウジ</t></rPh>')
    document = parse("xlsx", data, "en")
    assert document.segments[0].description == "東海林 is read ショウジ"
    assert b"rPh" not in unzipped(document.render(["Shoji"]))[STRINGS]


@pytest.mark.parametrize("columns", [["B"], ["b"], [" NOTE "]])
def test_columns_are_chosen_by_letter_or_header(columns):
    data = workbook([["Price list"], [], ["Name", "Note"], ["Chair", "Stacks"], ["Table", "AB-12"]])
    assert texts(parse("xlsx", data, columns=columns)) == ["Note", "Stacks", "AB-12"]


def test_an_unknown_column_is_refused_with_those_that_there_are():
    with pytest.raises(InputError, match=r"no column is named 'Notes'.*'ant', 'bee'"):
        parse("xlsx", workbook(GRID), columns=["Notes"])


def test_a_sheet_takes_the_target_s_direction():
    output, _ = translate(parse("xlsx", workbook(GRID), "ar"))
    assert sheet_of(output).sheet_view.rightToLeft
    assert not sheet_of(parse("xlsx", output, "en").render(["ant"] * 6)).sheet_view.rightToLeft


def test_an_emptied_cell_shifts_no_other_and_a_changed_number_shows():
    document = parse("xlsx", workbook([["ant", "bee", 1]]))
    layout = [segment.layout for segment in document.segments]
    assert texts(parse("xlsx", workbook([["", "Biene", 1, "neu"]]), layout=layout)) == ["Biene"]
    assert parse("xlsx", workbook([["A", "B", 1]]), layout=layout).skeleton == document.skeleton
    assert parse("xlsx", workbook([["A", "B", 2]]), layout=layout).skeleton != document.skeleton
