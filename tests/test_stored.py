"""What a release stored opens whole in every later one. stored/ has a folder for each format version."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from glossweave import translate
from tests.documents import paragraphs
from tests.runs import Book, drafted

VERSIONS = sorted(folder for folder in (Path(__file__).parent / "stored").iterdir() if folder.is_dir())
OUTPUTS = ("page.de.md", "de.json")
COMMAND = ("translate", "page.md", "en.json", "--to", "de", "--glossary", "terms.csv")


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request, folder):
    shutil.copytree(request.param, folder, dirs_exist_ok=True)
    return [Path(name).read_bytes() for name in OUTPUTS]


def restore_database(more="", dump="work.sql"):
    Path(".glossweave").mkdir()
    with closing(sqlite3.connect(".glossweave/work.sqlite")) as database:
        database.executescript(Path(dump).read_text("utf-8") + more)


def test_the_lock_file_alone_keeps_translations_hand_fixes_and_memory(cli, server, stored):
    assert cli("status", "--check").code == 0
    assert "1 by hand" in cli(*COMMAND).err
    assert ([Path(name).read_bytes() for name in OUTPUTS], server.calls) == (stored, [])
    Path("page.md").write_text(Path("page.md").read_text() + "\nThen the keeper slept.\n")
    cli(*COMMAND)
    assert "Brief:" in server.calls[0].prompt and "Wärter" in server.calls[0].prompt


def test_the_database_alone_gives_the_files_back(cli, server, stored):
    restore_database()
    for name in (*OUTPUTS, "glossweave.lock"):
        Path(name).unlink()
    assert cli("report").code == cli(*COMMAND).code == 0
    assert ([Path(name).read_bytes() for name in OUTPUTS], server.calls) == (stored, [])
    assert "Fluency" in Path("glossweave-report.html").read_text("utf-8")


def test_a_database_from_a_later_release_is_refused(cli, server, stored):
    columns = "_sqlite_migrations (migration_set, name, applied_at)"
    restore_database(f"insert into {columns} values ('glossweave', 'later', '');")
    run = cli(*COMMAND)
    assert run.code == 2 and "newer glossweave" in run.err


def test_a_run_that_stopped_half_way_pays_only_for_the_rest(cli, server, stored):
    restore_database(dump="stopped.sql")
    book = Book(cli, paragraphs(8, sentences=(2, 3)), "--set", "chunk_tokens=100", "--concurrency", 1)
    assert (book.translate().code, book.wrong(), drafted(server.calls)) == (0, [], book.paragraphs[5:])
    assert server.calls[0].step == "translate" and "Brief:" in server.calls[0].prompt


def test_stored_strings_are_not_paid_for_again(server, stored):
    restore_database(dump="texts.sql")  # without the digest of the endpoint, whose port is never the same
    given = {"work_dir": ".glossweave"}
    assert translate("Then the keeper slept.", "de", **given).complete
    assert translate("He lit the lamp by the gate.", "de", name="page", **given).complete
    assert (
        "Marloff"
        in translate(
            "Then Marlow slept.", "de", glossary={"Marlow": "Marloff", "oar": "Ruder"}, **given
        ).translation
    )
    assert not server.calls
