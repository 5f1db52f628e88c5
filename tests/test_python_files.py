"""From Python, all that the command line does with files."""

import asyncio
from collections import Counter
from dataclasses import replace
from pathlib import Path

import docx
import pytest

import glossweave
from glossweave import IncompleteTranslation, InputError, Stopped, atranslate_files, translate_files
from glossweave.formats import markdown
from tests.documents import edit, paragraphs, read, write
from tests.runs import drafted
from tests.standin import is_translation
from tests.standin.chat import StandInChatModel

SOURCE = paragraphs(5)
PAGE = Path("docs/page.md")


@pytest.fixture(autouse=True)
def page(folder):
    write(PAGE, SOURCE)


def test_a_folder_goes_into_several_languages_with_a_model_of_ones_own(cli):
    letter, model = docx.Document(), StandInChatModel()
    letter.add_paragraph("Then Marlow wrote a letter.")
    letter.save("docs/letter.docx")
    given = {"output": Path("out"), "model": model.with_retry(), "glossary": {"Marlow": "Marloff"}}
    estimate = translate_files(Path("docs"), ["de", "fr"], dry_run=True, **given)
    assert ({file.status for file in estimate.files}, model.calls, Path("out").exists()) == (
        {"planned"},
        [],
        False,
    )
    outcome = translate_files(Path("docs"), ["de", "fr"], **given)
    assert outcome.complete and len(outcome.files) == 4 and outcome.usage.calls == len(model.calls)
    assert estimate.usage.calls > 0 and "Marloff" in docx.Document("out/fr/letter.docx").paragraphs[0].text
    assert asyncio.run(atranslate_files("docs", "de,fr", **given)).usage.calls == 0
    assert cli("status", "--check").code == 0


def test_gaps_stops_and_bad_input_raise(server):
    with pytest.raises(InputError, match="no such file"):
        translate_files("nowhere.md", "de")
    server.fail("insufficient_quota")
    with pytest.raises(Stopped, match="quota"):
        translate_files(PAGE, "de")
    server.fail("dropped", when=SOURCE[3][:60], times=None)
    with pytest.raises(IncompleteTranslation, match=r"page\.md:7") as raised:
        translate_files(PAGE, "de")
    assert (
        raised.value.result.files[0].gaps == translate_files(PAGE, "de", allow_gaps=True).files[0].gaps == 1
    )


def test_files_can_be_translated_with_no_work_folder(server):
    for _ in range(2):
        translate_files(PAGE, "de", store=False)
    assert (drafted(server.calls), Path(".glossweave").exists()) == (SOURCE, False)


def test_the_other_commands_are_functions_too(server):
    assert "Marlow" in {term.source for term in glossweave.find_terms(PAGE, "de")}
    assert [file.state for file in glossweave.status(PAGE, "de")] == ["missing"]
    translate_files(PAGE, "de")
    assert "keeping 5 segment(s)" in translate_files(PAGE, "de", model="other").notes[0]
    glossweave.report("page.html")
    assert glossweave.export("memory.tmx") == 5 and SOURCE[0] in Path("page.html").read_text("utf-8")
    assert glossweave.clean() > 0 and [file.state for file in glossweave.status()] == ["current"]


def test_an_update_parses_each_file_once(server, monkeypatch):
    translate_files(PAGE, "de")
    edit(PAGE, 2, paragraphs(1, seed=9)[0])
    output, parsed, format = Path("docs/page.de.md"), Counter(), markdown.MARKDOWN
    before = output.read_bytes()

    def parse(data, options):
        parsed[data] += 1
        return format.parse(data, options)

    monkeypatch.setattr(markdown, "MARKDOWN", replace(format, parse=parse))
    translate_files(PAGE, "de")
    assert parsed == {PAGE.read_bytes(): 1, before: 1, output.read_bytes(): 1}


def test_translations_that_would_break_a_file_are_found_and_left_out(server, monkeypatch):
    """The format is made to forget its escaping for two paragraphs, which bisection has to single out."""
    format = markdown.MARKDOWN
    source = paragraphs(9)
    write(PAGE, source)

    class Careless:
        def __init__(self, document):
            self._document = document

        def __getattr__(self, name):
            return getattr(self._document, name)

        def render(self, translations, options):
            blocks = self._document.render(translations, options).split(b"\n\n")
            broken = [
                b"> " + block if n in (2, 7) and translations[n] else block for n, block in enumerate(blocks)
            ]
            return b"\n\n".join(broken)

    monkeypatch.setattr(
        markdown, "MARKDOWN", replace(format, parse=lambda *given: Careless(format.parse(*given)))
    )
    problems = translate_files(PAGE, "de", allow_gaps=True).languages[0].problems
    assert [(problem.check, problem.line) for problem in problems] == [("structure", 5), ("structure", 15)]
    right = list(map(is_translation, source, output := read(Path("docs/page.de.md"))))
    assert (right, output[2], output[7]) == ([n not in (2, 7) for n in range(9)], source[2], source[7])
