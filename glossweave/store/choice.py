"""Where the work on strings is stored."""

import time
from pathlib import Path

from langgraph.store.base import BaseStore

from glossweave.errors import InputError
from glossweave.store.archive import Archive
from glossweave.store.base import MemoryStore, Store
from glossweave.store.database import FolderStore
from glossweave.store.folder import cache_folder
from glossweave.store.host import HostStore

_KEPT_DAYS = 14


def open_store(given: BaseStore | bool, work_dir: Path | None) -> Store:
    """A host's store; for True the work folder; for False one that keeps nothing."""
    if isinstance(given, BaseStore):
        return HostStore(given)
    if not isinstance(given, bool):
        raise InputError("store: give a LangGraph store, or False to store nothing")
    if not given:
        return MemoryStore()
    store = FolderStore(work_dir or cache_folder())
    if not work_dir:
        expire(store)
    return store


def expire(store: FolderStore) -> None:
    """Delete the runs that have not been worked on for two weeks."""
    for scope, id in store.written_before(("records",), time.time() - _KEPT_DAYS * 86_400):
        Archive(store, scope).drop([id])
