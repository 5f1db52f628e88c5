"""Where the fields of a CSV or TSV file lie."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.splice import LINE_END, Lines

MAX_CELLS = 1_000_000

_DELIMITERS = ",;\t|"
_QUOTED = r' *+"((?:[^"]++|"")*+)" *+'
_ANY_QUOTED = re.compile(rf"(?<![^{_DELIMITERS}\r\n]){_QUOTED}(?![^{_DELIMITERS}\r\n])")
_DECLARED = re.compile(r'"?sep=([^\w\s"]|\t)"?[,;\t]*(?:\r\n?|\n)')
_SAMPLED_CHARACTERS, _SAMPLED_ROWS = 200_000, 100


class Field(NamedTuple):
    start: int
    end: int
    text: str
    is_quoted: bool


def delimiter_of(source: str, usual: str) -> str:
    """The one that a `sep=` line names or, failing that, that divides the most rows alike."""
    if declared := _DECLARED.match(source):
        return declared[1]
    lines = LINE_END.split(_ANY_QUOTED.sub("_", source[:_SAMPLED_CHARACTERS]))
    rows = [line for line in lines if line.strip()][:_SAMPLED_ROWS]
    if usual == "\t" and any("\t" in row for row in rows):
        return usual

    def merit(delimiter: str) -> tuple[int, bool, int]:
        counts = Counter(row.count(delimiter) for row in rows if delimiter in row)
        count, alike = max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))
        # Prose and numbers hold commas, but seldom as many of another delimiter in each row.
        return (alike if 2 * counts.total() >= len(rows) else 0), delimiter != ",", count

    best = max(_DELIMITERS, key=merit)
    # One column of prose in a TSV file has commas too, but not as many in every row.
    needed = max(len(rows), 2) if usual == "\t" else 1
    return best if merit(best)[0] >= needed else usual


def records(source: str, delimiter: str) -> Iterator[list[Field]]:
    """The fields of each row. A quotation mark that does not enclose a whole field is text."""
    stop = rf"[{re.escape(delimiter)}\r\n]"
    pattern = re.compile(rf"(?:{_QUOTED}(?={stop}|\Z)|[^{stop[1:]}*+)(\r\n|{stop}|\Z)")
    row: list[Field] = []
    declared = _DECLARED.match(source)
    for count, found in enumerate(pattern.finditer(source, declared.end() if declared else 0)):
        if count >= MAX_CELLS:
            raise InputError(f"holds more than the limit of {MAX_CELLS:,} cells; split it")
        start, end = found.start(), found.start(2)
        if found[1] is not None:
            row.append(Field(start, end, found[1].replace('""', '"'), is_quoted=True))
        else:
            row.append(Field(start, end, source[start:end], is_quoted=False))
            if delimiter != "\t" and row[-1].text.startswith('"') and row[-1].text.count('"') == 1:
                raise InputError(f"line {Lines(source).at(start)}: a quotation mark is never closed")
        if found[2] != delimiter:
            yield row
            row = []
        if not found[2]:
            return


def spelled_field(text: str, delimiter: str, *, was_quoted: bool) -> str:
    """Quotes whatever could be taken for a delimiter. TSV gets fewer quotes, as many readers know none."""
    special = r'[\t\r\n]|^ *"' if delimiter == "\t" else rf'[{_DELIMITERS}{re.escape(delimiter)}"\r\n]'
    return '"' + text.replace('"', '""') + '"' if was_quoted or re.search(special, text) else text
