"""What Word keeps outside the words: ruby, numerals, direction, fields and bound data."""

import re
from xml.etree import ElementTree

import pytest

from glossweave.errors import InputError
from tests.formats.office_files import edited, parse, texts, translate, unzipped
from tests.formats.samples_packages import zipped
from tests.formats.word_files import OFFICE, PACKAGE, field, holding, paragraph, run, word_members

BODY = "word/document.xml"
RAISED = '<w:vertAlign w:val="superscript"/>'
STORE = "{11111111-2222-3333-4444-555555555555}"
NUMBERING = (
    '<w:abstractNum><w:lvl><w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/></w:lvl>'
    '<w:lvl><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="%2、"/></w:lvl></w:abstractNum>'
)


def word(body, target="de", **parts):
    return parse("docx", zipped(word_members(body, **parts)), target)


def written(document, translations=None, member=BODY):
    return unzipped(translate(document, translations)[0])[member].decode()


def shown(xml):
    return "".join(ElementTree.fromstring(xml).itertext())


def test_ruby_is_shown_to_the_model_and_dropped():
    ruby = (
        f"<w:ruby><w:rubyPr/><w:rt>{run('しょうじ')}</w:rt><w:rubyBase>{run('東海林')}</w:rubyBase></w:ruby>"
    )
    document = word(paragraph(holding(ruby), run("さんが来た。")), "en")
    assert [(s.text, s.description) for s in document.segments] == [
        ("東海林さんが来た。", "東海林 is read しょうじ")
    ]
    output = document.render(["Shoji came."])
    assert shown(unzipped(output)[BODY]) == "Shoji came."
    assert b"ruby" not in unzipped(output)[BODY]
    assert parse("docx", output, "en", layout=[document.segments[0].layout]).structure == document.structure


@pytest.mark.parametrize(
    ("before", "raised", "after", "expected"),
    [
        ("On the 1", "st", " of May", "On the 1st of May"),
        ("Au 2", "e", " étage", "Au 2e étage"),
        ("In 1914", "a", ".", "In 1914<g1>a</g1>."),
        ("It is 5 m", "2", " in all", "It is 5 m<g1>2</g1> in all"),
    ],
)
def test_an_ordinal_s_raised_ending_is_plain_text(before, raised, after, expected):
    assert texts(word(paragraph(run(before), run(raised, RAISED), run(after)))) == [expected]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("en", ["decimal", "Article %1", "decimal", "%2."]),
        ("ja", ["chineseCountingThousand", "Article %1", "chineseCounting", "%2、"]),
    ],
)
def test_automatic_labels_get_the_target_s_numerals(target, expected):
    document = word("", target, numbering=NUMBERING)
    numbering = written(document, {"第<x1/>条": "Article <x1/>"}, "word/numbering.xml")
    assert re.findall('w:val="([^"]*)', numbering) == expected


@pytest.mark.parametrize(("target", "is_vertical"), [("en", False), ("zh-Hant", True)])
def test_vertical_writing_stays_only_for_a_target_that_has_it(target, is_vertical):
    document = word(paragraph(run("縦")) + '<w:sectPr><w:textDirection w:val="tbRl"/></w:sectPr>', target)
    assert ("tbRl" in written(document, {"縦": "直"})) == is_vertical


@pytest.mark.parametrize(("target", "text"), [("th", "เปิด Word วันนี้"), ("hi", "आज Word खोलें")])
def test_thai_and_hindi_runs_are_marked_as_complex_but_for_latin_words(target, text):
    runs = re.findall("<w:r>.*?</w:r>", written(word(paragraph(run("Open")), target), {"Open": text}))
    assert [("<w:cs/>" in one, "Word" in one) for one in runs] == [
        (True, False),
        (False, True),
        (True, False),
    ]


@pytest.mark.parametrize(
    ("instruction", "is_reported"),
    [
        ('IF 1 = 1 "valued customer" "new customer"', True),
        ("MACROBUTTON NoMacro [Type your name]", True),
        ('XE "lighthouse:history"', True),
        (r"EQ \o\ad(\s\up 9(とう),東)", True),
        (r"EQ \f(1,x)", False),
        ('IF 1 = 1 "1" "2"', False),
        (r'DATE \@ "MMMM"', False),
    ],
)
def test_words_in_a_field_s_instruction_are_reported(instruction, is_reported):
    _, warnings = translate(word(paragraph(run("Dear "), field(instruction, ""))))
    assert warnings == ([f"the text in these fields is not translated: {instruction}"] if is_reported else [])


def control(text, path="/order[1]/item[1]", properties=""):
    binding = f'<w:dataBinding w:xpath="{path}" w:storeItemID="{STORE}"/>'
    content = f"<w:sdtContent>{paragraph(run(text))}</w:sdtContent>"
    return f"<w:sdt><w:sdtPr>{properties}{binding}<w:text/></w:sdtPr>{content}</w:sdt>"


def bound(body, **parts):
    listing = (
        f'<Relationships xmlns="{PACKAGE}/relationships">'
        f'<Relationship Id="a" Type="{OFFICE}/relationships/customXmlProps" Target="store.xml"/>'
        "</Relationships>"
    )
    data = {
        "word/customXml.xml": '<order note="Fragile"><item>Chair</item><item>Table</item></order>',
        "word/_rels/customXml.xml.rels": listing,
        "word/store.xml": f'<ds:datastoreItem xmlns:ds="urn:store" ds:itemID="{STORE}"/>',
    }
    return parse("docx", zipped(word_members(body, customXml="", **parts) | data))


def test_a_bound_control_s_data_is_translated_with_it():
    document = bound(control("Table", "/order[1]/item[2]") + control("Fragile", "/order[1]/@note"))
    output, warnings = translate(document, {"Table": "Tisch &amp; Bank", "Fragile": "Zerbrechlich"})
    members = unzipped(output)
    assert members["word/customXml.xml"] == (
        b'<order note="Zerbrechlich"><item>Chair</item><item>Tisch &amp; Bank</item></order>'
    )
    assert (members[BODY].count(b"dataBinding"), warnings) == (2, [])


def test_a_control_that_differs_from_its_data_is_unbound_and_reported():
    document = bound(control("Chair") + control("The chair"))
    output, [warning] = translate(document, {"Chair": "Stuhl", "The chair": "Sessel"})
    assert unzipped(output)[BODY].count(b"dataBinding") == 1
    assert warning.endswith("no longer bound to data: Sessel")


def test_an_empty_control_stays_bound_and_its_prompt_is_translated_where_word_keeps_it():
    block = (
        '<w:docPart><w:docPartPr><w:name w:val="P"/></w:docPartPr>'
        f"<w:docPartBody>{paragraph(run('Type '), run('here'))}</w:docPartBody></w:docPart>"
    )
    properties = '<w:placeholder><w:docPart w:val="P"/></w:placeholder><w:showingPlcHdr/>'
    document = bound(control("Type here", properties=properties), glossaryDocument=block)
    members = unzipped(document.render(["Hier tippen"]))
    assert shown(members["word/glossaryDocument.xml"]) == "Hier tippen"
    assert b"dataBinding" in members[BODY]
    assert b"Chair" in members["word/customXml.xml"]


def test_damaged_data_is_refused_before_anything_is_translated():
    data = bound(control("Chair")).render([None])
    with pytest.raises(InputError, match=r"customXml\.xml: line 1: malformed XML"):
        parse("docx", edited(data, "word/customXml.xml", "</order>", ""))
