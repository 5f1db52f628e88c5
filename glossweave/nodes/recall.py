"""Loads the next chunk, and gathers what it gets to see."""

from glossweave.job.context import Surroundings, likest_sentence
from glossweave.job.retrievers import retrieve
from glossweave.job.session import Job
from glossweave.memory.retrieval import Pair
from glossweave.models import prices
from glossweave.models.calls import BUILT_IN
from glossweave.state.graph import Context, Json, Lane
from glossweave.store.records import Row
from glossweave.text.tokens import count_tokens

_GISTS_SHOWN = 4
_CROWDING = 0.15


async def recall(job: Job, state: Lane) -> Json:
    if job.gateway.traffic.stopped:
        raise job.gateway.traffic.stopped
    update, text, earlier = await job.do(_load, job, state)
    similar = await retrieve(job, text, earlier)
    update["context"]["similar"] = await job.do(
        lambda: [likest_sentence(job, pair, text) for pair in similar]
    )
    return update


def _load(job: Job, state: Lane) -> tuple[Json, str, list[Pair]]:
    rows = [job.rows[number] for number in job.store.chunk(job.id, state["chunk"])]
    rows = [row for row in rows if job.needs_draft(row) or job.needs_review(row)]
    update: Json = {
        "source": {str(row.number): row.segment.text for row in rows},
        "draft": {str(row.number): row.work.translation for row in rows if not job.needs_draft(row)},
        # A review that was paid for before the run stopped.
        "notes": {
            str(row.number): row.work.note for row in rows if row.work.note and row.work.stage == "draft"
        },
        "review": [str(row.number) for row in rows if _is_for_review(job, row)],
        "failed": {},
        "attempt": job.roles.next_try(0),
        "new_terms": None,
        "new_names": [],
        "gist": {},
        "context": Context(),
    }
    if not rows or (not job.roles.model("improve") and not job.settings.fallback_models):
        return update, "", []
    around = Surroundings(job, rows, job.store.chunk(job.id, state["first_chunk"])[0])
    context = around.context()
    _mind_the_window(job, context)
    context["summary"] = _summary(job, state)
    found = (name.source for name in job.names.find(around.text))
    names = [name for name in found if name not in job.terms and name not in job.asked_names]
    earlier = around.earlier_pairs() if job.settings.retrieval_count else []
    return update | {"context": context, "new_names": names}, around.text, earlier


def _is_for_review(job: Job, row: Row) -> bool:
    """A chat model revises an old translation minimally, and that stands. A built-in one drafts it anew."""
    if row.work.outdated:
        return job.settings.model in BUILT_IN and job.roles.final_stage != "draft"
    return job.needs_review(row)


def _mind_the_window(job: Job, context: Context) -> None:
    window = prices.context_window(job.settings.model, job.settings)
    if window and sum(count_tokens(side) for pair in context["recent"] for side in pair) > window * _CROWDING:
        advice = (
            f"lower rollover_pairs or rollover_share, or set rollover_tokens to {int(window * _CROWDING)}"
        )
        job.warn("rollover", f"short-term memory takes over {_CROWDING:.0%} of the context window: {advice}")


def _summary(job: Job, state: Lane) -> dict[str, str]:
    if not job.settings.summary_every:
        return {}
    gists = [gist for gist in state.get("gists", []) if "excerpt" not in gist][-_GISTS_SHOWN:]
    parts = [state.get("summary") or job.record.summary.model_dump(), *gists]
    return {side: " ".join(filter(None, (part.get(side) for part in parts))) for side in ("source", "target")}
