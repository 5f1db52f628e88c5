import random
import re

import html5lib
import pytest

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.html import HTML, attribute_slots, fragment_slots
from glossweave.formats.layouts import Layouts
from glossweave.formats.splice import Lines, splice
from glossweave.models.pseudo import pseudo_translate
from glossweave.text import markup
from glossweave.text.languages import language
from tests.formats.samples_packages import PAGE
from tests.formats.test_contract import LOOK_ALIKES, SYNTAX, WORDS, scrambled


def parse(page, target="de", **options):
    data = page if isinstance(page, bytes) else page.encode()
    return HTML.parse(data, ParseOptions(language(target), **options))


def texts(page):
    return [markup.bare(segment.text) for segment in parse(page).segments]


def translated(page, *translations, target="de", bilingual=False):
    return parse(page, target).render(translations, RenderOptions(bilingual=bilingual)).decode()


def elements(page):
    return list(html5lib.parse(page, namespaceHTMLElements=False).iter())


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>One<p>Two <b>bold<p>Three", ["One", "Two <x1/>bold", "Three"]),
        ("<b>a <i>b</b> c</i> d", ["<g1>a <x2/>b</g1> c<x3/> d"]),
        ("<P translate=no>Kept<P>Sent", ["Sent"]),
        ("<table><tr><td class=notranslate>Kept<td>Sent</table>", ["Sent"]),
        ("<a href=/x><h2>Card</h2><p>Text</p></a>", ["Card", "Text"]),
        ("<my-card>Any <my-word>element</my-word></my-card>", ["Any <g1>element</g1>"]),
        ("<p>1 < 2 &amp 3 &copy; me</p>", ["1 &lt; 2 &amp; 3 © me"]),
        ("<title>A <b> tag</title><textarea>Dear <you></textarea>", ["A &lt;b> tag", "Dear &lt;you>"]),
        ("<script>document.write('<p>no</p>')</script>Yes", ["Yes"]),
        ("<p><code>x</code> is <var>n</var></p><pre>code</pre>", ["<x1/> is <x2/>"]),
        ("<pre class=verse>Up\n  and down</pre>", ["Up<x1/>and down"]),
        ("<a href=a>Home</a> · <a href=b>Shop</a>", ["Home", "Shop"]),
        ("<b>Note:</b> <i>one sentence</i>", ["<g1>Note:</g1> <g2>one sentence</g2>"]),
        ("<p>Born in <time>1850</time></p>", ["Born in <x1/>"]),
        ('<img alt="Kept" translate="no"><input value="id" title="Sent">', ["Sent"]),
        ('<?xml version="1.0"?><p>A<br></br>b <m:math><m:mi>x</m:mi></m:math></p>', ["A<x1/>b <x2/>"]),
        ('<?xml version="1.0"?>' + "<p>Soup<br>" * 201, ["Soup"] * 201),
        ("<span><svg><text>" * 66 + "Deep", ["Deep"]),
        ("", []),
        ('Cut off <a href="x', ["Cut off"]),
        ('<?xml version="1.0"?><title/><script src="a"/><p>Seen</p>', ["Seen"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_finds_the_prose_as_a_browser_reads_it(page, expected):
    assert texts(page) == expected


def test_placeholders_show_no_address():
    (segment,) = parse("Run <code>curl https://example.com/a</code> now").segments
    assert segment.text == 'Run <x1 is="curl URL"/> now'


def test_templates_keep_their_bytes():
    assert translated('<p>Hi {{ a > "b" }}</p>', "<x1/> hallo") == '<p>{{ a > "b" }} hallo</p>'


def test_an_unquoted_attribute_gains_quotes():
    assert translated("<img alt=Leaf src=a>", 'Ein "Blatt"') == '<img alt="Ein &quot;Blatt&quot;" src=a>'


def test_a_link_never_ends_up_in_a_link():
    page = "See <a href=a>this</a> and <a href=b>that</a>"
    assert translated(page, "<g1>dies <g2>das</g2> da</g1>") == "<a href=a>dies </a><a href=b>das</a> da"


@pytest.mark.parametrize(
    "tag", ['<abbr title="{}">x</abbr>', '<img src="a" alt="{}" />', "<img alt={} src=a>"]
)
def test_titles_read_back_in_order_when_like_tags_change_places(tag):
    document = parse(f"Of {tag.format('One')} and {tag.format('Two')} here")
    swapped = document.segments[0].text.translate(str.maketrans("12", "21"))
    output = document.render([swapped, "Eins", "Zwei"])
    assert output.index(b"Zwei") < output.index(b"Eins")
    read = parse(output, layout=[segment.layout for segment in document.segments])
    assert [segment.text for segment in read.segments[1:]] == ["Eins", "Zwei"]


def test_ruby_readings_are_shown_to_the_model_and_left_out_of_the_translation():
    page = "<p><ruby>漢<rt>かん</rt>字<rp>(</rp><rt>じ</rt></ruby>で<ruby>す<rt>・</rt></ruby></p>"
    (segment,) = parse(page).segments
    assert (segment.text, segment.description) == ("漢字です", "Readings: 漢字 (かんじ)")
    assert translated(page, "Kanji") == "<p>Kanji</p>"
    assert parse(translated(page, "Kanji")).structure == parse(page).structure


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ('<p><img src="T.png" alt="T">he boat</p>', ["The boat"]),
        ('<p><img class="dropcap" alt="A"> boat</p>', ["A boat"]),
        ('<p><img class="gaiji" alt="𠮷">田さん</p>', ["𠮷田さん"]),
        ('<p>Press <img alt="A"> now</p>', ["Press <x1/> now", "A"]),
    ],
)
def test_an_image_of_a_letter_is_part_of_its_word(page, expected):
    assert texts(page) == expected


def test_an_image_drop_cap_does_not_stand_before_the_translation():
    page = '<p><img src="T.png" alt="T">he boat</p><p>Next</p>'
    assert translated(page, "Das Boot", None) == "<p>Das Boot</p><p>Next</p>"
    layout = [segment.layout for segment in parse(page).segments]
    gap = parse(translated(page, None, "Weiter"), layout=layout)
    assert [segment.text for segment in gap.segments] == ["The boat", "Weiter"]


def test_a_translation_that_was_written_with_its_drop_cap_still_reads_back():
    output = '<p><img src="T.png" alt="T">as Boot</p><p>Weiter</p>'
    read = parse(output, layout=["skip=1", "skip=-2&lead=1", "skip=1"])
    assert [segment.text for segment in read.segments] == ["T", "as Boot", "Weiter"]


def test_a_third_language_loses_its_tag_with_its_words():
    page = '<p lang="fr">Le bateau</p><p lang="fr">La mer</p><p>A <i lang="fr">bon mot</i></p>'
    assert translated(page, "Das Boot", None, "Ein <g1>Scherz</g1>") == (
        '<p lang="de">Das Boot</p><p lang="fr">La mer</p><p>Ein <i lang="de">Scherz</i></p>'
    )


@pytest.mark.parametrize("bilingual", [False, True])
def test_a_form_submits_what_its_source_did(bilingual):
    page = '<select><option> Tea &amp;\n "cake"<option value="b">Bun</select>'
    output = translated(page, "Tee", "Semmel", bilingual=bilingual)
    assert [each.get("value") for each in elements(output) if each.tag == "option"] == ['Tea & "cake"', "b"]


def test_a_button_that_submits_its_label_is_reported():
    said = []
    parse('\n<input type="submit" name="do" value="Save">').render(["OK"], RenderOptions(warn=said.append))
    assert said == ["line 2: this button has a name, so the form submits its translated label"]


def test_language_and_direction_are_set_and_a_third_language_keeps_its_tag():
    page = '<html lang=en><p lang="en-US" dir="ltr">A <i lang="la">via</i></p><pre dir="ltr">x</pre>'
    assert translated(page, "B <g1>via</g1>", target="ar") == (
        '<html dir="rtl" lang=ar><p lang="ar" dir="rtl">B <i lang="la">via</i></p><pre dir="ltr">x</pre>'
    )
    assert translated('<html lang="he" dir="rtl">x', "y") == '<html lang="de" dir="ltr">y'


@pytest.mark.parametrize(
    ("declared", "saved_as", "text"),
    [("iso-8859-2", "iso-8859-2", "gęślą"), ("koi8-r", "koi8-r", "мир"), ("iso-8859-1", "utf-8", "café")],
)
def test_a_declared_charset_is_read_and_becomes_utf8(declared, saved_as, text):
    head = '<meta http-equiv="Content-Type" content="text/html; charset={}">'
    page = (head.format(declared) + text).encode(saved_as)
    assert texts(page) == [text]
    assert translated(page, "grün") == head.format("utf-8") + "grün"


def test_a_page_without_a_charset_gets_one_and_still_reads_back():
    document = parse("<html><head><title>Green</title></head><p>Page two</p>")
    output = document.render(["Grün", "2"])
    assert b'<head><meta charset="utf-8">' in output
    read = parse(output, layout=[segment.layout for segment in document.segments])
    assert [segment.text for segment in read.segments] == ["Grün", "2"]


def test_bilingual_output_repeats_no_id_and_no_control():
    page = '<h1 id="a">Hi</h1><ul><li>Tick <input id="b"> <b id="c">it</b></ul><img alt="Sun">'
    assert translated(page, "Hallo", "Hak <x1/><g2>es</g2>", "Sonne", bilingual=True) == (
        '<h1 id="a">Hi</h1><h1 lang="de" dir="ltr">Hallo</h1><ul><li>Tick <input id="b"> <b id="c">it</b><br>'
        '<span lang="de" dir="ltr">Hak <b>es</b></span></ul><img alt="Sun / Sonne">'
    )


def test_pseudo_translation_leaves_only_code_and_opted_out_text():
    document = parse(PAGE)
    output = document.render([pseudo_translate(segment.text) for segment in document.segments]).decode()
    shown = " ".join(html5lib.parse(output).itertext())
    assert " ".join(re.findall("[A-Za-z]+", shown)) == (
        "Ctrl seeds example com or not https example com a b Old Oak make plant Fern and Sons"
    )


@pytest.mark.parametrize("seed", range(10))
def test_no_translation_becomes_markup_for_another_parser(seed):
    document, rng = parse(PAGE), random.Random(seed)
    vocabulary = [*WORDS, *SYNTAX, *LOOK_ALIKES, "</title>", "</svg>", "<script>", '" onclick="']
    output = document.render([scrambled(segment, vocabulary, rng) for segment in document.segments])

    def tags(page):
        kept = (element for element in elements(page) if element.tag not in ("ruby", "rt"))
        return sorted((str(element.tag), sorted(element.attrib)) for element in kept)

    assert tags(output.decode()) == tags(PAGE)


def test_structure_notices_a_lost_tag_or_a_changed_link():
    whole = parse("<p>A <a href=a>b</a></p>").structure
    assert whole != parse("<p>A b</p>").structure
    assert whole != parse("<p>A <a href=c>b</a></p>").structure


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("\n" + "<div>" * 300, "line 2: nested"),
        ('<!DOCTYPE a [\n<!ENTITY b "c">]><p>&b;', "line 2: XML entity"),
    ],
)
def test_refusals_name_the_line(page, message):
    with pytest.raises(InputError, match=message):
        parse(page)


def test_a_fragment_may_be_unbalanced_and_the_caller_may_escape():
    source = "before\n</div><details><summary>More</summary>\nafter"
    slots = fragment_slots(
        source, 7, source.index("after"), Lines(source), lambda text: text.replace("{", "&#123;"), Layouts()
    )
    assert [slot.segment.line for slot in slots] == [2]
    assert splice(source, slots, ["{&lt;"]) == source.replace("More", "&#123;&lt;")


def test_one_tag_gives_its_visible_attributes():
    source = 'x <img src="a" alt="Leaf" title="Green"> y'
    slots = attribute_slots(source, 2, len(source) - 2, Lines(source), str, Layouts())
    assert [slot.segment.text for slot in slots] == ["Leaf", "Green"]
