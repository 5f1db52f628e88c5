"""Running on from a lane's checkpoint, as Studio does after an edit.

LangGraph forks the top graph too, which gives every lane a new namespace, so each would start afresh and
the edit would be lost. The checkpoint that was asked for is still named in the config.
"""

from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot

from glossweave.state.graph import Lane

_STEPS_PER_CHUNK = 100  # far more than a chunk can take, repairs included


def forked_lane(config: RunnableConfig) -> RunnableConfig | None:
    """The address of the lane checkpoint that this run was asked to start from, if any."""
    configurable = config.get("configurable", {})
    own = configurable.get("checkpoint_ns", "")
    for namespace, id in configurable.get("checkpoint_map", {}).items():
        if namespace != own and namespace.rpartition("|")[2].startswith("lane:"):
            return {"configurable": configurable | {"checkpoint_ns": namespace, "checkpoint_id": id}}
    return None


def way_in(
    start: Lane, fork: RunnableConfig | None, forked: StateSnapshot | None
) -> tuple[Lane | None, RunnableConfig]:
    """A lane's input and config. Only the lane that was forked goes on from the fork."""
    config: RunnableConfig = {
        "recursion_limit": _STEPS_PER_CHUNK * (start["last_chunk"] - start["first_chunk"] + 1)
    }
    if fork and forked and forked.values.get("first_chunk") == start["first_chunk"]:
        return None, config | fork
    return start, config
