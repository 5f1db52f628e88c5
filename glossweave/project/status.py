"""Where each translation stands, from the files and the lock file alone."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from glossweave.errors import InputError
from glossweave.formats.base import RenderOptions
from glossweave.job.assembly import translations_of
from glossweave.job.creation import Memory, changed_entries
from glossweave.project import readback
from glossweave.project.commands import targets_of
from glossweave.project.config import Project
from glossweave.project.files import name_of, read_bytes
from glossweave.project.lock import Entry, Lock
from glossweave.project.planning import linked_anchors, load_glossary
from glossweave.project.survey import Orders, Survey, Surveyor
from glossweave.project.targets import Target
from glossweave.project.watcher import Watcher
from glossweave.store.records import STAGES, Row
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text.languages import Language, language


class FileStatus(BaseModel):
    source: str
    output: str
    language: str
    state: Literal["current", "stale", "missing", "unfinished", "conflict"] = "conflict"
    current: int = 0  # segments
    stale: int = 0
    missing: int = 0
    unfinished: int = 0
    by_hand: int = 0
    detail: str = ""


def project_status(project: Project, watcher: Watcher) -> list[FileStatus]:
    lock = Lock(project.lock_file)
    statuses: dict[Target, FileStatus] = {}
    surveys: dict[Language, list[Survey]] = defaultdict(list)
    for target in _targets(project, lock, watcher):
        status = statuses[target] = FileStatus(
            source=str(target.source), output=str(target.output), language=target.language.tag
        )
        try:
            surveyor = Surveyor(_as_translated(project, lock, target), lock, None, Orders())
            surveys[target.language].append(surveyor.survey(target, read_bytes(target.source)))
        except InputError as error:
            status.detail = str(error)
    for to, group in surveys.items():
        if not group:
            continue
        anchors, source = linked_anchors(group), group[0].options.source
        glossary = load_glossary(project, group)
        changed = cache(partial(_changed_terms, lock, glossary, source, to))
        for survey in group:
            _judge(
                statuses[survey.target],
                survey,
                anchors[survey.name],
                changed(survey.entry.memory if survey.entry else ""),
            )
    return list(statuses.values())


def _changed_terms(
    lock: Lock, glossary: list[Term], source: Language | None, to: Language, name: str
) -> TermRecord:
    return changed_entries(glossary, lock.memory(to.tag, name) or Memory(), source, to)


def _targets(project: Project, lock: Lock, watcher: Watcher) -> Iterator[Target]:
    """Those of the project. Where that leaves something open, the lock file's."""
    if project.paths and project.to:
        yield from targets_of(project, watcher)
        return
    wanted = {language(to) for to in project.to}
    roots = [Path(path).absolute() for path in project.paths]
    if not lock.outputs:
        raise InputError(
            f"there is no {lock.path} here: name the sources and --to, or translate something first"
        )
    for output in lock.outputs:
        entry = lock.entry(lock.text_of(output), output)
        target = Target(lock.path.parent / entry.source, lock.path.parent / output, language(entry.language))
        inside = not roots or any(target.source.absolute().is_relative_to(root) for root in roots)
        if inside and target.source.exists() and (not wanted or target.language in wanted):
            yield target


def _as_translated(project: Project, lock: Lock, target: Target) -> Project:
    name = name_of(target.output, lock.path)
    if not (text := lock.text_of(name)):
        return project
    return project.model_copy(
        update=lock.entry(text, name).model_dump(include={"format", "source_language", "bilingual"})
    )


def _judge(status: FileStatus, survey: Survey, anchors: list[str], changed: TermRecord) -> None:
    entry, segments = survey.entry, survey.document.segments
    aim = STAGES.index(entry.aim if entry else "draft")
    for index, segment in enumerate(segments):
        work = survey.inherited.get(index)
        if work is None:
            status.missing += 1
        elif work.outdated or (
            work.translation and work.stage != "human" and changed.departures(segment.text, work.translation)
        ):
            status.stale += 1
        elif work.translation is None or STAGES.index(work.stage) < aim:
            status.unfinished += 1
        else:
            status.current += 1
            status.by_hand += work.stage == "human"
    if survey.present is None:
        status.state = "missing"
    elif status.stale or status.missing:
        status.state = "stale"
    elif status.unfinished:
        status.state = "unfinished"
    elif entry and _would_change(survey, entry, anchors):
        status.state, status.detail = "stale", "the source changed, but the update needs no call"
    else:
        status.state = "current"


def _would_change(survey: Survey, entry: Entry, anchors: list[str]) -> bool:
    segments = survey.document.segments
    works = [survey.inherited[index] for index in range(len(segments))]
    rows = [Row(index, 0, index, segment, 0, works[index]) for index, segment in enumerate(segments)]
    existing = survey.present if survey.reading and survey.reading.by_key else None
    data = survey.document.render(
        translations_of(rows), RenderOptions(anchors, entry.bilingual, existing, survey.dropped)
    )
    now = entry.model_copy(update={"sealed": ""})
    readback.describe(now, segments, works, data, survey.options)
    return (now.sealed, now.end, [(one.trace, one.codes, one.frame) for one in now.lines]) != (
        entry.sealed,
        entry.end,
        [(one.trace, one.codes, one.frame) for one in entry.lines],
    )
