"""Folders into several languages, the lock file, and the commands for teams."""

import json
import shutil
from pathlib import Path

import pytest

from tests.documents import paragraphs, read, write
from tests.runs import fill_slots
from tests.standin import is_translation, ltcr


@pytest.fixture
def site(folder):
    pages = {
        Path(f"docs/{name}.md"): paragraphs(3, seed=name)
        for name in ("index", "guide/one", "guide/two", "drafts/x")
    }
    for path, blocks in pages.items():
        write(path, blocks)
    return pages


def files(pattern):
    return sorted(path.as_posix() for path in Path().glob(pattern))


def test_a_project_file_says_it_all(cli, server, site):
    Path("glossweave.toml").write_text(
        'paths = ["docs"]\nto = ["de", "fr"]\noutput = "docs/{lang}/{path}"\nexclude = ["drafts"]\n'
    )
    Path("docs/schema.json").write_text('{"title": "Guide", "type": "object"}')
    for _ in range(2):
        assert cli("translate").code == 0
        assert files("docs/??/**/*.*") == [
            f"docs/{to}/{page}.md" for to in ("de", "fr") for page in ("guide/one", "guide/two", "index")
        ]
    assert all(map(is_translation, site[Path("docs/index.md")], read(Path("docs/fr/index.md"))))
    assert [call.step for call in server.calls].count("translate") == 2  # small files share a chunk


@pytest.mark.parametrize("paths", [["docs"], ["docs/**/*.md"], None])
def test_outputs_are_never_taken_for_sources(cli, site, paths):
    write(Path("docs/index.it.md"), ["Fatto a mano."])
    for to in ("de", "de", "fr"):
        assert cli("translate", *paths or files("docs/**/*.md"), "--to", to, "--model", "pseudo").code == 0
        Path("glossweave.lock").unlink()
    assert files("docs/index*") == [
        "docs/index.de.md",
        "docs/index.fr.md",
        "docs/index.it.md",
        "docs/index.md",
    ]


def test_a_folder_is_mirrored_and_include_narrows_it(cli, site):
    cli("translate", "docs", "--to", "de", "--model", "pseudo", "-o", "out", "--include", "guide/*.md")
    assert files("out/**/*.md") == ["out/guide/one.md", "out/guide/two.md"]


def test_one_bad_file_does_not_stop_the_others(cli, server, site):
    Path("docs/broken.md").write_bytes(bytes(range(256)))
    run = cli("translate", "docs", "--to", "de")
    assert (run.code, len(files("docs/**/*.de.md"))) == (3, 4)
    assert "docs/broken.md: not a text file" in run.err


def test_files_and_languages_share_the_slots_and_agree_on_terms(cli, server, folder):
    server.drift = True
    fill_slots(server, 4)
    # Enough mentions that the bound below is a rate: under 200, a single one would decide it.
    pages = [write(Path(f"pages/{n:03}.txt"), paragraphs(2, seed=n)) for n in range(200)]
    assert (
        cli(
            "translate",
            "pages",
            "--to",
            "de,fr",
            "-o",
            "out",
            "--concurrency",
            4,
            "--set",
            "chunk_tokens=400",
        ).code
        == 0
    )
    assert server.peak_concurrency == 4
    source, output = (
        "\n".join(path.read_text() for path in side) for side in (pages, sorted(Path("out/fr").iterdir()))
    )
    assert ltcr(source, output, by_majority=True) >= 0.995


def test_unrelated_files_do_not_share_a_brief(cli, server, folder):
    write(Path("novel.txt"), paragraphs(40))
    write(Path("letter.txt"), paragraphs(2, seed=3))
    for name in ("novel.txt", "letter.txt"):
        server.calls.clear()
        cli("translate", name, "--to", "de")
    assert not any("Brief:" in call.prompt for call in server.calls)


def test_a_heading_linked_from_another_file_keeps_its_anchor(cli, folder):
    write(Path("docs/a/one.md"), ["See [the limits](../two.md#known-limits)."])
    write(Path("docs/two.md"), ["# Known limits", "There are few."])
    cli("translate", "docs", "--to", "de", "--model", "pseudo", "-o", "de")
    write(Path("docs/two.md"), ["# Known limits", "There are very few."])
    cli("translate", "docs/two.md", "--to", "de", "--model", "pseudo", "-o", "de/two.md")
    assert "known-limits" in Path("de/two.md").read_text("utf-8")


def test_status(cli, server, site):
    server.fail("dropped", when=site[Path("docs/drafts/x.md")][0][:70], times=None)
    cli("translate", "docs", "--to", "de")
    one = site[Path("docs/guide/one.md")]
    write(Path("docs/guide/one.md"), [one[0].replace(".", " again.", 1), *one[1:], "This is new."])
    write(Path("docs/guide/two.md"), site[Path("docs/guide/two.md")][1:])
    write(Path("docs/new.md"), ["Hello there."])
    server.calls.clear()
    run = cli("status", "docs", "--to", "de", "--json", "--check")
    found = {
        file["source"]: [file[name] for name in ("state", "current", "stale", "missing", "unfinished")]
        for file in json.loads(run.out)["files"]
    }
    assert found == {
        "docs/drafts/x.md": ["unfinished", 2, 0, 0, 1],
        "docs/guide/one.md": ["stale", 2, 1, 1, 0],
        "docs/guide/two.md": ["stale", 2, 0, 0, 0],
        "docs/index.md": ["current", 3, 0, 0, 0],
        "docs/new.md": ["missing", 0, 0, 1, 0],
    }
    assert (run.code, cli("status").code, server.calls) == (3, 0, [])
    server.heal()
    cli("translate", "docs", "--to", "de")
    assert cli("status", "--check").code == 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("glossweave-lock 99\nend", "newer glossweave"),
        ("nonsense\nend", "damaged"),
    ],
)
def test_a_damaged_lock_file_is_named(cli, site, damage, cause):
    command = ("translate", "docs/index.md", "--to", "de", "--model", "pseudo")
    cli(*command)
    Path("glossweave.lock").write_text(Path("glossweave.lock").read_text().replace("\nend", f"\n{damage}"))
    run = cli(*command)
    assert run.code == 2 and cause in run.err


def test_clean_removes_stored_work_and_nothing_else(cli, server, site):
    command = ("translate", "docs", "--to", "de", "--work-dir", "docs")
    before = set(files("docs/**/*"))
    cli(*command)
    assert cli("clean", "--work-dir", "docs").code == 0
    assert {name for name in files("docs/**/*") if ".de." not in name} == before
    server.calls.clear()
    assert (cli(*command).code, server.calls) == (0, [])


def test_tmx_carries_exact_matches_and_examples_to_another_project(cli, server, folder):
    blocks = [*paragraphs(4), "Press `Enter` to read **the purple ledger** & leave."]
    write(Path("old/a.md"), blocks)
    cli("translate", "old/a.md", "--to", "de")
    assert cli("export", "-o", "memory.tmx").code == 0
    shutil.rmtree(".glossweave")
    write(Path("new/b.md"), [*blocks, "Nobody reads the purple ledger."])
    server.calls.clear()
    assert cli("translate", "new/b.md", "--to", "de", "--tmx", "memory.tmx").code == 0
    assert read(Path("new/b.de.md"))[:5] == read(Path("old/a.de.md"))
    assert [call.sources for call in server.calls] == [["Nobody reads the purple ledger."]]
    write(Path("new/c.md"), ["Who wrote the purple ledger?"])
    cli("translate", "new/c.md", "--to", "de", "--tmx", "memory.tmx")
    assert "Press `Enter` to read the purple ledger" in server.calls[-1].prompt


def test_among_documents_strings_are_translated_and_configuration_is_not(cli, site):
    Path("docs/ui.json").write_text('{"save": "Save your work", "menu": {"quit": "Leave now", "ok": "Fine"}}')
    Path("docs/shop.yml").write_text("# Wording\nen:\n  save: Save\n")
    Path("docs/package.json").write_text(
        '{"name": "docs", "main": "index.js", "description": "Our own docs"}'
    )
    Path("docs/site.yml").write_text("site_name: Our own docs\ntheme:\n  name: plain\n")
    assert (
        "and 1 more: taken for configuration"
        in cli("translate", "docs", "--to", "de", "--model", "pseudo", "-o", "out").err
    )
    assert files("out/*.*") == ["out/index.md", "out/shop.yml", "out/ui.json"]
