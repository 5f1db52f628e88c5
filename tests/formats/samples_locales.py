"""Locale files in the shapes that libraries expect."""

NESTED = """{
  "nav": {"home": "Front page", "a.b": "Dotted name", "": "No name", "steps": ["Dig a hole", "Add water", 3]},
  "limits": {"most": 5, "strict": true, "none": null, "colour": "#33aa77", "day": "YYYY-MM-DD"},
  "seeds_one": "One seed is left",
  "seeds_other": "{{count}} seeds are left",
  "place_ordinal_one": "{{count}}st place",
  "place_ordinal_two": "{{count}}nd place",
  "place_ordinal_few": "{{count}}rd place",
  "place_ordinal_other": "{{count}}th place",
  "help": "Read https://example.com/help?a=%20d or write to help@example.com today",
  "copied": "Copied %s to %s (100%% done)",
  "rich": "Tom &amp; Jo wrote <a href=\\"{{url}}\\">this <b>guide</b></a>.<br/>Enjoy it",
  "linked": "Go to the @:nav.home now, :name",
  "markdown": "Run `sow --all` and see [the notes]({{link}})"
}
"""
CHROME = """{
  // shown in the toolbar
  "blocked": {
    "message": "$COUNT$ weeds pulled for $$5",
    "description": "Shown after weeding",
    "placeholders": {"count": {"content": "$1", "example": "15"}}
  },
  "name": {"message": "Garden helper"}
}
"""
ARB = """{
  "@@locale": "en",
  "greeting": "Hello {name}, it's '{day}'",
  "@greeting": {"description": "On the first screen", "placeholders": {"name": {"example": "Ada"}}},
  "pots": "{count, plural, =0{No pots} =1{One pot} other{{count} pots}}"
}
"""
ICU = """{
  "left": "<b>{n, number}</b> {n, plural, one {tray} other {trays}} left on shelf #2",
  "both": "{a, plural, one {# rose} other {# roses}} and {b, plural, one {# lily} other {# lilies}}",
  "who": "{g, select, female {{n, plural, one {Her # cat} other {Her # cats}}} other {Their cats}}",
  "quoted": "It''s '{'not a name'}' but {name}"
}
"""
RAILS = """---
en:
  # a verb
  plant: Plant it
  intro_html: >
    Our <em>little</em> nursery&rsquo;s
    doors are open.
  letter: | # sent by post
    Dear %{name},

    Thanks a lot.
  folded:
    A plain value
    on two lines
  flow: {yes: Go on, no: 'Stop here', list: [First one, "Second one"]}
  pots:
    zero: No pots
    one: One pot  # exactly one
    other: "%{count} pots"
  beds:
    other: "%{count} beds"
    one: "1 bed"
  time:
    formats:
      long: "%B %-d at %H:%M"
  number:
    format: {separator: ".", precision: 3, round_mode: default}
"""
PO = """msgid ""
msgstr ""
"Project-Id-Version: fernlog 1.0\\n"
"PO-Revision-Date: 2026-03-01 10:00+0000\\n"
"Last-Translator: Automatically generated\\n"
"Language-Team: none\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

#. A button
#: beds.py:3
msgctxt "verb"
msgid "Water"
msgstr ""

msgctxt "noun"
msgid "Water"
msgstr ""

#, python-format
msgid "%s moved to %s, %d%% sure"
msgstr ""

#, python-format
msgid "One fern"
msgid_plural "%d ferns"
msgstr[0] ""
msgstr[1] ""

#, python-brace-format
msgid "Use {{braces}} for {name!r:>10} and {0}"
msgstr ""

#, c-format
msgid "%d frond in %s"
msgid_plural "%d fronds in %s"
msgstr[0] ""
msgstr[1] ""

msgid ""
"\\nFirst line\\n"
"\\tSecond \\"line\\" with a \\\\ sign\\n"
msgstr ""

#~ msgid "Gone"
#~ msgstr ""
"""
XLIFF_1 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file source-language="en" datatype="plaintext" original="app">
    <body>
      <trans-unit id="save">
        <source>Save <g id="1">all <x id="2" equiv-text="{{ kind }}"/></g> &amp; leave</source>
        <note from="description">A button</note>
      </trans-unit>
      <trans-unit id="native">
        <source><bpt id="1">&lt;b></bpt>Bold<ept id="1">&lt;/b></ept> <![CDATA[and <i>slanted</i>]]></source>
      </trans-unit>
      <trans-unit id="pots">
        <source>{VAR_PLURAL, plural, =0 {No pots} =1 {One pot} other {<x id="INTERPOLATION"/> pots}}</source>
      </trans-unit>
      <group translate="no">
        <trans-unit id="brand"><source>Fern Log</source></trans-unit>
      </group>
    </body>
  </file>
</xliff>
"""
XLIFF_2 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
  <file id="f1">
    <unit id="intro">
      <notes><note category="location">a.ts:1</note><note>The first screen</note></notes>
      <segment><source>Meet <pc id="1">your <ph id="2" disp="{plant}"/></pc>.</source></segment>
      <ignorable><source> </source></ignorable>
      <segment>
        <source>It likes <mrk id="m1" translate="no">Fern Feed</mrk> a lot.</source>
      </segment>
    </unit>
    <unit id="brand" translate="no"><segment><source>Fern Log</source></segment></unit>
  </file>
</xliff>
"""


def samples():
    files = {
        "nested.json": NESTED,
        "chrome.json": CHROME,
        "flutter.arb": ARB,
        "icu.json": ICU,
        "rails.yml": RAILS,
        "gettext.po": PO,
        "one.xlf": XLIFF_1,
        "two.xliff": XLIFF_2,
    }
    return {f"locale_{name}": text.encode() for name, text in files.items()}
