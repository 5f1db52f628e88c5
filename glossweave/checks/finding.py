"""What a check is told, and what it answers."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from glossweave.checks.lexicon import Lexicon
from glossweave.text.languages import Language


@dataclass(frozen=True)
class Finding:
    check: str  # a stable id, listed in docs/checks.md
    severity: Literal["error", "warning"]  # a translation with an error is not used
    message: str  # read by the model that repairs it, and by the user


@dataclass(frozen=True)
class Expectation:
    source: Language | None
    target: Language
    ratio: float | None = None  # this document's own `length_ratio` so far
    kept: Collection[str] = ()  # names and terms that may rightly stay as they are
    lexicon: Lexicon | None = None  # with one, even if it is empty, sentences are aligned


def found(check: str, message: str, *, sure: bool = True) -> Finding:
    return Finding(check, "error" if sure else "warning", message)


def quoted(text: str, most: int = 40) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[:most].rstrip()}…"'
