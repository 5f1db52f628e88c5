"""One thing after another: moves, stops, branches, and changes of model."""

import time
from pathlib import Path

import pytest

from tests.documents import edit, paragraphs, read, write
from tests.runs import drop_work_folder, sent

SOURCE = paragraphs(24)
NEW, OTHER = paragraphs(2, seed=5)
FIX = "Ein Mensch hat *das* geschrieben."
BOOK, OUTPUT, LOCK = Path("docs/book.md"), Path("docs/book.de.md"), Path("glossweave.lock")


def snapshot():
    files = {path: path.read_bytes() for path in (BOOK, OUTPUT, LOCK)}
    return lambda: [path.write_bytes(data) for path, data in files.items()]


@pytest.fixture
def run(cli, server):
    def run(*flags, code=0, to="de"):
        server.calls.clear()
        outcome = cli("translate", "docs", "--to", to, *flags)
        server.heal()
        assert outcome.code == code, outcome.err
        return outcome

    write(BOOK, SOURCE)
    run()
    return run


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("output", ["left", "renamed"])
def test_a_renamed_source_is_free_and_keeps_its_hand_fixes(run, server, cli, output, fresh):
    edit(OUTPUT, 3, FIX)
    before = read(OUTPUT)
    BOOK.rename("docs/tale.md")
    if output == "renamed":
        OUTPUT.rename("docs/tale.de.md")
    if fresh:
        drop_work_folder()
    said = run().err
    assert "1 by hand" in said and ("book.de.md have no source" in said) == (output == "left")
    assert (read(Path("docs/tale.de.md")), server.calls) == (before, [])
    assert ('file ["docs/book.de.md"]' in LOCK.read_text("utf-8")) == (output == "left")
    assert LOCK.read_text("utf-8").count("\nmemory ") == 1


def test_a_renamed_source_whose_output_was_deleted_comes_from_the_work_folder(run, server):
    before = read(OUTPUT)
    BOOK.rename("docs/tale.md")
    OUTPUT.unlink()
    run()
    assert (read(Path("docs/tale.de.md")), server.calls) == (before, [])
    assert "book.de.md" not in LOCK.read_text("utf-8")


def test_text_that_is_copied_not_moved_gets_its_own_translation(run, server):
    write(Path("docs/other.md"), [SOURCE[0]])
    run()
    assert sent(server) == {SOURCE[0]}


@pytest.mark.parametrize("fresh", [False, True])
def test_a_bilingual_file_follows_the_plain_one(run, server, fresh):
    for index in (1, 2):
        edit(OUTPUT, index, FIX)
        if fresh:
            drop_work_folder()
        run("--bilingual")
        assert (read(Path("docs/book.de.bilingual.md"))[1::2], server.calls) == (read(OUTPUT), [])


def test_a_stopped_run_does_not_undo_what_was_pulled_since(run, server):
    start = snapshot()
    run("--retranslate", "--quality", "best")
    pull, theirs = snapshot(), read(OUTPUT)
    start()
    drop_work_folder()
    write(BOOK, [*SOURCE, NEW])
    server.fail("insufficient_quota")
    run(code=4)
    pull()
    run()
    assert (read(OUTPUT), server.calls) == (theirs, [])


def test_a_reverted_run_stays_reverted(run, server):
    revert, before = snapshot(), read(OUTPUT)
    run("--retranslate", "--quality", "best", "--style", "Be formal.")
    revert()
    run()
    assert (read(OUTPUT), server.calls) == (before, [])


def test_a_stopped_change_of_style_is_never_mixed_in(run, server):
    before = read(OUTPUT)
    server.fail("insufficient_quota", step="reflect")
    run("--retranslate", "--style", "Be formal.", code=4)
    assert "--retranslate" in run("--style", "Be formal.", code=2).err
    run()
    assert (read(OUTPUT), server.calls) == (before, [])


def test_work_that_could_not_be_written_is_not_paid_for_again(run, server):
    OUTPUT.write_text("<!-- geprüft -->\n\n" + OUTPUT.read_text("utf-8"), "utf-8")
    run("--quality", "best", code=2)
    run("--quality", "best", "--force")
    assert not server.calls


def test_a_hand_fix_made_after_a_stop_is_what_the_revision_starts_from(run, server):
    changed = SOURCE[5].replace(".", " again.", 1)
    write(BOOK, [*SOURCE[:5], changed, *SOURCE[6:], NEW, OTHER])
    server.fail("insufficient_quota", step="reflect")
    run(code=4)
    assert changed in sent(server)
    edit(OUTPUT, 5, "Ein Mensch hat das geschrieben.")
    run()
    assert any("Ein Mensch hat das geschrieben.</t>" in call.prompt for call in server.calls)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_hand_fix_outlasts_a_model_that_cannot_revise_it(run, server, fresh):
    edit(OUTPUT, 5, "Ein Mensch hat das geschrieben.")
    for source in (NEW, OTHER):
        edit(BOOK, 5, source)
        run("--model", "pseudo")
        if fresh:
            drop_work_folder()
    assert "a person's translation was revised" in run().err
    assert "Ein Mensch hat das geschrieben.</t>" in server.calls[0].prompt


def test_a_built_in_draft_of_changed_text_is_reviewed(run, server):
    changed = [text.replace(".", " again.", 1) for text in SOURCE[:4]]
    write(BOOK, [*changed, *SOURCE[4:]])
    run("--model", "pseudo", "--reviewer-model", "stand-in")
    assert {source for call in server.calls if call.step == "reflect" for source in call.sources} == {
        *changed
    }


def test_a_stopped_retranslation_does_not_redo_the_languages_that_it_finished(run, server):
    def stop_french_once_german_is_written(call):
        if "French" in call.prompt and call.step == "reflect":
            while OUTPUT.read_bytes() == before:
                time.sleep(0.01)
            server.fail("insufficient_quota", times=None)

    flags, before = ("--retranslate", "--quality", "best"), OUTPUT.read_bytes()
    server.on_request = stop_french_once_german_is_written
    run(*flags, to="de,fr", code=4)
    server.on_request = None
    run(*flags, to="de,fr")
    assert server.calls and not any("into German" in call.prompt for call in server.calls)
    run(*flags, to="de,fr")
    assert any("into German" in call.prompt for call in server.calls)


def test_a_run_on_one_file_leaves_the_others_their_terms(run, cli):
    write(Path("docs/note.md"), ["The keeper slept."])
    run()
    cli("translate", "docs/note.md", "--to", "de", "--retranslate")
    assert '"Marlow"' in LOCK.read_text("utf-8")


def test_terms_being_edited_outlast_a_change_of_the_run(run):
    flags, terms = ("--retranslate", "--approve-terms"), Path(".glossweave/terms.de.csv")
    run(*flags, code=4)
    terms.write_text("source,target\nMarlow,Marloff\n")
    write(BOOK, [*SOURCE, NEW])
    run(*flags, code=4)
    run(*flags)
    assert "Marloff" in OUTPUT.read_text("utf-8") and not terms.exists()


@pytest.mark.parametrize("flags", [(), ("--glossary", "terms.de.csv")])
def test_the_prepass_of_terms_is_not_paid_for_again(cli, server, flags):
    write(BOOK, paragraphs(60))
    cli("terms", BOOK, "--to", "de")
    Path("terms.de.csv").write_text("source,target\nMarlow,Marloff\n")
    server.calls.clear()
    cli("translate", BOOK, "--to", "de", *flags)
    first = server.calls[0]
    assert first.step == "translate" and "Subject: a continuous document" in first.prompt
    assert ('<term source="Odile"' in first.prompt, "Marloff" in first.prompt) == (not flags, bool(flags))


def test_a_built_in_model_replaces_no_paid_translation_for_a_new_term(run):
    before = read(OUTPUT)
    Path("terms.csv").write_text("source,target\nOdile,Ottilie\n")
    run("--glossary", "terms.csv", "--model", "pseudo")
    assert read(OUTPUT) == before


def test_force_keeps_what_still_aligns(run, server):
    edit(OUTPUT, 2, FIX)
    before = read(OUTPUT)
    write(OUTPUT, [*before[:7], f"{before[7]} {before[8]}", *before[9:]])
    drop_work_folder()
    run("--force")
    after = read(OUTPUT)
    assert (sent(server), after[:7], after[9:]) == (set(SOURCE[7:9]), before[:7], before[9:])
