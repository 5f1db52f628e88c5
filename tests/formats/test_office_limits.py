"""Damaged, huge and deeply nested Office files and tables get a message, and never a traceback."""

import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from glossweave.errors import InputError
from tests.formats.office_files import edited, parse, translate, unzipped, workbook
from tests.formats.samples_office import samples
from tests.formats.samples_packages import zipped
from tests.formats.word_files import field_start, paragraph, run, word_members, word_sample

SAMPLES = {name.partition(".")[2]: data for name, data in samples().items()} | {"docx": zipped(word_sample())}
BODIES = {"docx": "word/document.xml", "pptx": "ppt/slides/slide1.xml", "xlsx": "xl/worksheets/sheet1.xml"}
ROUNDS = 25
VALUES = [b"", b"0", b"-1", b"1e9", b"9" * 30, b"A0:ZZZZ9", b"../..", "²".encode(), b"x"]
SYNTAX = [
    b'"',
    b",",
    b";",
    b"\t",
    b"\r",
    b"\n",
    b"=",
    b"(",
    b"[",
    b"'",
    b"!",
    b"<p>",
    b"</b>",
    b"\xff",
    b"\0",
]
_UNREAD = re.compile(r"theme|slideLayout(?!2\.)|\.(jpeg|bin)$")

every_package = pytest.mark.parametrize("format", BODIES)


def with_body(format, content):
    return zipped(unzipped(SAMPLES[format]) | {BODIES[format]: content})


@every_package
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<a>" * 201 + "</a>" * 201, "nested more than 200 deep"),
        ("<a/>" * 2_000_001, "limit of 2,000,000 XML elements"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity declarations"),
        ("<a><b></a>", "line 1: malformed XML"),
    ],
    ids=["deep", "many", "entity", "malformed"],
)
def test_a_bad_part_is_refused(format, content, message):
    with pytest.raises(InputError, match=message):
        parse(format, with_body(format, content))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_MEMBERS", "limit of 5 files"),
        ("MAX_ATTRIBUTES", "limit of 5 XML attributes"),
        ("MAX_TEXT_BYTES", "MB of text"),
        ("MAX_UNPACKED_BYTES", "unpacks to more than"),
    ],
)
def test_each_limit_of_an_archive_holds(monkeypatch, limit, message):
    monkeypatch.setattr(f"glossweave.formats.archive.{limit}", 5)
    with pytest.raises(InputError, match=message):
        parse("xlsx", SAMPLES["xlsx"])


@every_package
def test_a_file_that_was_cut_short_is_refused(format):
    with pytest.raises(InputError, match="damaged"):
        parse(format, SAMPLES[format][:-100])


def test_a_shared_string_counts_in_each_cell_that_shows_it():
    with pytest.raises(InputError, match="limit of 100 MB of text"):
        parse("xlsx", workbook([["word " * 6000] * 3500]))


def test_a_cell_without_its_string_is_refused():
    with pytest.raises(InputError, match="a cell names a string that the workbook does not hold"):
        parse("xlsx", edited(workbook([["ant"]]), BODIES["xlsx"], "<v>0</v>", "<v>1</v>"))


def test_deeply_nested_fields_are_refused():
    with pytest.raises(InputError, match="fields are nested more than 200 deep"):
        parse("docx", zipped(word_members(paragraph(field_start("IF") * 201))))


def test_a_deeply_nested_formula_is_taken_to_read_any_cell():
    document = parse("xlsx", workbook([["ant", "=" + "(" * 500 + "1" + ")" * 500]]))
    assert "the formula in Sheet1!B1 may read any cell" in translate(document)[1][0]


@pytest.mark.parametrize(
    ("limit", "message"),
    [("records.MAX_CELLS", "limit of 3 cells"), ("dependencies.MAX_REFERENCES", "limit of 3 references")],
)
def test_each_limit_of_a_table_holds(monkeypatch, limit, message):
    monkeypatch.setattr(f"glossweave.formats.tables.{limit}", 3)
    with pytest.raises(InputError, match=message):
        parse("csv", SAMPLES["csv"])


def test_an_empty_paragraph_costs_little_memory():
    count, data = 10_000, zipped(word_members(paragraph(run("Word")) + "<w:p/>" * 10_000))
    translate(parse("docx", SAMPLES["docx"]))  # for what is loaded once
    tracemalloc.start()
    translate(parse("docx", data))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / count < 500


def with_bytes_changed(data, rng):
    for _ in range(rng.randint(1, 5)):
        at = rng.randrange(len(data) + 1)
        data = (
            data[:at] + rng.choice([*SYNTAX, rng.randbytes(1), b""]) + data[at + rng.choice([0, 1, 1, 9]) :]
        )
    return data


def with_markup_changed(xml, rng):
    """Still well formed, so that the change gets past the XML parser."""
    for _ in range(rng.randint(1, 4)):
        values = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+(?=</)', xml))
        elements = list(re.finditer(rb"<[\w:]+[^<>]*/>|(?=(<([\w:]+)(?: [^<>]*[^/])?>.*?</\2>))", xml))[1:]
        if values and (not elements or rng.random() < 0.5):
            start, end = rng.choice(values).span()
            xml = xml[:start] + rng.choice([*VALUES, rng.choice(values)[0]]) + xml[end:]
        elif elements:
            (start, end), other = (one.span(1 if one[1] else 0) for one in rng.choices(elements, k=2))
            xml = xml[:start] + rng.choice([b"", xml[start:end] * 2, xml[slice(*other)]]) + xml[end:]
    return xml


def mutated(format, data, rng):
    if format not in BODIES or rng.random() < 0.15:
        return with_bytes_changed(data, rng)
    members = unzipped(data)
    name = rng.choice([name for name in members if not _UNREAD.search(name)] + [BODIES[format]] * 5)
    change = with_bytes_changed if name.endswith(".xlsx") else with_markup_changed
    if rng.random() < 0.1:
        return zipped({other: content for other, content in members.items() if other != name})
    return zipped(members | {name: change(members[name], rng)})


@pytest.mark.parametrize("format", SAMPLES)
def test_a_mutated_file_is_refused_before_it_is_translated_or_is_written(format):
    written = 0
    for seed in range(ROUNDS):
        document = None
        with suppress(InputError):
            document = parse(format, mutated(format, SAMPLES[format], random.Random(seed)), "ar")
        if document:
            output, _ = translate(document)
            layout = [segment.layout for segment in document.segments]
            assert parse(format, output, "ar", layout=layout).structure == document.structure, seed
            written += 1
    assert written
