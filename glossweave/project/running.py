"""Running the planned jobs, all languages side by side under one gateway."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from glossweave.errors import GlossweaveError, Interrupted, Stopped
from glossweave.graph.runner import Approver, run_job
from glossweave.job.asking import all_of
from glossweave.job.creation import start, stored_record
from glossweave.job.workspace import Workspace
from glossweave.models.calls import BUILT_IN
from glossweave.models.gateway import Gateway
from glossweave.models.rehearsal import RehearsalGateway
from glossweave.project.config import Project
from glossweave.project.files import write_atomically
from glossweave.project.outcome import Conflict, LanguageOutcome, Outcome
from glossweave.project.planning import Plan
from glossweave.project.survey import Orders
from glossweave.project.watcher import Watcher
from glossweave.project.writing import planned, write_outputs
from glossweave.state.graph import Json
from glossweave.state.results import Result
from glossweave.store.database import Store
from glossweave.store.folder import remove_job_files
from glossweave.terms.glossary import glossary_bytes, read_glossary
from glossweave.terms.term import Term


def run(
    work: Sequence[tuple[Plan, str]],
    project: Project,
    store: Store,
    orders: Orders,
    watcher: Watcher,
    outcome: Outcome,
) -> None:
    async def one_language(workspace: Workspace, plan: Plan, inputs: str) -> None:
        id = plan.job.record.id
        try:
            result = await run_job(workspace, id, watcher.progress, _approver(plan, store, watcher))
        except GlossweaveError:
            outcome.usage.include(await asyncio.to_thread(store.usage, id))
            raise
        outcome.usage.include(result.usage)
        await asyncio.to_thread(finish, plan, inputs, result)

    def finish(plan: Plan, inputs: str, result: Result) -> None:
        record = store.required_job(plan.job.record.id)
        # A step that failed is tried again by the next run.
        inputs = "" if any(problem.check == "reconcile" for problem in record.problems) else inputs
        outcome.files += write_outputs(plan, project, store, inputs, force=orders.force)
        conflicts = stored_record(store, record).conflicts
        outcome.languages.append(
            LanguageOutcome(
                language=plan.language.tag,
                conflicts=[
                    Conflict(source=kept.source, kept=kept.target, rival=rival.target)
                    for kept, rival in conflicts
                ],
                term_mentions=record.term_mentions,
                term_departures=record.term_departures,
                **result.model_dump(include={"problems", "terms", "summary"}),
            )
        )
        if record.approved:
            _terms_file(plan, store).unlink(missing_ok=True)
        remove_job_files(store.folder, store.drop_superseded_jobs(record))

    async def all_languages() -> None:
        async with working([plan for plan, _ in work], Gateway(project, {}), store, watcher) as workspace:
            await all_of(one_language(workspace, plan, inputs) for plan, inputs in work)

    try:
        asyncio.run(all_languages())
    except GlossweaveError as error:
        if not isinstance(error, Stopped) and not outcome.languages:
            raise
        outcome.stopped, outcome.exit_code = str(error), max(error.exit_code, 3)


@asynccontextmanager
async def working(
    plans: Sequence[Plan], gateway: Gateway, store: Store, watcher: Watcher
) -> AsyncIterator[Workspace]:
    loop = asyncio.get_running_loop()
    jobs = [start(store, plan.job) for plan in plans]
    gateway.traffic.spent_before = store.open_outlay(gateway.run, jobs)

    def interrupt() -> None:
        loop.call_soon_threadsafe(gateway.traffic.stop, Interrupted("interrupted"))

    workspace = Workspace(gateway.settings, store=store, gateway=gateway)
    workspace.parsed = {plan.job.record.id: [one.document for one in plan.surveys] for plan in plans}
    watcher.interruptible(interrupt)
    try:
        yield workspace
    finally:
        watcher.interruptible(None)
        await gateway.close()


def rehearse(plans: Sequence[Plan], project: Project, outcome: Outcome) -> None:
    for plan in plans:
        outcome.files += map(planned, plan.surveys, plan.job.sources)
    if project.model in BUILT_IN and not project.reviewer_model:
        return
    # The built-in drafts cost nothing, so the quickest of them plays both.
    changes = {"approve_terms": False, "model": "pseudo" if project.model == "local" else project.model}

    async def all_languages(store: Store) -> None:
        gateway = RehearsalGateway(project.model_copy(update=changes))
        async with working(plans, gateway, store, Watcher()) as workspace:
            for result in await all_of(run_job(workspace, plan.job.record.id) for plan in plans):
                outcome.usage.include(result.usage)
        outcome.seconds = gateway.seconds(outcome.usage.input_tokens + outcome.usage.output_tokens)

    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        asyncio.run(all_languages(store))


def _terms_file(plan: Plan, store: Store) -> Path:
    return store.folder / f"terms.{plan.language.tag}.csv"


def _approver(plan: Plan, store: Store, watcher: Watcher) -> Approver:
    path, source = _terms_file(plan, store), plan.surveys[0].options.source

    def approve(question: Json, asked_before: bool) -> Json:
        if not asked_before or not path.exists():
            # The job may have changed while a person was editing its terms.
            edited = read_glossary(path, source, plan.language) if path.exists() else []
            proposed = map(Term.model_validate, question["terms"])
            terms = list({term.source: term for term in (*proposed, *edited)}.values())
            write_atomically(path, glossary_bytes(terms, ".csv", source, plan.language))
            if not watcher.wait_for_edit(path):
                raise Stopped(f"the terms await your approval: edit {path} as you like")
        return {"terms": [term.model_dump() for term in read_glossary(path, source, plan.language)]}

    return lambda question, asked_before: asyncio.to_thread(approve, question, asked_before)
