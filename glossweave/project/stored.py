"""The stored work of a project, as exports and the review page read it."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from glossweave.errors import InputError
from glossweave.files import fixed_part
from glossweave.history.memory import stored_record
from glossweave.memory.tmx import tmx_bytes
from glossweave.project.commands import archive_of
from glossweave.project.config import Project
from glossweave.run.rows import by_document
from glossweave.run.work import Row
from glossweave.state.results import Usage
from glossweave.store.archive import SavedRun
from glossweave.store.records import RunRecord
from glossweave.terms.record import TermRecord
from glossweave.text.languages import language


@dataclass(frozen=True)
class StoredRun:
    record: RunRecord
    terms: TermRecord
    usage: Usage  # of this run and of those that it replaced
    documents: dict[str, list[Row]]  # whole segments by name, of the documents on which it is the latest run


def stored_runs(project: Project) -> list[StoredRun]:
    """The latest work on each document, narrowed to the project's `paths` and `to`."""
    roots = [fixed_part(Path(path)).resolve() for path in project.all_paths]
    wanted = {language(to).tag for to in project.to}
    names: dict[str, dict[int, str]] = defaultdict(dict)
    with archive_of(project, create=False) as archive:
        for (to, name), listing in archive.latest().items():
            path = (project.lock_file.parent / name).resolve()
            if (not wanted or to in wanted) and (not roots or any(map(path.is_relative_to, roots))):
                names[listing.run][listing.position] = name
        runs = [_load(saved, chosen) for id, chosen in names.items() if (saved := archive.run(id))]
    if not runs:
        raise InputError(
            f"{project.folder} holds no such work: translate first (from a lock file, that is free)"
        )
    return runs


def _load(saved: SavedRun, names: dict[int, str]) -> StoredRun:
    rows, usage = by_document(saved.rows(), language(saved.record.target)), saved.usage(saved.calls())
    usage.include(saved.record.earlier_usage)
    return StoredRun(saved.record, stored_record(saved), usage, {name: rows[n] for n, name in names.items()})


def export_tmx(project: Project) -> tuple[bytes, int]:
    """The file, and how many pairs it holds."""
    runs = stored_runs(project)
    if len(targets := {run.record.target for run in runs}) > 1:
        raise InputError(f"there is work in {', '.join(sorted(targets))}: choose one with --to")
    source = project.source_language or next((run.record.source for run in runs if run.record.source), None)
    if source is None:
        raise InputError("the source language is not known: give --from")
    rows = (row for run in runs for rows in run.documents.values() for row in rows)
    pairs = list(
        dict.fromkeys((row.segment.text, text) for row in rows if (text := row.work.real_translation))
    )
    return tmx_bytes(pairs, language(source), language(targets.pop())), len(pairs)
