"""A lane translates its stretch of the job chunk by chunk."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

from langchain_core.runnables import Runnable
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from glossweave.graph.bridge import both_ways
from glossweave.job.session import Job
from glossweave.job.workspace import Workspace
from glossweave.models.traffic import urgency
from glossweave.nodes.check import check
from glossweave.nodes.extract_entities import extract_entities
from glossweave.nodes.improve import improve
from glossweave.nodes.merge_summary import merge_summary
from glossweave.nodes.recall import recall
from glossweave.nodes.reflect import reflect
from glossweave.nodes.translate import translate
from glossweave.state.graph import Json, Lane

_NODES = (recall, translate, check, reflect, improve, extract_entities, merge_summary)


def after_check(state: Lane) -> Literal["translate", "reflect", "extract_entities"]:
    if state["failed"] and state["attempt"] is not None:
        return "translate"
    return "reflect" if state["review"] else "extract_entities"


def after_reflect(state: Lane) -> Literal["improve", "extract_entities"]:
    return "improve" if state["notes"] else "extract_entities"


def after_chunk(state: Lane) -> Literal["recall", "__end__"]:
    return "recall" if state["chunk"] <= state["last_chunk"] else "__end__"


def build_lane(workspace: Workspace) -> CompiledStateGraph[Lane, None, Lane, Lane]:
    def with_job(node: Callable[[Job, Lane], Awaitable[Json]]) -> Runnable[Any, Json]:
        async def run(state: Lane) -> Json:
            async with workspace.using(state["job"]) as job:
                urgency.set(state["last_chunk"] - state["chunk"] - _NODES.index(node) / len(_NODES))
                update = await node(job, state)
                job.report(node.__name__)
            return update

        return both_ways(node.__name__, run)

    lane = StateGraph(Lane)
    for node in _NODES:
        lane.add_node(node.__name__, with_job(node))
    lane.add_edge(START, "recall")
    lane.add_edge("recall", "translate")
    lane.add_edge("translate", "check")
    lane.add_conditional_edges("check", after_check)
    lane.add_conditional_edges("reflect", after_reflect)
    lane.add_edge("improve", "extract_entities")
    lane.add_edge("extract_entities", "merge_summary")
    lane.add_conditional_edges("merge_summary", after_chunk)
    return lane.compile(name="lane")
