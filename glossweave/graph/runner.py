"""Runs a stored job under our own SQLite checkpointer, from wherever it stopped."""

import asyncio
import contextvars
import sqlite3
from collections.abc import Awaitable, Callable
from typing import Any

import aiosqlite
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command

from glossweave.errors import Stopped
from glossweave.graph.build import build
from glossweave.job.workspace import Workspace
from glossweave.state.graph import JobId, Json, Progress
from glossweave.state.results import Result
from glossweave.store.folder import checkpoint_file, guard, remove_checkpoints

# Gets the interrupt's question and whether it was asked before. Returns the answer, or raises `Stopped`.
Approver = Callable[[Json, bool], Awaitable[object]]


async def run_job(
    workspace: Workspace,
    id: str,
    on_progress: Callable[[Progress], None] | None = None,
    approver: Approver | None = None,
) -> Result:
    # Called from a host's node or tool, it would otherwise take on the host's thread and checkpointer.
    work = _guarded(workspace, id, on_progress or (lambda event: None), approver)
    return await asyncio.create_task(work, context=contextvars.Context())


async def _guarded(
    workspace: Workspace, id: str, on_progress: Callable[[Progress], None], approver: Approver | None
) -> Result:
    folder = workspace.store.folder
    async with guard(folder, id):
        try:
            async with aiosqlite.connect(checkpoint_file(folder, id)) as connection:
                await connection.execute("pragma synchronous=normal")
                result = await _run(workspace, id, AsyncSqliteSaver(connection), on_progress, approver)
        except sqlite3.Error as error:
            raise Stopped(f"cannot write to the work folder {folder}: {error}") from None
        finally:
            await workspace.release(id)
        if not workspace.settings.keep_checkpoints:
            await asyncio.to_thread(remove_checkpoints, folder, [id])
    return result


async def _run(
    workspace: Workspace,
    id: str,
    saver: AsyncSqliteSaver,
    on_progress: Callable[[Progress], None],
    approver: Approver | None,
) -> Result:
    graph = build(workspace, JobId).compile(checkpointer=saver)
    config: RunnableConfig = {"configurable": {"thread_id": id}}
    snapshot = await graph.aget_state(config)
    async with workspace.using(id) as job:
        # A pre-pass that failed along with everything else gets another chance.
        under_way = snapshot.next and (snapshot.interrupts or job.record.prepared or job.usage.calls)
    given: Any = None if under_way else JobId(job=id)
    asked_before = bool(snapshot.interrupts)
    while True:
        if snapshot.interrupts:
            if approver is None:
                raise Stopped(
                    "the terms await approval, which needs the command line, Studio or a host graph"
                )
            given = Command(resume=await approver(snapshot.interrupts[0].value, asked_before))
        async for event in graph.astream(given, config, stream_mode="custom", durability="sync"):
            on_progress(event)  # type: ignore[arg-type]
        snapshot, asked_before = await graph.aget_state(config), False
        if not snapshot.interrupts:
            return Result.model_validate(snapshot.values)
