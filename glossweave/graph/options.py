"""What the caller of a graph may choose for one run."""

from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import Runnable
from pydantic import BaseModel, Field, InstanceOf, ValidationError, field_validator
from pydantic.json_schema import SkipJsonSchema

from glossweave.errors import InputError
from glossweave.settings import Quality


class RunOptions(BaseModel):
    """Choices for one run. They hold no address, key or path."""

    model: str | SkipJsonSchema[InstanceOf[Runnable]] | None = Field(  # type: ignore[type-arg]
        None, description="A chat model at the server's endpoint, local or pseudo."
    )
    quality: Quality | None = Field(None, description="fast, standard (the default) or best.")
    style: str | None = Field(None, description="Instructions to the translator, reviewer and editor.")
    approve_terms: bool | None = Field(None, description="Pause to let you edit the brief and the terms.")
    retranslate: bool = Field(False, description="Ignore stored work on this text.")
    scope: str | None = Field(
        None, description="Threads with the same scope, a tenant say, reuse each other's work."
    )

    @field_validator("model", "quality", "scope", mode="before")
    @classmethod
    def _empty_is_unset(cls, value: object) -> object:
        """A form sends an empty string for a field that was left alone."""
        return None if isinstance(value, str) and not value.strip() else value


def options_in(context: object, *, has_model: bool, scope: str | None) -> tuple[RunOptions, list[str]]:
    """Read the options from a context of any type. Also returns what had to be ignored.

    A host's own context may mean something else by `model` or `scope`, so what the graph was built with wins.
    """
    if isinstance(context, RunOptions):
        if scope and context.scope not in (None, scope):
            raise InputError("this graph was built for one `scope`, and the context names another")
        return context.model_copy(update={"scope": scope or context.scope}), []
    given: dict[str, Any] = {
        name: context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)
        for name in RunOptions.model_fields
    }
    if isinstance(given["model"], str) and (has_model or not isinstance(context, Mapping)):
        del given["model"]  # it names the host's own agent
    given["scope"] = scope or given["scope"]
    given = {name: value for name, value in given.items() if value is not None}
    try:
        return RunOptions(**given), []
    except ValidationError as error:
        wrong = {str(one["loc"][0]): one["msg"] for one in error.errors()}
        usable = RunOptions(**{name: value for name, value in given.items() if name not in wrong})
        return usable, [f"`{name}` in the context was ignored: {reason}" for name, reason in wrong.items()]
