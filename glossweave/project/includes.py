"""The files that a source pulls in, as a LaTeX paper does its chapters."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.files import STREAM, absolute, is_inside, read_bytes
from glossweave.project.config import Group
from glossweave.project.finding import OUTSIDE, Found, Skipped
from glossweave.project.naming import format_of

_MISSING = "another file names it, but it is missing"


class Includes(NamedTuple):
    main: Path  # the names start from this file's folder, whichever file holds them
    files: dict[str, Path]


def follow_includes(
    found: Sequence[tuple[Found, Group]], root: Path, skipped: Skipped
) -> tuple[list[tuple[Found, Group]], dict[Path, Includes]]:
    """The files to translate besides those found, and what each file includes, by its absolute path."""
    groups = {one.path: group for one, group in found}

    @cache
    def names_in(path: Path) -> Sequence[str]:
        format = format_of(path, groups[path])
        with suppress(InputError):  # it is named when it is read as a source
            return format.includes(read_bytes(path)) if format and format.includes and path != STREAM else ()
        return ()

    known, parts, includes = set(map(absolute, groups)), [], dict[Path, Includes]()
    # A main file lies no deeper than its parts, and no other file names it.
    named = {absolute(one.path.parent / name) for one, _ in found for name in names_in(one.path)}
    for main, group in sorted(
        found, key=lambda pair: (absolute(pair[0].path) in named, len(pair[0].path.parts))
    ):
        waiting = [main.path] if names_in(main.path) else []
        for file in waiting:
            if absolute(file) in includes:
                continue
            includes[absolute(file)] = Includes(main.path, files := {})
            for name in names_in(file):
                path = Path(os.path.normpath(main.path.parent / name))
                if not path.is_file():
                    skipped[path] = _MISSING
                elif not is_inside(path, root) and not is_inside(path, main.path.parent):
                    skipped[path] = OUTSIDE
                elif path not in skipped:
                    files[name] = path
                    groups.setdefault(path, group)
                    waiting.append(path)
                    if absolute(path) not in known:
                        known.add(absolute(path))
                        parts.append((Found(path, main.inside.parent / name), group))
    return parts, includes
