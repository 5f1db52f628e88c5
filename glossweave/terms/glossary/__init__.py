"""Glossary files: CSV, TSV and JSON. See docs/terms.md."""

from collections.abc import Iterable
from pathlib import Path

from glossweave.errors import InputError
from glossweave.formats.encoding import decode
from glossweave.terms.glossary.documents import json_bytes, json_entries, parsed_json
from glossweave.terms.glossary.entries import terms_of
from glossweave.terms.glossary.tables import table_bytes, table_entries
from glossweave.terms.term import Term
from glossweave.text.languages import Language

__all__ = ["glossary_bytes", "glossary_terms", "read_glossary"]


def read_glossary(path: Path, source: Language | None, target: Language) -> list[Term]:
    suffix = path.suffix.lower()
    try:
        if suffix in (".xlsx", ".xls", ".ods", ".numbers", ".tbx", ".tmx", ".xml", ".yaml", ".yml"):
            raise InputError("a glossary is a CSV, TSV or JSON file: save it as one of those")
        text = decode(path.read_bytes()).text
        if suffix == ".json":
            return glossary_terms(parsed_json(text), source, target)
        return terms_of(table_entries(text, suffix, source, target), source, target)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def glossary_terms(value: object, source: Language | None, target: Language) -> list[Term]:
    """From a mapping or list in any of the shapes that a JSON glossary may have."""
    return terms_of(json_entries(value, source, target), source, target)


def glossary_bytes(terms: Iterable[Term], suffix: str, source: Language | None, target: Language) -> bytes:
    name = suffix.lower().lstrip(".")
    if name == "json":
        return json_bytes(terms, source, target)
    if name in ("csv", "tsv"):
        return table_bytes(terms, "," if name == "csv" else "\t", source, target)
    raise InputError(f"a glossary is written as .csv, .tsv or .json, not as {suffix!r}")
