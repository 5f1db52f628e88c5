"""Translating files. Whatever can go wrong without a model is found out before one is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.models.local import require_pair
from glossweave.project.config import Project
from glossweave.project.files import STREAM, name_of, read_bytes, require_writable
from glossweave.project.lock import Lock
from glossweave.project.outcome import FileOutcome, Outcome
from glossweave.project.planning import Plan, make_plan, path_for
from glossweave.project.survey import Orders, Survey, Surveyor
from glossweave.project.targets import Target, find_targets
from glossweave.project.watcher import Watcher
from glossweave.store.database import DATABASE_NAME, Store
from glossweave.text.languages import Language, language


def translate_project(
    project: Project, orders: Orders, watcher: Watcher, *, dry_run: bool = False
) -> Outcome:
    named, project = project.model, project.with_model()
    outcome = Outcome()
    targets = targets_of(project, watcher)
    with ExitStack() as stack:
        store = existing_store(project) if dry_run else Store(project.folder)
        if store:
            stack.callback(store.close)
        if store and not dry_run:
            if any(target.output != STREAM for target in targets):
                require_writable(project.lock_file)
            for tag in sorted({target.language.tag for target in targets}):
                _take_turn(stack, store, tag, watcher)
        work = _Preparation(project, orders, store, outcome).plans(targets)
        failed = [file for file in outcome.files if file.status == "failed"]
        if len(failed) == len(targets):
            raise InputError("\n".join(dict.fromkeys(file.error for file in failed)))
        for note in dict.fromkeys(note for plan, _ in work for note in plan.notes):
            watcher.note(note)
        if project.model == "local" and any(plan.needs_drafts for plan, _ in work):
            for plan, _ in work:
                if plan.needs_drafts:
                    require_pair(plan.source, plan.language)
            watcher.note(
                f"{'' if named else 'no OPENAI_API_KEY, so '}using the built-in local model: draft quality"
            )
        if work:
            from glossweave.project import running  # LangGraph, which a run with nothing to do never loads

            if dry_run or store is None:
                running.rehearse([plan for plan, _ in work], project, outcome)
            else:
                running.run(work, project, store, orders, watcher, outcome)
    if outcome.languages:
        _note_orphans(project, watcher, [one.language for one in outcome.languages])
    if not outcome.exit_code and any(file.gaps or file.status == "failed" for file in outcome.files):
        outcome.exit_code = 2 if all(file.status == "failed" for file in outcome.files) else 3
    return outcome


def _note_orphans(project: Project, watcher: Watcher, tags: list[str]) -> None:
    lock = Lock(project.lock_file)
    if left := [lock.place(output) for tag in tags for output in lock.orphans(project.paths, tag)]:
        watcher.note(f"{len(left)} translation(s) like {left[0]} have no source any more, and were left")


def targets_of(project: Project, watcher: Watcher) -> list[Target]:
    lock, notes = Lock(project.lock_file), list[str]()
    side_files = [
        path_for(setting, language(to)) for setting in (project.glossary, project.tmx) for to in project.to
    ]
    not_sources = [*map(lock.place, lock.outputs), *filter(None, side_files)]
    targets = find_targets(project, not_sources, notes)
    for note in notes:
        watcher.note(note)
    return targets


def existing_store(project: Project) -> Store | None:
    return Store(project.folder) if (project.folder / DATABASE_NAME).exists() else None


def _take_turn(stack: ExitStack, store: Store, tag: str, watcher: Watcher) -> None:
    guard = FileLock(store.folder / f"language-{tag}.guard")
    try:
        stack.enter_context(guard.acquire(timeout=0))
    except Timeout:
        watcher.note(f"waiting for another run into {tag} in {store.folder}")
        stack.enter_context(guard)


class _Preparation:
    def __init__(self, project: Project, orders: Orders, store: Store | None, outcome: Outcome) -> None:
        self._project, self._orders, self._store, self._outcome = project, orders, store, outcome
        self._lock = Lock(project.lock_file)
        self._sources: dict[Path, bytes] = {}

    def plans(self, targets: Iterable[Target]) -> list[tuple[Plan, str]]:
        """For each language with work to do, its plan and the digest of its inputs."""
        by_language: dict[Language, list[Target]] = defaultdict(list)
        for target in targets:
            with self._apart(target):
                if target.source not in self._sources:
                    self._sources[target.source] = read_bytes(target.source)
                by_language[target.language].append(target)
        redone, work = self._redone(by_language), []
        for to, group in by_language.items():
            inputs = self._inputs(to, group)
            orders = Orders(force=self._orders.force) if to in redone else self._orders
            if not orders.retranslate and all(self._is_current(target, inputs) for target in group):
                self._outcome.files += [self._unchanged(target) for target in group]
            elif surveys := self._surveys(group, orders):
                work.append((make_plan(surveys, self._project, self._lock, self._store, orders), inputs))
        return work

    def _redone(self, by_language: dict[Language, list[Target]]) -> set[Language]:
        """The languages that this very --retranslate finished, if it stopped before the others."""
        store, finished = self._store, {}
        for to, group in by_language.items() if self._orders.retranslate else ():
            latest = store and store.latest_document(to.tag, name_of(group[0].source, self._lock.path))
            job = store.required_job(latest[0]) if store and latest else None
            if job and job.afresh and job.recipe == self._project.recipe():
                finished[to] = job.finished
        return set() if all(finished.values()) else {to for to in finished if finished[to]}

    def _surveys(self, targets: list[Target], orders: Orders) -> list[Survey]:
        surveyor, surveys = Surveyor(self._project, self._lock, self._store, orders), []
        for target in targets:
            with self._apart(target):
                if target.output != STREAM:
                    require_writable(target.output)
                survey = surveyor.survey(target, self._sources[target.source])
                if not orders.force:
                    survey.require_updatable()
                surveys.append(survey)
        return surveys

    @contextmanager
    def _apart(self, target: Target) -> Iterator[None]:
        """One bad file does not stop the others."""
        try:
            yield
        except InputError as error:
            self._outcome.files.append(FileOutcome.of(target, "failed", error=str(error)))

    def _inputs(self, to: Language, targets: list[Target]) -> str:
        project = self._project
        side_files = [
            read_bytes(path) for setting in (project.glossary, project.tmx) if (path := path_for(setting, to))
        ]
        sources = (part for target in targets for part in (str(target.source), self._sources[target.source]))
        return digest(
            version("glossweave"),
            to.tag,
            project.recipe(),
            project.source_language,
            project.format,
            *side_files,
            *sources,
        )

    def _is_current(self, target: Target, inputs: str) -> bool:
        written = (
            self._store and target.output.is_file() and self._store.written(str(target.output.absolute()))
        )
        # A bilingual file also follows the plain one.
        if not written or self._project.bilingual or written.inputs != inputs:
            return False
        entry = self._lock.text_of(name_of(target.output, self._lock.path))
        return (written.digest, written.entry) == (digest(read_bytes(target.output)), entry)

    def _unchanged(self, target: Target) -> FileOutcome:
        segments = self._lock.text_of(name_of(target.output, self._lock.path)).count("\n") - 1
        return FileOutcome.of(target, "unchanged", segments=segments, reused=segments)
