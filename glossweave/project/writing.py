"""Writing a finished job's files, in an order that a crash at any point leaves sound."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from filelock import FileLock

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.job.creation import Memory, stored_memory
from glossweave.job.roles import Roles
from glossweave.job.rows import whole_segments
from glossweave.project import readback
from glossweave.project.config import Project
from glossweave.project.files import STREAM, name_of, read_if_there, write_atomically
from glossweave.project.lock import Entry, Lock
from glossweave.project.outcome import FileOutcome
from glossweave.project.planning import Plan
from glossweave.project.reading import Reading, edited_outside, frame_edit
from glossweave.project.survey import Survey
from glossweave.store.database import Store, Written
from glossweave.store.records import STAGES, Row, Source


def write_outputs(
    plan: Plan, project: Project, store: Store, inputs: str, *, force: bool
) -> list[FileOutcome]:
    job = plan.job.record.id
    rows = defaultdict(list)
    for row in whole_segments(store.rows(job), plan.language):
        rows[row.document].append(row)
    outcomes, records = [], {}
    for position, survey in enumerate(plan.surveys):
        outcome = planned(survey, plan.job.sources[position])
        outcome.gaps = sum(row.work.translation is None for row in rows[position])
        outcomes.append(outcome)
        data, output = store.output(job, position), survey.target.output
        if output == STREAM:
            write_atomically(output, data)
            outcome.status = "written"
            continue
        entry = _entry(plan, position, project)
        try:
            data = _to_write(survey, entry, rows[position], data, force=force)
        except InputError as error:
            outcome.status, outcome.error = "failed", f"{output}: {error}"
            continue
        written = Written(digest(data), "", entry.dump())
        store.save_written(str(output.absolute()), written)
        outcome.status = "unchanged" if data == survey.present else "written"
        if data != survey.present:
            write_atomically(output, data)
        finished = all(
            line.stage != "gap" and STAGES.index(line.stage) >= STAGES.index(entry.aim)
            for line in entry.lines
        )
        records[output] = written._replace(inputs=inputs if finished else "")
    if records:
        with FileLock(store.folder / "lock-file.guard"):
            lock = Lock(project.lock_file)  # another run may have written it since we read it
            _note_moves(lock, plan, project, records.keys())
            lock.blocks |= {
                ("file", name_of(output, lock.path)): one.entry for output, one in records.items()
            }
            lock.set_memory(
                plan.language.tag, plan.memory_name, _shared(stored_memory(store, job), plan, lock)
            )
            lock.save()
    with store.transaction():
        for output, written in records.items():
            store.save_written(str(output.absolute()), written)
        record = store.required_job(job)
        for survey, outcome in zip(plan.surveys, outcomes, strict=True):
            if outcome.status != "failed":
                record.undelivered.pop(survey.name, None)
        store.save_job(record)
    return outcomes


def _note_moves(lock: Lock, plan: Plan, project: Project, written: Collection[Path]) -> None:
    surveys = [survey for survey in plan.surveys if survey.target.output in written]
    for output in {output for survey in surveys for output in survey.heir_of}:
        if text := lock.text_of(output):
            entry = lock.entry(text, output)
            entry.moved = not lock.place(entry.source).exists()
            lock.blocks["file", output] = entry.dump()
    for survey in surveys:
        if survey.entry:
            lock.blocks.pop(("file", survey.renamed_from), None)
    for output in lock.orphans(project.paths, plan.language.tag):
        if not lock.place(output).exists():
            lock.blocks.pop(("file", output), None)


def _shared(memory: Memory, plan: Plan, lock: Lock) -> Memory:
    """A run on some of the files that share a record leaves the others their terms."""
    tag, names = plan.language.tag, {survey.name for survey in plan.surveys}
    others = (
        lock.text_of(output)
        for (source, to), outputs in lock.translations.items()
        if to == tag and source not in names and lock.place(source).exists()
        for output in outputs
    )
    earlier = lock.memory(tag, plan.memory_name)
    if not earlier or all(Entry.head(text).memory != plan.memory_name for text in others if text):
        return memory
    terms = {term.source: term for term in (*earlier.terms, *memory.terms)}
    return memory.model_copy(update={"terms": list(terms.values())})


def planned(survey: Survey, source: Source) -> FileOutcome:
    return FileOutcome.of(
        survey.target,
        "planned",
        segments=len(survey.document.segments),
        reused=source.reused,
        by_hand=sum(work.stage == "human" for work in source.inherited.values()),
    )


def _entry(plan: Plan, position: int, project: Project) -> Entry:
    survey = plan.surveys[position]
    return Entry(
        source=survey.name,
        language=plan.language.tag,
        format=survey.format,
        memory=plan.memory_name,
        source_language=plan.job.record.stated_source,
        style=project.style,
        aim=Roles(project).final_stage,
        anchors=plan.job.sources[position].linked_anchors,
        bilingual=project.bilingual,
    )


def _lost_key(survey: Survey, theirs: Reading, ours: Reading) -> str | None:
    """A person's string that a locale file could not carry over. Gettext keeps those as obsolete entries."""
    if survey.format == "po":
        return None
    keys = {*survey.dropped, *(segment.key for segment in (*survey.document.segments, *ours.by_key.values()))}
    texts = {segment.text for segment in ours.by_key.values()}  # an array's items may have moved
    return next(
        (one.key for one in theirs.by_key.values() if one.key not in keys and one.text not in texts), None
    )


def _to_write(survey: Survey, entry: Entry, rows: list[Row], data: bytes, *, force: bool) -> bytes:
    """Fills in the entry. Where we have nothing to change, a file that a person touched keeps its bytes."""
    output = survey.target.output
    if output.is_file() and read_if_there(output) != survey.present:
        raise InputError("it changed while the job ran, so it was left alone; run the command again")
    ours = readback.describe(
        entry, survey.document.segments, [row.work for row in rows], data, survey.options
    )
    theirs = survey.reading
    if not theirs or survey.present is None or force:
        return data
    if lost := _lost_key(survey, theirs, ours):
        raise InputError(
            f"its translation of {lost!r} has no place in the source's structure; --force drops it"
        )
    written = survey.entry.frames if survey.entry else ours.frames
    if (edited := frame_edit(written, theirs, ours.frames)) is None:
        return data
    if (ours.digests, ours.frames) == (theirs.digests, written):
        return survey.present
    raise InputError(edited_outside(theirs, edited))
