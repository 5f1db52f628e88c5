"""Which columns and cells of a table hold text to translate."""

import re
from collections.abc import Collection, Sequence

from glossweave.errors import InputError
from glossweave.formats.tables.addresses import column_number

TITLE_ROWS = 10  # a header is looked for in this many rows that are not empty
READ_BY_FORMULA = "cells that a formula, list, filter or pivot table reads are not translated"
VALUES = "codes and dates are not translated"

# Each of a table's headers with its column.
Headers = Sequence[tuple[int, str]]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_VALUE = re.compile(
    r"true|false|null|nan|-?inf|#?n/a|#[a-z/0]+[!?]"
    r"|[\d\s,./:-]*\d\s*[ap]m"  # a time
    rf"|(?:\d\d?[ -])?{_MONTH}[ -](?:\d\d?,? )?\d{{2,4}}"  # a date
    r"|(?-i:[A-Z\d][A-Z\d./:#+-]*\d[A-Z\d./:#+-]*)|[\d.+-]+e[+-]?\d+|[\da-f-]{32,}"  # AB-1234, 1e5, a hash
    r"|\w+_[\w.]+|(?-i:[a-z]{2,}(?:\.[a-z]\w+)+)",  # menu_open, menu.open
    re.IGNORECASE | re.ASCII,
)
_LONGEST_VALUE = 80
_SHOWN_HEADERS = 20


def is_value(text: str) -> bool:
    """Whether a cell holds a code, a date or the like, though it has letters."""
    return len(text) <= _LONGEST_VALUE and bool(_VALUE.fullmatch(text.strip()))


def is_named(header: str, name: str) -> bool:
    return header.casefold().split() == name.casefold().split()


def chosen_columns(wanted: Collection[str], tables: Sequence[Headers]) -> tuple[list[set[int]], list[str]]:
    """The wanted columns of each table, and a note for each name that fits none.

    A header wins over a letter.
    """
    chosen: list[set[int]] = [set() for _ in tables]
    missing = []
    for name in wanted:
        found = [{column for column, header in headers if is_named(header, name)} for headers in tables]
        if not any(found) and re.fullmatch("[A-Za-z]{1,3}", name):
            column = column_number(name)
            found = [{column} if column <= max(headers, default=(0, ""))[0] else set() for headers in tables]
        missing += [] if any(found) else [name]
        for columns, more in zip(chosen, found, strict=True):
            columns |= more
    if not any(chosen):
        present = list(dict.fromkeys(header[:40] for headers in tables for _, header in headers if header))
        listed = ", ".join(map(repr, present[:_SHOWN_HEADERS]))
        raise InputError(
            f"no column is named {' or '.join(map(repr, missing))}; use a letter or one of: {listed}"
        )
    return chosen, [f"no column is named {name!r}" for name in missing]
