"""The string files of Android, Apple, Java, .NET, Qt and Fluent."""

import json

ANDROID = r"""<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- A verb -->
    <string name="water">Water</string>
    <string name="warning">Don\'t say \"no\" &amp; <b>mean <i>it</i></b>.\nThanks</string>
    <string name="moved">Moved %1$s to <xliff:g id="bed" example="North">%2$s</xliff:g></string>
    <string name="done">%1$s is %2$d%% grown</string>
    <string name="wrapped">Two lines
        are one, but "these  spaces" stay</string>
    <string name="rich"><![CDATA[Read <a href="%1$s">the guide</a> first]]></string>
    <string name="alias">@string/water</string>
    <plurals name="pots">
        <item quantity="one">%d pot</item>
        <item quantity="other">%d pots</item>
    </plurals>
    <string-array name="seasons">
        <item>Spring</item>
        <item>@string/water</item>
        <item>Late summer</item>
    </string-array>
</resources>
"""
STRINGS = r"""/* A verb */
"water" = "Water";

/* No comment provided by engineer. */
"Moved %@ to %@" = "Moved %@ to %@";

// Above the list
grown = "Say \"when\"\nat %1$lld%% or caf\U00E9 time"; // not sooner
"""
STRINGSDICT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>sown</key>
	<dict>
		<key>NSStringLocalizedFormatKey</key>
		<string>You sowed %#@seeds@</string>
		<key>seeds</key>
		<dict>
			<key>NSStringFormatSpecTypeKey</key>
			<string>NSStringPluralRuleType</string>
			<key>NSStringFormatValueTypeKey</key>
			<string>lld</string>
			<key>zero</key>
			<string>nothing</string>
			<key>one</key>
			<string>%lld seed</string>
			<key>other</key>
			<string>%lld seeds</string>
		</dict>
	</dict>
</dict>
</plist>
"""
PROPERTIES = r"""# A verb
water = Water
moved: Moved ''{0}'' to bed {1,number,integer}
plain It's a {name} in the caf\u00e9
long\ key=First half, \
    second half\nand more
pots=There {0,choice,0#are no pots|1#is one pot|1<are {0} pots} here.
grown=%s is %d%% grown
size=12
"""
RESX = """<?xml version="1.0" encoding="utf-8"?>
<root>
  <resheader name="resmimetype">
    <value>text/microsoft-resx</value>
  </resheader>
  <resheader name="version">
    <value>2.0</value>
  </resheader>
  <resheader name="reader">
    <value>System.Resources.ResXResourceReader, System.Windows.Forms</value>
  </resheader>
  <resheader name="writer">
    <value>System.Resources.ResXResourceWriter, System.Windows.Forms</value>
  </resheader>
  <data name="Water" xml:space="preserve">
    <value>&amp;Water</value>
    <comment>A verb</comment>
  </data>
  <data name="Moved" xml:space="preserve">
    <value>Moved {0} to {{bed}} {1,5:N0}
and left</value>
  </data>
  <data name="Filter" xml:space="preserve">
    <value>Seed lists|*.csv|All files|*.*</value>
  </data>
</root>
"""
QT = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Beds</name>
    <message>
        <location filename="beds.cpp" line="3"/>
        <source>&amp;Water</source>
        <comment>verb</comment>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moved &lt;b&gt;%1&lt;/b&gt; to &quot;%L2&quot;
in %3s</source>
        <extracomment>After a drag</extracomment>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Pots</name>
    <message numerus="yes">
        <source>%n pot(s)</source>
        <translation type="unfinished">
            <numerusform></numerusform>
            <numerusform></numerusform>
        </translation>
    </message>
</context>
</TS>
"""
FLUENT = """### The garden

-app = Fern Log
    .gender = neuter

# A verb
water = Water
    .title = Water with { -app }
    .accesskey = W
moved = Moved { $plant } to <a data-l10n-name="bed">its bed</a>
letter =
    Dear { $name },
    {"["}thanks] a lot.
field =
    .label = Name
pots =
    { $count ->
        [0] No pots
        [one] One pot
       *[other] { $count } pots
    }
open =
    { PLATFORM() ->
        [macos] Choose a file
       *[linux] Browse for a file
    }
"""


def android(*elements):
    return f"<resources>{''.join(elements)}</resources>"


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def varied(kind, **values):
    return {"variations": {kind: {name: unit(value) for name, value in values.items()}}}


def catalog(strings):
    """As Xcode writes it."""
    whole = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(whole, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False)


XCSTRINGS = catalog(
    {
        "Fern Log": {"shouldTranslate": False},
        "Moved %@ to %@": {},
        "Water": {"comment": "A verb", "localizations": {"fr": unit("Arroser")}},
        "open": {"localizations": {"en": varied("device", mac="Click here", other="Tap here")}},
        "pots": {"localizations": {"en": varied("plural", one="%lld pot", other="%lld pots")}},
        "sown": {
            "localizations": {
                "en": unit("You sowed %#@seeds@ today")
                | {
                    "substitutions": {
                        "seeds": {"argNum": 1, "formatSpecifier": "lld"}
                        | varied("plural", one="%arg seed", other="%arg seeds")
                    }
                }
            }
        },
    }
)
FILES = {
    "android": ("strings.xml", ANDROID),
    "strings": ("Localizable.strings", STRINGS),
    "stringsdict": ("Localizable.stringsdict", STRINGSDICT),
    "properties": ("messages.properties", PROPERTIES),
    "resx": ("Strings.resx", RESX),
    "qt": ("app_en.ts", QT),
    "fluent": ("main.ftl", FLUENT),
    "xcstrings": ("Localizable.xcstrings", XCSTRINGS),
}


def samples():
    return {f"platform_{name}": text.encode() for name, text in FILES.values()}
