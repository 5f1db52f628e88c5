"""The pieces of a paragraph, heading or cell."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum, auto

from glossweave.formats.splice import Slot


class Role(Enum):
    TEXT = auto()
    ATOM = auto()
    OPEN = auto()
    CLOSE = auto()


@dataclass(slots=True)
class Token:
    role: Role
    start: int
    end: int
    kind: str = ""  # emphasis, link, image, tag, code, break, ...; for text: literal, escape, ruby or wrap
    text: str | None = None  # the prose, or what a placeholder shows in place of its markup
    name: str = ""  # what it is, however it is written: `**` and `<strong>` are both strong
    reading: str = ""  # of a word under ruby, which a translation goes without
    label: str = ""  # of a reference link whose text is its label
    # Alt text and titles, read once their order is settled.
    nested: list[Callable[[], list[Slot]]] = field(default_factory=list)
    loose: bool = False  # no part of a sentence when it stands at the edge
    order: str = ""  # nested text is sorted by this, so that moving placeholders cannot renumber it

    @property
    def blank(self) -> bool:
        return self.role is Role.TEXT and not (self.text or "").strip()


@dataclass(frozen=True)
class Place:
    """What a writer must know of where its text will stand."""

    labels: Collection[str] = ()  # of the page's link definitions
    reserved: str = ""  # characters that would end the cell or title
    starts_line: bool = False
    heading: bool = False
    in_link: bool = False
    before: str = ""  # markup at the edges, which the translator does not see
    after: str = ""
    width: int = 0  # of a hard-wrapped paragraph
    by_sentence: bool = False  # its lines end where its sentences do
    column: int = 0
    prefix: str = ""
    quotes: int = 0  # how many block quotes it stands in
    newline: str = "\n"
