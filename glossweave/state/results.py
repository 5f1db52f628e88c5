"""What a run gives back."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from glossweave.errors import GlossweaveError
from glossweave.terms.term import Term


class Problem(BaseModel):
    """An error is a gap: that segment kept its source text. A warning's translation was used."""

    severity: Literal["error", "warning"]
    check: str
    message: str
    document: str = ""
    part: str = ""
    line: int = 0
    source: str = ""

    def __str__(self) -> str:
        place = ":".join(str(piece) for piece in (self.document, self.part, self.line) if piece)
        place = f"line {place}" if place.isdigit() else place
        return f"{place}{': ' if place else ''}{self.message} [{self.check}]"


class Spending(BaseModel):
    calls: int = 0
    retries: int = 0  # requests that met a provider's error and were sent again
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0  # part of the output tokens
    cost: float | None = 0.0  # USD; None if a price is unknown

    def add(self, other: "Spending") -> None:
        for name in Spending.model_fields:
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, None if mine is None or theirs is None else mine + theirs)


class Usage(Spending):
    steps: dict[str, Spending] = {}

    def record(self, step: str, spending: Spending) -> None:
        self.add(spending)
        self.steps.setdefault(step, Spending()).add(spending)

    def include(self, other: "Usage") -> None:
        for step, spending in other.steps.items():
            self.record(step, spending)


class Summary(BaseModel):
    source: str = ""
    target: str = ""


class Result(BaseModel):
    translation: str
    complete: bool
    problems: list[Problem]
    terms: list[Term]
    summary: Summary = Field(validation_alias=AliasChoices("summary", "translation_summary"))
    usage: Usage


class IncompleteTranslation(GlossweaveError):
    """Some segments kept their source text. Calling again retries only those."""

    exit_code = 3

    def __init__(self, result: Any, errors: Sequence[object]) -> None:
        super().__init__(
            f"{len(errors)} segment(s) or file(s) could not be translated; the first: {errors[0]}"
        )
        self.result = result  # a `Result`, or for files an `Outcome`
