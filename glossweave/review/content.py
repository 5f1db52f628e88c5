"""What the page shows, as JSON. Its script knows a segment by its index within a language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from glossweave.project.stored import StoredRun
from glossweave.review import text
from glossweave.run.work import Row
from glossweave.state.results import Usage
from glossweave.terms.consistency import term_consistency
from glossweave.terms.term import Term
from glossweave.text.languages import language

Json = dict[str, Any]

# Formats put # before a key that is itself prose, and before a digest where the file has no keys.
_NOT_THE_KEY = re.compile(r"^#([0-9a-f]{16}$)?")


def content(runs: Sequence[StoredRun]) -> list[Json]:
    by_language = defaultdict(list)
    for run in runs:
        by_language[run.record.target].append(run)
    return [_work_in(tag, by_language[tag]) for tag in sorted(by_language)]


def _work_in(tag: str, runs: Sequence[StoredRun]) -> Json:
    documents = sorted(((name, run) for run in runs for name in run.documents), key=lambda pair: pair[0])
    segments: list[Json] = []
    terms: dict[tuple[str, str], Json] = {}
    usage = Usage()
    for run in runs:
        usage.include(run.usage)
        _enter_terms(terms, run)
    for file, (name, run) in enumerate(documents):
        _enter_mentions(terms, run, run.documents[name], first=len(segments))
        segments += [_segment(row, file) for row in run.documents[name]]
    return {
        "language": _language(tag),
        "files": [{"name": name, "language": _language(run.record.source)} for name, run in documents],
        "segments": segments,
        "terms": sorted(terms.values(), key=lambda term: (-len(term["mentions"]), term["source"])),
        "briefs": _briefs(runs),
        "problems": list(dict.fromkeys(problem.message for run in runs for problem in run.record.problems)),
        "unfinished": not all(run.record.finished for run in runs),
        "usage": usage.model_dump(),
    }


def _language(tag: str | None) -> Json:
    if tag is None:
        return {"lang": "", "dir": "auto", "name": "Source"}
    known = language(tag)
    return {"lang": known.tag, "dir": "rtl" if known.right_to_left else "ltr", "name": known.name}


def _segment(row: Row, file: int) -> Json:
    segment, work = row.segment, row.work
    labels = text.labels_in(segment.text)
    shown: Json = {
        "line": segment.line,
        "part": segment.part,
        "key": _NOT_THE_KEY.sub("", segment.key),
        "form": segment.form,
        "kind": segment.kind,
        "description": segment.description,
        "note": work.note,
        "findings": [{"check": finding.check, "message": finding.message} for finding in work.findings],
    }
    if work.translation is not None:
        translation = text.parts(work.translation, labels)
        shown |= {"translation": translation, "stage": work.stage, "model": work.model}
        if work.draft and (draft := text.parts(work.draft, labels)) != translation:
            shown["change"] = text.change(draft, translation)
    present = {name: value for name, value in shown.items() if value or name == "translation"}
    return {"file": file, "source": text.parts(segment.text, labels), **present}


def _enter_terms(terms: dict[tuple[str, str], Json], run: StoredRun) -> None:
    """Runs that render a term alike share its entry."""
    for term in run.terms.terms:
        known = term.model_dump() | {"enforced": term.enforced, "language": _language(run.record.source)}
        terms.setdefault(_key(term), known | {"mentions": [], "checked": 0, "departures": [], "rivals": []})
    for kept, rival in run.terms.conflicts:
        _add_new(terms[_key(kept)]["rivals"], [rival.target])


def _enter_mentions(terms: dict[tuple[str, str], Json], run: StoredRun, rows: list[Row], first: int) -> None:
    for index, row in enumerate(rows, first):
        for term in run.terms.find(row.segment.text):
            terms[_key(term)]["mentions"].append(index)
    pairs = ((row.segment.text, row.work.real_translation) for row in rows)
    for use in term_consistency(pairs, run.terms).terms:
        entry = terms[_key(use.term)]
        entry["checked"] += len(use.mentions)
        entry["departures"] += [first + index for index in use.departures]
        _add_new(entry["rivals"], use.rivals.values())


def _key(term: Term) -> tuple[str, str]:
    return term.source, term.target


def _add_new(known: list[str], found: Iterable[str]) -> None:
    known[:] = dict.fromkeys([*known, *found])


def _briefs(runs: Sequence[StoredRun]) -> list[Json]:
    """An update inherits its brief, so several runs may have the same."""
    files: dict[tuple[str, str, str, str | None], list[str]] = defaultdict(list)
    for run in runs:
        record = run.record
        files[record.brief, record.summary.source, record.summary.target, record.source] += run.documents
    return [
        {"brief": brief, "source": source, "target": target, "language": _language(tag), "files": names}
        for (brief, source, target, tag), names in files.items()
        if brief or source or target
    ]
