"""A project's life at random. Nobody's text is lost or misplaced, and nothing stale is current."""

import json
import logging
import os
import random
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

from glossweave.models.pseudo import pseudo_translate
from tests.documents import paragraphs, read, write
from tests.runs import drop_work_folder, dying_at_write, sent
from tests.standin import is_translation

REPEATED = ["Yes, of course it is.", "See the notes below."]
LOCK = Path("glossweave.lock")
log = logging.getLogger("life").warning  # pytest shows it with a failure
A_FIX = re.compile(r"Handarbeit(\d+)X")


def blocks_of(path):
    return [" ".join(block.split()) for block in read(path) if block.strip()]


def snapshot():
    return {path: path.read_bytes() for path in (*Path("docs").iterdir(), LOCK)}


def check_out(files):
    for path in Path("docs").iterdir():
        path.unlink()
    for path, data in files.items():
        path.write_bytes(data)


def merged(ours, base, theirs):
    """As git merges them, and whether that went without a conflict."""
    for name, data in (("ours", ours), ("base", base), ("theirs", theirs)):
        Path(name).write_bytes(data)
    git = subprocess.run(["git", "merge-file", "-p", "ours", "base", "theirs"], capture_output=True)
    return git.stdout, git.returncode == 0


class Life:
    def __init__(self, cli, server, seed):
        self.cli, self.server, self.rng = cli, server, random.Random(seed)
        self.unused = paragraphs(600, seed=1000 + seed, names=[], sentences=(2, 3))
        self.fixes = []  # for each hand fix, the source that it translates
        self.kept = set()  # those that no person has overwritten since
        self.revisions = set()  # a model's revisions of hand fixes, which hold a person's words too
        self.earlier = []  # what the sources have been
        self.doubled = set()  # of two equal paragraphs, nobody can tell which was deleted
        for name in "ab":
            write(Path(f"docs/{name}.md"), self.rng.sample([*self.new(5), *REPEATED, REPEATED[0]], 8))
        self.run()

    def new(self, count):
        return [self.unused.pop() for _ in range(count)]

    def sources(self):
        return sorted(path for path in Path("docs").iterdir() if ".de" not in path.suffixes)

    def translate(self, model):
        self.server.calls.clear()
        return self.cli("translate", "docs", "--to", "de", "--quality", "fast", "--model", model, "--json")

    def run(self, model="stand-in"):
        log(f"run {model}")
        said = self.translate(model)
        assert said.code == 0, said.err
        self.earlier += [(path, blocks_of(path)) for path in self.sources()]
        pairs = [
            pair
            for path in self.sources()
            for pair in zip(blocks_of(path), blocks_of(path.with_suffix(".de.md")), strict=True)
        ]
        problems = [one for language in json.loads(said.out)["languages"] for one in language["problems"]]
        revised = {one["source"] for one in problems if one["check"] == "revised"}
        self.revisions |= {block for source, block in pairs if source[:80] in revised}
        standing, stale = self.judge(pairs, model)
        named = sum(one["check"] == "stale" for one in problems)
        assert stale <= named and (model == "pseudo" or not named)
        imitated = any(block == pseudo_translate(source) for source, block in pairs)
        status = self.cli("status", "docs", "--to", "de", "--check")
        assert status.code == (3 if named or imitated else 0), status.out
        everything = b"".join(snapshot().values()).decode()
        assert self.kept <= set(map(int, A_FIX.findall(everything)))
        texts = [source for source, _ in pairs]
        for source in {self.fixes[number] for number in self.kept} - set(REPEATED):
            assert texts.count(source) != 1 or source in standing or source in self.doubled, source

    def judge(self, pairs, model):
        """The sources that have their hand fix, and the number of fixes that stand under another source."""
        standing, stale, seen = set(), 0, set()
        for source, block in pairs:
            if source in seen:
                self.doubled.add(source)
            seen.add(source)
            if not (fix := A_FIX.search(block)):
                imitated = model == "pseudo" and block == pseudo_translate(source)
                if not imitated and not is_translation(source, block):
                    assert block in self.revisions, (source, block)
                    stale += 1
            elif self.fixes[int(fix[1])] == source:
                standing.add(source)
            else:
                stale += 1
        return standing, stale

    # What people do to an output

    def fix_by_hand(self):
        path = self.rng.choice(self.sources())
        sources, output = blocks_of(path), read(path.with_suffix(".de.md"))
        for index in self.rng.sample(range(len(sources)), min(len(sources), self.rng.randint(1, 3))):
            self.kept -= set(map(int, A_FIX.findall(output[index])))
            self.kept.add(len(self.fixes))
            output[index] = f"Das ist *echte* Handarbeit{len(self.fixes)}X, und so soll es bleiben."
            self.fixes.append(sources[index])
            log(f"fix {len(self.fixes) - 1} in {path} at {index}")
            write(path.with_suffix(".de.md"), output)

    def reformat(self):
        log("reformat")
        for path in Path("docs").iterdir():
            width = self.rng.choice([40, 72, 1000])
            if blocks := blocks_of(path):
                write(path, [textwrap.fill(block.replace("*", "_"), width) for block in blocks])

    # What people do to a source

    def change(
        self,
        kinds=(
            "edit",
            "rewrite",
            "add",
            "delete",
            "empty",
            "restore",
            "reorder",
            "join",
            "split",
            "move",
            "rename",
        ),
    ):
        rng, kind = self.rng, self.rng.choice(kinds)
        path = rng.choice(self.sources())
        blocks = blocks_of(path)
        at = rng.randrange(len(blocks) or 1)
        log(f"{kind} {path} at {at}")
        if kind == "rename":
            path.rename(f"docs/page{rng.randrange(10**6)}.md")
            return
        if kind == "restore":
            blocks = rng.choice([then for where, then in self.earlier if where == path] or [blocks])
        elif kind == "add" or not blocks:
            blocks.insert(at, rng.choice([*self.new(2), *REPEATED]))
        elif kind == "edit":
            blocks[at] = blocks[at].replace(".", rng.choice([" again.", " at last."]), 1)
        elif kind == "rewrite":
            blocks[at : at + rng.randint(1, 6)] = self.new(rng.randint(1, 6))
        elif kind in ("delete", "empty"):
            del blocks[slice(at, at + 1) if kind == "delete" else slice(None)]
        elif kind == "reorder":
            rng.shuffle(blocks)
        elif kind == "join":
            blocks[at : at + 2] = [" ".join(blocks[at : at + 2])]
        elif kind == "split":
            blocks[at : at + 1] = re.split(r"(?<=\.) ", blocks[at], maxsplit=1)
        elif (other := rng.choice(self.sources())) != path:
            write(other, [blocks.pop(at), *blocks_of(other)])
        write(path, blocks)

    # What happens to a project

    def kill(self):
        log(f"kill at {(number := self.rng.randrange(4))}")
        with dying_at_write(number):
            self.translate("stand-in")

    def merge_branches(self):
        log("branch")
        base, tips, kept = snapshot(), [], []
        at_base = set(self.kept)
        for _ in range(2):
            check_out(base)
            drop_work_folder()
            self.kept = set(at_base)
            self.change(("edit", "add", "delete", "split"))
            self.run()
            if self.rng.random() < 0.5:
                self.fix_by_hand()
                self.run()
            tips.append(snapshot())
            kept.append(self.kept)
        files = {path: merged(tips[0][path], base[path], tips[1][path]) for path in base}
        if all(clean for path, (_, clean) in files.items() if path != LOCK):
            log(f"merge, clean lock: {files[LOCK][1]}")
            check_out({path: data for path, (data, _) in files.items()})
            self.kept = (kept[0] & kept[1]) | ((kept[0] | kept[1]) - at_base)
            self.run()
            assert not sent(self.server)
            assert "<<<<<<<" not in LOCK.read_text("utf-8")

    def turn(self):
        rng = self.rng
        if rng.random() < 0.2:
            self.run()
            self.merge_branches()
            return
        if rng.random() < 0.7:
            self.fix_by_hand()
        if rng.random() < 0.2:
            self.reformat()
        for _ in range(rng.randint(1, 3)):
            self.change()
        if rng.random() < 0.3:
            self.kill()
            if rng.random() < 0.6:
                self.change()
        if rng.random() < 0.4:
            log("drop the work folder")
            drop_work_folder()
        self.run(rng.choice(["stand-in", "stand-in", "other", "pseudo"]))


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("LIFE_SEEDS", "5").split())))
def test_a_projects_life(cli, server, seed):
    life = Life(cli, server, seed)
    for _ in range(12):
        life.turn()
    assert life.fixes
