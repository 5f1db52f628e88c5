"""Shares the unfinished rows out among lanes."""

from glossweave.run.chunking import plan
from glossweave.run.run import Run
from glossweave.state.graph import Json, State


async def chunk(run: Run, state: State) -> Json:
    return {"lanes": await run.do(_store_plan, run)}


def _store_plan(run: Run) -> list[list[int]]:
    """Store the chunks. Returns the first and the last one of each lane."""
    run.chunks, lanes = [], []
    for chunks in filter(None, plan([run.rows[number] for number in sorted(run.unfinished)], run.settings)):
        lanes.append([len(run.chunks), len(run.chunks) + len(chunks) - 1])
        run.chunks += chunks
    run.saved.save_note("chunks", run.chunks)
    return lanes
