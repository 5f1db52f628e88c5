import hashlib
import io
import re
import zipfile
from xml.etree import ElementTree

import pytest

from glossweave.errors import InputError
from glossweave.formats import archive
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.epub import EPUB
from glossweave.models.pseudo import pseudo_translate
from glossweave.text.languages import language
from tests.formats.samples_packages import book_members, members_of, xhtml, zipped

PACKAGE = "book/package.opf"


def parse(members, target="de"):
    return EPUB.parse(
        members if isinstance(members, bytes) else zipped(members), ParseOptions(language(target))
    )


def translated(members, target="de", bilingual=False):
    book = parse(members, target)
    return book.render([pseudo_translate(s.text) for s in book.segments], RenderOptions(bilingual=bilingual))


def encrypted(algorithm):
    listing = (
        f'<encryption><EncryptedData><EncryptionMethod Algorithm="{algorithm}"/>'
        '<CipherData><CipherReference URI="book/a.otf"/></CipherData></EncryptedData></encryption>'
    )
    return book_members() | {"META-INF/encryption.xml": listing}


def test_a_book_is_read_in_spine_order_with_its_metadata_and_contents():
    segments = parse(book_members()).segments
    parts = list(dict.fromkeys(segment.part.removeprefix("book/") for segment in segments))
    assert parts == ["package.opf", "first.xhtml", "second part.xhtml", "nav.xhtml", "toc.ncx"]
    assert [segment.text for segment in segments if segment.part == PACKAGE] == [
        "Winter tales",
        "Two <g1>short</g1> tales &amp; more",
        "Start here",
    ]


def test_an_unchanged_book_is_copied():
    data = zipped(book_members())
    book = parse(data)
    assert book.render([segment.text for segment in book.segments]) == data


def test_the_archive_keeps_its_order_dates_and_stored_mimetype():
    def listing(data):
        return [
            (m.filename, m.date_time, m.compress_type) for m in zipfile.ZipFile(io.BytesIO(data)).infolist()
        ]

    output = translated(book_members())
    assert listing(output) == listing(zipped(book_members()))
    assert output[30:58] == b"mimetypeapplication/epub+zip"


@pytest.mark.parametrize("version", [2, 3])
def test_language_and_direction_are_set_everywhere(version):
    members = members_of(translated(book_members(version), "he"))
    assert "<dc:language>he</dc:language>" in members[PACKAGE]
    assert ('page-progression-direction="rtl"' in members[PACKAGE]) == (version == 3)
    assert 'xml:lang="he"' in members["book/toc.ncx"]
    assert '<html lang="he" xml:lang="he" dir="rtl"' in members["book/first.xhtml"]


def test_a_description_in_html_stays_html():
    book = parse(book_members())
    output = book.render(["<g1>a &lt; b</g1> &amp; c" if "short" in s.text else None for s in book.segments])
    description = ElementTree.fromstring(members_of(output)[PACKAGE]).find(".//{*}description")
    assert description.text == "<p><i>a &lt; b</i> &amp; c</p>"


def styled_book(written_in, style):
    """The style stands in a sheet, in a `<style>` and in an attribute. Its pages turn to the right."""
    page = xhtml("One", f'<style>p {{ {style} }}</style><p style="{style}">Text</p>')
    members = book_members() | {"book/a.css": f"html {{ {style} }}", "book/first.xhtml": page}
    members[PACKAGE] = (
        members[PACKAGE]
        .replace(">en<", f">{written_in}<")
        .replace("</metadata>", '<meta name="primary-writing-mode" content="vertical-rl"/></metadata>')
        .replace("<spine", '<spine page-progression-direction="rtl"')
        .replace('idref="one"', 'idref="one" properties="page-spread-left"')
        .replace("<manifest>", '<manifest><item id="css" href="a.css" media-type="text/css"/>')
    )
    return members


@pytest.mark.parametrize(
    ("written_in", "style", "target", "expected"),
    [
        ("ja", "-epub-writing-mode: vertical-rl", "en", "-epub-writing-mode: horizontal-tb"),
        ("ja", "writing-mode:tb-rl", "zh-TW", "writing-mode:tb-rl"),
        ("he", "direction: rtl; text-align: right", "en", "direction: ltr; text-align: left"),
        ("he", "direction: rtl; margin-right: 1em", "ar", "direction: rtl; margin-right: 1em"),
        ("en", "direction: ltr; margin-left: 1em", "ar", "direction: rtl; margin-right: 1em"),
    ],
)
def test_every_style_of_direction_is_the_targets(written_in, style, target, expected):
    source = styled_book(written_in, style)
    output = translated(source, target)
    members = members_of(output)
    assert (members["book/a.css"] + members["book/first.xhtml"]).count(expected) == 3
    assert parse(output, target).structure == parse(source, target).structure


@pytest.mark.parametrize(
    ("target", "mode", "turning", "side"),
    [
        ("en", "horizontal-lr", "ltr", "right"),
        ("ar", "horizontal-rl", "rtl", "left"),
        ("zh-TW", "vertical-rl", "rtl", "left"),
    ],
)
def test_pages_turn_as_the_targets_do(target, mode, turning, side):
    package = members_of(translated(styled_book("ja", "writing-mode: vertical-rl"), target))[PACKAGE]
    assert f'content="{mode}"' in package
    assert f'page-progression-direction="{turning}"' in package
    assert f"page-spread-{side}" in package


def test_code_keeps_its_direction():
    members = styled_book("he", "direction: rtl") | {"book/a.css": "pre { direction: ltr; text-align: left }"}
    assert members_of(translated(members, "en"))["book/a.css"] == members["book/a.css"]


def metadata(book, name):
    return [
        each.text for each in ElementTree.fromstring(members_of(book)[PACKAGE]).iterfind(f".//{{*}}{name}")
    ]


def test_a_translation_has_its_own_identifier_and_date():
    members = book_members()
    isbn = "<dc:identifier>urn:isbn:9780000000002</dc:identifier>"
    members[PACKAGE] = members[PACKAGE].replace("<dc:creator>", f"{isbn}<dc:creator>")
    german = translated(members)
    (identifier,) = metadata(german, "identifier")
    assert metadata(translated(members), "identifier") == [identifier]
    assert metadata(translated(members, "fr"), "identifier") != [identifier]
    assert metadata(german, "source") == ["winter-1", "urn:isbn:9780000000002"]
    assert f'content="{identifier}"' in members_of(german)["book/toc.ncx"]
    assert metadata(german, "meta") > ["2020-01-01T00:00:00Z"]


def test_a_book_keeps_its_date_until_its_text_changes():
    book = parse(book_members())
    texts = [pseudo_translate(segment.text) for segment in book.segments]
    members = members_of(book.render(texts))
    members[PACKAGE] = re.sub(r"\d{4}-\d\d-\d\dT", "2021-02-03T", members[PACKAGE])
    options = RenderOptions(existing=zipped(members))
    assert book.render(texts, options) == options.existing
    assert metadata(book.render(["Neu", *texts[1:]], options), "meta") > ["2021-02-03T00:00:00Z"]


def test_a_bilingual_book_is_well_formed_and_repeats_no_id():
    members = members_of(translated(book_members(), bilingual=True))
    page = ElementTree.fromstring(members["book/first.xhtml"])
    assert [e.get("id") for e in page.iter() if e.get("id")] == ["one", "cold", "very", "mark", "warm"]
    assert [h.text for h in page.findall(".//{*}h1")] == [
        "The first frost",
        pseudo_translate("The first frost"),
    ]
    assert f">Chapter one / {pseudo_translate('Chapter one')}</a>" in members["book/nav.xhtml"]
    assert re.findall("<dc:language>(.*?)<", members[PACKAGE]) == ["en", "de"]


def test_an_obfuscated_font_opens_with_the_new_identifier():
    def masked(font, identifier):
        key = hashlib.sha1(identifier.encode()).digest()
        return bytes(byte ^ key[index % 20] for index, byte in enumerate(font[:1040])) + font[1040:]

    font = bytes(range(256)) * 5
    members = encrypted("http://www.idpf.org/2008/embedding") | {"book/a.otf": masked(font, "winter-1")}
    with zipfile.ZipFile(io.BytesIO(translated(members))) as output:
        identifier = ElementTree.fromstring(output.read(PACKAGE)).findtext(".//{*}identifier")
        assert identifier != "winter-1"
        assert masked(output.read("book/a.otf"), identifier) == font


def damaged():
    data = zipped({"mimetype": "application/epub+zip"} | book_members())
    return data.replace(b"application/epub", b"applicatioN/epub", 1)


@pytest.mark.parametrize(
    ("book", "message"),
    [
        (encrypted("http://www.w3.org/2001/04/xmlenc#aes128-cbc"), "protected by DRM"),
        (b"plain text", "not an EPUB"),
        (damaged(), "'mimetype' is damaged"),
        ({"mimetype": "x"}, "names no package file"),
        ({k: v for k, v in book_members().items() if "first" not in k}, "'first.xhtml' is missing"),
        (book_members() | {"../evil": ""}, "outside the archive"),
        (book_members() | {"/evil": ""}, "outside the archive"),
        (book_members() | {"C:\\evil": ""}, "outside the archive"),
        (book_members() | {"book/toc.ncx": "<ncx>\n<a></ncx>"}, "book/toc.ncx: line 2: malformed XML"),
        (book_members() | {PACKAGE: '<!DOCTYPE p [<!ENTITY a "b">]><p>&a;</p>'}, "entity declarations"),
        (book_members() | {PACKAGE: "<a>" * 201}, "nested more than 200"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_books_are_refused(book, message):
    with pytest.raises(InputError, match=message):
        parse(book)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_TEXT_BYTES"])
def test_the_size_limits_hold(monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1000)
    with pytest.raises(InputError, match="more than the limit"):
        parse(book_members())
