"""Which files hold an app's strings, and what their translations are called."""

from pathlib import PurePosixPath

import pytest

from glossweave.formats import format_name_of, get_format, is_ours
from glossweave.formats.base import ParseOptions
from glossweave.formats.locales.naming import named_language
from glossweave.formats.locales.recognition import is_translation
from glossweave.formats.locales.spelling import as_the_project_spells
from glossweave.text.languages import language
from tests.formats.samples_platforms import FILES, QT, android


def create(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.mark.parametrize(
    ("source", "to", "expected"),
    [
        ("res/values/strings.xml", "pt-BR", "res/values-pt-rBR/strings.xml"),
        ("res/values-en-night/a.xml", "sr-Latn", "res/values-b+sr+Latn-night/a.xml"),
        ("res/values-car/a.xml", "es-419", "res/values-b+es+419-car/a.xml"),
        ("res/values/a.xml", "he", "res/values-iw/a.xml"),
        ("res/values/a.xml", "zh-TW", "res/values-zh-rTW/a.xml"),
        ("App/Base.lproj/Main.strings", "zh-Hant", "App/zh-Hant.lproj/Main.strings"),
        ("messages.properties", "pt-BR", "messages_pt_BR.properties"),
        ("app_ui_en_US.properties", "de", "app_ui_de.properties"),
        ("Views/Main.Menu.resx", "pt-BR", "Views/Main.Menu.pt-BR.resx"),
        ("Strings/en-US/Resources.resw", "de", "Strings/de/Resources.resw"),
        ("i18n/app_en.ts", "pt-BR", "i18n/app_pt_BR.ts"),
        ("i18n/en.ts", "de", "i18n/de.ts"),
        ("locales/en-US/ui/main.ftl", "de", "locales/de/ui/main.ftl"),
    ],
)
def test_a_translation_is_named_as_its_platform_expects(source, to, expected):
    source = PurePosixPath(source)
    path = get_format(format_name_of(source)).output_path(source, language(to))
    assert (str(path), named_language(path)) == (expected, language(to))
    assert named_language(source) in (None, language("en"), language("en-US"))


def test_a_string_catalog_is_its_own_output():
    path = PurePosixPath("App/Localizable.xcstrings")
    assert get_format("xcstrings").output_path(path, language("de")) == path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_our_files_are_taken_from_a_folder(tmp_path, encoding):
    ours = dict(FILES.values()) | {"errors.properties": "a=No such file\nb=Try it again"}
    ours |= {"config.properties": "a=Name", "config_fr.properties": "a=Nom"}
    others = {
        "cast.ts": '<TS>value;\nconst a = "<TS version=1>";',
        "main.xml": '<!-- <resources> --><LinearLayout><string name="a"/></LinearLayout>',
        "colors.xml": android('<color name="a">#fff</color><string name="b" translatable="false">B</string>'),
        "tabs.xml": android(
            '<string-array name="tabs"><item>HomeFragment</item><item>@string/a</item></string-array>',
            '<string-array name="default_value"><item>images</item></string-array>',
        ),
        "gradle.properties": "org.gradle.jvmargs=-Xmx2g\ndescription=A garden log",
        "db.properties": "url=jdbc:h2:mem\nuser=fern",
        "page.ftl": "<#assign\ntitle = 'Ferns'>",
        "app.py": "",
    }
    for name, text in (ours | others).items():
        (tmp_path / name).write_text(text, encoding=encoding)
    assert {path.name for path in tmp_path.iterdir() if is_ours(path)} == set(ours)


@pytest.mark.parametrize(
    ("source", "to", "expected"),
    [
        ("locale/de/LC_MESSAGES/django.po", "de", "locale/de/LC_MESSAGES/django.po"),
        ("locale/en/LC_MESSAGES/django.po", "pt-BR", "locale/pt_BR/LC_MESSAGES/django.po"),
        ("locale/en/LC_MESSAGES/django.po", "sr-Latn", "locale/sr@latin/LC_MESSAGES/django.po"),
        ("po/pt_BR.po", "pt-BR", "po/pt_BR.po"),
        ("po/en.po", "de", "po/de.po"),
        ("po/fern.de.po", "de", "po/fern.de.po"),
        ("po/fern_en.po", "de", "po/fern_de.po"),
        ("po/fern.pot", "pt-BR", "po/fern.pt-BR.po"),
    ],
)
def test_a_catalog_is_completed_where_gettext_looks_for_it(source, to, expected):
    path = get_format("po").output_path(PurePosixPath(source), language(to))
    assert (str(path), named_language(path)) == (expected, language(to))


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("po", 'msgid ""\nmsgstr "Language: sr@latin\\n"', "sr-Latn"),
        ("po", 'msgid ""\nmsgstr "Language: ca_ES.UTF-8@valencia\\n"', "ca-ES"),
        ("po", 'msgid ""\nmsgstr "Language: \\n"', None),
        ("qt", QT.replace('language="en"', 'language="de_DE"'), "de-DE"),
    ],
)
def test_a_catalog_declares_its_language(format, text, expected):
    declared = get_format(format).declared_language(text.encode(), ParseOptions(language("fr")))
    assert (declared and declared.tag) == expected


@pytest.mark.parametrize(
    ("present", "output", "to", "expected"),
    [
        ("en_US.json pl_PL.json", "pl-PL.json", "pl-PL", "pl_PL.json"),
        ("en_US.json pl_PL.json", "pl.json", "pl", "pl_PL.json"),
        ("en_US.json", "pl-PL.json", "pl-PL", "pl_PL.json"),
        ("en.json pt_BR.json", "pt.json", "pt", "pt.json"),
        ("en.json pt.json", "pt-BR.json", "pt-BR", "pt-BR.json"),
        ("en.yml pt-br.yml", "es-MX.yml", "es-MX", "es-mx.yml"),
        ("a.en.json a.zh_CN.json b.zh-Hans.json", "a.zh-Hans.json", "zh-Hans", "a.zh_CN.json"),
        ("pl_PL.json pl-PL.json", "pl-PL.json", "pl-PL", "pl-PL.json"),
        ("pt_BR/menu.json", "pt-BR/help.json", "pt-BR", "pt_BR/help.json"),
        ("values-he/strings.xml", "values-iw/strings.xml", "he", "values-he/strings.xml"),
        ("values-b+pt+BR/a.xml", "values-pt-rBR/a.xml", "pt-BR", "values-b+pt+BR/a.xml"),
        ("values-de-v4/a.xml values-en-rGB/a.xml", "values-pt-rBR/a.xml", "pt-BR", "values-pt-rBR/a.xml"),
        ("zh_Hans/LC_MESSAGES/a.po", "zh_CN/LC_MESSAGES/a.po", "zh-Hans", "zh_Hans/LC_MESSAGES/a.po"),
        ("app_tl.properties", "app_fil.properties", "fil", "app_tl.properties"),
        ("", "new/de.json", "de", "new/de.json"),
        ("de_DE.json", "german.json", "de-DE", "german.json"),
    ],
)
def test_a_language_is_spelled_as_the_project_spells_it(tmp_path, present, output, to, expected):
    create(tmp_path, present.split())
    assert as_the_project_spells(tmp_path / output, language(to)) == tmp_path / expected


@pytest.mark.parametrize(
    ("sources", "translations"),
    [
        ("values/a.xml values-night/a.xml", "values-de/a.xml values-ryu/a.xml values-en-rGB/a.xml"),
        ("Base.lproj/a.strings en.lproj/b.strings", "sr-SP.lproj/a.strings en-GB.lproj/b.strings"),
        (
            "a.properties a_dev.properties b_en.properties",
            "a_de.properties a_ast.properties b_kab.properties",
        ),
        ("A.resx A.Menu.resx", "A.pt-BR.resx A.ckb.resx"),
        ("en-US/app/a.ftl app/b.ftl", "de/app/a.ftl trs/app/a.ftl ca-valencia/app/a.ftl"),
        ("app_en.ts app.pot en/LC_MESSAGES/a.po", "app_en_GB.ts app_ast.ts de.po de/LC_MESSAGES/a.po"),
    ],
)
def test_translations_are_told_from_their_sources(tmp_path, sources, translations):
    names = f"{sources} {translations}".split()
    create(tmp_path, names)
    assert [name for name in names if is_translation(tmp_path / name, language("en"))] == translations.split()
