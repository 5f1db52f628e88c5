"""Waits for a person to accept the brief and the terms, edit them or reject them."""

from collections.abc import Mapping
from typing import NamedTuple

from langgraph.types import interrupt

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.run.run import Run
from glossweave.state.graph import Json, State
from glossweave.state.results import Problem
from glossweave.terms.glossary import glossary_terms
from glossweave.terms.term import Term

_CHOICES = (
    'Resume with {"type": "accept"}, {"type": "edit", "terms": […], "brief": "…"} or {"type": "reject"}.'
)
_REJECTED = Problem(
    severity="error", check="rejected", message="The terms were rejected, so nothing was translated."
)


class _Decision(NamedTuple):
    accepted: bool
    brief: str | None = None
    terms: list[Term] | None = None


async def approve_terms(run: Run, state: State) -> Json:
    proposed = [Term(**term) for term in state["terms"]]
    terms = [term.model_dump(exclude={"origin", "seen"}) for term in proposed]
    message, decision = _CHOICES, None
    while decision is None:
        answer = interrupt({"message": message, "brief": state["brief"], "terms": terms})
        try:
            decision = await run.do(_understand, run, answer, proposed)
        except InputError as error:
            message = f"That answer was not understood: {error}. {_CHOICES}"
    if not decision.accepted:
        nothing = {"translation": "", "translation_summary": {"source": "", "target": ""}, "complete": False}
        return nothing | {"problems": [_REJECTED.model_dump()], "usage": run.journal.usage.model_dump()}
    brief = state["brief"] if decision.brief is None else decision.brief
    await run.do(_keep, run, brief, proposed if decision.terms is None else decision.terms)
    return {"awaits_approval": False}


def _understand(run: Run, answer: object, proposed: list[Term]) -> _Decision:
    if isinstance(answer, bool):
        return _Decision(answer)
    if isinstance(answer, list):
        answer = {"terms": answer}
    if not isinstance(answer, Mapping) or not answer:
        raise InputError("it is not a list of terms, a decision, true or false")
    if answer.keys() - {"type", "terms", "brief", "message"}:
        # New renderings by their source. A stray key must not be taken for a term.
        terms = {term.source: term for term in proposed}
        if unknown := [key for key in answer if not any(str(key) in row.segment.text for row in run.rows)]:
            raise InputError(f"{unknown[0]!r} is neither a field of a decision nor a term of the text")
        for edited in glossary_terms(answer, run.source, run.target):
            change = {"target": edited.target, "origin": "glossary"}
            terms[edited.source] = terms.get(edited.source, edited).model_copy(update=change)
        return _Decision(True, terms=list(terms.values()))
    kind, brief, given = answer.get("type", "edit"), answer.get("brief"), answer.get("terms")
    if kind not in ("accept", "edit", "reject"):
        raise InputError(f"there is no type {kind!r}")
    if not isinstance(brief, str | None):
        raise InputError("the brief is not a string")
    if kind == "edit" and brief is None and given is None:
        raise InputError("an edit has `terms`, a `brief` or both")
    return _Decision(
        kind != "reject", brief, None if given is None else glossary_terms(given, run.source, run.target)
    )


def _keep(run: Run, brief: str, terms: list[Term]) -> None:
    """A thread whose checkpoints were lost is asked again. Another answer then undoes the work since."""
    answer = digest(brief, [term.model_dump() for term in terms])
    if run.record.answer == answer:
        return
    if run.record.answer:
        run.start_over()
    run.replace_terms(terms)
    run.record.brief, run.record.approved, run.record.answer = brief, True, answer
    run.save(record=True)
