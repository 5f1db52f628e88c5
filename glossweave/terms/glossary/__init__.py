"""Glossaries, from CSV, TSV and JSON files or from a caller's objects. See docs/terms.md."""

from collections.abc import Iterable
from pathlib import Path

from glossweave.errors import InputError, naming
from glossweave.files import read_text
from glossweave.terms.glossary.documents import json_bytes, json_entries, parsed_json
from glossweave.terms.glossary.entries import terms_of
from glossweave.terms.glossary.tables import table_bytes, table_entries
from glossweave.terms.term import Term
from glossweave.text.languages import Language

__all__ = ["glossary_bytes", "glossary_terms", "load_glossary", "names_files", "read_glossary"]

_UNREADABLE = (".xlsx", ".xls", ".ods", ".numbers", ".tbx", ".tmx", ".xml", ".yaml", ".yml")


def load_glossary(given: object, source: Language | None, target: Language, notes: list[str]) -> list[Term]:
    """Load a file, several files of which the later wins, or what a JSON glossary may hold."""
    if not (paths := names_files(given)):
        with naming("glossary"):
            return glossary_terms(given or [], source, target)
    terms: dict[str, Term] = {}
    for path in paths:
        entries = read_glossary(Path(path), source, target)
        if rivals := [t.source for t in entries if terms.get(t.source, t).target != t.target]:
            notes.append(f"{path} overrides {len(rivals)} term(s) of an earlier glossary, like {rivals[0]!r}")
        terms |= {term.source: term for term in entries}
    return list(terms.values())


def names_files(given: object) -> list[str]:
    """The paths, if the glossary is given as one or more files."""
    items = given if isinstance(given, list | tuple) else [given]
    return list(map(str, items)) if all(isinstance(item, str | Path) for item in items) else []


def read_glossary(path: Path, source: Language | None, target: Language) -> list[Term]:
    suffix = path.suffix.lower()
    if suffix in _UNREADABLE:
        raise InputError(f"{path}: a glossary is a CSV, TSV or JSON file: save it as one of those")
    text = read_text(path)
    with naming(path):
        if suffix == ".json":
            return glossary_terms(parsed_json(text), source, target)
        return terms_of(table_entries(text, suffix, source, target), source, target)


def glossary_terms(value: object, source: Language | None, target: Language) -> list[Term]:
    """Read a mapping or list in any of the shapes that a JSON glossary may have. It never opens a file."""
    return terms_of(json_entries(value, source, target), source, target)


def glossary_bytes(terms: Iterable[Term], suffix: str, source: Language | None, target: Language) -> bytes:
    name = suffix.lower().lstrip(".")
    if name == "json":
        return json_bytes(terms, source, target)
    if name in ("csv", "tsv"):
        return table_bytes(terms, "," if name == "csv" else "\t", source, target)
    raise InputError(f"a glossary is written as .csv, .tsv or .json, not as {suffix!r}")
