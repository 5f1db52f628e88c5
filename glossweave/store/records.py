"""What the work database holds."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from glossweave.checks import Finding
from glossweave.state.results import Problem, Summary
from glossweave.terms.term import Term
from glossweave.text.segments import Segment

Stage = Literal["draft", "reviewed", "polished", "human"]
STAGES: tuple[Stage, ...] = ("draft", "reviewed", "polished", "human")
HUMAN_REVISED = Finding("revised", "warning", "Its source changed, so a person's translation was revised.")


@dataclass(slots=True)
class Work:
    """All that has been done on one segment."""

    translation: str | None = None
    stage: Stage = "draft"
    model: str = ""
    outdated: str = ""  # a translation to revise, because its source or a glossary entry changed
    draft: str = ""  # what the translation was before an edit
    note: str = ""  # the reviewer's
    findings: list[Finding] = field(default_factory=list)
    declined: list[str] = field(default_factory=list)  # renderings that reconcile is not to ask for again
    as_written: str = ""  # a person's text exactly as it stands in the file, line breaks and all

    @property
    def from_a_person(self) -> bool:
        return self.stage == "human" or HUMAN_REVISED in self.findings


@dataclass(slots=True)
class Row:
    """A segment of a job, or one piece of an oversized segment."""

    number: int  # its place in the job
    document: int
    index: int  # the segment's place in its document
    segment: Segment
    tokens: int
    work: Work
    inherited: bool = False  # its translation predates this job
    whole: str = ""  # on the first piece: the text of all the pieces
    same_as: int | None = None  # the row of an identical locale string, which is translated for both


class Source(BaseModel):
    """A document of a job."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: str
    format: str
    data: bytes
    existing: bytes | None = None  # the present target of a locale file
    dropped: list[str] = []  # its keys that have left the source
    linked_anchors: list[str] = []
    inherited: dict[int, Work] = {}  # by segment index

    @property
    def reused(self) -> int:
        return sum(work.translation is not None and not work.outdated for work in self.inherited.values())


class JobRecord(BaseModel):
    id: str
    target: str
    source: str | None = None  # as stated, or else detected
    stated_source: str | None = None
    recipe: dict[str, Any]
    for_text: bool = False  # made from a string: the output carries the translation, and the job expires
    afresh: bool = False  # ordered with --retranslate
    # The documents whose output is yet to be written, each with a digest of the lock entry that it updates.
    undelivered: dict[str, str] = {}
    brief: str = ""
    summary: Summary = Summary()
    names: list[str] = []  # recurring names mined from the whole text
    problems: list[Problem] = []  # those that belong to no segment
    term_mentions: int = 0  # pairs of a segment and an enforced term in it
    term_departures: int = 0
    parsed: bool = False
    prepared: bool = False
    approved: bool = False
    reconciled_rounds: int = 0
    finished: bool = False


@dataclass(frozen=True)
class NewJob:
    record: JobRecord
    sources: list[Source]
    terms: list[Term]
    examples: list[tuple[str, str]]  # imported pairs
