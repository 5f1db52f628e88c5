"""What an update needs of a format: quiet layouts, a person's spans, and keys that come and go."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import yaml

from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.encoding import decode
from glossweave.formats.marks import carry
from glossweave.text import markup
from glossweave.text.languages import language

OPTIONS = ParseOptions(language("de"), language("en"))
BLOCKS = {
    "text": "{}\n\n",
    "markdown": "{}\n\n",
    "html": "<p>{}</p>\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n",
}


def parse(format, text, like=None):
    options = replace(OPTIONS, layout=[segment.layout for segment in like.segments]) if like else OPTIONS
    return get_format(format).parse(text.encode(), options)


def blocks(format, texts, like=None):
    return parse(format, "".join(map(BLOCKS[format].format, texts)), like)


@pytest.mark.parametrize("format", BLOCKS)
def test_layouts_are_empty_as_a_rule_and_an_added_block_changes_no_others(format):
    texts = ["It rained.", "We left.", "1914", "See https://example.com/a now.", "It was late.", "We slept."]
    before, after = ([s.layout for s in blocks(format, each).segments] for each in (texts, ["New.", *texts]))
    assert after == ["", *before]
    assert before[:2] == ["", ""]
    assert before[-1] == ""
    assert max(map(len, before)) < 25


@pytest.mark.parametrize("format", BLOCKS)
@pytest.mark.parametrize(
    "edited",
    [
        ["Neu.", "Eins.", "1914", "Zwei."],
        ["Eins.", "Neu.", "1914", "Zwei."],
        ["Eins.", "1914", "Zwei.", "Neu."],
        ["1914", "Zwei."],
        ["Eins.", "1914"],
    ],
)
def test_a_block_that_was_added_or_removed_shows(format, edited):
    source = blocks(format, ["One.", "1914", "Two."])
    assert len(blocks(format, ["1!", "1914", "Zwei."], source).segments) == 2
    assert len(blocks(format, edited, source).segments) != 2


def test_a_damaged_layout_is_refused():
    with pytest.raises(InputError, match="lock file"):
        get_format("html").parse(b"<p>One</p>", replace(OPTIONS, layout=["skip=x"]))


@pytest.mark.parametrize(
    ("format", "source", "fixed", "updated", "expected"),
    [
        ("text", "One two.\n", "Eins  \n zwei.\n", None, None),
        ("markdown", "> One *two*.\n", "> Eins\n>   __zwei__ &amp;\\\n> drei.\n", None, None),
        ("mdx", "<Tip>\n  One {two}.\n</Tip>\n", "<Tip>\n  Eins\n  {two}.\n</Tip>\n", None, None),
        ("html", "<p>One <b>two</b>.</p>", "<p>Eins&nbsp;\n  <i>zwei</i>.</p>", None, None),
        ("markdown", "> <p>One $x$ two</p>\n", "> <p>Eins $x$\n> zwei</p>\n", None, None),
        ("markdown", "One.\n", "Eins\r\nzwei.\r\n", None, "Eins\nzwei.\n"),
        ("markdown", "> One.\n", "> Eins\n> zwei.\n", "One.\n", "Eins\nzwei.\n"),
        ("markdown", "One.\n", "Eins\nzwei.\n", "> One.\n", "> Eins\nzwei.\n"),
        ("markdown", "One.\n", "Eins\nzwei.\n", "# One.\n", "# Eins zwei.\n"),
        ("markdown", "One.\n", "a | b\n", "| One. |\n|-|\n", "| a \\| b |\n|-|\n"),
    ],
)
def test_a_hand_fix_keeps_its_bytes_where_they_fit(format, source, fixed, updated, expected):
    (found,) = parse(format, fixed, parse(format, source)).segments
    output = parse(format, updated or source).render([str(markup.raw(found.written))])
    assert output.decode() == (expected or fixed)


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "---\ntitle: One\n---\nSee ![a leaf](a.png) here.\n"),
        ("html", '<p>See <img alt="a leaf"> here.</p>'),
    ],
)
def test_a_span_is_not_offered_where_it_is_quoted_or_holds_another_segment(format, source):
    assert {segment.written for segment in parse(format, source).segments} == {""}


@pytest.mark.parametrize(
    "image",
    [
        "![{0}]({0}.png)",
        "![{0}](same.png)",
        "![{0}][same]",
        '<img alt="{0}" src="same.png" />',
        '{{{{< same alt="{0}" >}}}}',
    ],
)
def test_swapped_images_keep_their_alt_texts(image):
    text = f"See {image.format('oak')} and {image.format('elm')} here.\n\n[same]: a.png\n"
    source = parse("markdown", text)
    alts = [segment.text.upper() for segment in source.segments[1:]]
    output = source.render(["Sieh <x2/> und <x1/> hier.", *alts]).decode()
    assert output.index("ELM") < output.index("OAK")
    sentence, *found = parse("markdown", output, source).segments
    assert [segment.text for segment in found] == alts
    assert carry(sentence, source.segments[0], by_order=True) == "Sieh <x2/> und <x1/> hier."


def test_swapped_links_whose_text_is_their_label_keep_their_addresses():
    source = parse("markdown", "See [oak] and [elm][].\n\n[oak]: a\n[elm]: b\n")
    output = source.render([swapped := "Sieh <g2>Ulme</g2> und <g1>Eiche</g1>."]).decode()
    (found,) = parse("markdown", output, source).segments
    assert carry(found, source.segments[0], by_order=True) == swapped


def updated(format, source, existing, dropped):
    document = parse(format, source)
    options = RenderOptions(existing=existing.encode(), dropped=dropped)
    return document.render([markup.bare(s.text).replace("Keep", "Bleib") for s in document.segments], options)


DUMPS = {
    "json": json.dumps,
    "json indented": lambda tree: json.dumps(tree, indent=2),
    "yaml": lambda tree: yaml.safe_dump(tree, sort_keys=False),
    "yaml in flow": lambda tree: yaml.safe_dump(tree, sort_keys=False, default_flow_style=True),
}


@pytest.mark.parametrize("style", DUMPS)
@pytest.mark.parametrize(
    ("source", "existing", "dropped", "expected"),
    [
        ({}, {"old": "Alt", "mine": "Mein"}, ["old"], {"mine": "Mein"}),
        ({}, {"box": {"in": {"a": "Alt", "b": "Alt"}}}, ["box.in.a", "box.in.b"], {}),
        (
            {},
            {"box": {"a": "Alt", "b": "Alt", "mine": "Mein", "c": "Alt", "d": {"e": "Alt"}}},
            ["box.a", "box.b", "box.c", "box.d.e"],
            {"box": {"mine": "Mein"}},
        ),
        ({"box": {}}, {"box": {"a": "Alt"}}, ["box.a"], {"box": {}}),
        ({}, {"pot_one": "Topf", "pot_other": "{{count}} Töpfe"}, ["pot"], {}),
        ({}, {"pot": "Topf", "pot_plural": "{{count}} Töpfe"}, ["pot"], {}),
        ({}, {"pot": {"one": "Topf", "other": "%{count} Töpfe"}}, ["pot"], {}),
        ({}, {"list": [{"size": 1, "name": "Alt"}]}, ["list[0].name"], {}),
        ({}, {"list": ["Alt", "Mein", "Alt"]}, ["list[0]", "list[2]"], {"list": ["Mein"]}),
        ({"list": ["Keep"]}, {"list": ["Bleib", "Alt", "Mein"]}, ["list[1]"], {"list": ["Bleib", "Mein"]}),
        (
            {"list": [{"a": "Keep"}]},
            {"list": [{"a": "Bleib"}, {"a": "Mein", "b": 2}]},
            [],
            {"list": [{"a": "Bleib"}, {"a": "Mein", "b": 2}]},
        ),
        (
            {"box": {"a": "Keep"}},
            {"box": {"a": "Bleib", "in": "Mein"}, "after": "Mein"},
            [],
            {"box": {"a": "Bleib", "in": "Mein"}, "after": "Mein"},
        ),
        ({"sizes": [1]}, {"sizes": [1, 2]}, [], {"sizes": [1, 2]}),
        ({"year": "1914"}, {"year": "Alt"}, ["year"], {"year": "1914"}),
    ],
)
def test_dropped_keys_go_and_those_of_a_person_stay(style, source, existing, dropped, expected):
    dump = DUMPS[style]
    output = updated(style[:4], dump({"key": "Keep"} | source), dump({"key": "Bleib"} | existing), dropped)
    assert (json.loads if "json" in style else yaml.safe_load)(output) == {"key": "Bleib"} | expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "item", ["- a: Keep", "  -   a: Keep", "  -\n    a: Keep", "  - &an-item\n    a: Keep"]
)
def test_a_persons_item_joins_a_yaml_list_of_any_layout(item, newline):
    source = f"list:\n{item}\nbox:\n  key: Keep\n".replace("\n", newline)
    existing = "list:\n- a: Bleib\n- a: Mein\n  b: Dein\nbox:\n  key: Bleib\n  mine:\n    a: Mein\n"
    assert yaml.safe_load(updated("yaml", source, existing, [])) == yaml.safe_load(existing)


def test_the_notes_about_a_dropped_key_go_with_it():
    record = {"message": "Alt", "description": "Old"}
    source, existing = {"key": {"message": "Keep"}}, {"key": {"message": "Bleib"}}
    output = updated("json", json.dumps(source), json.dumps(existing | {"old": record}), ["old"])
    assert json.loads(output) == existing
    source, existing = {"@@locale": "en", "key": "Keep"}, {"@@locale": "de", "key": "Bleib"}
    output = updated("json", json.dumps(source), json.dumps(existing | {"old": "Alt", "@old": {}}), ["old"])
    assert json.loads(output) == existing


def test_xliff_keeps_the_units_that_a_person_added():
    def file(*units):
        body = "".join(
            f'<trans-unit id="{id}" resname="{name}">{inner}</trans-unit>' for id, name, inner in units
        )
        return f'<xliff version="1.2"><file target-language="de"><body>{body}</body></file></xliff>'

    done = "<source>Keep</source><target>{}</target>".format
    existing = file((3, "key", done("Bleib")), (2, "old", done("Alt")), (1, "mine", done("Mein")))
    root = ElementTree.fromstring(
        updated("xliff", file((1, "key", "<source>Keep</source>")), existing, ["old"])
    )
    units = [(unit.get("id"), unit.findtext("target")) for unit in root.iter("trans-unit")]
    assert units == [("3", "Bleib"), ("1", "Mein")]


@pytest.mark.parametrize(
    "declaration",
    ['<meta charset="{}">', '<?xml version="1.0" encoding="{}"?>', '"Content-Type: text/plain; charset={}"'],
)
@pytest.mark.parametrize(
    ("declared", "saved_as", "text"),
    [
        ("ISO-8859-2", "iso-8859-2", "żółć ś"),
        ("KOI8-R", "koi8-r", "да"),
        ("KOI8-R", "utf-8", "да"),
        ("ISO-8859-1", "cp1252", "“café”"),
        ("Shift_JIS", "cp932", "日本語①"),
        ("UTF-8", "cp1252", "a café"),
        ("CHARSET", "cp1252", "a café"),
    ],
)
def test_a_declared_charset_counts_unless_the_file_is_unicode(declaration, declared, saved_as, text):
    whole = f"{declaration.format(declared)}\n{text}\n"
    assert decode(whole.encode(saved_as), declares=True).text == whole
