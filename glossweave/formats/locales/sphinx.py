"""Recognises the catalogs that Sphinx's gettext builder writes."""

import re
from collections.abc import Sequence

from glossweave.formats.locales.po_file import Record

_IN_RST = re.compile(r"\.rst\b|(?<!\S)of(?!\S)")  # as in "docstring of"
_ELSEWHERE = re.compile(r"\.(?:md|ipynb|html|jinja|py):")
_MARKUP = re.compile(r"(?<![\w:]):[a-z:]++(?<=:)`[^`]++`|(?<!\S)`\w[^`]*+`__?(?!\w)|(?<!\S)``[^`']++``")


def wrote(records: Sequence[Record]) -> bool:
    """Whether a catalog is Sphinx's. Its locations tell or, where it has none, its markup."""
    if places := "\n".join(map(_places, records)).strip():
        return bool(_IN_RST.search(places)) or (".txt:" in places and _has_markup(records))
    return _has_markup(records)


def is_rst(record: Record) -> bool:
    """One catalog may also hold the messages of Markdown pages and of templates."""
    places = _places(record)
    return not record.is_plural and (bool(_IN_RST.search(places)) or not _ELSEWHERE.search(places))


def _places(record: Record) -> str:
    return " ".join(line[2:] for line in record.comments if line.startswith("#:"))


def _has_markup(records: Sequence[Record]) -> bool:
    return any(_MARKUP.search(record["msgid"]) for record in records)
