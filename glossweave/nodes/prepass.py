"""The analyst writes the brief, then fixes names and terms."""

from collections.abc import Sequence
from itertools import chain

from glossweave import prompts
from glossweave.models.calls import Request
from glossweave.run.asking import Answer, all_of, consult
from glossweave.run.chunking import is_one_chunk
from glossweave.run.run import Run
from glossweave.run.work import Row
from glossweave.state.graph import Json, State
from glossweave.terms.mining import Candidate, mine_candidates
from glossweave.text import markup
from glossweave.text.markup import readable
from glossweave.text.tokens import count_tokens

_READ_WHOLE = 4000  # tokens
_OPENING, _HEADINGS, _CAST = 900, 300, 15  # what the brief of a longer text rests on: tokens, tokens, names
_TOKENS_PER_CANDIDATE = 300
_MOST_CANDIDATES = 1000
_MOST_NAMES = 5000


async def prepass(run: Run, state: State) -> Json:
    settings = run.settings
    rows = [row for row in run.rows if run.needs_draft(row)]
    possible = rows and not run.record.prepared and run.roles.model("prepass")
    if possible and (settings.approve_terms or not await run.do(is_one_chunk, rows, settings)):
        await _prepare(run, rows)
    return {"awaits_approval": bool(rows) and settings.approve_terms and not run.record.approved}


async def _prepare(run: Run, rows: Sequence[Row]) -> None:
    settings = run.settings
    texts = [row.segment.text for row in rows]
    mined = (
        await run.do(mine_candidates, texts, run.source, _MOST_NAMES)
        if settings.prepass or settings.learn_terms
        else []
    )
    run.record.names = [candidate.text for candidate in mined if not candidate.text.islower()]
    answers = await _analyse(run, rows, mined) if settings.prepass else []
    await run.do(_keep, run, answers)


async def _analyse(run: Run, rows: Sequence[Row], mined: list[Candidate]) -> list[Answer[str]]:
    tokens, most = sum(row.tokens for row in rows), run.settings.prepass_terms
    write_brief = not run.record.brief

    async def read(lines: Sequence[str], *, write_brief: bool, most_terms: int) -> list[Answer[str]]:
        def build(part: Sequence[str], lean: bool) -> Request:
            whole = tokens <= _READ_WHOLE and len(part) == len(lines)
            facts = {"write_brief": write_brief, "most_terms": most_terms, "whole": whole}
            return run.request("prepass", part, room=600 * write_brief + 80 * most_terms, **facts)

        answers = await consult(run, "prepass", lines, build)
        if write_brief:
            run.record.brief = next(filter(None, (answer.parsed.brief for answer in answers)), "")
        return answers

    if tokens <= _READ_WHOLE:
        return await read([_line(row) for row in rows], write_brief=write_brief, most_terms=most)
    answers = []
    if write_brief:
        answers = await read(await run.do(_overview, run.rows, mined), write_brief=True, most_terms=0)
    fresh = [candidate for candidate in mined if candidate.text not in run.terms]
    chosen = fresh[: min(max(tokens // _TOKENS_PER_CANDIDATE, most), _MOST_CANDIDATES)]
    chosen.sort(key=lambda candidate: candidate.text.split()[-1])  # a family is decided in one part
    parts = [_candidates(chosen[start : start + most]) for start in range(0, len(chosen), most)]
    return [*answers, *chain(*await all_of(read(part, write_brief=False, most_terms=most) for part in parts))]


def _candidates(part: Sequence[Candidate]) -> list[str]:
    """A passage that carries several is given once."""
    first = {one.context: one for one in reversed(part)}
    return [
        prompts.element("c", markup.escape(one.context) if first[one.context] is one else "", term=one.text)
        for one in part
    ]


def _overview(rows: Sequence[Row], mined: Sequence[Candidate]) -> list[str]:
    """The opening, a spread of the later headings, and how the main names are introduced."""
    opening = _first_tokens([_line(row) for row in rows[:_OPENING]], _OPENING)
    headings = [row for row in rows[len(opening) :] if row.segment.kind == "heading"]
    step = sum(row.tokens for row in headings) // _HEADINGS + 1
    read = "\n".join(opening)
    passages = dict.fromkeys(markup.escape(candidate.context) for candidate in mined[:_CAST])
    return [
        *opening,
        prompts.GAP,
        *map(_line, headings[::step]),
        prompts.GAP,
        *(p for p in passages if p not in read),
    ]


def _first_tokens(lines: Sequence[str], budget: int) -> list[str]:
    kept = []
    for line in lines:
        kept.append(line)
        budget -= count_tokens(line)
        if budget <= 0:
            break
    return kept


def _line(row: Row) -> str:
    return markup.escape(readable(row.segment.text))


def _keep(run: Run, answers: Sequence[Answer[str]]) -> None:
    offered = [
        (term, "\n".join(answer.items)) for answer in answers for term in answer.parsed.terms("prepass")
    ]
    failures = [answer.failure for answer in answers if answer.failure]
    if failures:
        run.warn("prepass", f"{len(failures)} of {len(answers)} parts of the pre-pass failed: {failures[0]}")
    run.record.prepared = len(failures) < max(len(answers), 1)
    run.learn([term for term, read in offered if run.terms.plausible(term, read)])
    run.save(record=True)
