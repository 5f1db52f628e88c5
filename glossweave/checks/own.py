"""Checks that the caller adds."""

from collections.abc import Callable, Iterator, Sequence

from glossweave.checks.finding import Finding
from glossweave.text import markup

# Gets a source and its translation as plain text. A string that it returns is an error's message.
OwnCheck = Callable[[str, str], str | Finding | None]


def own_findings(checks: Sequence[OwnCheck], source: str, translation: str) -> Iterator[Finding]:
    for check in checks:
        verdict = check(markup.readable(source), markup.readable(translation, like=source))
        if isinstance(verdict, Finding):
            yield verdict
        elif verdict:
            yield Finding(getattr(check, "__name__", "own").strip("<>"), "error", str(verdict))
