"""The whole graph: parse, pre-pass, chunk, lanes side by side, reconcile, assemble."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, Literal

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import Send

from glossweave.errors import GlossweaveError
from glossweave.graph.bridge import both_ways, entered
from glossweave.graph.forks import forked_lane, way_in
from glossweave.graph.lane import build_lane
from glossweave.job.session import Job
from glossweave.job.texts import start_text_job
from glossweave.job.workspace import Workspace
from glossweave.nodes.approve_terms import approve_terms
from glossweave.nodes.assemble import assemble
from glossweave.nodes.chunk import chunk
from glossweave.nodes.parse import parse
from glossweave.nodes.prepass import prepass
from glossweave.nodes.reconcile import reconcile
from glossweave.state.graph import Input, JobId, Json, Lane, Output, RunOptions, State

_ENDS: tuple[Literal["first_chunk", "last_chunk"], ...] = ("first_chunk", "last_chunk")


def after_prepass(state: State) -> Literal["approve_terms", "chunk"]:
    return "approve_terms" if state["awaits_approval"] else "chunk"


def to_lanes(state: State) -> list[Send] | Literal["reconcile"]:
    lanes = [
        Lane(job=state["job"], chunk=first, first_chunk=first, last_chunk=last)
        for first, last in state["lanes"]
    ]
    return [Send("lane", lane) for lane in lanes] or "reconcile"


def build(
    workspace: Workspace, input_schema: type[Input] | type[JobId]
) -> StateGraph[State, RunOptions, Any, Output]:
    """Hosts give it a text. Our own runner stores the job first, and gives it the id."""
    graph = StateGraph(State, RunOptions, input_schema=input_schema, output_schema=Output)
    for node in (parse, prepass, approve_terms, chunk):
        graph.add_node(
            node.__name__, _with_job(workspace, node, starts=node is parse and input_schema is Input)
        )
    graph.add_node("lane", _lane(workspace), input_schema=Lane)
    for node in (reconcile, assemble):
        graph.add_node(node.__name__, _with_job(workspace, node))
    graph.add_edge(START, "parse")
    graph.add_edge("parse", "prepass")
    graph.add_conditional_edges("prepass", after_prepass)
    graph.add_edge("approve_terms", "chunk")
    graph.add_conditional_edges("chunk", to_lanes, ["lane", "reconcile"])
    graph.add_edge("lane", "reconcile")
    graph.add_edge("reconcile", "assemble")
    graph.add_edge("assemble", END)
    return graph


def _with_job(
    workspace: Workspace, node: Callable[[Job, State], Awaitable[Json]], *, starts: bool = False
) -> Runnable[Any, Json]:
    async def run(state: State) -> Json:
        if starts:
            context = get_runtime().context  # a host's own, if we are its subgraph
            options = context if isinstance(context, RunOptions) else RunOptions()
            id = await asyncio.to_thread(start_text_job, workspace, state, options)
        else:
            id = state["job"]
        async with workspace.using(id) as job, job.turns.on():
            job.emit = get_stream_writer()
            update = await node(job, state)
            job.report(node.__name__)
        if node is assemble:
            await workspace.release(id)
        return update

    return both_ways(node.__name__, run)


def _lane(workspace: Workspace) -> Runnable[Any, Json]:
    """Written both ways, since a host's checkpointer may have only one of them."""
    lane = build_lane(workspace)

    def run(state: Lane, config: RunnableConfig) -> Json:
        fork = forked_lane(config)
        with entered(_among_lanes(workspace, state)):
            lane.invoke(*way_in(state, fork, lane.get_state(fork) if fork else None))
        return {}

    async def arun(state: Lane, config: RunnableConfig) -> Json:
        fork = forked_lane(config)
        async with _among_lanes(workspace, state):
            await lane.ainvoke(*way_in(state, fork, await lane.aget_state(fork) if fork else None))
        return {}

    return RunnableLambda(run, afunc=arun, name="lane")


@asynccontextmanager
async def _among_lanes(workspace: Workspace, state: Lane) -> AsyncIterator[None]:
    async with workspace.using(state["job"]) as job:
        first, last = [await job.do(job.store.chunk, job.id, state[end]) for end in _ENDS]
        try:
            async with job.turns.on(range(first[0], last[-1] + 1)):
                job.emit = get_stream_writer()  # the top graph's, so that progress needs no `subgraphs=True`
                yield
        except GlossweaveError as error:
            # Raising at once would cancel the other lanes, and with them calls that are already paid for.
            job.gateway.traffic.stop(error)
            await job.turns.all_ended()
            raise
