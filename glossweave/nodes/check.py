"""Keeps the drafts that pass the checks, and sends the others round again."""

from collections import defaultdict
from collections.abc import Sequence

from glossweave.checks import Finding
from glossweave.job.chunking import together
from glossweave.job.drafting import Candidate
from glossweave.job.judging import LOSSES, MERGED, errors, findings_on, learn_ratio, set_findings, swallowers
from glossweave.job.session import Job
from glossweave.models.calls import BUILT_IN
from glossweave.state.graph import Json, Lane
from glossweave.store.records import Row
from glossweave.text import markup

_WITH_ITS_FORMS = Finding("missing", "error", "Another form of this string failed.")


async def check(job: Job, state: Lane) -> Json:
    return await job.do(_check, job, state)


def _check(job: Job, state: Lane) -> Json:
    drafts, attempt = dict(state["draft"]), state["attempt"]
    tried = {int(id): Candidate(text=drafts.get(id), **how) for id, how in state["unchecked"].items()}
    rows = job.rows_of(state["unchecked"])
    failed = {}
    if rows and attempt is not None:
        model = job.roles.tries[attempt].model
        verdicts = _verdicts(job, rows, tried, model)
        for row in rows:
            if faults := errors(verdicts[row.number]):
                failed[str(row.number)] = " ".join(fault.message for fault in faults[:2])
                drafts.pop(str(row.number), None)
                untried = faults[0].message in job.roles.abandoned.values()
                if row.work.translation is None and not (untried and row.work.findings):
                    set_findings(row, faults)
            else:
                _accept(job, row, drafts[str(row.number)], verdicts[row.number], model)
        learn_ratio(job, rows)
        job.save(rows)
        # Each such failure has already had the gateway's retries, so only the last way is worth a try.
        hopeless = all(tried[int(id)].failure == "provider" for id in failed)
        attempt = job.roles.next_try(max(attempt + 1, job.roles.last_try(model) if hopeless else 0))
    update: Json = {"draft": drafts, "failed": failed, "attempt": attempt, "unchecked": {}}
    if failed and attempt is not None:
        return update
    return update | {"review": _due_for_review(job, [id for id in state["review"] if id in drafts], state)}


def _verdicts(
    job: Job, rows: Sequence[Row], tried: dict[int, Candidate], model: str
) -> dict[int, list[Finding]]:
    by_request = defaultdict(list)
    for row in rows:
        by_request[tried[row.number].request].append(row)
    verdicts: dict[int, list[Finding]] = {}
    for batch in by_request.values():
        verdicts |= _on_one_reply(job, batch, [tried[row.number] for row in batch], model)
    for forms in together(rows):
        if any(errors(verdicts[row.number]) for row in forms):
            verdicts |= {row.number: [_WITH_ITS_FORMS] for row in forms if not errors(verdicts[row.number])}
    return verdicts


def _on_one_reply(
    job: Job, rows: Sequence[Row], candidates: Sequence[Candidate], model: str
) -> dict[int, list[Finding]]:
    sources, texts = [row.segment.text for row in rows], [candidate.text for candidate in candidates]
    found = findings_on(job, [row.segment for row in rows], texts)
    if failures := sum(bool(errors(findings)) for findings in found):
        job.roles.score(model, failures=failures)
    changed = (
        markup.plain(text or "") != markup.plain(source) for source, text in zip(sources, texts, strict=True)
    )
    job.roles.score(model, clean_segments=sum(new and not f for new, f in zip(changed, found, strict=True)))

    for findings, candidate in zip(found, candidates, strict=True):
        if candidate.text is None and candidate.failure:
            findings[:] = [Finding(candidate.failure, "error", candidate.detail)]
        if candidate.doubt:
            findings.append(Finding("doubt", "warning", candidate.doubt))
    lost = {n for n, findings in enumerate(found) if any(f.check in LOSSES for f in errors(findings))}
    for position in swallowers(job, sources, texts, lost) if lost and model not in BUILT_IN else ():
        found[position].append(MERGED)
    return {row.number: findings for row, findings in zip(rows, found, strict=True)}


def _accept(job: Job, row: Row, text: str, findings: list[Finding], model: str) -> None:
    work = row.work
    if work.translation == text and not work.outdated:
        return  # this node ran before the run was killed
    # A revision is meant to be minimal, so no reviewer goes over it again.
    work.stage = job.roles.final_stage if work.outdated and model not in BUILT_IN else "draft"
    work.translation, work.model, work.draft, work.outdated, work.note = text, model, work.outdated, "", ""
    row.inherited = False
    set_findings(row, findings)


def _due_for_review(job: Job, ids: list[str], state: Lane) -> list[str]:
    rows = job.rows_of(ids)
    if state["notes"] or sum(row.tokens for row in rows) >= job.settings.short_chunk_tokens:
        return ids
    for row in rows:
        row.work.stage = job.roles.final_stage  # no later run would do more for it either
    job.save(rows)
    return []
