"""From the rows or objects of a glossary to terms."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.terms.glossary.columns import role_of
from glossweave.terms.labels import closest, labelled
from glossweave.terms.term import Kind, Term
from glossweave.terms.words import fold
from glossweave.text.languages import Language

DETAILS = ("kind", "gender", "note", "same")
_KIND_NAMES: dict[Kind, str] = {
    "person": "person people character name",
    "place": "place location city country",
    "organisation": "organisation organization org company",
    "product": "product brand trademark",
    "term": "term",
}
KINDS = {name: kind for kind, names in _KIND_NAMES.items() for name in names.split()}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_YES = {"yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "✓", "dnt", "keep"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}


class Entry(NamedTuple):
    where: str
    cells: Mapping[str, str]  # by role
    passed_over: str = ""  # why it is not for this run

    @classmethod
    def of(cls, where: str, cells: Sequence[str], columns: Mapping[str, int]) -> "Entry":
        return cls(
            where, {role: cells[place] if place < len(cells) else "" for role, place in columns.items()}
        )


def terms_of(entries: Iterable[Entry], source: Language | None, target: Language) -> list[Term]:
    terms: dict[str, tuple[str, Term]] = {}
    passed_over = ""
    for entry in entries:
        if reason := entry.passed_over or _other_language(entry, source, target):
            passed_over = reason
        elif term := _term(entry):
            where, first = terms.setdefault(term.source, (entry.where, term))
            if first.target != term.target:
                raise InputError(
                    f"{entry.where}: {term.source!r} is {term.target!r} here"
                    f" but {first.target!r} in {where}: keep one"
                )
        elif entry.cells.get("other"):
            passed_over = f"no entry has both a source term and one in {target.name}"
    if passed_over and not terms:
        raise InputError(passed_over)
    return [term for _, term in terms.values()]


def _other_language(entry: Entry, source: Language | None, target: Language) -> str:
    if (label := entry.cells.get("target_language")) and not closest(_named(label, entry), target):
        return f"it translates into {label}, not {target.name}"
    label = entry.cells.get("source_language")
    if label and source and _named(label, entry)[label].base != source.base:
        return f"it translates from {label}, not {source.name}"
    return ""


def _named(label: str, entry: Entry) -> dict[str, Language]:
    if found := labelled(label):
        return {label: found}
    raise InputError(f"{entry.where}: unknown language {label!r}")


def _term(entry: Entry) -> Term | None:
    source, target, kind = (_tidy(entry.cells.get(role, "")) for role in ("source", "target", "kind"))
    initials = "".join(word[0] for word in source.lower().split())
    marked = role_of(kind) == "keep" or target.lower() in {"do not translate", "dnt"} - {initials}
    if _answer(entry, "forbidden"):
        return None
    if marked or _answer(entry, "keep") or _answer(entry, "translate") is False:
        target = source
    if not (source and target):
        if "other" in entry.cells or not (source or target):
            return None  # an entry for other languages only
        if target:
            raise InputError(f"{entry.where}: {target!r} has no source term")
        raise InputError(
            f"{entry.where}: {source!r} has no translation: give one, or repeat it to keep it as it is"
        )
    gender, note, same = (entry.cells.get(role, "") for role in DETAILS[1:])
    return Term(
        source=source,
        target=target,
        kind=KINDS.get(_keyword(kind), "term"),
        gender=gender,
        note=note,
        same=_tidy(same),
    )


def _answer(entry: Entry, role: str) -> bool | None:
    answer = _keyword(entry.cells.get(role, ""))
    if answer and answer not in _YES | _NO:
        raise InputError(f"{entry.where}: {answer!r} in the column {role!r} is neither yes nor no")
    return answer in _YES if answer else None


def _keyword(cell: str) -> str:
    return fold(cell).rstrip(".")


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split()))
