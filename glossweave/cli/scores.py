"""`glossweave eval`'s scores, for people."""

from collections.abc import Iterator

from glossweave.cli.console import count
from glossweave.scoring import Scores

_MOST_LISTED = 20


def describe(scores: Scores) -> Iterator[str]:
    for problem in scores.problems[:_MOST_LISTED]:
        place = f"{problem.key}, line" if problem.key else "line"
        yield f"{problem.severity}: {place} {problem.line}: {problem.message}"
    if len(scores.problems) > _MOST_LISTED:
        yield f"  and {len(scores.problems) - _MOST_LISTED:,} more, which --json lists"
    languages = f"{scores.source_language or 'unknown'} to {scores.target_language}"
    yield f"{count(scores.segments, 'segment')}, {languages}"
    yield f"{count(scores.gaps, 'gap')}, {scores.failed:,} failed a check, {scores.warned:,} with warnings"
    if scores.checks:
        yield "checks: " + ", ".join(f"{check} {number:,}" for check, number in scores.checks.items())
    if terms := scores.terms:
        yield f"term accuracy: {_percent(terms.accuracy)} of {count(terms.mentions, 'mention')}"
    names = scores.names
    yield f"LTCR-1: {_percent(names.ltcr_1)}, LTCR-1f: {_percent(names.ltcr_1f)}"
    mentions = f"{count(names.names, 'name')} in {count(names.mentions, 'mention')}"
    yield f"{mentions}: {names.omitted:,} omitted, {names.untranslated:,} untranslated"
    for name, overlap in (("chrF", scores.chrf), ("BLEU", scores.bleu)):
        if overlap:
            yield f"{name}: {overlap.score:.1f} ({overlap.signature})"


def _percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"
