"""Edits to the graph's state, as Studio makes them. Each either applies or is refused by name."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.run.run import Run
from glossweave.state.graph import Input, Lane, State
from glossweave.text.languages import language

_EDITABLE = ("brief", "terms")
_FIXED = (*Input.model_fields, "style", "options")


def seal(state: Mapping[str, Any]) -> dict[str, str]:
    values = {name: to_jsonable_python(state.get(name), fallback=str) for name in (*_FIXED, *_EDITABLE)}
    return {name: digest(value, length=16) for name, value in values.items()}


def edited_fields(state: State) -> list[str]:
    """The fields that have changed since the last step."""
    sealed = state.get("seal", {})
    return [name for name, now in seal(state).items() if sealed.get(name, now) != now]


def require_editable(fields: list[str]) -> None:
    if fixed := [name for name in fields if name not in _EDITABLE]:
        raise refusal(fixed[0])


def require_unedited(run: Run, state: Lane) -> None:
    """Refuse an edit of what a lane translates. Its draft, notes and context may be edited."""
    if any(run.rows[int(number)].segment.text != text for number, text in state.get("source", {}).items()):
        raise refusal("source")
    if state["style"] != run.settings.style:
        raise refusal("style")
    if language(state["target_language"]) != run.target:
        raise refusal("target_language")


def refusal(name: str) -> InputError:
    return InputError(f"`{name}` cannot change once a run has begun: send the input again to start a new run")
