"""The editor rewrites the noted segments."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from glossweave import prompts
from glossweave.checks import Finding
from glossweave.checks.sentences import UNMATCHED, as_warning
from glossweave.memory.context import essentials
from glossweave.models.calls import Request
from glossweave.prompts import replies
from glossweave.run.asking import Answer, consult, room_for
from glossweave.run.judging import errors, findings_on, lost_by_edit
from glossweave.run.run import Run
from glossweave.run.work import Row
from glossweave.state.graph import Json, Lane
from glossweave.text import markup

_STANDS_ALONE = 12  # tokens
_NEIGHBOUR_CHARACTERS = 200
_A_SENTENCE = 12  # characters, of a short one in Chinese


async def improve(run: Run, state: Lane) -> Json:
    drafts, notes, polish = state["draft"], state["notes"], run.settings.quality == "best"

    def build(part: Sequence[Row], lean: bool) -> Request:
        task, shown = [], {row.number for row in part}
        for id, row in enumerate(part, 1):
            before, after = ([] if lean else _neighbour(row, step, drafts, shown) for step in (-1, 1))
            task += [
                *before,
                prompts.source(id, row.segment),
                prompts.element("t", drafts[str(row.number)], id=id),
            ]
            if note := notes[str(row.number)]:
                task.append(prompts.element("note", markup.escape(note), id=id))
            task += after
        context = state["context"]
        if lean or not polish:
            context = essentials(run, context, (row.segment.text for row in part))
        room = room_for(sum(row.tokens for row in part), len(part))
        return run.request("improve", task, room=room, context=context, polish=polish)

    answers = await consult(run, "improve", run.rows_of(notes.keys() & drafts.keys()), build)
    return {"draft": drafts | await run.do(_keep_rewrites, run, answers)}


def _neighbour(row: Row, step: int, drafts: dict[str, str], shown: set[int]) -> list[str]:
    """A reply such as "Yes, do." can only be edited with its question in view."""
    number = row.number + step
    if row.tokens >= _STANDS_ALONE or row.segment.key or number in shown or str(number) not in drafts:
        return []
    shown.add(number)
    words = markup.readable(drafts[str(number)])
    near = words[-_NEIGHBOUR_CHARACTERS:] if step < 0 else words[:_NEIGHBOUR_CHARACTERS]
    return [prompts.element("before" if step < 0 else "after", markup.escape(near))]


def _keep_rewrites(run: Run, answers: Sequence[Answer[Row]]) -> dict[str, str]:
    kept = {}
    for answer in answers:
        if answer.failure:
            run.warn("edit", f"some of the reviewer's notes await the next run: {answer.failure}")
        written = {row.number: replies.translation(t.text, row.segment) for row, t in answer.addressed("t")}
        texts = [written.get(row.number) for row in answer.items]
        align = any(map(_needs_aligning, answer.items, texts))
        verdicts = findings_on(run, [row.segment for row in answer.items], texts, align=align)
        for row, text, findings in zip(answer.items, texts, verdicts, strict=True):
            if text is None and answer.failure:
                continue
            row.work.advance(run.roles.final_stage)
            known = {finding.check for finding in row.work.findings}
            # An alignment that was wrong about the draft will be wrong about its rewrite too.
            findings = [as_warning(f) if f.check in known else f for f in findings]
            worse = errors(findings) or [finding for finding in findings if finding.check not in known]
            if text is not None and text == row.work.translation:
                kept[str(row.number)] = text  # the editor stands by it
            elif text is not None and not (worse := worse or lost_by_edit(run, row, text)):
                row.work.rewrite(text, findings)
                kept[str(row.number)] = text
            elif row.work.note and "edit" not in known:
                message = f"The rewrite was dropped ({worse[0].check}). Noted: {row.work.note}"
                row.work.set_findings_of("edit", [Finding("edit", "warning", message)])
        run.save(answer.items, record=True)
    return kept


def _needs_aligning(row: Row, rewrite: str | None) -> bool:
    """Whether a sentence was in doubt, or enough has changed for one to have come or gone."""
    if any(finding.check in UNMATCHED for finding in row.work.findings):
        return True
    draft = row.work.translation or ""
    return Indel.distance(draft, rewrite or draft, score_cutoff=_A_SENTENCE) > _A_SENTENCE
