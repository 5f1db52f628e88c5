"""Glossaries as CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from glossweave.errors import InputError
from glossweave.terms.glossary.columns import columns_of, is_header, role_of
from glossweave.terms.glossary.entries import DETAILS, KINDS, Entry
from glossweave.terms.labels import labelled
from glossweave.terms.term import Term
from glossweave.text.languages import Language

Row = tuple[int, list[str]]  # with its line

_DELIMITERS = "\t;,|"
_TITLE_ROWS = 8
# Where a spreadsheet would see a formula, a number, a date or a truth value, an apostrophe keeps it text.
# It may also split the row at a semicolon or tab, whatever the file's own delimiter is.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FORMULA = r"(?='*\s*[=+\-@＝＋－＠])"
_VALUE = rf"(?='*(?:true|false|[$€£(.]?\d[\d\s.,:/%)e+-]*(?:{_MONTH}|[ap]m)?|{_MONTH}[ -]?\d+)$)"
_GUARD = re.compile(rf"(?:^|(?<=[;\t])){_FORMULA}|^{_VALUE}", re.IGNORECASE)
_GUARDED = re.compile(rf"(?:^|(?<=[;\t]))'{_FORMULA}|^'{_VALUE}", re.IGNORECASE)


def table_bytes(terms: Iterable[Term], delimiter: str, source: Language | None, target: Language) -> bytes:
    # The header names the languages, so that the file is never used for another one.
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow([source.tag if source and source != target else "source", target.tag, *DETAILS])
    for term in terms:
        writer.writerow(_GUARD.sub("'", getattr(term, field)) for field in ("source", "target", *DETAILS))
    return out.getvalue().encode("utf-8-sig")


def table_entries(text: str, suffix: str, source: Language | None, target: Language) -> Iterator[Entry]:
    delimiter = _delimiter(text, suffix, source, target)
    # In a TSV file a quotation mark may be just that.
    plain_quotes = delimiter == "\t" and re.search(r'(?m)(?:^|\t)"(?!(?:[^"]|"")*+" *(?:\t|\r|$))', text)
    rows = list(_rows(text, delimiter, csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL))
    if not rows:
        raise InputError("the glossary is empty")
    top = _header_place(rows, source, target)
    if top is None:
        rows = _without_title(rows)
        header, columns = [], _guessed_columns(rows)
    else:
        header, rows = rows[top][1], rows[top + 1 :]
        columns = columns_of(tuple(header), source, target)
    for line, cells in rows:
        if header and any(cells[len(header) :]):
            raise InputError(
                f"line {line}: more cells than the header has: put a cell with {delimiter!r} in quotes"
            )
        if cells != header:
            yield Entry.of(f"line {line}", cells, columns)


def _rows(text: str, delimiter: str, quoting: int = csv.QUOTE_MINIMAL) -> Iterator[Row]:
    lines = io.StringIO(text + "\n\0", newline="")  # the last line shows whether a quotation was left open
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\n\0"):
                raise csv.Error
            cells = [_GUARDED.sub("", cell.strip()) if "'" in cell else cell.strip() for cell in cells]
            if _filled(cells) > 1 or (any(cells) and not cells[0].startswith(("# ", "sep=", "```"))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a quotation mark is never closed") from None


def _delimiter(text: str, suffix: str, source: Language | None, target: Language) -> str:
    """The one that gives a header or, failing that, divides the most rows."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]

    def merit(delimiter: str) -> tuple[bool, int]:
        try:
            rows = list(islice(_rows(text[:200_000], delimiter), 200))
        except InputError:
            rows = list(islice(_rows(text[:20_000], delimiter, csv.QUOTE_NONE), 200))
        return _header_place(rows, source, target) is not None, sum(_filled(cells) > 1 for _, cells in rows)

    merits = {delimiter: merit(delimiter) for delimiter in _DELIMITERS if delimiter in text}
    best = [delimiter for delimiter in merits if merits[delimiter] == max(merits.values())]
    if best[:2] == [";", ","] and merits[";"][1] and not merits[";"][0]:
        raise InputError("both ';' and ',' could divide the columns: add a header row such as source;target")
    return best[0] if best else "\t" if suffix == ".tsv" else ","


def _header_place(rows: list[Row], source: Language | None, target: Language) -> int | None:
    for place, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        # Rows that each name their languages, as DeepL's do, are no header.
        if not is_header(cells, source, target) or (
            _filled(cells) == 4 and all(map(_is_tag, cells[2:4])) and not is_header(cells[:3], source, target)
        ):
            continue
        # Below what look like entries, it must be set apart, wider, or unlike any entry.
        widest = max((_filled(above) for _, above in rows[:place]), default=0)
        if (
            widest < _filled(cells)
            or line > rows[place - 1][0] + 1
            or all(role_of(cell) or _is_tag(cell) for cell in cells if cell)
        ):
            return place
    return None


def _without_title(rows: list[Row]) -> list[Row]:
    first = next((place for place, (_, cells) in enumerate(rows) if _filled(cells) > 1), None)
    if first is None:
        raise InputError("the glossary has one column: it needs two, divided by commas, semicolons or tabs")
    title = " ".join(cell for _, cells in rows[:first] for cell in cells if cell)
    # A single word may as well be a term that lacks its translation.
    set_apart = first and rows[first][0] > rows[first - 1][0] + 1
    return rows[first:] if set_apart or re.search(r"(?i) |gloss|term", title) else rows


def _guessed_columns(rows: list[Row]) -> dict[str, int]:
    """Without a header, the first two columns are source and target. Others must show what they are."""
    width = max(len(cells) for _, cells in rows)
    values = {place: {c[place] for _, c in rows if place < len(c) and c[place]} for place in range(width)}
    used = [place for place in values if values[place]]
    roles = ["source", "target"]
    if len(used) == 3 and all(
        value.lower() in KINDS or role_of(value) == "keep" for value in values[used[2]]
    ):
        roles += ["kind"]
    elif len(used) == 4 and all(_is_tag(value) for place in used[2:] for value in values[place]):
        roles += ["source_language", "target_language"]
    elif len(used) > 2:
        line = next(line for line, cells in rows if any(cells[used[2] :]))
        raise InputError(f"line {line}: more than two columns, and no header row such as source,target,note")
    return dict(zip(roles, used, strict=True))


def _is_tag(cell: str) -> bool:
    return bool(re.fullmatch(r"\w\w([-_]\w+)?", cell) and labelled(cell))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
