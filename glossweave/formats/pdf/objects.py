"""Reads the values in a PDF. A value of the wrong type counts as missing, as it does in viewers."""

from collections.abc import Iterator
from copy import copy
from decimal import Decimal
from typing import Any

import pikepdf


def entry(holder: Any, *keys: str) -> Any:
    """The value at the end of a path of keys, or None."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, pikepdf.Dictionary | pikepdf.Stream) else None
    return holder


def values(holder: Any) -> list[Any]:
    return [value for _, value in holder.items()] if isinstance(holder, pikepdf.Dictionary) else []


def copied(holder: Any, *without: str) -> Any:
    """A shallow copy of a dictionary, whatever bytes its keys are made of."""
    own = copy(holder) if isinstance(holder, pikepdf.Dictionary) else pikepdf.Dictionary()
    for key in without:
        if key in own:
            del own[key]
    return own


def items(value: Any) -> list[Any]:
    """Those of an array, or the value alone."""
    if isinstance(value, pikepdf.Array):
        return list(value)
    return [] if value is None else [value]


def numbers(value: Any) -> list[float]:
    return [float(item) for item in items(value) if isinstance(item, int | Decimal)]


def number(value: Any) -> float:
    return next(iter(numbers(value)), 0)


def name(value: Any) -> str:
    """A name as the file spells it. Its bytes need not be text."""
    return value.unparse().decode("latin-1") if isinstance(value, pikepdf.Name) else ""


def contents(value: Any) -> bytes:
    try:
        return value.read_bytes() if isinstance(value, pikepdf.Stream) else b""
    except pikepdf.PikepdfError:
        return b""


def annotations(page: pikepdf.Page) -> Iterator[tuple[int, Any]]:
    for index, annotation in enumerate(items(page.obj.get("/Annots"))):
        if isinstance(annotation, pikepdf.Dictionary):
            yield index, annotation
