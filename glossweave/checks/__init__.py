"""Rule-based checks: pure functions of a source, its translation and their languages. See docs/checks.md."""

from collections.abc import Iterable, Sequence

from glossweave import markup
from glossweave.checks.finding import Expectation, Finding, found
from glossweave.checks.form import check_form, over_limits
from glossweave.languages import Language, language
from glossweave.segments import Segment

__all__ = ["Expectation", "Finding", "check", "check_batch", "check_form", "detect_language", "length_ratio"]


def check(segment: Segment, translation: str, expectation: Expectation) -> list[Finding]:
    findings = check_form(segment, translation) or list(over_limits(segment, translation))
    source, target = markup.plain(segment.text), markup.plain(translation)
    if len(source) >= 40 and source == target:
        findings.append(found("echo", f"Not translated into {expectation.target.name}."))
    if len(source) >= 80 and len(target.encode()) < 0.6 * (expectation.ratio or 1) * len(source.encode()):
        findings.append(found("omission", "Part of the source is missing."))
    return findings


def check_batch(
    segments: Sequence[Segment], translations: Sequence[str | None], expectation: Expectation
) -> list[list[Finding]]:
    return [
        [found("missing", "The reply has no translation of it.")]
        if translation is None
        else check(segment, translation, expectation)
        for segment, translation in zip(segments, translations, strict=True)
    ]


def length_ratio(pairs: Iterable[tuple[str, str]]) -> float | None:
    sizes = [(len(markup.plain(a).encode()), len(markup.plain(b).encode())) for a, b in pairs]
    ratios = sorted(b / a for a, b in sizes if a >= 80)
    return ratios[len(ratios) // 2] if len(ratios) >= 5 else None


def detect_language(texts: Sequence[str]) -> Language | None:
    import py3langid

    sample = " ".join(texts)[:4000]
    return language(py3langid.classify(sample)[0]) if len(sample) >= 40 else None
