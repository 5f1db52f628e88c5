"""A sentence that the translation lost or made up, which the paragraph's length alone would not show."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from glossweave.checks.alignment import Alignment, Gap
from glossweave.checks.finding import Expectation, Finding, found, quoted
from glossweave.checks.length import expected_ratio
from glossweave.checks.lexicon import Lexicon
from glossweave.checks.prose import Pair, Prose

LOST, ADDED = UNMATCHED = "lost-sentence", "added-sentence"
_MESSAGES = {
    LOST: "Part of the source seems to be missing, probably {}.",
    ADDED: "It seems to say more than the source, probably {}.",
}

# A logistic regression on `evidence`, and two thresholds on its log odds: see `benchmarks/losses.py --fit`.
_WEIGHTS = (-16.03, 3.23, 1.06, -0.06, 22.53, 1.59)
_CLEAR, _LIKELY = 2.2, -1.4


def learn(lexicon: Lexicon, pairs: Iterable[tuple[str, str]], ratio: float) -> None:
    """Teach the lexicon these sources and their accepted translations."""
    for source, translation in pairs:
        if lexicon.wants(source):
            # Aligned without it, so that it cannot confirm its own mistakes.
            alignment = Alignment(Prose.of(source), Prose.of(translation), ratio, Lexicon())
            lexicon.learn(source, alignment.pairs())


def unmatched_sentences(pair: Pair) -> Iterator[Finding]:
    expectation = pair.expectation
    counts = len(pair.source.sentences), len(pair.target.sentences)
    if not expectation.lexicon or min(counts) < 1 or max(counts) < 2:
        return
    # Subtitles may be condensed, and Thai and Lao mark no sentence ends.
    scripts = {language.script for language in (expectation.source, expectation.target) if language}
    can_tell = not pair.segment.limits and scripts.isdisjoint(("Thai", "Laoo"))
    for check, gap in zip(UNMATCHED, gaps(pair.source, pair.target, expectation), strict=True):
        if gap and (odds := _odds(gap)) > (_LIKELY if can_tell else _CLEAR):
            yield found(check, _MESSAGES[check].format(quoted(gap.text, 60)), sure=can_tell and odds > _CLEAR)


def gaps(source: Prose, target: Prose, expectation: Expectation) -> list[Gap | None]:
    """The likeliest lost sentences, and the likeliest added ones."""
    ratio, lexicon = expected_ratio(expectation), expectation.lexicon or Lexicon()
    alignment = Alignment(source, target, ratio, lexicon)
    likeliest = [alignment.gap(0), alignment.gap(1)]
    if not any(gap and gap.gain > -2 for gap in likeliest):
        return likeliest
    # Or it is only terse or wordy throughout, as literary Chinese is in any translation.
    own = target.size / source.size
    spread = 0.12 if expectation.ratio else 0.6 if source.dense and own > ratio else 0.2
    even = Alignment(source, target, own, lexicon).fit - math.log(own / ratio) ** 2 / (2 * spread**2)
    return [gap and gap._replace(gain=gap.gain - max(0, even - alignment.fit)) for gap in likeliest]


def as_warning(finding: Finding) -> Finding:
    """A finding of the alignment as a warning, and any other as it is."""
    return replace(finding, severity="warning") if finding.check in UNMATCHED else finding


def evidence(gap: Gap) -> tuple[float, ...]:
    return (
        1.0,
        math.log(gap.size + 10),
        max(-10.0, min(gap.gain, 15.0)),
        math.copysign(math.log1p(abs(gap.gain)), gap.gain),
        gap.traces / (gap.size + 30),
        max(-1.5, min(gap.surplus / (gap.size + 10), 1.5)),
    )


def _odds(gap: Gap) -> float:
    return sum(weight * value for weight, value in zip(_WEIGHTS, evidence(gap), strict=True))
