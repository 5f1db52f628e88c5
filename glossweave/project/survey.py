"""Before anything is spent: what a target's source holds, and what earlier work it can keep."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import canonical_format, format_name_of, get_format
from glossweave.formats.base import Document, ParseOptions
from glossweave.job.inheritance import History, histories, key_digest, merged, text_digest
from glossweave.job.rows import naming, parse_options, parse_source
from glossweave.models.calls import BUILT_IN
from glossweave.project import readback
from glossweave.project.config import Project
from glossweave.project.files import PIPED, STREAM, name_of, read_bytes, read_if_there
from glossweave.project.lock import Entry, Lock
from glossweave.project.reading import (
    Reading,
    edited_outside,
    frame_edit,
    frames_of,
    read_entry,
    read_output,
    salvage,
)
from glossweave.project.targets import Target
from glossweave.store.database import Store
from glossweave.store.records import JobRecord, Source, Work
from glossweave.text.languages import language, optional_language

_STYLELESS = ("", *BUILT_IN)


@dataclass(frozen=True)
class Orders:
    """What a command may do to work that exists. Only the command line gives these, never a project file."""

    force: bool = False
    retranslate: bool = False
    adopt: bool = False


@dataclass(eq=False)
class Survey:
    target: Target
    name: str
    format: str
    data: bytes
    options: ParseOptions
    document: Document
    present: bytes | None = None  # the output as it stands
    entry: Entry | None = None
    reading: Reading | None = None
    renamed_from: str = ""  # the output's name in the lock file, if it had another
    heir_of: set[str] = field(default_factory=set)  # outputs that text has moved here from
    inherited: dict[int, Work] = field(default_factory=dict)
    style: str | None = None  # in which a chat model wrote what is inherited
    memory: str = ""  # the name of the brief and terms that go with it
    earlier_job: JobRecord | None = None

    @cached_property
    def basis(self) -> str:
        return digest(self.entry and self.entry.dump(), length=12)

    @property
    def unwritten(self) -> bool:
        """The work folder is ahead of the output: its job set out from this very entry and wrote nothing."""
        return self.earlier_job is not None and self.earlier_job.undelivered.get(self.name) == self.basis

    def admit(self, works: dict[int, Work], style: str) -> dict[int, Work]:
        """Styles are never mixed. The first one found is the file's."""
        styled = {index for index, work in works.items() if work.translation and work.model not in _STYLELESS}
        if styled and self.style is None:
            self.style = style
        return {index: work for index, work in works.items() if index not in styled or style == self.style}

    @property
    def dropped(self) -> list[str]:
        """A locale file's keys that were written from the source and have left it. Others are a person's."""
        written = (found.key for found in self.reading.segments if found) if self.reading else ()
        return sorted(set(written) - {segment.key for segment in self.document.segments} - {""})

    def require_updatable(self) -> None:
        """Known before any call: the source's text has changed, and an update would undo other edits."""
        if not self.entry or not self.reading:
            return
        edited = frame_edit(self.entry.frames, self.reading, frames_of(self.document))
        written_from = [line.trace.text for line in self.entry.lines]
        if edited is not None and written_from != list(map(text_digest, self.document.segments)):
            raise InputError(f"{self.target.output}: {edited_outside(self.reading, edited)}")


class Surveyor:
    def __init__(self, project: Project, lock: Lock, store: Store | None, orders: Orders) -> None:
        self._project, self._lock, self._store, self._orders = project, lock, store, orders
        self._jobs: dict[str, tuple[JobRecord, dict[int, History]]] = {}

    def survey(self, target: Target, data: bytes) -> Survey:
        project = self._project
        stated = optional_language(project.source_language)
        options = parse_options(project, stated, target.language)
        piped = target.source == STREAM
        with naming("standard input" if piped else target.source):
            format = canonical_format(
                project.format
                or format_name_of(target.output if piped and target.output.suffix else target.source)
            )
            document = parse_source(Source(name="", format=format, data=data), options, project)
        name = f"{PIPED}{digest(data, length=8)}" if piped else name_of(target.source, self._lock.path)
        survey = Survey(target, name, format, data, options, document)
        if get_format(format).holds_both_languages:
            own = read_output(data, format, options, document.segments, [], None).by_key
            survey.inherited = dict(readback.kept_strings(own, document.segments))
        if target.output != STREAM:
            self._read_output(survey)
        if project.bilingual or not survey.reading:
            self._read_other_outputs(survey)
        self._read_store(survey)
        return survey

    def _read_output(self, survey: Survey) -> None:
        output, orders = survey.target.output, self._orders
        survey.present = read_if_there(output) if output.is_file() else None
        survey.entry = entry = self._entry(survey)
        if entry and (entry.source, entry.language) == (survey.name, survey.target.language.tag):
            survey.memory = entry.memory
        if not survey.present or (orders.force and orders.retranslate):
            return
        try:
            with naming(output):
                works = self._from_output(survey, survey.present)
        except InputError:
            if not orders.force:
                raise
            survey.reading = None
        else:
            survey.inherited |= survey.admit(works, survey.entry.style if survey.entry else "")

    def _entry(self, survey: Survey) -> Entry | None:
        name = name_of(survey.target.output, self._lock.path)
        text = self._lock.text_of(name)
        written = self._store.written(str(survey.target.output.absolute())) if self._store else None
        # A run may have been killed between writing the output and the lock file.
        if (
            written
            and survey.present
            and (not text or (not written.inputs and written.digest == digest(survey.present)))
        ):
            text = written.entry
        if not text and survey.present:
            survey.renamed_from = self._former_name(survey)
            text = self._lock.text_of(survey.renamed_from)
        return self._lock.entry(text, name) if text else None

    def _former_name(self, survey: Survey) -> str:
        """An output that is gone, and that translated most of this source."""
        holders, texts = self._lock.holders(survey.target.language.tag), survey.document.segments
        shared = Counter(output for text in set(map(text_digest, texts)) for output in holders.get(text, ()))
        likely = (output for output, count in shared.most_common() if 2 * count > len(texts))
        return next((output for output in likely if not self._lock.place(output).exists()), "")

    def _read_other_outputs(self, survey: Survey) -> None:
        """The plain translation of the same source, wherever it was written. Hand fixes are made there."""
        lock, segments = self._lock, survey.document.segments
        for output in lock.translations.get((survey.name, survey.target.language.tag), ()):
            if output == name_of(survey.target.output, lock.path):
                continue
            with suppress(InputError):  # it is not this run's file, so it does not stop it
                entry = lock.entry(lock.text_of(output), output)
                if entry.format != survey.format or (entry.sealed and survey.inherited):
                    continue
                reading = read_entry(entry, read_bytes(lock.place(output)), survey.options, segments)
                works = readback.inherit(entry, reading, segments)
                if survey.style not in (None, entry.style):  # it was translated anew in another style
                    survey.inherited, survey.style = {}, None
                survey.inherited = merged(survey.admit(works, entry.style), survey.inherited, ahead=False)
                survey.memory = entry.memory

    def _from_output(self, survey: Survey, present: bytes) -> dict[int, Work]:
        entry, segments = survey.entry, survey.document.segments
        if entry and (entry.language, entry.format) != (survey.target.language.tag, survey.format):
            if not self._is_untouched(entry, present, survey.options):
                raise InputError(
                    f"it holds hand fixes to another translation ({entry.language}); --force replaces it"
                )
            survey.entry = None
            return {}
        if entry:
            try:
                survey.reading = read_entry(entry, present, survey.options, segments)
            except InputError:
                if not self._orders.adopt and not self._orders.force:
                    raise
                if not self._orders.adopt:
                    return readback.inherit(entry, salvage(entry, present, survey.options), segments)
            else:
                if (
                    entry.source != survey.name
                    and self._lock.place(entry.source).exists()
                    and not self._is_untouched(entry, present, survey.options)
                ):
                    raise InputError(
                        f"it holds hand fixes to the translation of {entry.source}; --force replaces it"
                    )
                survey.memory = entry.memory
                return readback.inherit(entry, survey.reading, segments)
        return self._from_foreign_output(survey, present)

    def _from_foreign_output(self, survey: Survey, present: bytes) -> dict[int, Work]:
        segments, keyed = survey.document.segments, get_format(survey.format).read_translations
        not_ours = "it exists and glossweave did not write it; --adopt keeps it, --force replaces it"
        if not keyed and not self._orders.adopt:
            raise InputError(not_ours)
        reading = read_output(
            present, survey.format, survey.options, segments, [], [s.layout for s in segments]
        )
        if keyed:
            keys = {key_digest(segment.key, segment.form) for segment in segments}
            if reading.by_key and keys.isdisjoint(reading.by_key):
                raise InputError("it exists, and has none of the source's keys; --force replaces it")
            survey.entry, survey.reading = None, reading
            return dict(readback.kept_strings(reading.by_key, segments))
        adopted = readback.adopt(reading, segments, survey.format)
        survey.entry, survey.reading = None, reading
        return adopted

    def _is_untouched(self, entry: Entry, present: bytes, options: ParseOptions) -> bool:
        reading = read_entry(entry, present, replace(options, target=language(entry.language)), [])
        ours = reading.digests == [line.written for line in entry.lines]
        return (
            ours
            and frame_edit(entry.frames, reading, entry.frames) is None
            and all(line.stage != "human" for line in entry.lines)
        )

    def _read_store(self, survey: Survey) -> None:
        latest = self._store and self._store.latest_document(survey.target.language.tag, survey.name)
        if self._store and latest:
            job, position = latest
            if job not in self._jobs:
                self._jobs[job] = self._store.required_job(job), histories(self._store, job)
            survey.earlier_job, by_position = self._jobs[job]
            stored = by_position[position].for_segments(survey.document.segments)
            stored = survey.admit(stored, survey.earlier_job.recipe["style"])
            survey.inherited = merged(survey.inherited, stored, ahead=survey.unwritten)
