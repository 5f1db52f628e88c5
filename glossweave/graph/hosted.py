"""The runs of a graph inside a host or a server, where any worker may run any step."""

import asyncio
import math
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic
from typing import Any
from uuid import uuid4

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from glossweave.digests import digest
from glossweave.errors import Stopped
from glossweave.formats.base import Document
from glossweave.graph import ownership
from glossweave.graph.edits import seal
from glossweave.graph.options import RunOptions, options_in
from glossweave.graph.ownership import Step
from glossweave.graph.session import Session
from glossweave.models.gateway import Gateway
from glossweave.models.roster import Roster
from glossweave.run.run import Run
from glossweave.setup import Setup
from glossweave.state.graph import Input, Json, Lane, State
from glossweave.store.archive import Archive, SavedRun, scope_key
from glossweave.store.base import Store
from glossweave.store.choice import expire, open_store
from glossweave.store.database import FolderStore

_KEPT_IN_MEMORY = 600  # seconds for which a run waits for its next step
_TURN = 10  # seconds between two steps, after which an equal request stops waiting for the run


@dataclass
class _Loaded:
    session: Session
    request: str  # equal for runs that could share their work
    loop: asyncio.AbstractEventLoop
    idle_since: float = 0


@dataclass
class _Visit:
    """A step that is under way. The lanes of a run share one."""

    loading: asyncio.Task[_Loaded]
    users: int = 0
    failed: bool = False


@dataclass(frozen=True)
class _Caller:
    """What the host's runtime gives a step."""

    step: Step
    options: RunOptions
    ignored: list[str]
    store: BaseStore | bool
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)


class HostedSessions:
    """A run stays in memory between its steps, and is read again if another worker has had it since."""

    def __init__(self, setup: Setup, scope: str | None, store: BaseStore | bool, *, has_model: bool) -> None:
        self._has_model = has_model
        self._setup, self._scope, self._store = setup, scope, store
        self._gateway = Gateway(setup.settings)
        self._visits: dict[tuple[str, Step], _Visit] = {}
        self._idle: dict[str, _Loaded] = {}
        self._turns: dict[str, float] = {}  # until when each request is taken care of
        self._lock = threading.Lock()

    @asynccontextmanager
    async def at_node(self, name: str, state: State) -> AsyncIterator[Session]:
        caller = self._caller(name)
        load = self._start if name == "parse" else self._resume
        async with self._visiting(state.get("run", ""), caller, lambda: load(caller, state)) as session:
            yield session

    @asynccontextmanager
    async def at_lane(self, state: Lane, forked: Lane | None) -> AsyncIterator[Session]:
        caller = self._caller("lane")
        address: Any = {**state, "run": forked["run"]} if forked else state  # a fork may have been forked
        async with self._visiting(
            state.get("run", ""), caller, lambda: self._resume(caller, address, forked=forked is not None)
        ) as session:
            yield session

    def _caller(self, node: str) -> _Caller:
        runtime: Any = get_runtime()
        where = runtime.execution_info
        options, ignored = options_in(runtime.context, has_model=self._has_model, scope=self._scope)
        store = runtime.store if self._store is True and runtime.store is not None else self._store
        return _Caller(Step(node, str(where.thread_id or ""), where.checkpoint_id), options, ignored, store)

    @asynccontextmanager
    async def _visiting(self, run: str, caller: _Caller, load: Callable[[], Any]) -> AsyncIterator[Session]:
        key = run, caller.step
        if key not in self._visits:
            self._visits[key] = _Visit(asyncio.create_task(load()))
        visit = self._visits[key]
        visit.users += 1
        try:
            yield (await asyncio.shield(visit.loading)).session
        except BaseException:
            visit.failed = True
            raise
        finally:
            visit.users -= 1
            if not visit.users:
                del self._visits[key]
                if visit.loading.done():
                    await self._leave(visit)
                else:
                    visit.loading.cancel()

    async def _leave(self, visit: _Visit) -> None:
        if visit.loading.cancelled() or visit.loading.exception():
            return
        loaded = visit.loading.result()
        run = loaded.session.run
        if visit.failed or run.record.finished:
            self._turns.pop(loaded.request, None)
            await run.roster.close()
        else:
            loaded.idle_since, self._turns[loaded.request] = monotonic(), monotonic() + _TURN
            self._idle[run.record.id] = loaded

    async def _start(self, caller: _Caller, state: State) -> _Loaded:
        setup, chosen = ownership.setup_for(self._setup, caller.options)
        setup = setup.configured(get_config())
        scope = scope_key(caller.options.scope, caller.step.thread)
        inputs = {name: value for name, value in seal(state).items() if name in Input.model_fields}
        request = uuid4().hex if setup.settings.approve_terms else digest(scope, inputs, chosen)

        def load() -> _Loaded:
            archive = Archive(self._store_for(caller), scope)
            if isinstance(archive.store, FolderStore) and not setup.settings.work_dir:
                expire(archive.store)
            saved, plan = ownership.start(
                caller.step, state, setup, archive, retranslate=caller.options.retranslate
            )
            session = self._session(saved, setup, chosen, plan.documents)
            for check, messages in (("history", plan.notes), ("options", caller.ignored)):
                for message in messages:
                    session.run.warn(check, message)
            return _Loaded(session, request, caller.loop)

        self._close_forgotten()
        while not self._take_turn(request):  # noqa: ASYNC110 - the run ahead may be on another event loop
            await asyncio.sleep(0.05)
        try:
            return await asyncio.to_thread(load)
        except BaseException:
            self._turns.pop(request, None)
            raise

    async def _resume(self, caller: _Caller, state: State, *, forked: bool = False) -> _Loaded:
        if "options" not in state:
            raise Stopped("an earlier release paused this thread: send its input again")
        setup = ownership.setup_again(self._setup, caller.options, state["options"]).configured(get_config())
        idle = self._idle.pop(state["run"], None)

        def load() -> _Loaded:
            store = idle.session.run.saved.store if idle and self._store is False else self._store_for(caller)
            saved, edits = ownership.find(
                caller.step, state, setup, Archive(store, state["scope"]), forked=forked
            )
            if idle and idle.loop is caller.loop and _is_up_to_date(idle.session.run, saved):
                idle.session.run.record.steps = saved.record.steps
                idle.session.run.save(record=True)
                return idle
            session = self._session(saved, setup.changed(**saved.record.recipe), state["options"])
            ownership.take_in(edits, state, session.run)
            return _Loaded(session, uuid4().hex, caller.loop)

        loaded = None
        try:
            loaded = await asyncio.to_thread(load)
            self._turns[loaded.request] = math.inf
            return loaded
        finally:
            if idle and idle is not loaded:
                self._close(idle)

    def _session(
        self, saved: SavedRun, setup: Setup, chosen: Json, documents: Sequence[Document] = ()
    ) -> Session:
        saved.record.holder = uuid4().hex
        saved.save(record=True)
        return Session(Run(saved, Roster(setup, self._gateway), documents), chosen)

    def _store_for(self, caller: _Caller) -> Store:
        return self._folder if caller.store is True else open_store(caller.store, None)

    @cached_property
    def _folder(self) -> Store:
        return open_store(True, self._setup.settings.work_dir)

    def _take_turn(self, request: str) -> bool:
        """An equal request of the same scope waits for the one under way, and then finds its work done."""
        with self._lock:
            if self._turns.get(request, 0) > monotonic():
                return False
            self._turns[request] = math.inf
            return True

    def _close_forgotten(self) -> None:
        for id, loaded in self._idle.copy().items():
            forgotten = loaded.idle_since < monotonic() - _KEPT_IN_MEMORY
            if forgotten and self._idle.pop(id, None) is not None:
                self._close(loaded)

    def _close(self, loaded: _Loaded) -> None:
        self._turns.pop(loaded.request, None)
        if loaded.loop.is_running():
            asyncio.run_coroutine_threadsafe(loaded.session.run.roster.close(), loaded.loop)


def _is_up_to_date(run: Run, saved: SavedRun) -> bool:
    return (run.record.id, run.record.holder) == (saved.record.id, saved.record.holder)
