"""What particular libraries and tools mean by a locale file: plural rules, format flags and XLIFF's marks."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import polib
import pytest
import yaml
from pyicumessageformat import Parser

from tests.formats.locale_runs import JOINER, parse, prose, shout, translate


def by_form(segment):
    return f"{segment.form} {shout(segment)}".strip()


@pytest.mark.parametrize(("format", "dump"), [("json", json.dumps), ("yaml", yaml.safe_dump)])
@pytest.mark.parametrize(("to", "forms"), [("ja", "other"), ("de", "one other"), ("pl", "one few many")])
def test_an_array_of_plural_forms_gets_those_of_the_target(format, dump, to, forms):
    source = dump({"tags": ["%d tag", "%d tags"], "mice": ["%d mouse", "%d mice"], "days": ["Day", "Days"]})
    output = translate(format, source, to, how=by_form)
    found = yaml.safe_load(output)
    assert [[text.split()[0] for text in found[key]] for key in ("tags", "mice")] == [forms.split()] * 2
    assert found["days"] == ["DAY", "DAYS"]
    assert translate(format, source, to, output, how=None) == output
    assert parse(format, output, to).structure == parse(format, source, to).structure


def test_a_persons_array_of_forms_is_neither_padded_nor_left_short():
    source = '{"tags":["%d tag","%d tags"]}'
    assert translate("json", source, "ja", '{"tags":["%d 個"]}') == '{"tags":["%d 個"]}'
    assert translate("json", source, "pl", '{"tags":["%d a","%d b"]}') == '{"tags":["%d a","%d b","%d TAGS"]}'
    assert translate("json", '{"a":["%d open","%d closed"]}', "ja") == '{"a":["%d OPEN","%d CLOSED"]}'


@pytest.mark.parametrize(
    ("to", "endings"),
    [
        ("fa", "_0"),
        ("ka", "_0"),
        ("kk", " _plural"),
        ("he", "_0 _1 _2 _3"),
        ("lv", "_0 _1 _2"),
        ("csb", "_0 _1 _2"),
        ("jv", "_0 _1"),
        ("tr", " _plural"),
    ],
)
def test_older_i18next_gets_the_keys_that_it_reads(to, endings):
    source = '{"pot": "{{count}} pot", "pot_plural": "{{count}} pots"}'
    output = translate("json", source, to)
    assert list(json.loads(output)) == [f"pot{ending}" for ending in endings.split(" ")]
    assert translate("json", source, to, output, how=None) == output


@pytest.mark.parametrize("sign", ["Delete ''{name}''?", "It''s {name}"])
@pytest.mark.parametrize("more", [{}, {"@@locale": "en"}])
def test_icu_is_known_by_its_apostrophes(sign, more):
    document = parse("json", json.dumps({"a": "Photo of {name}", "b": sign} | more), "fr")
    written = json.loads(document.render(["Photo d'<x1/>", None]))["a"]
    assert Parser().parse(written) == ["Photo d'", {"name": "name"}]


def test_quotes_around_a_brace_or_an_argument_prove_nothing():
    source = json.dumps({"a": "Photo of {name}", "b": "Expected '{' here"})
    assert json.loads(parse("json", source, "fr").render(["d'<x1/>", None]))["a"] == f"d'{JOINER}{{name}}"
    assert parse("json", '{"a": "No \'{}\' here"}').segments[0].codes == {"x1": "{}"}


def entry(flag, msgid):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"'
    return f'{header}\n\n#, {flag}\nmsgid "{msgid}"\nmsgstr ""\n'


FLAGGED = [
    ("go", "%[2]s", "%[1]v"),
    ("go", "%+v", "%q"),
    ("scheme", "~a", "~5,'0d"),
    ("lisp", "~:d", "~S"),
    ("gcc-internal", "%qD", "%q+#T"),
    ("gcc-internal", "%<", "%>"),
    ("gfc-internal", "%L", "%d"),
    ("object-pascal", "%1:s", "%0:d"),
    ("boost", "%1%", "%|2$5|"),
    ("qt", "%L1", "%12"),
    ("smalltalk", "%1", "%2"),
    ("ruby", "%<a>5.1f", "%{b}"),
    ("java-printf", "%1$tY", "%2$,d"),
    ("elisp", "%S", "%c"),
    ("sh", "$a", "${b}"),
    ("java", "{0}", "{1,date}"),
]


@pytest.mark.parametrize(("flag", "first", "second"), FLAGGED)
def test_a_flag_says_what_the_placeholders_are(flag, first, second):
    (segment,) = parse("po", entry(f"{flag}-format", f"Sow {first} in {second} now")).segments
    assert list(segment.codes.values()) == [first, second]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize(("flag", "first", "second"), FLAGGED)
def test_msgfmt_accepts_signs_in_the_prose_of_each_format(flag, first, second):
    output = parse("po", entry(f"{flag}-format", f"Sow {first} in {second} now")).render(
        ["l'a 5% ~s %d {0} $c %3 <x1/> ~ b % <x2/> c"]
    )
    result = subprocess.run(["msgfmt", "--check-format", "-o", "-", "-"], input=output, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_java_choice_is_translated_as_whole_sentences():
    source = entry("java-format", "It''s {0,choice,0#no pot|1#Jo''s pot|1<{0,number} pots} here")
    texts = [prose(segment.text) for segment in parse("po", source).segments]
    assert texts == ["It's no pot here", "It's Jo's pot here", "It's  pots here"]
    assert polib.pofile(translate("po", source))[0].msgstr == (
        "{0,choice,0#IT''S NO POT HERE|1#IT''S JO''S POT HERE|1<IT''''S {0,number} POTS HERE}"
    )


@pytest.mark.parametrize(
    ("msgid", "msgstr"),
    [
        ("ltr", "rtl"),
        ("YYYY-MM-DD-", "YYYY-MM-DD-"),
        ("F j, Y", "F j, Y"),
        ("g:i a", "g:i a"),
        ("y/n", "Y/N"),
        ("I am", "I AM"),
    ],
)
def test_settings_in_a_catalog_are_no_prose(msgid, msgstr):
    said = []
    source = entry("no-wrap", msgid) + '\nmsgid "Pot"\nmsgstr ""\n'
    assert polib.pofile(translate("po", source, "ar", warn=said.append))[0].msgstr == msgstr
    assert said == [f"line 5: the date pattern {msgid} is the source's"] * (msgid == msgstr)


@pytest.mark.parametrize(
    ("msgid", "kept"),
    [("St&art", "&Los"), ("&File", "ファイル(&F)"), ("_Open", "Ö_ffnen"), ("Q&A", ""), ("a_b c", "")],
)
def test_a_lost_access_key_is_reported(msgid, kept):
    said = []
    translate(
        "po", entry("no-wrap", msgid), how=lambda _: kept.replace("&", "&amp;") or "Los", warn=said.append
    )
    assert said == []
    translate("po", entry("no-wrap", msgid), how=lambda _: "Los", warn=said.append)
    assert ["no access key" in line for line in said] == [True] * bool(kept)


def one(*units):
    return f'<xliff version="1.2"><file source-language="en"><body>{"".join(units)}</body></file></xliff>'


def two(unit):
    return f'<xliff version="2.0" srcLang="en"><file id="f">{unit}</file></xliff>'


def targets(output):
    return ["".join(target.itertext()) for target in ElementTree.fromstring(output).iter("target")]


SENTENCES = '<mrk mtype="seg" mid="1">Sow.</mrk> <mrk mtype="seg" mid="2">Reap.</mrk>'
SEGMENTED = f"<source>Sow. Reap.</source><seg-source>{SENTENCES}</seg-source>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SEGMENTED, "SOW. REAP."),
        (f'{SEGMENTED}<target><mrk mtype="seg" mid="1"/> <mrk mtype="seg" mid="2"/></target>', "SOW. REAP."),
        (
            f'{SEGMENTED}<target><mrk mtype="seg" mid="1">Säe.</mrk> <mrk mtype="seg" mid="2"/></target>',
            "Säe. REAP.",
        ),
        (f"{SEGMENTED}<target>Säe und ernte.</target>", "Säe und ernte."),
        ('<source><g id="1">Sow</g></source><target><g id="1"/></target>', "SOW"),
        ('<source>Sow <x id="1"/></source><target> <x id="1"/></target>', "SOW "),
        ('<source>See <ph id="1">&lt;img alt="<sub>a pot</sub>"></ph></source>', 'SEE <img alt="A POT">'),
    ],
)
def test_a_target_is_completed_inside_its_marks(content, expected):
    source = one(f'<trans-unit id="a">{content}</trans-unit>')
    output = translate("xliff", source)
    assert targets(output) == [expected]
    assert (
        translate("xliff", output, how=None) == translate("xliff", source, "de", output, how=None) == output
    )


@pytest.mark.parametrize(
    ("lock", "sources", "expected"),
    [
        ("", ['Use <sm id="m" translate="no"/>Fern Feed<em startRef="m"/> now'], ["USE Fern Feed NOW"]),
        ("", ['Use <sm id="m" translate="no"/>Fern', 'Feed<em startRef="m"/> now'], ["USE Fern", "Feed NOW"]),
        ("", ['A <mrk id="m" translate="no">b <mrk id="n" translate="yes">c</mrk></mrk>'], ["A b C"]),
        (' translate="no"', ['ls <mrk id="m" translate="yes">your folder</mrk>'], ["ls YOUR FOLDER"]),
        (' translate="no"', ['ls <sm id="m" translate="yes"/>it<em startRef="m"/> -l'], ["ls IT -l"]),
    ],
)
def test_marks_decide_what_is_translated(lock, sources, expected):
    segments = "".join(f"<segment><source>{source}</source></segment>" for source in sources)
    output = translate("xliff", two(f'<unit id="a"{lock}>{segments}</unit>'))
    assert targets(output) == expected
    assert output.count('state="translated" subState="glossweave:mt"') == len(expected)
    assert translate("xliff", output, how=None) == output


@pytest.mark.parametrize(
    ("id", "names", "russian"),
    [
        ("pots[{}]", "0 1", "0 1 2"),
        ("/pots:dict/n:dict/{}:dict/:string", "one other", "one few many other"),
        ("%lld pots|==|plural.{}", "one other", "one few many other"),
    ],
)
def test_plurals_over_units_get_the_forms_of_the_target(id, names, russian):
    pairs = zip(names.split(), ["One pot", "%lld pots"], strict=True)
    units = "".join(
        f'<trans-unit id="{id.format(name)}"><source>{text}</source></trans-unit>' for name, text in pairs
    )
    source = one(f'<group restype="x-gettext-plurals">{units}</group>' if "[" in id else units)
    output = translate("xliff", source, "ru", how=by_form)
    assert [unit.get("id") for unit in ElementTree.fromstring(output).iter("trans-unit")] == [
        id.format(name) for name in russian.split()
    ]
    assert targets(output)[:3] == ["one %lld POTS", "few %lld POTS", "many %lld POTS"]
    assert (
        translate("xliff", source, "ru", output, how=None)
        == translate("xliff", output, "ru", how=None)
        == output
    )
    assert parse("xliff", output, "ru").structure == parse("xliff", source, "ru").structure
    assert targets(translate("xliff", source, "ja")) == ["%lld POTS"]


def test_apples_reference_to_a_plural_is_a_placeholder():
    source = one('<trans-unit id="a"><source>Found %1$#@pots@ in %#@beds@</source></trans-unit>')
    assert targets(translate("xliff", source)) == ["FOUND %1$#@pots@ IN %#@beds@"]


def test_a_width_is_told_and_a_longer_translation_reported():
    source, said = (
        one('<trans-unit id="a" maxwidth="6" size-unit="char"><source>Save</source></trans-unit>'),
        [],
    )
    assert parse("xliff", source).segments[0].description == "(At most 6 characters.)"
    translate("xliff", source, how=lambda _: "Sicher", warn=said.append)
    translate("xliff", source, how=lambda _: "Sichern", warn=said.append)
    assert said == ["line 1: the translation has 7 characters, and room for 6: Sichern"]
