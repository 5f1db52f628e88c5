"""Records how the chunk rendered names and terms. The first rendering on record wins."""

from collections.abc import Sequence

from glossweave import prompts
from glossweave.job.asking import consult
from glossweave.job.session import Job
from glossweave.models.calls import Request
from glossweave.state.graph import Json, Lane
from glossweave.store.records import Row
from glossweave.terms.term import Term


async def extract_entities(job: Job, state: Lane) -> Json:
    if not job.settings.learn_terms:
        return {}
    if state["new_terms"] is None:
        offered = await _ask(job, state)
    else:
        offered = [Term.model_validate(term) for term in state["new_terms"]]
    pairs = [(state["source"][id], draft) for id, draft in state["draft"].items()]
    if offered:
        await job.do(lambda: job.learn([t for term in offered if (t := job.terms.validated(term, pairs))]))
    return {}


async def _ask(job: Job, state: Lane) -> list[Term]:
    drafts, names = state["draft"], state["new_names"]
    if not job.roles.model("entities") or await job.do(lambda: all(name in job.terms for name in names)):
        return []
    holders = await job.do(_shortest_holders, job, job.rows_of(drafts), names)

    def build(part: Sequence[Row], lean: bool) -> Request:
        task = []
        for id, row in enumerate(part, 1):
            task += [
                prompts.element("s", row.segment.text, id=id),
                prompts.element("t", drafts[str(row.number)], id=id),
            ]
        return job.request("entities", task, room=200 + 60 * len(names), names=", ".join(names))

    answers = await consult(job, "entities", holders, build) if holders else []
    job.asked_names.update(names)
    for answer in answers:
        if answer.failure:
            job.warn("entities", f"some names were not recorded: {answer.failure}")
    return [term for answer in answers for term in answer.parsed.terms("learnt")]


def _shortest_holders(job: Job, rows: Sequence[Row], names: Sequence[str]) -> list[Row]:
    """One pair for each name is enough to see its rendering."""
    holders: dict[str, int] = {}
    for row in sorted(rows, key=lambda row: -row.tokens):
        holders |= {
            name.source: row.number for name in job.names.find(row.segment.text) if name.source in names
        }
    return [job.rows[number] for number in sorted(set(holders.values()))]
