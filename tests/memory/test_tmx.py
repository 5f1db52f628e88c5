from xml.etree import ElementTree

import pytest

from glossweave.errors import InputError
from glossweave.memory.tmx import read_tmx, tmx_bytes
from glossweave.text.languages import language

EN, DE = language("en"), language("de")


def tmx(*units, srclang="en-US"):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{tag}"><note>n</note><seg>{seg}</seg></tuv>' for tag, seg in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="{srclang}"/><body>{body}</body></tmx>'


def test_pairs_come_back_as_they_were_written():
    pairs = [
        (
            'Press <x1 is="&lt;kbd&gt;"/> or read <g2>the <g3>Q&amp;A</g3></g2>',
            "Lies <g2>die <g3>F&amp;A</g3></g2> oder drücke <x1/>.",
        ),
        ("a &lt;/seg> ]]> b", "x &lt;ph/> „y“"),
    ]
    data = tmx_bytes(pairs, EN, DE)
    assert read_tmx(data, EN, DE) == read_tmx(data, None, DE) == pairs
    assert [element.tag for element in next(ElementTree.fromstring(data).iter("seg"))] == [
        "ph",
        "bpt",
        "bpt",
        "ept",
        "ept",
    ]


@pytest.mark.parametrize(
    ("source", "target", "pair"),
    [
        (
            '<ph x="7">%s</ph> by <ph x="3">%s</ph>',
            '<ph x="3">%s</ph> mit <ph x="7">%s</ph>',
            ('<x1 is="%s"/> by <x2 is="%s"/>', "<x2/> mit <x1/>"),
        ),
        (
            "<ph>{a}</ph> by <ph>{b}</ph>",
            "<ph>{b}</ph> mit <ph>{a}</ph>",
            ('<x1 is="{a}"/> by <x2 is="{b}"/>', "<x2/> mit <x1/>"),
        ),
        (
            'a <bpt i="5">&lt;b></bpt>b<ept i="5"/>',
            '<bpt i="1">&lt;B></bpt>c<ept i="1">&lt;/B></ept> d',
            ("a <g1>b</g1>", "<g1>c</g1> d"),
        ),
        ("a <hi>b</hi>", "<hi>c</hi><ph/>", ("a <g1>b</g1>", "<g1>c</g1><x2/>")),
        (
            '<it pos="begin"/>a<bpt i="1"/>b',
            '<it pos="begin"/>c<bpt i="1"/>d',
            ("<x1/>a<x2/>b", "<x1/>c<x2/>d"),
        ),
        ("\n  one\n  two ", "eins\xa0zwei", ("one two", "eins\xa0zwei")),
    ],
)
def test_inline_elements_are_numbered_by_the_source(source, target, pair):
    assert read_tmx(tmx({"de-DE": target, "EN-us": source}).encode("utf-16"), EN, DE) == [pair]


def test_only_the_jobs_languages_are_read():
    data = tmx(
        {"en": "key", "fr": "clé", "pt-PT": "chave", "de": "Taste"}, {"en": "cat", "fr": "chat", "de": ""}
    ).encode()
    assert read_tmx(data, None, DE) == [("key", "Taste")]
    assert read_tmx(data, language("fr"), EN) == [("clé", "key"), ("chat", "cat")]
    with pytest.raises(InputError, match=r"not Portuguese \(Brazil\)"):
        read_tmx(data, EN, language("pt-BR"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<tmx>\n<body></tmx>", "line 2"),
        ("<xliff/>", "not a TMX"),
        (tmx({"en": "a", "fr": "b", "de": "c"}, srclang="*all*"), "--from"),
    ],
)
def test_bad_files(text, cause):
    with pytest.raises(InputError, match=cause):
        read_tmx(text.encode(), None, DE)
