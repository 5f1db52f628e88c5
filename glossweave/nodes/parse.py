"""Turns the job's documents into rows."""

from glossweave.job.documents import documents_of
from glossweave.job.rows import language_of, make_rows
from glossweave.job.session import Job
from glossweave.models.local import require_pair
from glossweave.state.graph import Json, State
from glossweave.terms.record import TermRecord


async def parse(job: Job, state: State) -> Json:
    if not job.record.parsed:
        await job.do(_read, job)
    if job.settings.model == "local" and any(map(job.needs_draft, job.rows)):
        await job.do(require_pair, job.source, job.target)
    job.record.problems, job.record.finished = [] if job.record.finished else job.record.problems, False
    await job.do(job.save, record=True)
    return {"job": job.id}


def _read(job: Job) -> None:
    documents = documents_of(job)
    texts = [segment.text for document in documents for segment in document.segments]
    spoken = job.source or language_of(documents)
    rows = make_rows(job.sources, documents, job.settings, spoken)

    # A glossary may be far larger than the text's use of it.
    terms = job.store.terms(job.id)
    glossary = TermRecord((term for term in terms if term.origin == "glossary"), spoken, job.target)
    used = {term.source for text in texts for term in glossary.find(text)}
    terms = [term for term in terms if term.origin != "glossary" or term.source in used]

    job.record.source, job.record.parsed = spoken.tag if spoken else None, True
    job.load(rows, terms)
    with job.store.transaction():
        job.store.add_terms(job.id, terms, replace=True)
        job.save(rows, record=True)
