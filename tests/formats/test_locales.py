"""Locale files: what the model is shown, and what an application then reads."""

import gettext
import io
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import polib
import pytest
import yaml
from pyicumessageformat import Parser

from glossweave.errors import InputError
from glossweave.formats.base import RenderOptions
from glossweave.text import markup
from glossweave.text.languages import language
from tests.formats.locale_runs import JOINER, hostile, parse, prose, shout, translate
from tests.formats.samples_locales import ARB, CHROME, ICU, NESTED, PO, RAILS, XLIFF_1, XLIFF_2


def one_value(value, translation, to="de", **others):
    document = parse("json", json.dumps({"it": value, **others}), to)
    texts = [translation if segment.key == "it" else None for segment in document.segments]
    return json.loads(document.render(texts))["it"]


def forms(format, text, to, key):
    return {s.form: s for s in parse(format, text, to).segments if s.key == key}


def catalog(*entries, header=""):
    fields = f"Content-Type: text/plain; charset=UTF-8\\n{header}"
    return "\n\n".join([f'msgid ""\nmsgstr "{fields}"', *entries]) + "\n"


def xliff(*units, languages='source-language="en"'):
    return f'<xliff version="1.2"><file {languages}><body>{"".join(units)}</body></file></xliff>'


# Placeholders


CODES = """
    %s %1$s %(name)s %.2f %lld %@ %1 {0} {} {name} {name!r:>9} {0:N2} {{name}} {{-raw}} {{{raw}}} ${name}
    %{name} %<sum>.2f %name% $NAME$ $1 $t(a.b) @:a.b @.lower:a {'@'} :name <br/> `ls` <code>ls</code>
    https://example.com/{{id}}/edit https://example.com/%{id}/a%20d
""".split()  # noqa: SIM905
SPACED_CODES = [
    "{{ sum | currency }}",
    "{% if a %}",
    "{n, number, percent}",
    '$t(a, {"count": {{n}} })',
    "\n",
]


@pytest.mark.parametrize("code", CODES + SPACED_CODES)
def test_placeholders_are_protected(code):
    (segment,) = parse("json", json.dumps({"it": f"Before {code} after"})).segments
    assert markup.plain(segment.text).split() == ["Before", "after"]
    assert [value.strip(" ") for value in segment.codes.values()] == [code]


@pytest.mark.parametrize(
    "text", ["Save 50% on seeds", "50%off today", "Only $5.50", "a < b > c", "Home | Shop", "A|B"]
)
def test_prose_is_not_taken_for_a_placeholder(text):
    (segment,) = parse("json", json.dumps({"it": text})).segments
    assert markup.split(segment.text) == [text]


@pytest.mark.parametrize(
    "code", ["%s", "%(a)s", "{a}", "{{a}}", "%{a}", "$t(a)", "$A$", "<b>", "@:a", "&lt;"]
)
def test_a_translation_cannot_create_a_placeholder(code):
    value = one_value("Plain words", markup.escape(f"Mit {code} drin"))
    assert code not in value
    assert value.replace(JOINER, "") == f"Mit {code} drin"


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("%s is done", "<x1/> zu 100% fertig", "%s zu 100%% fertig"),
        ("{{name}} is done", "<x1/> zu 100% fertig", "{{name}} zu 100% fertig"),
        ("By {name}", "Von } <x1/>", "Von ｝ {name}"),
        ("By {name}", "De l'<x1/>", f"De l'{JOINER}{{name}}"),
        ("Drop '{name}'", "Weg '<x1/>'", "Weg '{name}'"),
        ("By {n, number}", "L'an de l'<x1/> {x}", "L'an de l''{n, number} '{'x'}'"),
        ("Tom &amp; Jo", "Tom &amp; Jo &lt;3", "Tom &amp; Jo &lt;3"),
        ("  Edges stay\n", "Ränder", "  Ränder\n"),
    ],
)
def test_prose_is_escaped_as_the_library_expects(source, translation, expected):
    assert one_value(source, translation) == expected


def test_reordered_printf_codes_are_numbered_where_that_works():
    document = parse("po", catalog('#, c-format\nmsgid "%s in <a href=\'%s\'>bed</a> %d"\nmsgstr ""'))
    assert document.segments[0].ordered == ()
    output = document.render(["<x3/>. <g2>Beet</g2>: <x1/>"]).decode()
    assert polib.pofile(output)[0].msgstr == "%3$d. <a href='%2$s'>Beet</a>: %1$s"
    python = parse("po", catalog('#, python-format\nmsgid "%s in bed %d"\nmsgstr ""'))
    assert python.segments[0].ordered == ("x1", "x2")


def test_keys_and_notes_are_shown_and_addresses_are_not():
    assert [(s.key, s.description) for s in parse("json", CHROME).segments] == [
        ("blocked", "Shown after weeding (count: e.g. 15)"),
        ("name", ""),
    ]
    assert parse("json", ARB).segments[0].description == "On the first screen (name: e.g. Ada)"
    assert parse("xliff", XLIFF_2).segments[0].description == "The first screen"
    verb, noun, *_ = parse("po", PO).segments
    assert (verb.key[0], verb.description, noun.description) == ("#", "verb; A button", "noun")
    assert verb.key != noun.key
    (segment,) = parse(
        "yaml", "# not this\n\n# see https://example.com/a\na: Go <img src='https://b.example'>"
    ).segments
    assert (segment.description, segment.text) == ("see URL", 'Go <x1 is="URL"/>')


def test_keys_are_unique():
    text = '{"a.b": "One", "a": {"b": "Two", "0": "Three"}, "a[0]": "Four", "c": "Five", "c": "Six"}'
    assert len({segment.key for segment in parse("json", text).segments}) == 6


# Plurals


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("ja", "other"),
        ("de", "one other"),
        ("ru", "one few many other"),
        ("ar", "zero one two few many other"),
    ],
)
def test_keys_get_the_forms_of_the_target(to, expected):
    suffixed = json.loads(translate("json", NESTED, to))
    assert [key.removeprefix("seeds_") for key in suffixed if key.startswith("seeds")] == expected.split()
    rails = yaml.safe_load(translate("yaml", RAILS, to))[to]
    assert set(rails["beds"]) == set(expected.split())
    assert set(rails["pots"]) == {"zero", *expected.split()}
    flow = yaml.safe_load(translate("yaml", "a: {other: '%{count} beds', one: A bed}", to))
    assert set(flow["a"]) == set(expected.split())


def test_a_form_may_omit_the_count_only_for_a_single_number():
    german, russian = (forms("json", NESTED, to, "seeds")["one"] for to in ("de", "ru"))
    assert (german.text, german.optional, german.codes) == ("One seed is left", ("x1",), {"x1": "{{count}}"})
    assert (russian.text, russian.optional) == ('<x1 is="{{count}}"/> seeds are left', ())
    assert russian.example == "1, 21, 31"


def test_python_always_gets_its_positional_count():
    ferns = [entry for entry in polib.pofile(translate("po", PO)) if entry.msgid == "One fern"]
    assert ferns[0].msgstr_plural[0] % 1 == "1 FERNS"


@pytest.mark.parametrize(
    "keys", ["from_zero", "step_one step_two", "type_one type_two type_other", "reason_other reason_spam"]
)
def test_a_suffix_alone_makes_no_plural(keys):
    text = json.dumps(dict.fromkeys(keys.split(), "Some words"))
    assert list(json.loads(translate("json", text, "ru"))) == keys.split()


def test_a_form_that_something_refers_to_stays():
    text = '{"pot_one": "pot", "pot_other": "pots", "add": "Add a $t(pot_one)"}'
    assert json.loads(translate("json", text, "ja"))["pot_one"] == "POT"
    text = "a:\n  one: &pot A pot\n  other: Some pots\nb: *pot\n"
    assert yaml.safe_load(translate("yaml", text, "ja"))["b"] == "A POT"


@pytest.mark.parametrize(
    ("to", "keys"), [("de", "pot pot_plural"), ("ru", "pot_0 pot_1 pot_2"), ("ja", "pot_0")]
)
def test_older_i18next_plurals_are_numbered(to, keys):
    text = '{"pot": "{{count}} pot", "pot_plural": "{{count}} pots"}'
    output = translate("json", text, to)
    assert list(json.loads(output)) == keys.split()
    assert translate("json", text, to, output, how=None) == output


@pytest.mark.parametrize(
    ("value", "to", "expected"),
    [
        ("One pot|%count% pots", "ru", "%count% POTS|%count% POTS|%count% POTS"),
        ("One pot|%count% pots", "fr", "%count% POTS|%count% POTS"),
        ("One pot|%count% pots", "ja", "%count% POTS"),
        ("no pots | one pot | {n} pots", "ja", "NO POTS | ONE POT | {n} POTS"),
        ("{{ most }} pot|{{ most }} pots", "ru", "{{ most }} POT|{{ most }} POTS|{{ most }} POTS"),
        ("{0} None|[1,*] Some", "ru", "{0} NONE|[1,*] SOME"),
    ],
)
def test_plurals_between_pipes(value, to, expected):
    text = json.dumps({"it": value})
    assert all("|" not in segment.text for segment in parse("json", text, to).segments)
    output = translate("json", text, to)
    assert json.loads(output)["it"] == expected
    assert translate("json", text, to, output, how=None) == output


def test_words_in_angle_brackets_are_prose():
    assert json.loads(translate("json", '["<no name>", "Hi <player>"]')) == ["<NO NAME>", "HI <player>"]
    usage = catalog('msgid "add <file>"\nmsgstr ""', 'msgid "one<br>two"\nmsgstr ""')
    assert [entry.msgstr for entry in polib.pofile(translate("po", usage))] == ["ADD <FILE>", "ONE<br>TWO"]


def test_gettext_has_no_plurals_between_pipes():
    (segment,) = parse("po", catalog('msgid "file|files"\nmsgstr ""'), "ru").segments
    assert segment.text == "file|files"


def icu_format(nodes, values, locale, count=None):
    """A message as an application would show it, from an independent parser's tree."""
    text = ""
    for node in nodes:
        if isinstance(node, str):
            text += node
        elif "options" not in node:
            text += str(count if node.get("hash") else values[node["name"]])
        else:
            value, options = values[node["name"]], node["options"]
            if node["type"] != "select":
                count = value - node.get("offset", 0)
                value = f"={value}" if f"={value}" in options else locale.plural_form(count)
            text += icu_format(options.get(value, options["other"]), values, locale, count)
    return text


@pytest.mark.parametrize("to", ["de", "ar"])
@pytest.mark.parametrize(
    "value",
    [
        "Row #1: {a} {a, plural, one {pot} other {pots}} of {g, select, f {hers} other {theirs}}, it''s so",
        "{a, plural, one {# rose} other {# roses}}, {b, plural, =0 {no oak} one {# oak} other {# oaks}}",
        "{a, plural, offset:1 =1 {Alone} one {With # pal} other {With # pals}}, {b, plural, other {# dogs}}",
        "{a, plural, one {# h} other {# hs}} {b, plural, one {# m} other {# ms}} {c, plural, other {# s}}!",
        "{a, plural, one {# is} other {# are}} here, {a, plural, one {it waits} other {they wait}}",
    ],
)
def test_whole_sentences_mean_what_the_source_means(value, to):
    before, after = Parser().parse(value), json.loads(translate("json", json.dumps({"it": value}), to))["it"]
    for a, b, g in [(1, 0, "f"), (2, 1, "m"), (7, 12, "f")]:
        values = {"a": a, "b": b, "c": 3, "g": g}
        shown = icu_format(Parser().parse(after), values, language(to).locale)
        assert shown == icu_format(before, values, language("en").locale).upper()
    assert len(parse("json", json.dumps({"it": value}), to).segments) <= 42


def test_icu_branches_are_whole_sentences():
    found = forms("json", ICU, "ru", "left")
    assert list(found) == ["one", "few", "many", "other"]
    assert markup.bare(found["one"].text) == "<g1><x2/></g1> tray left on shelf #2"


def test_angular_plurals_keep_their_count():
    found = forms("xliff", XLIFF_1, "ru", "pots")
    assert (found["=1"].optional, found["=1"].codes) == (("x1",), {"x1": '<x id="INTERPOLATION"/>'})
    assert markup.bare(found["one"].text) == "<x1/> pots"


# Headers, locks and states


def test_language_keys_are_set():
    assert json.loads(translate("json", ARB, "pt-BR"))["@@locale"] == "pt_BR"
    assert list(yaml.safe_load(translate("yaml", RAILS, "no"))) == ["no"]
    assert list(json.loads(translate("json", '{"en": {"a": "Go"}}', "ja"))) == ["ja"]
    assert list(yaml.safe_load(translate("yaml", "nav:\n  a: Go"))) == ["nav"]
    assert ElementTree.fromstring(translate("xliff", XLIFF_2, "ja")).get("trgLang") == "ja"


def test_values_that_are_no_prose_stay():
    assert json.loads(translate("json", NESTED))["limits"] == json.loads(NESTED)["limits"]
    assert json.loads(translate("json", CHROME.replace("// shown in the toolbar", "")))["blocked"] == {
        "message": "$COUNT$ WEEDS PULLED FOR $$5",
        "description": "Shown after weeding",
        "placeholders": {"count": {"content": "$1", "example": "15"}},
    }
    ordinary = '{"error": {"message": "Oops", "description": "Try again"}, "ok": "Fine"}'
    assert json.loads(translate("json", ordinary))["error"]["description"] == "TRY AGAIN"
    assert yaml.safe_load(translate("yaml", RAILS))["de"]["number"] == yaml.safe_load(RAILS)["en"]["number"]


@pytest.mark.parametrize(
    "word", ["no", "On", "null", "1e3", "0o7", "12:30", "2026-01-02", "~", "a: b", "a #b"]
)
def test_a_yaml_translation_stays_a_string(word):
    assert parse("yaml", "a: Word\n").render([word]).decode() == f'a: "{word}"\n'


def test_a_template_becomes_a_catalog_that_gettext_uses():
    template = "#, fuzzy\n" + catalog(
        'msgid "A pot"\nmsgid_plural "%(n)d pots"\nmsgstr[0] ""\nmsgstr[1] ""',
        '#, fuzzy\n#| msgid "Old"\nmsgid "New"\nmsgstr "Старый"',
        header="Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n",
    ).replace("UTF-8", "CHARSET")
    output = translate("po", template, "ru", how=lambda segment: f"{segment.form or 'é'} {shout(segment)}")
    assert "fuzzy" not in output
    assert "#|" not in output
    loaded = gettext.GNUTranslations(io.BytesIO(polib.pofile(output).to_binary()))
    assert (loaded.info()["language"], loaded.gettext("New")) == ("ru", "é NEW")
    shown = [loaded.ngettext("A pot", "", n) % {"n": n} for n in (21, 3, 11)]
    assert shown == ["one 21 POTS", "few 3 POTS", "many 11 POTS"]


def test_a_catalog_in_another_language_is_a_template():
    german = catalog(
        'msgid "Pot"\nmsgstr "Topf"', '#~ msgid "Bed"\n#~ msgstr "Beet"', header="Language: de\\n"
    )
    assert [(entry.msgid, entry.msgstr) for entry in polib.pofile(translate("po", german, "fr"))] == [
        ("Pot", "POT")
    ]
    assert "Topf" not in translate("po", german, "fr", how=lambda _: None)
    assert "Topf" in translate("po", german, "de")


def test_the_source_text_may_be_a_translation_of_an_id():
    english = catalog('msgid "pot.add"\nmsgstr "Add a pot"', header="Language: en\\n")
    assert polib.pofile(translate("po", english))[0].msgstr == "ADD A POT"
    unit = '<trans-unit id="1"><source>pot.add</source><target>Add a pot</target></trans-unit>'
    assert ">ADD A POT<" in translate(
        "xliff", xliff(unit, languages='source-language="en" target-language="en"')
    )


def test_a_legacy_charset_is_read_and_becomes_utf8():
    text = catalog('msgid "Żółw"\nmsgstr ""').replace("UTF-8", "ISO-8859-2")
    document = parse("po", text.encode("iso-8859-2"))
    assert document.segments[0].text == parse("po", text).segments[0].text == "Żółw"
    assert "charset=UTF-8" in document.render(["Kröte"]).decode()


def test_xliff_locks_and_states():
    text = xliff(
        '<trans-unit id="a" translate="no"><source>Brand</source></trans-unit>',
        '<trans-unit id="b"><source>Pot</source><target state="final">Topf</target></trans-unit>',
        '<trans-unit id="f"><source>Root</source><target state="new">Wurzel</target></trans-unit>',
        '<trans-unit id="c"><source>Bed</source><target state="new">Bed</target></trans-unit>',
        '<trans-unit id="d"><source>Seed</source><target/></trans-unit>',
        '<trans-unit id="e"><source>Leaf</source><alt-trans><target>Blatt</target></alt-trans></trans-unit>',
    )
    assert [segment.text for segment in parse("xliff", text).segments] == ["Root", "Bed", "Seed", "Leaf"]
    root = ElementTree.fromstring(translate("xliff", text))
    assert root[0].get("target-language") == "de"
    assert [(target.text, target.get("state")) for target in root.iterfind(".//trans-unit/target")] == [
        ("Topf", "final"),
        ("Wurzel", "new"),
        *((text, "translated") for text in ("BED", "SEED", "LEAF")),
    ]


# What the target file already holds


@pytest.mark.parametrize(
    "theirs",
    [
        "{n,plural,=1{горшок}one{# горшок}other{горшки {who}}}",
        "Горшков: {n}",
        "{n, plural, one {сломано",
        "{g, select, f {её} other {его}}",
    ],
)
def test_a_kept_message_has_the_value_that_it_had(theirs):
    source = json.dumps({"it": "{n, plural, =0 {No pots} one {# pot} other {# pots}}", "new": "Bed"})
    assert json.loads(translate("json", source, "ru", json.dumps({"it": theirs}))) == {
        "it": theirs,
        "new": "BED",
    }


def test_what_a_person_added_to_json_survives():
    source = '{\n  "a": "Pot",\n  "n_one": "{{count}} bed",\n  "n_other": "{{count}} beds",\n  "e": {}\n}'
    theirs = {
        "first": "0",
        "a": "鉢",
        "a_big": {"x": ["大"]},
        "n_zero": "なし",
        "n_other": "{{count}}床",
        "e": {"f": "g"},
    }
    output = translate("json", source, "ja", json.dumps(theirs, ensure_ascii=False))
    assert json.loads(output) == theirs


def test_forms_that_we_left_untranslated_do_not_linger():
    source = '{"n_one": "{{count}} bed", "n_other": "{{count}} beds"}'
    output = parse("json", source, "ja").render(["<x1/>床"], RenderOptions(existing=source.encode()))
    assert json.loads(output) == {"n_other": "{{count}}床"}


def test_rails_settings_and_plurals_of_a_person_survive():
    theirs = """de:
    plant:
        one: Eine pflanzen
        other: "%{count} pflanzen"
    beds: Beete
    flow:
        maybe: Vielleicht
    time:
        formats:
            long: "%d.%m.%Y"
            # ours alone
            story: |
                Um %H Uhr
    number:
        format: {separator: ",", precision: 2, delimiter: "."}
"""
    output = translate("yaml", RAILS, "de", theirs)
    found, wanted = yaml.safe_load(output)["de"], yaml.safe_load(theirs)["de"]
    assert [found[key] for key in ("plant", "beds", "time")] == [
        wanted[key] for key in ("plant", "beds", "time")
    ]
    assert found["number"]["format"] == {**wanted["number"]["format"], "round_mode": "default"}
    assert (found["flow"]["maybe"], found["folded"]) == ("Vielleicht", "A PLAIN VALUE ON TWO LINES")
    assert translate("yaml", RAILS, "de", output, how=None) == output


def test_a_wordless_value_follows_the_source_when_its_variables_change():
    theirs = '{"name": "{{last}} {{first}}"}'
    assert translate("json", '{"name": "{{first}} {{last}}"}', "ja", theirs) == theirs
    assert translate("json", '{"name": "{{full}}"}', "ja", theirs) == '{"name": "{{full}}"}'


def test_an_existing_catalog_keeps_its_header_rule_and_comments():
    pots = 'msgid "%(n)d pot"\nmsgid_plural "%(n)d pots"\nmsgstr[0] ""\nmsgstr[1] ""'
    source = catalog('#: new.py:1\nmsgid "Bed"\nmsgstr ""', pots, 'msgid "Leaf"\nmsgstr ""')
    theirs = catalog(
        '# Not "lit"\n#: old.py:9\nmsgid "Bed"\nmsgstr "Massif"',
        '#, fuzzy\nmsgid "Leaf"\nmsgstr "Feuilles"',
        'msgid "Gone"\nmsgstr "Parti"',
        header="Language: fr_FR\\nX-Team: Lyon\\nPlural-Forms: nplurals=2; plural=(n > 1);\\n",
    )
    output = translate("po", source, "fr", theirs, lambda s: (s.form and f"<x1/> {s.form}") or None)
    bed, pot, leaf, gone = file = polib.pofile(output)
    assert file.metadata == polib.pofile(theirs).metadata
    assert (bed.msgstr, bed.tcomment, bed.occurrences) == ("Massif", 'Not "lit"', [("old.py", "9")])
    assert pot.msgstr_plural == {0: "%(n)d one", 1: "%(n)d other"}
    assert (leaf.msgstr, leaf.fuzzy, gone.msgstr, gone.obsolete) == ("Feuilles", True, "Parti", False)
    assert translate("po", source, "fr", output, lambda _: None) == output


def test_an_existing_xliff_target_keeps_its_markup_and_state():
    unit = '<trans-unit id="{}"><source>{}</source>{}</trans-unit>'.format
    target = '<target state="final"><g id="9">T&#246;pfe</g></target>'
    source = xliff(unit("a", "Pots", ""), unit("b", "Big pots", ""))
    theirs = xliff(unit("a", "Pots", f'{target}<note from="Uta">Plural</note>'), unit("b", "Pots", target))
    output = translate("xliff", source, "de", theirs)
    assert f'{target}<note from="Uta">Plural</note>' in output
    assert target.replace("final", "needs-review-translation") in output


# Any translation


@pytest.mark.parametrize("seed", range(30))
def test_any_translation_is_text_to_an_icu_parser(seed):
    texts, output = hostile("json", ICU, "ru", seed)
    messages, values = json.loads(output), dict.fromkeys(["name", "g"], "")
    for key, form in [("quoted", ""), ("who", "other")]:
        shown = icu_format(Parser().parse(messages[key]), values, None)
        assert shown.replace(JOINER, "") == prose(texts[key, form])
    shown = icu_format(Parser().parse(messages["both"]), {"a": 777, "b": 773}, language("ru").locale)
    assert re.sub(f"77[37]|{JOINER}", "", shown) == prose(texts["both", "many/few"])


@pytest.mark.parametrize("seed", range(30))
def test_any_translation_is_text_to_python_and_xml(seed):
    texts, output = hostile("po", PO, "ja", seed)
    _, _, percent, _, braces, *_ = polib.pofile(output.decode())
    texts = list(texts.values())
    assert re.sub(f"777|{JOINER}", "", percent.msgstr % ("", "", 777)) == prose(texts[2])
    assert braces.msgstr.format("", name=777).replace("       777", "").replace(JOINER, "") == prose(texts[4])
    texts, output = hostile("xliff", XLIFF_1, "ja", seed)
    target = ElementTree.fromstring(output).find(".//{*}target")
    assert [element.get("id") for element in target.iter()] == [None, "1", "2"]
    assert "".join(target.itertext()).replace(JOINER, "") == prose(texts["save", ""])


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("to", ["de", "ru", "ja", "ar", "fr"])
def test_msgfmt_accepts_any_translation(to):
    for seed in range(8):
        _, output = hostile("po", PO, to, seed)
        result = subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=output, capture_output=True)
        assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("json", '{\n"a": "b",\n}', "line 3: not valid JSON"),
        ("json", "\n" + "[" * 5000, "line 2: nested more than 200"),
        ("json", '{\n"a": "{n, plural, one {pot}"}', "line 2: the branches of {n, plural,"),
        ("yaml", "a: b\nc: [d\ne: f", "line 3: not valid YAML"),
        ("yaml", "a: b\nc: " + "[" * 300, "line 2: nested more than 200"),
        ("yaml", "en:\n  a: Pot\nde:\n  a: Topf", "line 3: the file holds several languages"),
        ("po", 'msgid "a"\nmsgstr "b', "line 2: not a PO"),
        ("po", '\nmsgid "a"\n', "line 2: the entry has no msgstr"),
        ("po", 'msgid "a"\nmsgstr[1] "b"', "line 2: msgstr[1] is out of place"),
        ("xliff", "<xliff>\n<file></xliff>", "line 2: malformed XML"),
        ("xliff", "\n<html/>", "line 2: the root element is not <xliff>"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(format, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(format, text)
