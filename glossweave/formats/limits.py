"""Refuses text that is too crowded to parse. Lines and markup cost far more memory than words do."""

from collections.abc import Iterable

from glossweave.errors import InputError

MAX_MARKS = 1_000_000


def count_marks(text: str, signs: Iterable[str], earlier: int = 0, limit: int = MAX_MARKS) -> int:
    """Counts lines and the `signs` that start markup, on from the `earlier` parts of the same file."""
    count = earlier + max(text.count("\n"), text.count("\r")) + sum(map(text.count, signs))
    if count > limit:
        raise InputError(f"holds more than the limit of {limit:,} lines and marks; split it")
    return count
