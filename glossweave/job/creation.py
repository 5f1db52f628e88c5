"""Making a job. The same request gives the same id, which is how it resumes."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from glossweave.digests import digest
from glossweave.settings import Settings
from glossweave.state.results import Summary
from glossweave.store.database import Store
from glossweave.store.records import JobRecord, NewJob, Source
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text.languages import Language, language, optional_language


class Memory(BaseModel):
    """What earlier jobs on the same documents decided."""

    brief: str = ""
    terms: list[Term] = []
    summary: Summary = Summary()


def new_job(
    sources: list[Source],
    settings: Settings,
    source: Language | None,
    target: Language,
    *,
    glossary: Sequence[Term],
    memory: Memory,
    examples: Sequence[tuple[str, str]] = (),
    salt: object = None,
    **details: Any,
) -> NewJob:
    """`salt` is whatever else decides the result. `details` go into the record."""
    recipe, stated = settings.recipe(), source.tag if source else None
    contents = (part for one in sources for part in (one.name, one.format, one.data, one.linked_anchors))
    entries = [term.model_dump_json() for term in glossary]
    record = JobRecord(
        id=digest(stated, target.tag, recipe, entries, list(examples), salt, *contents),
        source=stated,
        stated_source=stated,
        target=target.tag,
        recipe=recipe,
        brief=memory.brief,
        summary=memory.summary,
        **details,
    )
    # An entry that has left the glossary is no longer the user's word, but the text still holds to it.
    listed = {term.source for term in glossary}
    earlier = [
        term.model_copy(update={"origin": "prepass"}) if term.origin == "glossary" else term
        for term in memory.terms
        if term.source not in listed
    ]
    return NewJob(record, sources, [*glossary, *earlier], list(examples))


def start(store: Store, job: NewJob) -> str:
    """Even a fresh start resumes, if that is what was interrupted."""
    stored = store.job(job.record.id)
    store.add_job(job, replace=job.record.afresh and stored is not None and stored.finished)
    return job.record.id


def stored_record(store: Store, job: JobRecord) -> TermRecord:
    return TermRecord(store.terms(job.id), optional_language(job.source), language(job.target))


def stored_memory(store: Store, id: str) -> Memory:
    job = store.required_job(id)
    return Memory(brief=job.brief, terms=stored_record(store, job).terms, summary=job.summary)


def changed_entries(
    glossary: Sequence[Term], memory: Memory, source: Language | None, target: Language
) -> TermRecord:
    """The glossary entries that earlier work did not know in this form."""
    known = {(term.source, term.target) for term in memory.terms}
    return TermRecord((term for term in glossary if (term.source, term.target) not in known), source, target)
