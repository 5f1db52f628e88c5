"""What a command on files did."""

from typing import Any, Literal

from pydantic import BaseModel, computed_field

from glossweave.project.targets import Target
from glossweave.state.results import Problem, Summary, Usage
from glossweave.terms.term import Term

Status = Literal["written", "unchanged", "failed", "planned"]


class FileOutcome(BaseModel):
    source: str
    output: str
    language: str
    status: Status
    segments: int = 0
    reused: int = 0
    by_hand: int = 0  # of those, people's
    gaps: int = 0
    error: str = ""

    @classmethod
    def of(cls, target: Target, status: Status, **details: Any) -> "FileOutcome":
        names = {"source": str(target.source), "output": str(target.output), "language": target.language.tag}
        return cls(status=status, **names, **details)


class Conflict(BaseModel):
    source: str
    kept: str
    rival: str


class LanguageOutcome(BaseModel):
    language: str
    problems: list[Problem] = []
    terms: list[Term] = []
    conflicts: list[Conflict] = []
    term_mentions: int = 0
    term_departures: int = 0
    summary: Summary = Summary()


class Outcome(BaseModel):
    files: list[FileOutcome] = []
    languages: list[LanguageOutcome] = []
    usage: Usage = Usage()
    seconds: float = 0  # of a dry run: the estimate
    stopped: str = ""
    exit_code: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return self.exit_code == 0
