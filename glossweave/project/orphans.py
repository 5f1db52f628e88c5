"""Translations whose source has gone."""

from collections.abc import Iterator
from contextlib import suppress

from glossweave.errors import InputError
from glossweave.files import read_bytes
from glossweave.formats.base import ParseOptions
from glossweave.history.lock import Lock
from glossweave.history.outputs import is_untouched
from glossweave.project.config import Project
from glossweave.text.languages import language


def orphans(project: Project, lock: Lock) -> list[str]:
    """Their names in the lock file. Without `paths` or `to`, those of all folders or languages."""
    tags = {language(to).tag for to in project.to} or {head.language for head in lock.heads.values()}
    found = (name for tag in tags for name in lock.orphans(project.all_paths or [str(lock.path.parent)], tag))
    return sorted(name for name in found if lock.place(name).exists() and lock.may_read(name))


def prune(project: Project, *, force: bool) -> Iterator[str]:
    """Delete them, and tell of each. One with a person's words stays, unless `force`."""
    lock = Lock(project.lock_file)
    for name in orphans(project, lock):
        path = lock.place(name)
        if force or _is_all_ours(name, lock):
            with lock.editing():
                path.unlink()
                del lock.blocks["file", name]
            yield f"removed {path}"
        else:
            yield f"{path} holds hand fixes, so it stays; --force removes it"


def _is_all_ours(name: str, lock: Lock) -> bool:
    with suppress(InputError):
        options = ParseOptions(language(lock.heads[name].language), keys=lock.heads[name].keys)
        return is_untouched(lock.entries(name), read_bytes(lock.place(name)), options)
    return False
