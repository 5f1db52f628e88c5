"""Waits for a person to edit the terms."""

from langgraph.types import interrupt

from glossweave.errors import InputError
from glossweave.job.session import Job
from glossweave.job.texts import glossary_terms
from glossweave.state.graph import Json, State
from glossweave.terms.term import Term


async def approve_terms(job: Job, state: State) -> Json:
    question = {
        "message": "Resume with the edited list of terms, or with true to accept it as it is.",
        "brief": job.record.brief,
        "terms": [term.model_dump(exclude={"origin", "seen"}) for term in job.terms.terms],
    }
    terms = job.terms.terms
    while (answer := interrupt(question)) is not True:
        if isinstance(answer, dict) and isinstance(answer.get("terms"), list):
            job.record.brief, answer = str(answer.get("brief", job.record.brief)), answer["terms"]
        try:
            terms = glossary_terms(answer)
            break
        except (InputError, TypeError) as error:
            question = question | {"message": f"That was not a list of terms ({error})."}
    await job.do(_keep, job, terms)
    return {}


def _keep(job: Job, terms: list[Term]) -> None:
    job.record.approved = True
    job.load(job.rows, terms)
    with job.store.transaction():
        job.store.add_terms(job.id, terms, replace=True)
        job.save(record=True)
