"""One try at drafting some rows, on a chat model or a built-in one."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Literal

from glossweave import prompts
from glossweave.job.asking import all_of, room_for
from glossweave.job.chunking import halves, join_pieces, pieces, together
from glossweave.job.context import essentials
from glossweave.job.judging import findings_on
from glossweave.job.roles import Try
from glossweave.job.session import Job
from glossweave.models.calls import Reply, Request
from glossweave.models.gateway import Outage
from glossweave.models.local import LocalEngine
from glossweave.models.pseudo import pseudo_translate
from glossweave.prompts import replies
from glossweave.segments import Segment
from glossweave.state.graph import Context
from glossweave.store.records import Row
from glossweave.tokens import count_tokens

_SMALL_BATCH = 3
_LOSSES = ("omission", "echo")
_FAILURES_OF_AN_OUTAGE = 3


@dataclass(frozen=True)
class Candidate:
    """A translation that is yet to be checked, or the reason why there is none."""

    text: str | None = None
    doubt: str = ""
    failure: str = ""
    detail: str = ""
    request: int = 0  # the same for candidates that were asked for together


@dataclass(frozen=True)
class _Item:
    row: Row
    segment: Segment  # the row's, or one sentence of it
    problem: str


async def draft(
    job: Job, rows: Sequence[Row], attempt: int, context: Context, problems: dict[str, str]
) -> dict[int, Candidate]:
    model = job.roles.tries[attempt].model
    if model == "pseudo":
        return {row.number: Candidate(text=pseudo_translate(row.segment.text)) for row in rows}
    if model == "local":
        return await _draft_locally(job, rows, attempt)
    return await _ChatDrafter(job, attempt, context, problems).draft(rows)


@cache
def _local_engine(folder: Path | None) -> LocalEngine:
    return LocalEngine(folder)


async def _draft_locally(job: Job, rows: Sequence[Row], attempt: int) -> dict[int, Candidate]:
    texts = [row.segment.text for row in rows]
    engine, terms = await job.do(
        lambda: (_local_engine(job.settings.local_model_dir), job.terms.find(" ".join(texts)))
    )
    async with job.gateway.traffic.slot():
        drafts = await asyncio.to_thread(engine.translate, texts, job.target, terms, min(attempt, 2))
    return {
        row.number: Candidate(text=text, doubt=doubt) for row, (text, doubt) in zip(rows, drafts, strict=True)
    }


class _ChatDrafter:
    def __init__(self, job: Job, attempt: int, context: Context, problems: dict[str, str]) -> None:
        self._job, self._attempt, self._context, self._problems = job, attempt, context, problems
        self._try: Try = job.roles.tries[attempt]

    async def draft(self, rows: Sequence[Row]) -> dict[int, Candidate]:
        if self._try.way == "by sentence":
            return dict(chain.from_iterable(await all_of(map(self._by_sentence, together(rows)))))
        batches = []
        for outdated in (False, True):
            groups = together([row for row in rows if bool(row.work.outdated) == outdated])
            size = _SMALL_BATCH if self._try.way == "in small batches" else len(rows)
            batches += [list(chain(*groups[start : start + size])) for start in range(0, len(groups), size)]
        # A retry goes without the passages around it, which may be what was translated or objected to.
        lean = self._attempt > 0
        answers = await all_of(
            self._ask([self._item(row, row.segment) for row in batch], lean) for batch in batches
        )
        return {
            row.number: candidate for row, candidate in zip(chain(*batches), chain(*answers), strict=True)
        }

    def _item(self, row: Row, segment: Segment) -> _Item:
        return _Item(row, segment, self._problems.get(str(row.number), ""))

    async def _by_sentence(self, rows: Sequence[Row]) -> list[tuple[int, Candidate]]:
        row = rows[0]
        whole = row.segment.form or row.segment.ordered or row.work.outdated
        if whole:
            candidates = await self._ask([self._item(row, row.segment) for row in rows], True)
            return [(row.number, candidate) for row, candidate in zip(rows, candidates, strict=True)]
        sentences = await self._job.do(pieces, row.segment.text, 1, self._job.source)
        items = [_Item(row, replace(row.segment, text=sentence), "") for sentence in sentences]
        candidates = await self._ask(items, True)
        for item, candidate in zip(items, candidates, strict=True):
            if candidate.text is None:
                return [(row.number, candidate)]
            # A fault in one sentence would not show in the whole, and this paragraph has failed before.
            findings = await self._job.do(findings_on, self._job, [item.segment], [candidate.text])
            if grave := [f for f in findings[0] if f.severity == "error" or f.check in _LOSSES]:
                return [(row.number, Candidate(failure=grave[0].check, detail=grave[0].message))]
        text = join_pieces([candidate.text or "" for candidate in candidates], self._job.target)
        return [(row.number, Candidate(text=text, request=row.number))]

    async def _ask(self, items: Sequence[_Item], lean: bool) -> list[Candidate]:
        reply = await self._send(await self._job.do(self._request, items, lean))
        parsed = replies.parse(reply.text)
        found = {id: element for id, element in parsed.by_id("t").items() if 1 <= id <= len(items)}
        unfinished = any(not element.closed for element in parsed.elements)
        if unfinished and not reply.failure:  # some servers call it a normal stop
            reply = replace(reply, failure="cut", detail="the reply was cut off")
        candidates = {
            id: Candidate(
                text=replies.translation(element.text, items[id - 1].segment.text),
                doubt=replies.prose(element.attributes.get("doubt", "")),
                request=items[0].row.number,
            )
            for id, element in found.items()
        }
        if any(id > len(items) for id in parsed.by_id("t")):
            self._job.warn(
                "invented-id", "the model answered segments that were not asked for; they were ignored"
            )

        rest = [id for id in range(1, len(items) + 1) if id not in found]
        if (
            rest
            and (reply.failure or not found)
            and (len(items) > 1 or (not lean and reply.failure == "overflow"))
        ):
            # The request as a whole failed, which no one segment should answer for.
            if not found and reply.failure != "overflow":
                self._job.roles.score(self._try.model, clean_segments=0, fruitless_requests=1)
            parts = [rest] if found else [rest[:1], rest[1:]] if unfinished else halves(rest)
            parts = [part for part in parts if part]
            lean = lean or reply.failure != "cut"
            again = await all_of(self._ask([items[id - 1] for id in part], lean) for part in parts)
            candidates |= dict(zip(chain(*parts), chain(*again), strict=True))
        failure = reply.failure or ("" if found else "refusal")
        detail = reply.detail or f"the reply held no translation: {replies.prose(reply.text)[:80]!r}"
        missing = Candidate(failure=failure, detail=detail if failure else "", request=items[0].row.number)
        return [candidates.get(id, missing) for id in range(1, len(items) + 1)]

    async def _send(self, request: Request) -> Reply:
        job, model = self._job, self._try.model
        if model in job.roles.abandoned:
            return Reply(failure="provider", detail=f"{model} was given up on")
        try:
            reply = await job.gateway.ask(model, request, job)
            job.provider_failures[model] = (
                job.provider_failures[model] + 1 if reply.failure == "provider" else 0
            )
            # One paragraph may crash a server, but several requests in a row mean that it is down.
            if job.provider_failures[model] >= _FAILURES_OF_AN_OUTAGE - (not job.usage.calls):
                raise Outage(reply.detail)
        except Outage as outage:
            if all(later.model == model for later in job.roles.tries[self._attempt :]):
                raise job.gateway.traffic.stop(outage) from None
            job.roles.abandoned.add(model)
            job.warn("provider", f"{outage}; the next fallback model took over")
            return Reply(failure="provider", detail=str(outage))
        return reply

    def _request(self, items: Sequence[_Item], lean: bool) -> Request:
        step: Literal["translate", "improve"] = "improve" if items[0].row.work.outdated else "translate"
        task, previous = [], items[0].row
        for id, item in enumerate(items, 1):
            row = item.row
            skipped = (
                row.segment.after_gap or row.number > previous.number + 1 or row.document != previous.document
            )
            if skipped and row is not previous and not row.segment.key:
                task.append(prompts.GAP)
            task.append(prompts.source(id, item.segment, item.problem))
            if step == "improve":
                task.append(prompts.element("t", row.work.outdated, id=id, outdated="yes"))
                task.append(prompts.element("note", "Update this to match its source and the terms.", id=id))
            previous = row
        texts = [item.segment.text for item in items]
        context = essentials(self._job, self._context, texts) if lean else self._context
        room = room_for(sum(map(count_tokens, texts)), len(items))
        return self._job.request(step, task, room=room, context=context, attempt=self._attempt, polish=False)
