"""The state of the graph and of its lanes. All of it is plain JSON; results live in the work database."""

from typing import Any, Literal, NotRequired

from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # on Python 3.11 pydantic reads no other TypedDict

from glossweave.settings import Quality

Json = dict[str, Any]
Glossary = dict[str, str] | list[Json]


class Input(TypedDict):
    text: str
    target_language: str
    source_language: NotRequired[str | None]
    format: NotRequired[str | None]
    glossary: NotRequired[Glossary | None]


class Output(TypedDict):
    translation: str
    complete: bool
    problems: list[Json]
    terms: list[Json]
    summary: dict[str, str]
    usage: Json


class JobId(TypedDict):
    job: str


class Plan(JobId):
    awaits_approval: bool
    lanes: list[list[int]]  # the first and the last chunk of each


class State(Input, Plan, Output):
    pass


class RunOptions(BaseModel):
    """What the caller of a served graph may choose. It holds no address, key or path."""

    model: str | None = Field(None, description="A chat model at the server's endpoint, local or pseudo.")
    quality: Quality | None = Field(None, description="fast, standard (the default) or best.")
    style: str | None = Field(None, description="Instructions to the translator, reviewer and editor.")
    approve_terms: bool | None = Field(None, description="Pause after the pre-pass to edit the terms.")
    retranslate: bool = Field(False, description="Ignore stored work on this text.")


class Progress(TypedDict):
    """The `custom` stream event."""

    type: Literal["progress"]
    language: str
    step: str
    segments_done: int
    segments: int
    tokens: int
    cost: float | None


class Context(TypedDict, total=False):
    """What a chunk sees besides itself."""

    terms: list[Json]
    summary: dict[str, str]
    similar: list[list[str]]
    recent: list[list[str]]
    before: str
    after: str


class Lane(JobId, total=False):
    """Texts are keyed by segment number, and belong to the current chunk alone."""

    chunk: int
    first_chunk: int
    last_chunk: int
    context: Context
    source: dict[str, str]
    draft: dict[str, str]
    notes: dict[str, str]
    unchecked: dict[str, Json]  # how the translator's latest try went for each segment
    failed: dict[str, str]  # why a segment has no draft yet
    attempt: int | None  # the next of the tries at drafting; None when they are used up
    review: list[str]  # the segments that are due for review
    new_terms: list[Json] | None  # from the reviewer; None if the chunk was not reviewed
    new_names: list[str]  # recurring names in this chunk that were not on record
    summary: dict[str, str]
    gist: dict[str, str]  # of this chunk, from the reviewer
    gists: list[dict[str, str]]  # of the chunks since the last merge
