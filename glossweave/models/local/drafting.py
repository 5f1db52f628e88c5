"""Asks the model for each phrase in one way after another, until an answer looks sound."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from glossweave.checks import Expectation, check, check_form
from glossweave.models.engines import Draft
from glossweave.models.local.cutting import QUOTE, Layout, Phrase, by_clause, by_force
from glossweave.models.local.masking import Masked, Style
from glossweave.models.local.targets import TARGETS
from glossweave.text.languages import Language, language
from glossweave.text.segments import Segment

if TYPE_CHECKING:
    from glossweave.models.local.model import Model

IN_PIECES = "Translated in pieces, as the model could not manage the whole sentence."
KEPT = "A word that the model could not translate was kept."

_SERIOUS = 0.6
_HOPELESS = 3.0

_USUAL = Style("X", ("[]", '""', "()"))
_OTHER = Style("ZQ", ('""', "[]", "()"), as_sentence=True)
# The ways to ask, on the first attempt and on later ones: style, beam size, and the faults to put up with.
_QUICK = ((_USUAL, 1, 0.0), (_OTHER, 1, 0.0), (_USUAL, 4, _SERIOUS))
_THOROUGH = ((_USUAL, 8, 0.0), (_OTHER, 8, 0.0))


def phrases_in(layouts: Iterable[Layout]) -> list[Phrase]:
    return list(dict.fromkeys(part for layout in layouts for part in layout if isinstance(part, Phrase)))


def joined(layout: Layout, drafts: Mapping[Phrase, Draft], doubt: str = "") -> Draft:
    parts = [drafts[part] if isinstance(part, Phrase) else Draft(part) for part in layout]
    return Draft("".join(part.text for part in parts), next((p.doubt for p in parts if p.doubt), doubt))


class Drafter:
    def __init__(self, model: "Model", target: Language, thorough: bool, kept: Sequence[str]) -> None:
        self._model, self._target = model, TARGETS[target.base]
        self._thorough = thorough
        self._expectation = Expectation(language("en"), target, kept=kept)

    def draft(self, phrases: Sequence[Phrase]) -> dict[Phrase, Draft]:
        if not phrases:
            return {}
        best = self._best_answers(phrases)
        drafts: dict[Phrase, Draft] = {}
        smaller: dict[Phrase, tuple[Layout, str]] = {}
        for phrase, (faults, text) in best.items():
            if faults > _SERIOUS and (clauses := by_clause(phrase)):
                smaller[phrase] = clauses, ""
            elif faults >= _HOPELESS and (pieces := by_force(phrase)):
                smaller[phrase] = pieces, IN_PIECES
            else:
                drafts[phrase] = Draft(text, KEPT if faults >= _HOPELESS else "")
        parts = self.draft(phrases_in(layout for layout, _ in smaller.values()))
        return drafts | {phrase: joined(layout, parts, doubt) for phrase, (layout, doubt) in smaller.items()}

    def _best_answers(self, phrases: Sequence[Phrase]) -> dict[Phrase, tuple[float, str]]:
        best = {phrase: (_HOPELESS, phrase.text) for phrase in phrases}
        asked: set[tuple[Phrase, str, int]] = set()
        for style, beam, tolerated in _THOROUGH if self._thorough else _QUICK:
            waiting = {}
            for phrase in (phrase for phrase in best if best[phrase][0] > tolerated):
                masked = Masked(phrase, style, self._model.knows)
                if not masked.has_words:
                    best[phrase] = 0, phrase.text
                elif (phrase, masked.question, beam) not in asked:
                    asked.add((phrase, masked.question, beam))
                    waiting[phrase] = masked
            answers = self._model.hypotheses([one.question for one in waiting.values()], self._target, beam)
            for (phrase, masked), hypotheses in zip(waiting.items(), answers, strict=True):
                for answer in filter(None, map(masked.without_lead_in, hypotheses)):
                    answer = self._target.continue_sentence(answer, phrase.text)
                    if best[phrase][0] and (text := masked.restore(answer)) is not None:
                        faults = self._failed_checks(phrase, text) + _faults(masked.prompt, answer)
                        if faults < best[phrase][0]:
                            best[phrase] = faults, text
        return best

    def _failed_checks(self, phrase: Phrase, text: str) -> float:
        segment = Segment(phrase.text, kind="cue", ordered=tuple(phrase.cue_breaks))
        if check_form(segment, text):
            return _HOPELESS
        findings = check(segment, text, self._expectation) if self._thorough else []
        return sum(_HOPELESS if finding.severity == "error" else 0.5 for finding in findings)


def _faults(prompt: str, answer: str) -> float:
    """How strongly an answer shows the model's ways of failing. Its languages are wordier than English."""
    source, target = (re.findall(r"\w+", text.casefold()) for text in (prompt, answer))
    due, given = (len("".join(words)) for words in (source, target))
    dropped = max(0, 0.9 * due - 8 - given) / due
    rambled = max(0, given - 1.7 * due - 12) / due
    common = set(re.findall(r"\b[a-z]{3,}\b", prompt))
    echoed = len(common.intersection(target)) / len(common) if len(common) > 2 else 0
    most_repeated = [max(Counter(pairwise(words)).values(), default=1) for words in (source, target)]
    numbers = [
        Counter(re.findall(r"\d+", re.sub(r"(?<=\d)[,. ](?=\d{3})", "", text))) for text in (prompt, answer)
    ]
    return (
        10 * dropped
        + 3 * rambled
        + 2.5 * echoed * (echoed > 0.6)
        + (len(source) > 1 and source == target) / 2
        + max(0, most_repeated[1] - most_repeated[0] - 1)
        + bool(numbers[0] - numbers[1]) * (2 if numbers[1] - numbers[0] else 0.5)
        + (len(re.findall(QUOTE, prompt)) != len(re.findall(QUOTE, answer))) / 2
    )
