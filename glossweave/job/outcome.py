"""What a finished job has to tell."""

from collections.abc import Iterator, Sequence

from glossweave.state.results import Problem
from glossweave.store.records import Row, Source
from glossweave.text import markup

NOT_TRIED = "It was not tried, because the run gave up."
_EXCERPT = 80


def problems_of(rows: Sequence[Row], sources: Sequence[Source]) -> Iterator[Problem]:
    """`rows` are whole segments."""
    for row in rows:
        gap = row.work.translation is None
        findings = [finding for finding in row.work.findings if (finding.severity == "error") == gap]
        reasons = [(finding.check, finding.message) for finding in findings]
        if gap:
            reasons = reasons[:1] or [("missing", NOT_TRIED)]
        name = sources[row.document].name
        for check, message in reasons:
            yield Problem(
                severity="error" if gap else "warning",
                check=check,
                message=message,
                document="" if name.startswith("text:") else name,
                part=row.segment.part,
                line=row.segment.line,
                source=markup.plain(row.segment.text, "…")[:_EXCERPT],
            )
