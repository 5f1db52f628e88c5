"""Brings every segment in line with the final term record, by minimal edits. Also the last summary merge."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from glossweave import prompts
from glossweave.job.asking import Answer, all_of, consult
from glossweave.job.judging import errors, findings_on
from glossweave.job.session import Job
from glossweave.job.summaries import merge
from glossweave.memory.edits import apply_edit
from glossweave.memory.terms import Term
from glossweave.models.calls import Request
from glossweave.prompts import replies
from glossweave.state.graph import Json, State
from glossweave.state.results import Summary
from glossweave.store.records import Row

_ROUNDS = 2
_FEWEST_TOKENS = 600  # in a request, unless there is no more to ask


class _Case(NamedTuple):
    row: Row
    terms: list[Term]


async def reconcile(job: Job, state: State) -> Json:
    await all_of([_settle_terms(job), _join_summaries(job)])
    return {}


async def _settle_terms(job: Job) -> None:
    if not job.settings.reconcile or not job.roles.model("reconcile"):
        return
    rows: Iterable[Row] = job.rows
    for number in range(job.record.reconciled_rounds, _ROUNDS):
        cases = await job.do(_cases, job, rows)

        def build(part: Sequence[_Case], lean: bool, attempt: int = 2 * number) -> Request:
            task = []
            for id, (row, terms) in enumerate(part, 1):
                task += [prompts.source(id, row.segment), prompts.element("t", row.work.translation, id=id)]
                task += [prompts.term(term.model_dump()) for term in terms]
            return job.request(
                "reconcile", task, room=200 + sum(100 + row.tokens for row, _ in part), attempt=attempt
            )

        answers = await all_of(consult(job, "reconcile", batch, build) for batch in _batches(job, cases))
        # Nothing changes until all have answered, so that a resumed round asks the same and pays nothing.
        await job.do(_apply, job, list(chain(*answers)), number + 1)
        rows = [case.row for case in cases]


def _cases(job: Job, rows: Iterable[Row]) -> list[_Case]:
    ours = (row for row in rows if row.work.stage != "human" and row.work.model != "pseudo")
    return [_Case(row, terms) for row in ours if (terms := _departed(job, row))]


def _departed(job: Job, row: Row) -> list[Term]:
    if row.work.translation is None:
        return []
    terms = (departure.term for departure in job.terms.departures(row.segment.text, row.work.translation))
    return [term for term in terms if term.enforced and term.target not in row.work.declined]


def _batches(job: Job, cases: Sequence[_Case]) -> list[list[_Case]]:
    """Requests of at most a chunk's size, whatever the concurrency, which a resume may change."""
    total = sum(case.row.tokens for case in cases)
    size = min(max(total / 8, _FEWEST_TOKENS), job.settings.chunk_tokens)
    batches: list[list[_Case]] = []
    filled = size
    for case in cases:
        if filled >= size:
            batches.append([])
            filled = 0
        batches[-1].append(case)
        filled += case.row.tokens
    return batches


def _apply(job: Job, answers: Sequence[Answer[_Case]], rounds: int) -> None:
    for answer in answers:
        edits = list(answer.parsed.edits())
        kept = answer.parsed.by_id("keep")
        if answer.failure:
            job.warn("reconcile", f"some departures from the terms were not corrected: {answer.failure}")
        for id, case in enumerate(answer.items, 1):
            own = [edit for edit in edits if edit.id == id]
            _edit(job, case, own)
            if (id in kept and not own) or (rounds == _ROUNDS and not answer.failure):
                case.row.work.declined += [term.target for term in _departed(job, case.row)]
    job.record.reconciled_rounds = rounds
    job.save((case.row for answer in answers for case in answer.items), record=True)


def _edit(job: Job, case: _Case, edits: Sequence[replies.Edit]) -> None:
    row = case.row
    source = row.segment.text
    text = before = row.work.translation or ""
    for edit in edits:
        old, new = replies.tagged(edit.old, source), replies.tagged(edit.new, source)
        tries = (apply_edit(text, old, new, term, job.terms, source) for term in case.terms)
        text = next(filter(None, tries), text)
    if text != before and not errors(findings_on(job, [row.segment], [text])[0]):
        row.work.draft, row.work.translation = row.work.draft or before, text


async def _join_summaries(job: Job) -> None:
    gists = await job.do(job.store.take_gists, job.id)
    earlier = job.record.summary.model_dump(exclude_defaults=True)
    if len(gists) > 1:
        job.record.summary = Summary(**await merge(job, [earlier, *gists] if earlier else gists))
    elif gists and not earlier and "excerpt" not in gists[0]:
        job.record.summary = Summary(**gists[0])
    await job.do(_forget_gists, job)


def _forget_gists(job: Job) -> None:
    with job.store.transaction():
        job.store.take_gists(job.id, remove=True)
        job.save(record=True)
