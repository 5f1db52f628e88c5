"""Where a page's relative addresses must lead, seen from its translation."""

# ruff: noqa: PTH100, PTH110, PTH113, PTH118, PTH119, PTH120, PTH206

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import takewhile
from operator import eq
from os.path import basename, dirname, isfile, join, splitdrive
from pathlib import Path
from urllib.parse import quote, unquote

from glossweave.history.lock import Lock
from glossweave.project.sites import site_of
from glossweave.project.targets import Target

_PARTS = re.compile(r"(?![a-zA-Z][a-zA-Z0-9+.-]*:|//)([^?#]+)(.*)", re.S)
# What a site generator or a bundler adds to an address that has no extension.
_PAGES = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/index.html")
_MODULES = (".js", ".jsx", ".ts", ".tsx")


class Links:
    """Of one language. It knows the translations of this command, and those that the lock file lists.

    Paths are plain strings here, since a command with nothing to do also asks about every address.
    """

    def __init__(self, targets: Iterable[Target], lock: Lock) -> None:
        self._outputs: dict[str, list[str]] = defaultdict(list)
        self._resolve, self._site_of = cache(self._resolved), cache(lambda folder: site_of(Path(folder)))
        tags, names = set(), set()
        for target in targets:
            self._outputs[_full(target.source)].append(_full(target.output))
            tags.add(target.language.tag)
            names.add(_full(target.output))
        base = _full(lock.path.parent)
        for name, head in lock.heads.items():
            if head.language in tags and (output := _full(join(base, name))) not in names and isfile(output):
                self._outputs[_full(join(base, head.source))].append(output)

    def generator(self, target: Target) -> str:
        site = self._site_of(dirname(_full(target.source)))
        return site.generator if site else ""

    def seen_from(self, target: Target) -> Callable[[str], str]:
        """Turns an address of the source into that for the output."""
        if self.generator(target) == "Hugo":  # it finds each language's pages and resources itself
            return str
        output = _full(target.output)
        kind = "".join(basename(output).split(".")[1:-1])
        return partial(self._resolve, dirname(_full(target.source)), dirname(output), kind)

    def _resolved(self, here: str, there: str, kind: str, address: str) -> str:
        """`here` is the source's folder and `there` the output's. `kind` is the `de` of `guide.de.md`."""
        if not (parts := _PARTS.fullmatch(address)):
            return address
        path, rest = unquote(parts[1]), parts[2]
        if from_root := path.startswith("/"):
            site = self._site_of(here)
            if not site or site.generator != "VitePress":
                return address
            here = start = str(site.root)
        else:
            start = there
        named = _full(join(here, path.lstrip("/")))
        goal = self._translation(named, there, kind)
        if goal is None:
            # A file that lies where the address leads anyway is the translation's own, such as a screenshot.
            own = _full(join(there, path))
            if from_root or (isfile(own) and own.startswith(_tree(here, there))) or not _exists(named):
                return address
            goal = named
        if goal == _full(join(start, path.lstrip("/"))) or splitdrive(goal)[0] != splitdrive(start)[0]:
            return address
        moved = os.path.relpath(goal, start).replace(os.sep, "/")
        if from_root and moved.startswith(".."):
            return address
        lead = "/" if from_root else "./" if path.startswith(".") and not moved.startswith(".") else ""
        spelt = re.sub(r"""[%#?\s"'()<>&]""", lambda sign: quote(sign[0]), moved)
        return lead + (moved if " " in parts[1] else spelt) + "/" * path.endswith("/") + rest

    def _translation(self, named: str, there: str, kind: str) -> str | None:
        """The translation of what an address names, spelt as the address spells its source."""

        def nearness(output: str) -> tuple[int, bool]:
            shared = takewhile(bool, map(eq, dirname(output).split(os.sep), there.split(os.sep)))
            return sum(shared), "".join(basename(output).split(".")[1:-1]) == kind

        if outputs := self._outputs.get(named):
            return max(outputs, key=nearness)
        page = named.removesuffix(".html")
        for ending in (ending.replace("/", os.sep) for ending in _PAGES):
            if outputs := self._outputs.get(page + ending):
                output = max(outputs, key=nearness)
                if output == join(dirname(output), basename(page + ending)):
                    return output.removesuffix(ending) + named[len(page) :]
                return named  # the generator makes the address of `guide.de.md`, in a way of its own
        return None


def _tree(here: str, there: str) -> str:
    """The top of the translated tree: `docs/de/` for the folders `docs/guide` and `docs/de/guide`."""
    while basename(here) and basename(here) == basename(there):
        here, there = dirname(here), dirname(there)
    return join(there, "")


def _exists(path: str) -> bool:
    page = path.removesuffix(".html")
    return os.path.exists(path) or any(isfile(page + ending) for ending in (*_PAGES[:2], *_MODULES))


def _full(path: str | Path) -> str:
    return os.path.abspath(path)
