import io
import random
import re
from collections import Counter
from xml.etree import ElementTree

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.docx import DOCX
from glossweave.formats.marks import carry
from glossweave.models.pseudo import pseudo_translate
from glossweave.text import markup
from glossweave.text.languages import language
from tests.formats.office_files import saved
from tests.formats.samples_packages import members_of, zipped
from tests.formats.test_contract import SYNTAX, WORDS, scrambled
from tests.formats.word_files import (
    BOLD,
    ITALIC,
    NAMESPACES,
    OFFICE,
    field,
    holding,
    link,
    paragraph,
    run,
    word_members,
    word_sample,
)

BODY = "word/document.xml"


def parse(members, target="de", **options):
    data = members if isinstance(members, bytes) else zipped(members)
    return DOCX.parse(data, ParseOptions(language(target), **options))


def one_paragraph(*content):
    return word_members(paragraph(*content))


def first_paragraph(data):
    return docx.Document(io.BytesIO(data)).paragraphs[0]


def pseudo(members, target="de"):
    document = parse(members, target)
    return members_of(document.render([pseudo_translate(segment.text) for segment in document.segments]))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([run("Wo"), '<w:proofErr w:type="spellEnd"/>', run("rd", '<w:lang w:val="fr"/>')], ["Word"]),
        ([run("Fi", '<w:spacing w:val="-2"/>'), run("ne", '<w:rFonts w:hint="eastAsia"/>')], ["Fine"]),
        ([run("All ", BOLD), run("bold", '<w:b w:val="1"/>')], ["All bold"]),
        ([run("A "), run("big", BOLD), run(" "), run("red ", BOLD), run("hen")], ["A <g1>big red</g1> hen"]),
        ([link("Only a link")], ["Only a link"]),
        ([run("Left"), holding("<w:tab/>"), run("Right")], ["Left", "Right"]),
        (
            [run("See "), field("REF a", run("Table two")), run(" on "), field("DATE", run("May 1"))],
            ["See <g1>Table two</g1> on <x2/>"],
        ),
        ([run("Type "), run("ls", '<w:rStyle w:val="VerbatimChar"/>')], ["Type <x1/>"]),
        ([run("Ask a@exam"), run("ple.com now")], ["Ask <x1/> now"]),
    ],
)
def test_only_real_differences_become_placeholders(content, expected):
    assert [markup.bare(segment.text) for segment in parse(one_paragraph(*content)).segments] == expected


def test_formatting_follows_the_words():
    document = parse(one_paragraph(run(" The "), run("red", BOLD), run(" old "), run("house", ITALIC)))
    runs = first_paragraph(document.render(["La <g2>casa</g2> vieja y <g1>roja</g1>"])).runs
    assert [(r.text, r.bold, r.italic) for r in runs] == [
        (" La ", None, None),
        ("casa", None, True),
        (" vieja y ", None, None),
        ("roja", True, None),
    ]


def test_every_part_is_translated_but_code_and_deleted_text():
    texts = [
        element.text or ""
        for name, member in pseudo(word_sample()).items()
        for element in ElementTree.fromstring(member).iter()
        if element.tag.endswith(("}t", "}delText"))
    ]
    assert re.findall("[A-Za-z]+", " ".join(texts)) == [
        "https",
        "example",
        "com",
        "all",
        "few",
        "print",
        "crop",
    ]


def test_a_text_box_stored_twice_is_translated_once_and_written_twice():
    texts = Counter(segment.text for segment in parse(word_sample()).segments)
    assert texts["A framed tip"] == texts["Store them <g1>dry</g1>"] == 1
    body = pseudo(word_sample())[BODY]
    assert body.count(pseudo_translate("A framed tip")) == body.count(pseudo_translate("Store them")) == 2


@pytest.mark.parametrize("seed", range(10))
def test_fields_ranges_and_changes_survive_any_translation(seed):
    document, rng = parse(word_sample()), random.Random(seed)
    output = document.render([scrambled(s, [*WORDS, *SYNTAX, "</w:t>"], rng) for s in document.segments])
    before, after = word_sample()[BODY], members_of(output)[BODY]
    kept = re.compile(r"<w:(?:p|instrText)>[^<]*|<w:(?:fld|book|comm|foot|ins |del|hyper|tab/|br/|draw)[^>]*")
    assert Counter(kept.findall(after)) == Counter(kept.findall(before))
    assert re.findall('fldCharType="(\\w+)', after) == re.findall('fldCharType="(\\w+)', before)
    assert after.index("commentRangeStart") < after.index("commentRangeEnd")
    assert len(docx.Document(io.BytesIO(output)).tables) == 1


def test_a_link_never_ends_up_in_a_link():
    document = parse(one_paragraph(link("This"), run(" or "), link("that", "second")))
    links = first_paragraph(document.render(["<g2>Das <g1>dies</g1></g2>"])).hyperlinks
    assert [(found.text, found.address[20:]) for found in links] == [("Das ", "second"), ("dies", "first")]


@pytest.mark.parametrize(
    ("target", "tag"),
    [
        ("de", 'w:val="de-DE"'),
        ("pt-PT", 'w:val="pt-PT"'),
        ("zh-Hant", 'w:eastAsia="zh-TW"'),
        ("he", 'w:bidi="he-IL"'),
    ],
)
def test_the_proofing_language_is_set(target, tag):
    members = pseudo(word_sample(), target)
    assert tag in members[BODY]
    assert tag in members["word/styles.xml"]
    assert "en-GB" not in members[BODY]


def test_right_to_left_is_set_but_not_on_latin_words_and_is_removed_again():
    output = parse(one_paragraph(run("Open it", BOLD)), "he").render(["פתח את New York היום"])
    runs = first_paragraph(output).runs
    assert [(r.text, r.font.rtl) for r in runs] == [("פתח את ", True), ("New York", None), (" היום", True)]
    assert all(r.font.cs_bold for r in runs)
    assert "<w:pPr><w:bidi/></w:pPr>" in members_of(output)[BODY]
    assert not re.search("<w:(bidi|rtl)/>", members_of(parse(output, "en").render(["Open"]))[BODY])


def test_placeholders_are_recognised_after_word_has_saved_the_file():
    note = '<w:footnoteReference w:id="{}"/>'
    saved = [
        one_paragraph(run("One", bold), holding(note.format(id), properties), run(" and then "), link("two"))
        for id, bold, properties in [(7, BOLD, ""), (1, BOLD + "<w:bCs/>", '<w:lang w:val="de-DE"/>')]
    ]
    first, second = (parse(members).segments[0].codes for members in saved)
    assert first == second


def test_formatting_that_a_person_added_is_written():
    codes = parse(one_paragraph(run("Ein "), run("Wort", ITALIC))).segments[0].codes
    edited = markup.join(["Ein ", markup.raw(codes["g1"]), "Wort", markup.raw(codes["/g1"])])
    runs = first_paragraph(parse(one_paragraph(run("A word"))).render([edited])).runs
    assert [(r.text, r.italic) for r in runs] == [("Ein ", None), ("Wort", True)]


def test_structure_notices_a_lost_note():
    note = holding('<w:footnoteReference w:id="1"/>')
    assert parse(one_paragraph(run("A"), note)).structure != parse(one_paragraph(run("A"))).structure


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"\xd0\xcf\x11\xe0 and more", "password"),
        (b"", "not a DOCX file"),
        ({"a.txt": "b"}, "names no main document"),
        (word_members("") | {BODY: "<workbook/>"}, "not a Word document"),
        (word_members("<w:p>"), "word/document.xml: line 1: malformed XML"),
        (word_members("", aFChunk=""), "open it in Word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(file, message):
    with pytest.raises(InputError, match=message):
        parse(file)


def test_a_drop_cap_is_translated_with_its_word():
    frame = '<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>'
    document = parse(word_members(paragraph(frame, run("O")) + paragraph(run("nce upon a time"))))
    assert [segment.text for segment in document.segments] == ["Once upon a time"]
    output = docx.Document(io.BytesIO(document.render(["Es war einmal"])))
    assert [found.text for found in output.paragraphs] == ["E", "s war einmal"]


def test_a_description_that_is_stored_three_times_is_translated_once():
    described = '<wp:docPr descr="A chart"/>'
    copy = f'<mc:Fallback>{described}<a:cNvPr descr="A chart"/></mc:Fallback>'
    drawing = holding(f"<mc:AlternateContent><mc:Choice>{described}</mc:Choice>{copy}</mc:AlternateContent>")
    output = parse(word_members(paragraph(drawing) + paragraph(run("Next")))).render(["Diagramm", "Weiter"])
    assert re.findall('descr="([^"]*)', members_of(output)[BODY]) == ["Diagramm"] * 3


def test_a_smart_tag_keeps_its_properties():
    tag = f'<w:smartTag><w:smartTagPr><w:attr w:name="Day"/></w:smartTagPr>{run("May")}</w:smartTag>'
    assert '<w:attr w:name="Day"/>' in pseudo(one_paragraph(run("In "), tag, run(" we met")))[BODY]


def picture():
    data = io.BytesIO()
    Image.new("RGB", (1, 1), "red").save(data, "PNG")
    return data


def updated_with_additions(*, has_their_file):
    """A person adds a link and a picture to a translation, which is then written again from its source."""
    document = parse(one_paragraph(run("See "), link("this")))
    theirs = docx.Document(io.BytesIO(document.render(["Siehe <g1>dies</g1>"])))
    edited = theirs.paragraphs[0]
    id = theirs.part.relate_to("https://example.com/new", f"{OFFICE}/relationships/hyperlink", True)
    edited.add_run(" und ")
    edited._p.append(parse_xml(f'<w:hyperlink {NAMESPACES} r:id="{id}">{run("das")}</w:hyperlink>'))
    edited.add_run().add_picture(picture())
    [source], existing, warnings = document.segments, saved(theirs), []
    [found] = parse(existing, layout=[source.layout]).segments
    options = RenderOptions(existing=existing if has_their_file else None, warn=warnings.append)
    return docx.Document(
        io.BytesIO(document.render([carry(found, source, by_order=False)], options))
    ), warnings


def test_a_link_and_a_picture_that_a_person_added_are_kept():
    output, warnings = updated_with_additions(has_their_file=True)
    [written] = output.paragraphs
    assert (written.text, warnings) == ("Siehe dies und das", [])
    assert [(one.text, one.address[20:]) for one in written.hyperlinks] == [("dies", "first"), ("das", "new")]
    [id] = written._p.xpath(".//a:blip/@r:embed")
    assert output.part.related_parts[id].blob == picture().getvalue()


def test_an_addition_that_cannot_be_copied_is_reported():
    output, warnings = updated_with_additions(has_their_file=False)
    assert output.paragraphs[0].text == "Siehe dies und das"
    assert "<drawing> that was added by hand" in " ".join(warnings)
    assert "https://example.com/new" in " ".join(warnings)
