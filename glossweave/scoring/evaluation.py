"""Scores any tool's translation of a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from glossweave.checks import Expectation, check, detect_language, length_ratio
from glossweave.errors import InputError
from glossweave.formats import format_name_of, get_format
from glossweave.formats.base import ParseOptions
from glossweave.scoring.alignment import aligned, language_of_translation, read_segments
from glossweave.scoring.ltcr import NameScores, name_scores
from glossweave.scoring.overlap import Overlap, chrf_and_bleu
from glossweave.terms.consistency import term_consistency
from glossweave.terms.glossary import read_glossary
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text import markup
from glossweave.text.languages import Language
from glossweave.text.segments import Segment


class Problem(BaseModel):
    segment: int
    line: int
    key: str  # a locale string's key, or the part of an archive that `line` counts in
    check: str  # the id of a check, `gap` or `term`
    severity: str
    message: str


class TermScores(BaseModel):
    accuracy: float | None  # from 0 to 1; None if no term occurs
    mentions: int  # each term counts once in a segment
    departures: int


class Scores(BaseModel):
    source_language: str | None
    target_language: str
    segments: int
    gaps: int  # segments that are missing or still in the source language
    failed: int  # other segments with an error
    warned: int  # segments with warnings only
    checks: dict[str, int]  # how often each check failed or warned
    terms: TermScores | None  # with a glossary
    names: NameScores
    chrf: Overlap | None  # with a reference
    bleu: Overlap | None
    problems: list[Problem]


@dataclass(frozen=True)
class Aligned:
    source: Language | None
    target: Language
    segments: Sequence[Segment]
    translations: list[str | None]
    references: list[str | None] | None

    def lines(self) -> dict[str, list[str]]:
        """Plain text for each segment that the reference covers. A gap is an empty line."""
        sides: dict[str, Sequence[str | None] | None] = {
            "src": [segment.text for segment in self.segments],
            "mt": self.translations,
            "ref": self.references,
        }
        kept = [index for index, text in enumerate(self.references or sides["src"] or ()) if text is not None]
        return {
            side: [" ".join(markup.plain(texts[index] or "").split()) for index in kept]
            for side, texts in sides.items()
            if texts is not None
        }


def align(
    source: Path,
    translation: Path,
    *,
    target: Language | None = None,
    source_language: Language | None = None,
    reference: Path | None = None,
    format_name: str | None = None,
) -> Aligned:
    format_ = get_format(format_name or format_name_of(source))
    target = target or language_of_translation(reference or translation, format_)
    segments = read_segments(source, format_, ParseOptions(target, source_language))
    if not segments:
        raise InputError(f"{source} has no text to score")
    source_language = source_language or detect_language([segment.text for segment in segments])
    options = ParseOptions(target, source_language)
    references = aligned(segments, reference, format_, options) if reference else None
    if references is not None and not any(references):
        raise InputError(f"{reference} holds no translations")
    return Aligned(
        source_language, target, segments, aligned(segments, translation, format_, options), references
    )


def evaluate(
    source: Path,
    translation: Path,
    *,
    target: Language | None = None,
    source_language: Language | None = None,
    reference: Path | None = None,
    glossary: Path | None = None,
    format_name: str | None = None,
) -> Scores:
    files = align(
        source,
        translation,
        target=target,
        source_language=source_language,
        reference=reference,
        format_name=format_name,
    )
    return score(files, read_glossary(glossary, files.source, files.target) if glossary else None)


def score(files: Aligned, glossary: Sequence[Term] | None = None) -> Scores:
    record = TermRecord(glossary or (), files.source, files.target)
    problems = _failed_checks(files, record)
    gaps = {problem.segment for problem in problems if problem.check == "gap"}
    failed = {problem.segment for problem in problems if problem.severity == "error"}
    warned = {problem.segment for problem in problems}
    # A gap renders nothing: it lacks its terms, and its names are omitted.
    pairs = [
        (segment.text, "" if index in gaps else text or "")
        for index, (segment, text) in enumerate(zip(files.segments, files.translations, strict=True))
    ]
    held = term_consistency(pairs, record)
    for use in held.terms:
        for index in set(use.departures) - gaps:
            instead = f", not {use.rivals[index]!r}" if index in use.rivals else ""
            message = f"{use.term.source!r} should be {use.term.target!r}{instead}."
            problems.append(_problem(files, index, "term", "warning", message))
    names = [use.term.source for use in held.terms if use.term.kind != "term" and " " not in use.term.source]
    lines = files.lines()
    chrf, bleu = chrf_and_bleu(lines["mt"], lines["ref"], files.target) if "ref" in lines else (None, None)
    return Scores(
        source_language=files.source.tag if files.source else None,
        target_language=files.target.tag,
        segments=len(pairs),
        gaps=len(gaps),
        failed=len(failed - gaps),
        warned=len(warned - failed),
        checks=dict(Counter(problem.check for problem in problems).most_common()),
        terms=None
        if glossary is None
        else TermScores(accuracy=held.share, mentions=held.mentions, departures=held.departures),
        names=name_scores(pairs, files.source, files.target, names),
        chrf=chrf,
        bleu=bleu,
        problems=sorted(problems, key=lambda problem: problem.segment),
    )


def write_comet_files(files: Aligned, folder: Path) -> list[Path]:
    """src.txt, mt.txt and, given a reference, ref.txt: for `comet-score -s src.txt -t mt.txt -r ref.txt`."""
    contents = {
        folder / f"{side}.txt": "".join(f"{line}\n" for line in lines)
        for side, lines in files.lines().items()
    }
    try:
        for path, text in contents.items():
            if path.exists() and path.read_bytes() != text.encode():
                raise InputError(f"{path} exists already: name a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in contents.items():
            path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    return list(contents)


def _failed_checks(files: Aligned, record: TermRecord) -> list[Problem]:
    rows = list(zip(files.segments, files.translations, strict=True))
    ratio = length_ratio(
        (segment.text, text) for segment, text in rows if text and text != markup.bare(segment.text)
    )
    problems = []
    for index, (segment, text) in enumerate(rows):
        if text is None:
            problems.append(_problem(files, index, "gap", "error", "It has no translation."))
            continue
        kept = [term.source for term in record.find(segment.text) if term.source == term.target]
        findings = check(segment, text, Expectation(files.source, files.target, ratio, kept))
        unchanged = markup.plain(text).split() == markup.plain(segment.text).split()
        if unchanged and any(finding.severity == "error" and finding.check == "echo" for finding in findings):
            problems.append(_problem(files, index, "gap", "error", "It is not translated."))
        else:
            problems += [
                _problem(files, index, found.check, found.severity, found.message) for found in findings
            ]
    return problems


def _problem(files: Aligned, index: int, name: str, severity: str, message: str) -> Problem:
    segment = files.segments[index]
    return Problem(
        segment=index,
        line=segment.line,
        key=segment.key or segment.part,
        check=name,
        severity=severity,
        message=message,
    )
