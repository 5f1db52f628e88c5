"""Closes a chunk: its gist joins the lane's summary, and the lane's state is cleared for the next."""

from glossweave.job.context import readable
from glossweave.job.judging import keep_drafts
from glossweave.job.session import Job
from glossweave.job.summaries import Gist, merge
from glossweave.state.graph import Json, Lane

_EXCERPT_CHARACTERS = 300


async def merge_summary(job: Job, state: Lane) -> Json:
    await job.do(keep_drafts, job, state["draft"])
    job.unfinished -= set(map(int, state["source"]))
    summary, gists, every = state.get("summary", {}), state.get("gists", []), job.settings.summary_every
    if every and state["draft"] and job.roles.model("summary"):
        gists = [*gists, state["gist"] or _excerpt(state)]
    unmerged = [summary, *gists] if summary else gists
    if state["chunk"] == state["last_chunk"]:
        await job.do(job.store.save_gists, state["chunk"], unmerged)  # for the last merge, of all lanes
    elif every and len(gists) >= every:
        summary, gists = await merge(job, unmerged), []
    cleared: Json = {"source": {}, "draft": {}, "notes": {}, "context": {}}
    return cleared | {"chunk": state["chunk"] + 1, "summary": summary, "gists": gists}


def _excerpt(state: Lane) -> Gist:
    longest = max(state["draft"], key=lambda id: len(state["source"][id]))
    source, target = readable(state["source"][longest]), readable(state["draft"][longest])
    share = min(1, _EXCERPT_CHARACTERS / max(len(source), len(target), 1))
    return {
        "excerpt": "",
        "source": source[: round(len(source) * share)],
        "target": target[: round(len(target) * share)],
    }
