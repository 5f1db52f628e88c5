"""The terms of some files: those on record if they are translated, else the pre-pass's."""

import asyncio
from contextlib import closing, suppress
from dataclasses import replace

from glossweave.errors import InputError, Stopped
from glossweave.graph.runner import run_job
from glossweave.job.creation import stored_record
from glossweave.job.roles import Roles
from glossweave.models.gateway import Gateway
from glossweave.project.commands import targets_of
from glossweave.project.config import Project
from glossweave.project.files import STREAM, name_of, read_bytes
from glossweave.project.lock import Entry, Lock
from glossweave.project.planning import Plan, make_plan
from glossweave.project.running import working
from glossweave.project.survey import Orders, Surveyor
from glossweave.project.watcher import Watcher
from glossweave.state.graph import Json
from glossweave.store.database import Store
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term


class _Proposed(Stopped):
    """The job has come to the approval of its terms, which is as far as it is meant to go."""


def find_terms(project: Project, watcher: Watcher) -> list[Term]:
    project = project.with_model().model_copy(update={"approve_terms": True, "prepass": True})
    lock, orders = Lock(project.lock_file), Orders()
    with closing(Store(project.folder)) as store:
        surveyor, surveys = Surveyor(project, lock, store, Orders(force=True)), []
        for target in targets_of(project, watcher):
            outputs = lock.translations.get((name_of(target.source, lock.path), target.language.tag))
            output = (
                lock.place(max(outputs, key=lambda name: not Entry.head(lock.text_of(name)).sealed))
                if outputs
                else STREAM
            )
            surveys.append(surveyor.survey(replace(target, output=output), read_bytes(target.source)))
        style = next((survey.style for survey in surveys if survey.style is not None), "")
        plan = make_plan(
            surveys, project.model_copy(update={"style": project.style or style}), lock, store, orders
        )
        if not plan.needs_drafts or (plan.job.terms and not Roles(project).model("prepass")):
            return TermRecord(plan.job.terms, surveys[0].options.source, plan.language).terms
        if not Roles(project).model("prepass"):
            raise InputError(
                "finding terms needs a chat model: set OPENAI_API_KEY, or give --base-url and --model"
            )
        asyncio.run(_prepass(plan, project, store, watcher))
        record = store.required_job(plan.job.record.id)
        if not record.prepared:
            raise Stopped(record.problems[-1].message)
        for problem in record.problems:
            watcher.note(problem.message)
        return stored_record(store, record).terms


async def _prepass(plan: Plan, project: Project, store: Store, watcher: Watcher) -> None:
    async def stop(question: Json, asked_before: bool) -> object:
        raise _Proposed

    async with working([plan], Gateway(project, {}), store, watcher) as workspace:
        with suppress(_Proposed):
            await run_job(workspace, plan.job.record.id, watcher.progress, stop)
