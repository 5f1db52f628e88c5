"""Merging gists into one bounded summary in each language."""

from collections.abc import Sequence

from glossweave import prompts
from glossweave.models.calls import Request
from glossweave.run.asking import all_of, consult
from glossweave.run.run import Run
from glossweave.text import markup

Gist = dict[str, str]  # source and target; with the key `excerpt` if it only quotes the text

_GISTS_AT_ONCE = 24


async def merge(run: Run, gists: Sequence[Gist]) -> Gist:
    """If that fails, the latest summary among them stands."""
    if len(gists) > _GISTS_AT_ONCE:
        groups = [gists[start : start + _GISTS_AT_ONCE] for start in range(0, len(gists), _GISTS_AT_ONCE)]
        return await merge(
            run, [merged for merged in await all_of(merge(run, group) for group in groups) if merged]
        )
    if not gists:
        return {}

    def build(part: Sequence[Gist], lean: bool) -> Request:
        task = [
            prompts.element(
                "excerpt" if "excerpt" in gist else "summary", markup.escape(gist[side]), side=side
            )
            for gist in part
            for side in ("source", "target")
            if gist.get(side)
        ]
        return run.request("summary", task, room=900)

    answers = await consult(run, "summary", gists, build)
    merged = [answer.parsed.summary for answer in answers if answer.parsed.summary and not answer.failure]
    if not merged:
        run.warn("summary", f"a summary could not be merged: {answers[0].failure or 'the reply held none'}")
        return next((gist for gist in reversed(gists) if "excerpt" not in gist), {})
    return merged[0] if len(merged) == 1 or len(merged) >= len(gists) else await merge(run, merged)
