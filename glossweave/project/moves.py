"""Text that has come from another file, or from this one under an earlier name, brings its translation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions
from glossweave.job.inheritance import Trace, histories, text_digest
from glossweave.project import readback
from glossweave.project.files import PIPED, read_bytes
from glossweave.project.lock import Entry, Lock
from glossweave.project.reading import read_entry
from glossweave.project.survey import Survey
from glossweave.store.database import Store
from glossweave.store.records import Work
from glossweave.text.segments import Segment


class _Spare(NamedTuple):
    """A translation whose source text has left its file."""

    trace: Trace
    work_for: Callable[[Segment], Work]
    format: str
    style: str
    memory: str = ""
    output: str = ""


def follow_moves(surveys: Sequence[Survey], lock: Lock, store: Store | None) -> None:
    """`surveys` are of one language."""
    wanted: dict[str, list[tuple[Survey, int]]] = defaultdict(list)
    for survey in surveys:
        for index, segment in enumerate(survey.document.segments):
            work = survey.inherited.get(index)
            if work is None or work.translation is None:
                wanted[text_digest(segment)].append((survey, index))
    if not wanted:
        return
    for spare in (*_in_outputs(surveys, lock, set(wanted)), *_in_store(surveys, lock, store)):
        for survey, index in (places := wanted.get(spare.trace.text, [])):
            segment = survey.document.segments[index]
            if bool(spare.trace.key) != bool(segment.key):
                continue
            work = spare.work_for(segment)
            work = work if spare.format == survey.format else replace(work, as_written="")
            if work.translation is not None and survey.admit({index: work}, spare.style):
                survey.inherited[index], survey.memory = work, survey.memory or spare.memory
                survey.heir_of.add(spare.output)
                places.remove((survey, index))
                break


def _in_outputs(surveys: Sequence[Survey], lock: Lock, wanted: set[str]) -> Iterator[_Spare]:
    options, by_name = surveys[0].options, {survey.name: survey for survey in surveys}
    holders = lock.holders(options.target.tag)
    outputs = {output for text in wanted for output in holders.get(text, ())}
    heads = {output: Entry.head(lock.text_of(output)) for output in outputs}
    for output in sorted(outputs, key=lambda output: (heads[output].moved, output)):  # the newer copy first
        if heads[output].source.startswith(PIPED):
            continue
        with suppress(InputError):  # a file that cannot be read has nothing to give
            entry = lock.entry(lock.text_of(output), output)
            survey = by_name.get(entry.source)
            segments = (
                survey.document.segments if survey else _source(lock, entry.source, entry.format, options)
            )
            if survey and survey.entry == entry and survey.reading:
                reading = survey.reading  # its output may have been renamed too
            else:
                reading = read_entry(entry, read_bytes(lock.place(output)), options, [])
            stayed = Counter(map(text_digest, segments))
            for line, found in zip(entry.lines, reading.segments, strict=True):
                stayed[line.trace.text] -= 1
                if stayed[line.trace.text] < 0:
                    work_for = partial(readback.work_of, line, found, format=entry.format)
                    yield _Spare(line.trace, work_for, entry.format, entry.style, entry.memory, output)


def _source(lock: Lock, name: str, format: str, options: ParseOptions) -> Sequence[Segment]:
    path = lock.place(name)
    return get_format(format).parse(read_bytes(path), options).segments if path.exists() else []


def _in_store(surveys: Sequence[Survey], lock: Lock, store: Store | None) -> Iterator[_Spare]:
    """Work on files that are gone, which their outputs may never have received."""
    if not store:
        return
    gone = defaultdict(list)
    for (_, name), (job, position) in store.latest_documents(surveys[0].options.target.tag).items():
        if not name.startswith((PIPED, "text:")) and not lock.place(name).exists():
            gone[job].append(position)
    for job, positions in gone.items():
        style, by_position = store.required_job(job).recipe["style"], histories(store, job)
        for position in positions:
            for trace, work in zip(by_position[position].traces, by_position[position].works, strict=True):
                yield _Spare(trace, partial(_whatever_the_segment, work), "", style)


def _whatever_the_segment(work: Work, segment: Segment) -> Work:
    return work
