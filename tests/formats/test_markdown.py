import json
import random
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.markdown import MARKDOWN, MDX
from glossweave.formats.notebook import NOTEBOOK
from glossweave.models.pseudo import pseudo_translate
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.markup import Placeholder
from tests.formats.markdown_oracle import Page

SAMPLES = Path(__file__).parent / "samples"
OPTIONS = ParseOptions(target=language("de"))


def parse(source, chosen=MARKDOWN, options=OPTIONS):
    return chosen.parse(source.encode(), options)


def test_a_link_that_a_translation_puts_in_a_link_ends_the_outer_one():
    output = parse("See [one](a) and [two](b).").render(["Sieh <g1>eins <g2>zwei</g2> hier</g1>."])
    assert output == b"Sieh [eins ](a)[zwei](b) hier."


def test_the_arguments_of_a_shortcode_that_readers_see_are_translated():
    source = '{{% alert title="A \\"tip\\"" color="red" %}}\nBody\n{{% /alert %}}\n\n'
    kept = '{{< figure src="a title=" caption="By [Ann](b)" >}}\n\n{{</* figure alt="Shown as code" */>}}\n'
    document = parse(source + kept)
    assert [segment.text for segment in document.segments] == ['A "tip"', "Body"]
    output = document.render(['Ein "Tipp" %}} &lt;b>', None]).decode()
    assert output == source.replace('A \\"tip\\"', 'Ein \\"Tipp\\" %&#125;&#125; &lt;b>') + kept


@pytest.mark.parametrize("path", ["_src/main.rs_", "**/var/log/a.txt**", "*src/main.rs*"])
def test_an_emphasised_path_keeps_its_delimiters(path):
    document = parse(f"Open {path}, then rest.")
    assert document.render(["Öffne <g1><x2/></g1>, dann ruhe."]).decode() == f"Öffne {path}, dann ruhe."


def texts(source, chosen=MARKDOWN):
    return [markup.bare(segment.text) for segment in parse(source, chosen).segments]


def write(source, *translations, chosen=MARKDOWN, **options):
    document = parse(source, chosen)
    output = document.render(translations, RenderOptions(**options)).decode()
    if not options.get("bilingual"):
        layout = [segment.layout for segment in document.segments]
        assert parse(output, chosen, replace(OPTIONS, layout=layout)).structure == document.structure
    return output


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One line\nand the next.", ["One line and the next."]),
        ("巣箱を\n開ける。", ["巣箱を開ける。"]),
        ("**[All of it](a.md)**", ["All of it"]),
        (r"A \*star\* &amp; &copy;", ["A *star* &amp; ©"]),
        ("From $5 to $6, US$7/US$8 or $9 in R$.", ["From $5 to $6, US$7/US$8 or $9 in R$."]),
        (r"Let $a_1*b$, \(c\) and $$d$$ be", ["Let <x1/>, <x2/> and <x3/> be"]),
        ("| $a | b$ |\n|-|-|", ["$a", "b$"]),
        ("Both `{{` and `}}` count", ["Both <x1/> and <x2/> count"]),
        ("See https://example.com/_a_/b now", ["See <x1/> now"]),
        ("See [the class][pkg.Class].", ["See <g1>the class</g1>."]),
        ("Use <code>a <b>b</b></code> and <b>this</b>", ["Use <x1/> and <g2>this</g2>"]),
        ("<div><pre>\none\n\ntwo\n</pre></div>\n\nProse", ["Prose"]),
        ("Ask the\n{{< term x >}}\nabout it.", ["Ask the <x1/> about it."]),
        ("{{% note %}}\nMind it\n{{% /note %}}", ["Mind it"]),
        ('{{< tab lang="toml" >}}\nkey = one\n{{< /tab >}}', []),
        ("::: package.module\n    handler: python", []),
        ('```\n!!! note "Code"\n```\n\n    :::tip Code', []),
        ("[//]: # (A comment)", []),
        ("---\rtitle: Bees\rid: b\r---\rOne\rtwo", ["Bees", "One two"]),
        ("<div>\nRaw  \n:::tip[Title]\nBody\n:::", ["Raw", "Title", "Body"]),
        ("---\n\nA rule\n\n---", ["A rule"]),
        ('{\n  "title": "Bees",\n  "slug": "bees"\n}\n\nText', ["Bees", "Text"]),
        ("import A from 'a';\n\n<A>\n    Not {code}\n</A>", ["Not <x1/>"]),
        ("import duties rose", ["import duties rose"]),
    ],
)
def test_what_is_prose(source, expected):
    assert texts(source) == expected


def test_components_on_lines_of_their_own_are_translated_apart():
    source = '<Tab value="a" label="First">One</Tab>\n<Tab value="b">Two</Tab>'
    assert texts(source, MDX) == ["First", "One", "Two"]


def test_addresses_are_never_shown():
    document = parse("Run `curl https://example.com/x` or see <https://example.com>, ![a](https://a.b/c).")
    assert not any("example.com" in segment.text or "a.b" in segment.text for segment in document.segments)


@pytest.mark.parametrize(
    "text",
    ["2 * 3 < 7 > 1", "snake_case, AT&T und C#", "[sic] (so!) ~5", "$5 oder $6", "5 $ oder 6 $", "a | b"],
)
def test_harmless_characters_are_not_escaped(text):
    assert write("Text", markup.escape(text)) == text


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Text", "1. Mai", r"1\. Mai"),
        ("# Text", "Platz #", r"# Platz \#"),
        ("| A |\n|-|", "a | b", "| a \\| b |\n|-|"),
        (r"For \$5", "$5 bis $6", r"\$5 bis \$6"),
        ("Text", "www.example.com", "www&#8288;.example.com"),
        ("It is **vital** now", "<g1>「重要」</g1>です", "<strong>「重要」</strong>です"),
        ("It is _vital_ now", "これは<g1>強調</g1>です", "これは*強調*です"),
        ("It is **vital** now", "Es ist<g1> wichtig </g1>heute", "Es ist **wichtig** heute"),
        ("See https://a.example now", "<x1/>を見る", "https://a.example を見る"),
        ("Go [home](a) now", "Los!<g1>heim</g1>", r"Los\![heim](a)"),
        ("The [faq] page\n\n[faq]: a", "Die <g1>Fragen</g1>", "Die [Fragen][faq]\n\n[faq]: a"),
        ("The [faq] page\n\n[faq]: a", "Die <g1>FAQ</g1>", "Die [FAQ]\n\n[faq]: a"),
        ("One\\\ntwo", "Eins zwei<x1/>", "Eins zwei<br />"),
        ("A <!-- b --> c", "<x1/> A c", "&#8203;<!-- b --> A c"),
        ("First one.\nThen two.", "Zuerst z. B. eins. Dann zwei.", "Zuerst z. B. eins.\nDann zwei."),
    ],
)
def test_how_translations_are_written(source, translation, expected):
    assert write(source, translation) == expected


def test_wrapped_lines_keep_their_prefix_and_start_no_block():
    source = "> - A paragraph that somebody wrapped at about\n>   this width."
    for padding in range(12):
        text = "x" * (padding + 1) + " Wort - eins 1. zwei # drei > vier + === ::: fünf" * 4
        output = write(source, text)
        assert Page(output).text == text
        assert Page(output).structure == Page(source).structure
        assert all(line.startswith(">   ") and len(line) < 60 for line in output.splitlines()[1:])
        assert len(output.splitlines()) > 3


@pytest.mark.parametrize("text", ["蜜蜂" * 60, "蜜 蜂" * 60])
def test_chinese_is_not_wrapped(text):
    assert write("One line\nand another", text) == text


def test_only_linked_headings_keep_their_anchors():
    source = "# Q & `A`\n\n# Same\n\n# Same\n\n# Far\n\n# Alone\n\n[1](#q--a) [2](#q-a) [3](#same-1)"
    output = write(source, "F <x1/>", "Gleich", None, "Fern", "Allein", linked_anchors={"far", "unknown"})
    assert Page(output).ids - {None} == {"q--a", "q-a", "same-1", "far"}
    assert texts(output) == ["F <x1/>", "Gleich", "Same", "Fern", "Allein"]


def test_a_page_that_names_its_headings_gets_anchors_in_that_style():
    output = write("# One {#one}\n\n# Two\n\n[1](#one) [2](#two)", "Eins", "Zwei")
    assert output == "# Eins {#one}\n\n# Zwei {#two}\n\n[1](#one) [2](#two)"


def test_links_to_headings_in_other_files_are_reported():
    source = (
        '[a](../my%20b.md#one) [b](https://example.com/#no) [c](#here) <a href="c.md#two">d</a> '
        "`[e](e.md#no)`\n\n[f]: f.md#three"
    )
    assert parse(source).links == {("../my b.md", "one"), ("c.md", "two"), ("f.md", "three")}


@pytest.mark.parametrize("text", ["no", "a: b # c", '"it\'s" \\', "- [x]"])
def test_front_matter_stays_valid(text):
    assert yaml.safe_load(write("---\ntitle: A\nid: b\n---\n", text)[4:-4]) == {"title": text, "id": "b"}
    assert tomllib.loads(write("+++\ntitle = 'A'\n+++\n", text)[4:-4]) == {"title": text}


def test_front_matter_keys_can_be_chosen():
    options = replace(OPTIONS, front_matter_keys=("tags", "hero.text"))
    document = parse("---\ntitle: A\ntags: [B, C]\nhero:\n  text: D\n---\n", options=options)
    assert [segment.text for segment in document.segments] == ["B", "C", "D"]


@pytest.mark.parametrize(
    ("source", "chosen", "message"),
    [
        ("---\na: b\nc: d: e\n---\n", MARKDOWN, "line 3: not valid YAML"),
        ("+++\na = 1\nb = \n+++\n", MARKDOWN, "line 3: not valid TOML"),
        ("Fine\n\nNot {closed\n", MDX, "line 3: not valid MDX"),
        (">" * 1000 + " deep", MARKDOWN, "line 1: nested"),
        ("[1]", NOTEBOOK, "not a Jupyter notebook"),
    ],
)
def test_malformed_files_are_refused(source, chosen, message):
    with pytest.raises(InputError, match=message):
        parse(source, chosen)


@pytest.mark.parametrize(
    "broken",
    ["A b [c](d)\n\n    e", "A *b* [c](x)\n\n    e", "# A *b* [c](d)\n\n    e", "A *b* [c](d)\n\n    f"],
)
def test_structure_notices_a_break(broken):
    assert parse(broken).structure != parse("A *b* [c](d)\n\n    e").structure


def test_bilingual_output_repeats_each_block():
    source = "> ## Head {#h}\n>\n> Text\n\n- Item\n\n| Cell |\n|-|\n\n:::tip Title\n:::"
    assert write(source, "Kopf", "Satz", "Punkt", "Zelle", "Titel", bilingual=True) == (
        "> ## Head {#h}\n>\n> ## Kopf\n>\n> Text\n>\n> Satz\n\n- Item<br />Punkt\n\n"
        "| Cell<br />Zelle |\n|-|\n\n:::tip Title / Titel\n:::"
    )


def test_a_notebook_changes_in_its_markdown_cells_only():
    data = (SAMPLES / "markdown_cells.ipynb").read_bytes()
    document = NOTEBOOK.parse(data, OPTIONS)
    assert [segment.part for segment in document.segments] == ["cell 1", "cell 1", "cell 4"]
    expected = json.loads(data)
    expected["cells"][0]["source"] = ['# <a id="Honey-yield"></a>Ertrag\n', "\n", "$y = a x$ **passt**"]
    expected["cells"][3]["source"] = '["Hoch"](#Honey-yield)\n'
    assert json.loads(document.render(["Ertrag", "<x1/> <g2>passt</g2>", '<g1>"Hoch"</g1>'])) == expected


def test_an_independent_parser_finds_no_prose_left():
    source = (SAMPLES / "markdown_common.md").read_text(encoding="utf-8")
    output = write(source, *(pseudo_translate(segment.text) for segment in parse(source).segments))
    assert Page(output).structure == Page(source).structure
    kept = r"\S*example\.com\S*|src/hive\.rs|\[x\]|Apis mellifera|Varroa destructor"
    assert not re.search("[a-zA-Z]", re.sub(kept, "", Page(output).text))


PIECES = r"""
    Haus grün 「引用」 翻訳。 5 🌱 * ** _ __ ` ``` ~ ~~ # > - + 1. --- === | \ [ ] ( )
    ![ ! [^1] [a](b) [a]: [ref] $ $$ $a$ ::: !!! ^ < <b> <!-- & &amp; { } {{ }} {% {#a} : :smile:
    https://a.example www.a.example a@b.example
""".split()  # noqa: SIM905
INLINES = "a *b* __c__ ~~d~~ [e](f) [ref] `1` <i>g</i> h\\\ni\nj"
PLACES = [
    INLINES,
    "> 1. " + INLINES.replace("\n", "\n>    "),
    "## " + INLINES.partition("\\")[0],
    "| " + INLINES.partition("\\")[0] + " |\n|-|",
    "**Bold**",
    "[Linked](a)",
]


@pytest.mark.parametrize("place", PLACES)
def test_any_translation_shows_as_it_was_written_and_makes_no_markup(place):
    source, rng = place + "\n\n[ref]: x\n", random.Random(place)
    (segment,) = parse(source).segments

    def prose():
        return "".join(piece + rng.choice(["", " "]) for piece in rng.choices(PIECES, k=rng.randrange(4)))

    for _ in range(80):
        marks = [mark for mark in markup.marks(segment.text) if mark[0] != "/"]
        parts, opened = [prose()], []
        for mark in rng.sample(marks, len(marks)):
            parts += [Placeholder(mark), prose()]
            opened += [mark] * (mark[0] == "g")
            while opened and rng.random() < 0.7:
                parts += [Placeholder(f"/{opened.pop()}"), prose()]
        parts += [Placeholder(f"/{mark}") for mark in reversed(opened)]
        translation = markup.join([*parts, "Wort", prose()]).strip()
        shown = Page(write(source, translation))
        assert shown.structure == Page(source).structure
        assert re.sub(r"[\s\u2060]", "", shown.text) == "".join(markup.plain(translation).split())
        assert not re.search(r"https://|www\.|\w@\w", shown.text)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Keep it ==dry== and ^^warm^^.", "Keep it <g1>dry</g1> and <g2>warm</g2>."),
        ("==Keep it dry.==", "Keep it dry."),
        ("If a == b and c == d, stop.", "If a == b and c == d, stop."),
        ("If a==b and c==d, stop.", "If a==b and c==d, stop."),
    ],
)
def test_marks_are_markup(source, expected):
    assert texts(source) == [expected]


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("Halte es <g1>trocken</g1>.", "Halte es ==trocken==."),
        ("Das <g1>Trocken</g1>lager.", "Das <mark>Trocken</mark>lager."),
        ("Ein ==Wort== <g1>hier</g1>.", "Ein &#61;&#61;Wort&#61;&#61; ==hier==."),
    ],
)
def test_only_the_sources_marks_mark_the_translation(translation, expected):
    assert parse("Keep it ==dry== now.").render([translation]).decode() == expected


def test_ruby_and_options_are_handled_as_in_html():
    document = parse("A <ruby>巣<rt>す</rt></ruby> here.\n\n<select>\n<option>Hive</option>\n</select>\n")
    assert document.segments[0].description == "Readings: 巣 (す)"
    assert document.render(["Ein Nest.", "Stock"]) == (
        b'Ein Nest.\n\n<select>\n<option value="Hive">Stock</option>\n</select>\n'
    )
