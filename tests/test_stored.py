"""What a release stored opens whole in every later one. stored/ has a folder for each format version."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

VERSIONS = sorted(folder for folder in (Path(__file__).parent / "stored").iterdir() if folder.is_dir())
OUTPUTS = ("page.de.md", "de.json")
COMMAND = ("translate", "page.md", "en.json", "--to", "de", "--glossary", "terms.csv")


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request, folder):
    shutil.copytree(request.param, folder, dirs_exist_ok=True)
    return [Path(name).read_bytes() for name in OUTPUTS]


def restore_database(more=""):
    Path(".glossweave").mkdir()
    with closing(sqlite3.connect(".glossweave/work.sqlite")) as database:
        database.executescript(Path("work.sql").read_text("utf-8") + more)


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
