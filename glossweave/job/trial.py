"""After a streak of failures: is it the model, or only these segments?"""

from collections.abc import Iterator
from dataclasses import replace

from glossweave import prompts
from glossweave.job.asking import abandon, room_for, send
from glossweave.job.chunking import pieces
from glossweave.job.judging import sentence_fault
from glossweave.job.session import Job
from glossweave.prompts import replies
from glossweave.text import markup
from glossweave.text.segments import Segment
from glossweave.text.tokens import count_tokens

_SAMPLES = 6


async def try_if_doubted(job: Job, model: str) -> None:
    """A model is given up on only if it also fails on single sentences from all over the job."""
    async with job.roles.one_trial:
        if not job.roles.doubts(model):
            return
        for sample in await job.do(lambda: list(_samples(job, job.roles.trials[model]))):
            if await _translates(job, model, sample):
                job.roles.acquit(model)
                return
        abandon(job, model, f"{model} failed nearly everything, so the run stopped asking it")


def _samples(job: Job, trial: int) -> Iterator[Segment]:
    rows = job.rows
    for part in range(_SAMPLES):
        if stretch := rows[len(rows) * part // _SAMPLES : len(rows) * (part + 1) // _SAMPLES]:
            segment = sorted(stretch, key=lambda row: -row.tokens)[trial % len(stretch)].segment
            sentences = [segment.text] if segment.ordered else pieces(segment.text, 1, job.source)
            yield replace(segment, text=max(sentences, key=len))


async def _translates(job: Job, model: str, sample: Segment) -> bool:
    room = room_for(count_tokens(sample.text), 1)
    attempt = -1 - job.roles.trials[model]
    request = await job.do(job.request, "translate", [prompts.source(1, sample)], room=room, attempt=attempt)
    element = replies.parse((await send(job, model, request)).text, request.message).by_id("t").get(1)
    text = replies.translation(element.text, sample.text) if element else ""
    return text != markup.bare(sample.text) and not await job.do(sentence_fault, job, sample, text)
