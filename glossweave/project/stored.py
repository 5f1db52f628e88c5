"""The stored work of a project: reading it for exports and the review page, and removing it."""

import re
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from glossweave.errors import InputError
from glossweave.job.creation import stored_record
from glossweave.job.rows import whole_segments
from glossweave.memory.tmx import tmx_bytes
from glossweave.project.commands import existing_store
from glossweave.project.config import Project
from glossweave.state.results import Usage
from glossweave.store.database import DATABASE_NAME, Store
from glossweave.store.records import JobRecord, Row
from glossweave.terms.record import TermRecord
from glossweave.text.languages import language


@dataclass(frozen=True)
class StoredJob:
    record: JobRecord
    terms: TermRecord
    usage: Usage  # of this job and of those that it replaced
    documents: dict[str, list[Row]]  # whole segments by name, of the documents on which it is the latest job


def stored_jobs(project: Project) -> list[StoredJob]:
    """The latest work on each document, narrowed to the project's `paths` and `to`."""
    store = existing_store(project)
    roots = [Path(path).resolve() for path in project.paths if not re.search(r"[*?[]", path)]
    wanted = {language(to).tag for to in project.to}
    names: dict[str, dict[int, str]] = defaultdict(dict)
    for (to, name), (job, position) in store.latest_documents().items() if store else ():
        path = (project.lock_file.parent / name).resolve()
        if (not wanted or to in wanted) and (not roots or any(path.is_relative_to(root) for root in roots)):
            names[job][position] = name
    if not store or not names:
        raise InputError(
            f"{project.folder} holds no such work: translate first (from a lock file, that is free)"
        )
    with closing(store):
        return [_load(store, job, chosen) for job, chosen in names.items()]


def _load(store: Store, id: str, names: dict[int, str]) -> StoredJob:
    record = store.required_job(id)
    documents: dict[str, list[Row]] = {name: [] for name in names.values()}
    for row in whole_segments(store.rows(id), language(record.target)):
        if row.document in names:
            documents[names[row.document]].append(row)
    return StoredJob(record, stored_record(store, record), store.usage(id, ever=True), documents)


def export_tmx(project: Project) -> tuple[bytes, int]:
    """The file, and how many pairs it holds."""
    jobs = stored_jobs(project)
    if len(targets := {job.record.target for job in jobs}) > 1:
        raise InputError(f"there is work in {', '.join(sorted(targets))}: choose one with --to")
    source = project.source_language or next((job.record.source for job in jobs if job.record.source), None)
    if source is None:
        raise InputError("the source language is not known: give --from")
    rows = (row for job in jobs for rows in job.documents.values() for row in rows)
    pairs = list(
        dict.fromkeys(
            (row.segment.text, row.work.translation)
            for row in rows
            if row.work.translation and row.work.model != "pseudo"
        )
    )
    return tmx_bytes(pairs, language(source), language(targets.pop())), len(pairs)


def clean(folder: Path) -> int:
    """Removes the files that glossweave made there, and no others. Returns the bytes freed."""
    if not (folder / DATABASE_NAME).exists():
        return 0
    with ExitStack() as held:
        for guard in folder.glob("*.guard"):
            try:
                held.enter_context(FileLock(guard).acquire(timeout=0))
            except Timeout:
                raise InputError(f"a run is using {folder}: clean up when it has ended") from None
    ours = [
        file
        for pattern in (f"{DATABASE_NAME}*", "checkpoints-*.sqlite*", "*.guard", "terms.*.csv")
        for file in folder.glob(pattern)
    ]
    freed = sum(file.stat().st_size for file in ours)
    for file in ours:
        file.unlink()
    if [file.name for file in folder.iterdir()] == [".gitignore"] and (
        folder / ".gitignore"
    ).read_text() == "*\n":
        (folder / ".gitignore").unlink()
        folder.rmdir()
    return freed
