"""Shares the unfinished rows out among lanes."""

from glossweave.job.chunking import plan
from glossweave.job.session import Job
from glossweave.state.graph import Json, State


async def chunk(job: Job, state: State) -> Json:
    return {"lanes": await job.do(_store_plan, job)}


def _store_plan(job: Job) -> list[list[int]]:
    lanes = plan([job.rows[number] for number in sorted(job.unfinished)], job.settings)
    with job.store.transaction():
        ids = [job.store.add_chunks(job.id, chunks) for chunks in lanes]
    return [[chunks[0], chunks[-1]] for chunks in ids if chunks]
