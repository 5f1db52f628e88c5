"""Asking about many segments at once, when a request may prove too big or be spoilt by one of them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from glossweave.job.chunking import halves
from glossweave.job.session import Job
from glossweave.models.calls import Reply, Request, Step
from glossweave.models.gateway import Outage
from glossweave.prompts import replies
from glossweave.prompts.replies import Element, Parsed

T = TypeVar("T")

_FAILURES_BEFORE_SKIPPING = 2


async def all_of(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like gather, but one failure does not cancel calls that are already paid for."""
    results = await asyncio.gather(*work, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results  # type: ignore[return-value]


def room_for(tokens: int, segments: int) -> int:
    """Some languages take three times the tokens of English. More than that is a loop."""
    return 3 * tokens + 20 * segments + 200


@dataclass(frozen=True)
class Answer(Generic[T]):
    items: Sequence[T]  # the first has the id 1
    parsed: Parsed
    failure: str = ""  # why it is missing or incomplete

    def addressed(self, name: str) -> list[tuple[T, Element]]:
        """The elements of this name, each with the item that it is about."""
        found = self.parsed.by_id(name)
        return [(item, found[id]) for id, item in enumerate(self.items, 1) if id in found]


async def consult(
    job: Job, step: Step, items: Sequence[T], build: Callable[[Sequence[T], bool], Request]
) -> list[Answer[T]]:
    """For every step but drafting: the job can do without it, so a failure is an answer too.

    `build` is also told whether to leave out all context that is not essential.
    """

    async def ask(part: Sequence[T], lean: bool, attempt: int) -> list[Answer[T]]:
        request = await job.do(build, part, lean)
        reply = await ask_or_skip(job, step, replace(request, attempt=request.attempt + attempt))
        parsed = replies.parse(reply.text)
        if step == "improve":
            complete = bool(parsed.by_id("t")) and not reply.failure
        else:
            complete = parsed.done or (len(parsed.summary) == 2 and not reply.failure)
        if complete:
            return [Answer(part, parsed)]
        too_big = reply.failure == "overflow" or (reply.failure == "cut" and not attempt)
        if too_big and len(part) > 1:
            tries = attempt + (reply.failure == "cut")
            return [
                answer
                for some in await all_of(ask(half, True, tries) for half in halves(part))
                for answer in some
            ]
        if not attempt and reply.failure != "provider":
            return await ask(part, True, 1)
        return [Answer(part, parsed, reply.detail or "the reply was not in the form asked for")]

    return await ask(items, False, 0)


async def ask_or_skip(job: Job, step: Step, request: Request) -> Reply:
    if job.provider_failures[step] >= _FAILURES_BEFORE_SKIPPING:
        return Reply(failure="provider", detail="skipped after the provider's repeated errors")
    try:
        reply = await job.gateway.ask(job.roles.model(step), request, job)
    except Outage as outage:
        if step == "prepass":  # nothing is at stake yet, and its choices would bind the whole job
            raise job.gateway.traffic.stop(outage) from None
        reply = Reply(failure="provider", detail=str(outage))
    job.provider_failures[step] = job.provider_failures[step] + 1 if reply.failure == "provider" else 0
    return reply
