"""Rule-based checks: pure functions of a source, its translation and their languages. See docs/checks.md."""

from collections.abc import Sequence

from glossweave.checks.debris import debris
from glossweave.checks.echo import echo
from glossweave.checks.finding import Expectation, Finding, found
from glossweave.checks.form import check_form, over_limits
from glossweave.checks.identify import detect_language
from glossweave.checks.length import expected_ratio, length, length_ratio
from glossweave.checks.numbers import changed_numbers
from glossweave.checks.prose import Pair, Prose
from glossweave.checks.remarks import remarks
from glossweave.checks.sentences import unmatched_sentences
from glossweave.checks.shift import misplaced
from glossweave.checks.wrong_language import wrong_language
from glossweave.text.segments import Segment

__all__ = ["Expectation", "Finding", "check", "check_batch", "check_form", "detect_language", "length_ratio"]


def check(segment: Segment, translation: str, expectation: Expectation) -> list[Finding]:
    """Everything that is wrong with one translation, errors first."""
    return _check(Pair(segment, Prose.of(segment.text), Prose.of(translation), expectation), translation)


def check_batch(
    segments: Sequence[Segment], translations: Sequence[str | None], expectation: Expectation
) -> list[list[Finding]]:
    """`check` for each segment of one reply, and what only shows beside the others."""
    sources = [Prose.of(segment.text) for segment in segments]
    targets = [None if translation is None else Prose.of(translation) for translation in translations]
    findings = [
        [found("missing", "The reply has no translation of it.")]
        if target is None or translation is None
        else _check(Pair(segment, source, target, expectation), translation)
        for segment, source, target, translation in zip(segments, sources, targets, translations, strict=True)
    ]
    for index in misplaced(sources, targets, expected_ratio(expectation)):
        findings[index].insert(0, found("shift", "It translates another segment than the one with its id."))
    return findings


def _check(pair: Pair, translation: str) -> list[Finding]:
    form = check_form(pair.segment, translation)
    if any(finding.check == "empty" for finding in form):
        return form
    text = _text_findings(pair)
    # Names seldom matter, and there may be thousands, so they are looked for only when they might.
    if text and (bare := pair.without_kept()) is not pair:
        text = _text_findings(bare)
    findings = [*remarks(pair), *debris(pair), *text, *form, *changed_numbers(pair)]
    if not any(finding.severity == "error" for finding in findings):
        findings += unmatched_sentences(pair)
    if not form:
        findings += over_limits(pair.segment, translation)
    return sorted(findings, key=lambda finding: finding.severity != "error")


def _text_findings(pair: Pair) -> list[Finding]:
    return [*echo(pair), *wrong_language(pair), *length(pair)]
