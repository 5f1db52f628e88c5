"""Running the checks with what the job knows, and keeping what passes."""

from collections.abc import Sequence

from glossweave.checks import Expectation, Finding, check_batch, check_form, length_ratio
from glossweave.checks.length import expected_ratio
from glossweave.checks.prose import Prose
from glossweave.job.session import Job
from glossweave.prompts import replies
from glossweave.store.records import HUMAN_REVISED, Row
from glossweave.text.segments import Segment

MERGED = Finding("shift", "error", "It may hold the text of a neighbour. Give each segment its own reply.")
LOSSES = ("missing", "empty", "omission", "shift")  # where the text may have gone to a neighbour

_ROWS_FOR_RATIO = 60
_A_FEW_WORDS = 10  # characters
_LEEWAY = 0.25  # how far a sound translation may fall short of its expected length


def findings_on(job: Job, segments: Sequence[Segment], texts: Sequence[str | None]) -> list[list[Finding]]:
    if job.settings.model == "pseudo" or not job.gateway.translates:
        return [check_form(segment, text or "") for segment, text in zip(segments, texts, strict=True)]
    terms = job.terms.find(" ".join(segment.text for segment in segments))
    kept = [term.target for term in terms if term.target == term.source]
    return check_batch(segments, texts, Expectation(job.source, job.target, job.ratio, kept))


def sentence_fault(job: Job, segment: Segment, text: str) -> Finding | None:
    """Stricter than the checks, for a sentence of a paragraph that has failed before."""
    findings = findings_on(job, [segment], [text])[0]
    due, given = _due(job, segment.text), Prose.of(text).size
    if given < due / 2 and due - given > _A_FEW_WORDS and not segment.limits:
        findings.append(Finding("omission", "error", "Part of a sentence is missing."))
    return next((f for f in findings if f.severity == "error" or f.check in ("omission", "echo")), None)


def swallowers(job: Job, sources: Sequence[str], texts: Sequence[str | None], lost: set[int]) -> set[int]:
    """Positions in a reply whose translation is long enough to hold what a neighbour has `lost`."""
    spare = [
        Prose.of(text or "").size - _due(job, source) for source, text in zip(sources, texts, strict=True)
    ]
    beside = ((one + step, one) for one in lost for step in (-1, 1))
    return {
        other
        for other, one in beside
        if 0 <= other < len(texts)
        and other not in lost
        and spare[other] + min(spare[one], 0) > -_LEEWAY * _due(job, f"{sources[other]} {sources[one]}")
    }


def _due(job: Job, source: str) -> float:
    return Prose.of(source).size * expected_ratio(Expectation(job.source, job.target, job.ratio))


def errors(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def set_findings(row: Row, findings: Sequence[Finding]) -> None:
    row.work.findings = [*findings, *(finding for finding in row.work.findings if finding == HUMAN_REVISED)]


def learn_ratio(job: Job, rows: Sequence[Row]) -> None:
    """The document's own length ratio, from the translations up to these."""
    latest = job.rows[max(0, rows[-1].number - _ROWS_FOR_RATIO) : rows[-1].number + 1]
    pairs = ((row.segment.text, row.work.translation) for row in latest if row.work.translation)
    job.ratio = length_ratio(pairs) or job.ratio


def keep_drafts(job: Job, drafts: dict[str, str]) -> None:
    """The lane's state has the last word, so that a draft edited in a fork reaches the output."""
    edited = []
    for row in job.rows_of(drafts):
        text = drafts[str(row.number)]
        if text != row.work.translation:
            text = replies.tagged(text, row.segment.text).strip()
            if faults := errors(check_form(row.segment, text)):
                job.warn(faults[0].check, f"The edited draft {row.number} was not used. {faults[0].message}")
            else:
                row.work.translation, row.work.declined = text, []
                set_findings(row, [])
                edited.append(row)
    job.save(edited, record=True)
