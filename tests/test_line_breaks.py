"""Line breaks that a model writes for dialogue and verse."""

import textwrap
from pathlib import Path

import pytest

from tests.documents import paragraphs, read, write
from tests.runs import MARK, drop_work_folder, marked, sent, spoil


def in_lines(text, hit):
    """Every sentence on its own line after a dash, with blank lines and a direction override thrown in."""
    return text.replace(". ", ".\n\n— \u202e")


@pytest.mark.parametrize("width", [60, 1000])
def test_plain_text_keeps_them_and_still_updates(cli, server, monkeypatch, width):
    def translate(blocks):
        write(Path("a.txt"), [textwrap.fill(block, width) for block in blocks])
        drop_work_folder()
        server.calls.clear()
        run = cli("translate", "a.txt", "--to", "de", "--quality", "fast")
        assert (run.code, "by hand" in run.err, cli("status", "--check").code) == (0, False, 0)
        return read(Path("a.de.txt"))

    spoil(server, monkeypatch, in_lines, when=MARK)
    source, (new,) = marked(4, 1), paragraphs(1, seed=9)
    first = translate(source)
    assert [block.count("\n— ") for block in first] == [block.count(". ") for block in source]
    assert "may have line breaks" in server.calls[0].prompt and "\u202e" not in "".join(first)
    assert max(len(line) for block in first for line in block.split("\n")) <= width
    assert (translate([new, *source])[1:], sent(server)) == (first, {new})


def test_elsewhere_the_model_is_told_that_there_can_be_none(cli, server, monkeypatch):
    spoil(server, monkeypatch, in_lines, when=MARK)
    write(Path("a.md"), marked(4, 1))
    assert cli("translate", "a.md", "--to", "de").code == 0
    assert all("cannot hold a line break" in call.prompt for call in server.calls)
    assert [block.count("\n") for block in read(Path("a.de.md"))] == [0] * 4
