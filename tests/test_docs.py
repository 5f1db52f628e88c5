"""The manual is generated from the code, or its commands and examples are run."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from tests.documents import paragraphs, write
from tests.standin import is_translation

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FILES = {"toml": "glossweave.toml", "csv": "glossary.csv"}


def test_generated_pages_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]().items():
        assert page.read_text("utf-8") == text, "run docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs/guides").glob("*.md"))], ids=lambda page: page.name
)
def test_the_commands_and_code_shown_run(page, cli, server, monkeypatch):
    monkeypatch.setenv("GLOSSWEAVE_MODEL", "gpt-6.1-terra")
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("*.de.md"))
    for seed, name in enumerate(
        ("book.txt", "sequel.txt", "guide.md", "docs/index.md", "docs/drafts/idea.md")
    ):
        write(Path(name), paragraphs(40, seed))
    write(
        Path("locales/en.json"),
        [json.dumps({"open": "Open the workspace", "n": "{n, plural, one {# file} other {# files}}"})],
    )
    write(Path("po/messages.pot"), ['msgid "Open the workspace"\nmsgstr ""'])
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8")):
        if kind in FILES:
            Path(FILES[kind]).write_text(block, "utf-8")
        elif kind == "python":
            exec(block, {})
        for line in (
            re.findall(r"(?m)^(?:uv run .*?)?glossweave (.*)", block.replace("\\\n", ""))
            if kind == "sh"
            else ()
        ):
            run = cli(*shlex.split(re.sub(r"http://localhost\S*", server.base_url, line), comments=True))
            assert run.code == 0, (line, run.err)
    assert server.calls


def test_the_example_comes_out_in_german_with_no_key(cli):
    source = Path(shutil.copy(ROOT / "examples/lighthouse.md", "."))
    run = cli("translate", source, "--to", "de")
    german = Path("lighthouse.de.md").read_text("utf-8")
    assert run.code == 0 and "no OPENAI_API_KEY" in run.err and "draft quality" in run.err
    assert all(word in german for word in ("Leuchtturm", "Insel", "`lampctl start`", "slug: /handbook/light"))
    assert german.endswith("```sh\nlampctl status --verbose\n```\n")


def test_the_local_model_drafts_for_a_chat_model_that_reviews(cli, server):
    server.note_rate = 1
    write(Path("a.txt"), paragraphs(3))
    assert cli("translate", "a.txt", "--to", "de", "--model", "local", "--reviewer-model", "critic").code == 0
    assert [(call.step, call.model) for call in server.calls] == [
        ("reflect", "critic"),
        ("improve", "critic"),
    ]
    assert re.search(r"\b(Bruder|Regen|Stadt)\b", server.calls[0].prompt)


@pytest.mark.parametrize(
    ("example", "source"),
    [
        ("host_graph.py", "This week we write about the new harbour. We hope that you enjoy it."),
        ("agent_tool.py", "Start the lamp with `lampctl start` every evening."),
    ],
)
def test_examples(example, source, server, capsys):
    runpy.run_path(str(ROOT / "examples" / example), run_name="__main__")
    printed = capsys.readouterr().out.strip()
    assert is_translation(*(text.replace("`lampctl start`", "<x1/>") for text in (source, printed)))
