import csv
import io

import pytest

from glossweave.errors import InputError
from tests.formats.office_files import parse, texts, translate

ROWS = [["id", "name", "note", "price"], ["first", "Chair", 'Light; "easy", and\nsmall', "1,5"]]


def spelled(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def rows_of(data, **dialect):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), **dialect))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("format", "delimiter"), [*(("csv", one) for one in ",;|\t"), ("tsv", "\t")])
@pytest.mark.parametrize("above", [[], [["Price list"], []]])
def test_any_dialect_is_read_and_kept(format, delimiter, quoting, above):
    document = parse(format, spelled([*above, *ROWS], delimiter=delimiter, quoting=quoting))
    translations = {"Chair": '"Stuhl", alt; |', 'Light; "easy", and<x1/>small': "Leicht<x1/>klein"}
    output, warnings = translate(document, translations)
    assert rows_of(output, delimiter=delimiter) == [
        *above,
        ROWS[0],
        ["first", '"Stuhl", alt; |', "Leicht\nklein", "1,5"],
    ]
    assert warnings == [
        f"the header is not translated: row {len(above) + 1}",
        "columns of keys are not translated: id",
    ]


def test_a_tsv_file_without_tabs_is_one_column_unless_every_row_is_divided_alike():
    assert texts(parse("tsv", b"text\nYes, please\nNo, thanks\n")) == ["Yes, please", "No, thanks"]
    assert texts(parse("tsv", b"name,note\nChair,Light\n")) == ["Chair", "Light"]


def test_only_translated_cells_change():
    document = parse("csv", b'sep=;\r\n"name"; size ;x\r\n Chair ;"007"\r\n\r\n;;')
    assert document.render(["Stuhl"]) == b'sep=;\r\n"name"; size ;x\r\n Stuhl ;"007"\r\n\r\n;;'
    assert (document.segments[0].line, document.segments[0].description) == (3, "column: name")


@pytest.mark.parametrize(
    ("columns", "expected"), [(["Name"], ["Chair"]), (["A", "name"], ["first", "Chair"]), (["D"], [])]
)
def test_columns_are_chosen_by_header_or_letter(columns, expected):
    assert texts(parse("csv", spelled(ROWS), columns=columns)) == expected


def test_a_column_that_is_not_there_is_named():
    with pytest.raises(InputError, match=r"no column is named 'title'.*'id', 'name'"):
        parse("csv", spelled(ROWS), columns=["title"])
    assert "no column is named 'title'" in translate(parse("csv", spelled(ROWS), columns=["title", "B"]))[1]


def test_a_first_row_of_data_is_no_header():
    assert texts(parse("csv", b"Chair,12\nTable,99\n")) == ["Chair", "Table"]


def test_codes_dates_formulas_and_what_they_read_stay():
    cells = ["AB-12", "TRUE", "3 May 2024", "9:30 pm", "menu_open", "1e5", "ripe", '=IF(A8="ripe",1)', "Pear"]
    assert texts(parse("csv", spelled([["value"], *([cell] for cell in cells)]))) == ["Pear"]


@pytest.mark.parametrize(
    ("source", "translation", "written"),
    [
        *(("Chair", text, f"'{text}") for text in ["=1+1", "+A1", "-A1", "@SUM(A1)", "＝1", "'=1"]),
        ("Chair", "Stuhl;=1+1", "Stuhl;'=1+1"),
        ("- Chair", "- Stuhl", "- Stuhl"),
        ("- Chair", "-SUM(A1)", "'-SUM(A1)"),
    ],
)
def test_no_translation_becomes_a_formula(source, translation, written):
    document = parse("csv", spelled([["name"], [source]]))
    output = document.render([translation])
    assert rows_of(output) == [["name"], [written]]
    assert texts(parse("csv", output, layout=[document.segments[0].layout])) == [translation]


def test_html_in_a_cell_keeps_its_markup():
    document = parse("csv", b"body\n<p>Keeps <b>rain</b> out</p><p>Folds</p>\n")
    output = document.render(["Gegen <g1>Regen</g1> &amp; Wind", "&lt;faltbar>"])
    assert rows_of(output)[1] == ["<p>Gegen <b>Regen</b> &amp; Wind</p><p>&lt;faltbar&gt;</p>"]


def test_an_unclosed_quotation_mark_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 2: a quotation mark is never closed"):
        parse("csv", b'name,note\nChair,"Light\nTable,Heavy\n')
