"""What a finished run has to tell of its segments."""

from collections.abc import Iterable, Iterator, Sequence

from glossweave.checks import Finding
from glossweave.run.work import Row, Work
from glossweave.state.results import Problem
from glossweave.text import markup

NOT_TRIED = "It was not tried, because the run gave up."
_STALE = "Its source changed, and a person's translation of the earlier text stands"
_EXCERPT = 80


def problems_of(rows: Iterable[Row], documents: Sequence[str], *, revises: bool) -> Iterator[Problem]:
    """The problems of whole segments. `revises` says whether the run could revise people's text."""
    for row in rows:
        for finding in _findings(row.work, revises):
            yield Problem(
                severity=finding.severity,
                check=finding.check,
                message=finding.message,
                document=documents[row.document],
                part=row.segment.part,
                line=row.segment.line,
                source=markup.plain(row.segment.text, "…")[:_EXCERPT],
            )


def _findings(work: Work, revises: bool) -> list[Finding]:
    errors = (finding for finding in work.findings if finding.severity == "error")
    failure = next(errors, Finding("missing", "error", NOT_TRIED))
    if work.translation is None:
        return [failure]
    if work.stale and revises:
        return [Finding("stale", "error", f"{_STALE}, since the revision failed. {failure.message}")]
    if work.stale:
        return [Finding("stale", "warning", f"{_STALE}: correct it by hand, or let a chat model revise it.")]
    return [finding for finding in work.findings if finding.severity == "warning"]
