"""Before anything is spent: what a target's source holds, and what earlier work it can keep."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import canonical_format, format_name_of, get_format
from glossweave.formats.base import Document, ParseOptions
from glossweave.job.inheritance import History, histories, key_digest, text_digest
from glossweave.job.rows import naming, parse_options, parse_source
from glossweave.languages import language
from glossweave.project import readback
from glossweave.project.config import Project
from glossweave.project.files import STREAM, name_of, read_if_there
from glossweave.project.lock import Entry, Lock
from glossweave.project.readback import Reading
from glossweave.project.targets import Target
from glossweave.store.database import Store
from glossweave.store.records import HUMAN_REVISED, STAGES, JobRecord, Source, Work


@dataclass(frozen=True)
class Orders:
    """What a command may do to work that exists. Only the command line gives these, never a project file."""

    force: bool = False
    retranslate: bool = False
    adopt: bool = False


@dataclass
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
    from_output: dict[int, Work] = field(default_factory=dict)
    from_store: dict[int, Work] = field(default_factory=dict)
    earlier_job: JobRecord | None = None

    @cached_property
    def inherited(self) -> dict[int, Work]:
        """The output has the last word, but for work of ours that never reached it."""
        unwritten = self.earlier_job is not None and not self.earlier_job.finished
        merged = dict(self.from_store)
        for index, work in self.from_output.items():
            stored = merged.get(index)
            if stored and stored.translation and work.stage == "human":  # the review page shows the change
                work.draft = stored.draft if stored.stage == "human" else stored.translation
            if (
                stored is None
                or work.stage == "human"
                or (HUMAN_REVISED in work.findings and not unwritten and work.outdated)
            ):
                merged[index] = work
            elif work.translation is None:
                merged[index] = stored if stored.translation is not None else work
            elif stored.translation == work.translation:  # the store also knows its draft, notes and warnings
                stage = (
                    max(work.stage, stored.stage, key=STAGES.index) if stored.stage != "human" else work.stage
                )
                merged[index] = replace(
                    stored, stage=stage, declined=sorted({*work.declined, *stored.declined})
                )
            elif not unwritten or stored.translation is None or stored.stage == "human":
                merged[index] = work
        return merged

    @property
    def dropped(self) -> list[str]:
        """A locale file's keys that were written from the source and have left it. Others are a person's."""
        written = (found.key for found in self.reading.segments if found) if self.reading else ()
        return sorted(set(written) - {segment.key for segment in self.document.segments} - {""})

    def require_updatable(self) -> None:
        """Known before any call: the source's text has changed, and an update would undo other edits."""
        if not self.entry or not self.reading:
            return
        edited = readback.frame_edit(self.entry.frames, self.reading, readback.frames_of(self.document))
        written_from = [line.trace.text for line in self.entry.lines]
        if edited is not None and written_from != list(map(text_digest, self.document.segments)):
            raise InputError(f"{self.target.output}: {readback.edited_outside(self.reading, edited)}")


class Surveyor:
    def __init__(self, project: Project, lock: Lock, store: Store | None, orders: Orders) -> None:
        self._project, self._lock, self._store, self._orders = project, lock, store, orders
        self._jobs: dict[str, tuple[JobRecord, dict[int, History]]] = {}

    def survey(self, target: Target, data: bytes) -> Survey:
        project = self._project
        stated = language(project.source_language) if project.source_language else None
        options = parse_options(project, stated, target.language)
        piped = target.source == STREAM
        with naming("standard input" if piped else target.source):
            format = canonical_format(
                project.format
                or format_name_of(target.output if piped and target.output.suffix else target.source)
            )
            document = parse_source(Source(name="", format=format, data=data), options, project)
        name = f"stdin-{digest(data, length=8)}" if piped else name_of(target.source, self._lock.path)
        survey = Survey(target, name, format, data, options, document)
        if get_format(format).holds_both_languages:
            own = readback.read_output(data, format, options, document.segments, [], None).by_key
            survey.from_output = dict(readback.kept_strings(own, document.segments))
        if target.output != STREAM:
            self._read_output(survey)
        self._read_store(survey)
        return survey

    def _read_output(self, survey: Survey) -> None:
        output, orders = survey.target.output, self._orders
        survey.present = read_if_there(output) if output.is_file() else None
        survey.entry = self._entry(survey)
        if not survey.present or (orders.force and orders.retranslate):
            return
        try:
            with naming(output):
                survey.from_output |= self._from_output(survey, survey.present)
        except InputError:
            if not orders.force:
                raise
            survey.reading = None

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
        return self._lock.entry(text, name) if text else None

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
                survey.reading = readback.read_entry(entry, present, survey.options, segments)
            except InputError:
                if not self._orders.adopt:
                    raise
            else:
                if (
                    entry.source != survey.name
                    and (self._lock.path.parent / entry.source).exists()
                    and not self._is_untouched(entry, present, survey.options)
                ):
                    raise InputError(
                        f"it holds hand fixes to the translation of {entry.source}; --force replaces it"
                    )
                return readback.inherit(entry, survey.reading, segments)
        return self._from_foreign_output(survey, present)

    def _from_foreign_output(self, survey: Survey, present: bytes) -> dict[int, Work]:
        segments, keyed = survey.document.segments, get_format(survey.format).read_translations
        not_ours = "it exists and glossweave did not write it; --adopt keeps it, --force replaces it"
        if not keyed and not self._orders.adopt:
            raise InputError(not_ours)
        reading = readback.read_output(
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
        reading = readback.read_entry(entry, present, replace(options, target=language(entry.language)), [])
        ours = reading.digests == [line.written for line in entry.lines]
        return (
            ours
            and readback.frame_edit(entry.frames, reading, entry.frames) is None
            and all(line.stage != "human" for line in entry.lines)
        )

    def _read_store(self, survey: Survey) -> None:
        latest = self._store and self._store.latest_document(survey.target.language.tag, survey.name)
        if self._store and latest:
            job, position = latest
            if job not in self._jobs:
                self._jobs[job] = self._store.required_job(job), histories(self._store, job)
            survey.earlier_job, by_position = self._jobs[job]
            survey.from_store = by_position[position].for_segments(survey.document.segments)
