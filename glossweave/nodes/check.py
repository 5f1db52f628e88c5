"""Keeps the drafts that pass the checks, and sends the others round again."""

from collections import defaultdict
from collections.abc import Sequence

from glossweave.checks import Finding
from glossweave.checks.sentences import UNMATCHED, as_warning
from glossweave.models.engines import chats
from glossweave.run.chunking import together
from glossweave.run.drafting import Candidate
from glossweave.run.judging import LOSSES, MERGED, absorbing_neighbours, errors, findings_on, learn_from
from glossweave.run.run import Run
from glossweave.run.work import Row
from glossweave.state.graph import Json, Lane
from glossweave.text import markup

_WITH_ITS_FORMS = Finding("missing", "error", "Another form of this string failed.")


async def check(run: Run, state: Lane) -> Json:
    return await run.do(_check, run, state)


def _check(run: Run, state: Lane) -> Json:
    drafts, attempt = dict(state["draft"]), state["attempt"]
    tried = {int(id): Candidate(text=drafts.get(id), **how) for id, how in state["unchecked"].items()}
    rows = run.rows_of(state["unchecked"])
    failed = {}
    if rows and attempt is not None:
        model = run.roles.tries[attempt].model
        verdicts = _verdicts(run, rows, tried, attempt)
        for row in rows:
            if faults := errors(verdicts[row.number]):
                failed[str(row.number)] = " ".join(fault.message for fault in faults[:2])
                drafts.pop(str(row.number), None)
                untried = faults[0].message in run.roles.abandoned.values()
                unanswered = row.work.translation is None or row.work.stale
                if unanswered and not (untried and row.work.findings):
                    row.work.set_findings(faults)
            else:
                _accept(run, row, drafts[str(row.number)], verdicts[row.number], model)
        learn_from(run, rows)
        run.save(rows)
        # Each such failure has already had the gateway's retries, so only the last way is worth a try.
        hopeless = all(tried[int(id)].failure == "provider" for id in failed)
        attempt = run.roles.next_try(max(attempt + 1, run.roles.last_try(model) if hopeless else 0))
    update: Json = {"draft": drafts, "failed": failed, "attempt": attempt, "unchecked": {}}
    if failed and attempt is not None:
        return update
    return update | {"review": _due_for_review(run, [id for id in state["review"] if id in drafts], state)}


def _verdicts(
    run: Run, rows: Sequence[Row], tried: dict[int, Candidate], attempt: int
) -> dict[int, list[Finding]]:
    by_request = defaultdict(list)
    for row in rows:
        by_request[tried[row.number].request].append(row)
    verdicts: dict[int, list[Finding]] = {}
    for batch in by_request.values():
        verdicts |= _on_one_reply(run, batch, [tried[row.number] for row in batch], attempt)
    for forms in together(rows):
        if any(errors(verdicts[row.number]) for row in forms):
            verdicts |= {row.number: [_WITH_ITS_FORMS] for row in forms if not errors(verdicts[row.number])}
    return verdicts


def _on_one_reply(
    run: Run, rows: Sequence[Row], candidates: Sequence[Candidate], attempt: int
) -> dict[int, list[Finding]]:
    model, way = run.roles.tries[attempt]
    sources, texts = [row.segment.text for row in rows], [candidate.text for candidate in candidates]
    found = findings_on(run, [row.segment for row in rows], texts)
    if way == "by sentence" or run.roles.next_try(attempt + 1) is None:
        # An alignment can be wrong, so it may cost retries but never makes a gap.
        found = [list(map(as_warning, findings)) for findings in found]
    if failures := sum(bool(errors(findings)) for findings in found):
        run.roles.score(model, failures=failures)
    changed = (
        markup.plain(text or "") != markup.plain(source) for source, text in zip(sources, texts, strict=True)
    )
    run.roles.score(model, clean_segments=sum(new and not f for new, f in zip(changed, found, strict=True)))

    for findings, candidate in zip(found, candidates, strict=True):
        if candidate.text is None and candidate.failure:
            findings[:] = [Finding(candidate.failure, "error", candidate.detail)]
        if candidate.doubt:
            findings.append(Finding("doubt", "warning", candidate.doubt))
    lost = {n for n, findings in enumerate(found) if any(f.check in LOSSES for f in errors(findings))}
    for position in absorbing_neighbours(run, sources, texts, lost) if lost and chats(model) else ():
        found[position].append(MERGED)
    return {row.number: findings for row, findings in zip(rows, found, strict=True)}


def _accept(run: Run, row: Row, text: str, findings: list[Finding], model: str) -> None:
    work = row.work
    if work.translation == text and not work.outdated:
        return  # this node ran before the run was killed
    # A revision is meant to be minimal, so no reviewer goes over it again.
    work.accept(text, model, run.roles.final_stage if work.outdated and chats(model) else "draft", findings)
    row.inherited = False


def _due_for_review(run: Run, ids: list[str], state: Lane) -> list[str]:
    rows = run.rows_of(ids)
    if state["notes"] or sum(row.tokens for row in rows) >= run.settings.short_chunk_tokens:
        return ids
    suspects = [row for row in rows if any(finding.check in UNMATCHED for finding in row.work.findings)]
    for row in rows:
        if row not in suspects:
            row.work.advance(run.roles.final_stage)  # no later run would do more for it either
    run.save(rows)
    return [str(row.number) for row in suspects]
