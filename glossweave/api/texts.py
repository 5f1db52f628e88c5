"""Translating a string, by a function or by a graph, and deleting what that stored."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from filelock import AsyncFileLock
from langchain_core.runnables import Runnable, RunnableConfig, ensure_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore
from langgraph.types import Checkpointer

from glossweave.checks.own import OwnCheck
from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.graph.bridge import blocking
from glossweave.graph.build import build
from glossweave.graph.hosted import HostedSessions
from glossweave.graph.options import RunOptions
from glossweave.graph.runner import run_to_end
from glossweave.history.strings import Text, plan_string
from glossweave.models.roster import Roster
from glossweave.run.run import Run
from glossweave.settings import Settings
from glossweave.setup import Setup
from glossweave.state.graph import Input, Output, Progress, State
from glossweave.state.results import IncompleteTranslation, Result
from glossweave.store.archive import Archive, SavedRun, scope_key
from glossweave.store.choice import open_store
from glossweave.store.database import FolderStore
from glossweave.terms.term import Term

Model = str | Runnable[Any, Any]
Glossary = Mapping[str, Any] | Sequence[Term | Mapping[str, Any] | Path | str] | Path | str

_MOST_LANES = 10_000
_at_work: dict[str, object] = {}  # the documents that this process is translating into a host's store


def build_graph(
    model: Model | None = None,
    *,
    scope: str | None = None,
    store: BaseStore | bool = True,
    checkpointer: Checkpointer = None,
    checks: Sequence[OwnCheck] = (),
    **settings: Any,
) -> CompiledStateGraph[State, RunOptions, Input, Output]:
    """The translator as a graph. As a subgraph, or when served, it uses its host's checkpointer and store.

    `model`, `prepass_model`, `reviewer_model` and `fallback_models` take names or LangChain chat models.
    """
    sessions = HostedSessions(
        Setup.load(checks=checks, model=model, **settings), scope, store, has_model=model is not None
    )
    graph = build(sessions).compile(checkpointer, name="glossweave")
    # Under `invoke`, each lane holds a thread, and LangGraph would allow only a few.
    return graph.with_config(max_concurrency=_MOST_LANES)


async def atranslate(
    text: str,
    to: str,
    *,
    source: str | None = None,
    format: str = "text",
    glossary: Glossary | None = None,
    model: Model | None = None,
    name: str | None = None,
    scope: str | None = None,
    store: BaseStore | bool = True,
    checks: Sequence[OwnCheck] = (),
    allow_gaps: bool = False,
    retranslate: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    config: RunnableConfig | None = None,
    **settings: Any,
) -> Result:
    """Translate `text`. Calling again resumes, and costs nothing once it is complete.

    With a `name`, an edited text pays only for what changed since the last text of that name.
    Raises `IncompleteTranslation` if segments are left untranslated, unless `allow_gaps`.
    """
    setup = await asyncio.to_thread(lambda: Setup.load(checks=checks, model=model, **settings).changed())
    setup = setup.configured(ensure_config(config))
    given, roster = Text(text, to, source, format, glossary, name), Roster(setup)

    def begin(archive: Archive) -> tuple[Run, list[SavedRun]]:
        plan, earlier = plan_string(given, setup, archive, retranslate=retranslate)
        run = Run(plan.begin(archive, alone=archive.folder is not None), roster, plan.documents)
        for note in plan.notes:
            run.warn("history", note)
        # Outside a work folder there is no guard, so an unfinished run may still be at work.
        ended = (old for old in earlier if archive.folder or old.record.finished)
        return run, [old for old in ended if not old.record.thread and old.record.id != run.record.id]

    async with AsyncExitStack() as stack:
        stack.push_async_callback(roster.close)
        archive = await stack.enter_async_context(_archive(store, setup.settings, scope_key(scope)))
        # A second call on the same document waits, and then finds the work done.
        document = digest(archive.scope, name or text, to)
        if archive.folder:
            await stack.enter_async_context(AsyncFileLock(archive.folder / f"text-{document[:3]}.guard"))
        elif store:
            await stack.enter_async_context(_alone_with(document))
        run, replaced = await asyncio.to_thread(begin, archive)
        result = await run_to_end(run, on_progress, config=config)
        await asyncio.to_thread(archive.drop, [old.record.id for old in replaced])
    if not result.complete and not allow_gaps:
        raise IncompleteTranslation(
            result, [problem for problem in result.problems if problem.severity == "error"]
        )
    return result


async def aforget(
    scope: str | None = None,
    *,
    thread: str | None = None,
    store: BaseStore | bool = True,
    work_dir: Path | str | None = None,
) -> int:
    """Delete the stored texts of a scope, or of a thread that named none. Returns how many runs that was."""
    if not scope and not thread:
        raise InputError('name a `scope` or a `thread`; texts that had neither are in the scope "default"')
    async with _archive(
        store, Settings.load(work_dir=work_dir), scope_key(scope, str(thread or ""))
    ) as archive:
        return await asyncio.to_thread(archive.clear)


translate, forget = blocking(atranslate), blocking(aforget)


@asynccontextmanager
async def _archive(store: BaseStore | bool, settings: Settings, scope: str) -> AsyncIterator[Archive]:
    opened = await asyncio.to_thread(open_store, store, settings.work_dir)
    try:
        yield Archive(opened, scope)
    finally:
        if isinstance(opened, FolderStore):
            await asyncio.to_thread(opened.close)


@asynccontextmanager
async def _alone_with(document: str) -> AsyncIterator[None]:
    mine = object()
    while _at_work.setdefault(document, mine) is not mine:  # noqa: ASYNC110 - the other may be on another loop
        await asyncio.sleep(0.05)
    try:
        yield
    finally:
        del _at_work[document]
