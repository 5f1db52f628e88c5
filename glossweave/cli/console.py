"""Plain lines for people. They may quote a document or a model, so nothing in them steers the terminal."""

import re
import sys
from contextlib import suppress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(line: str) -> str:
    return _CONTROL.sub(" ", line)


def say(line: str) -> None:
    with suppress(OSError):
        print(printable(line), file=sys.stderr, flush=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    return "price unknown" if cost is None else f"${cost:.2f}" if cost >= 1 or not cost else f"${cost:.4f}"
