"""Lexical translation consistency: is a name rendered later as it was at first?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from glossweave.scoring.name_alignment import align_names
from glossweave.terms.inflection import inflection
from glossweave.terms.mining import mine_names
from glossweave.terms.words import Words, fold, is_unspaced
from glossweave.text.languages import Language


class NameScores(BaseModel):
    ltcr_1: float | None  # from 0 to 1; None if no name is rendered twice
    ltcr_1f: float | None
    names: int
    mentions: int
    compared: int  # the later mentions, of which the two scores are shares
    omitted: int  # mentions for which no rendering was found
    untranslated: int  # mentions spelt as in the source
    varying: dict[str, dict[str, int]]  # the names with several renderings, and how often each stands


def name_scores(
    pairs: Sequence[tuple[str, str]], source: Language | None, target: Language, known: Iterable[str] = ()
) -> NameScores:
    """`known` names are scored besides those that are mined from the source."""
    # Darcy is scored in Mr. Darcy too, so that a title or a short form is no inconsistency.
    mined = [name for name in mine_names([text for text, _ in pairs], source) if " " not in name]
    mentions = align_names(pairs, [*known, *mined], source, target)
    renderings: dict[str, list[str]] = defaultdict(list)
    for mention in mentions:
        if mention.rendering:
            renderings[mention.name].append(mention.rendering)
    # Chinese has no capitals, so what the translation never treats as a name is taken to be none.
    mentions = [m for m in mentions if m.name in renderings or not is_unspaced(m.name)]
    exact = fuzzy = 0
    varying = {}
    for name, found in renderings.items():
        first, *later = spellings = _uninflected(found, target)
        exact += later.count(first)
        fuzzy += sum(fold(first) in fold(other) or fold(other) in fold(first) for other in later)
        if len(set(spellings)) > 1:
            varying[name] = dict(Counter(spellings))
    compared = sum(len(found) - 1 for found in renderings.values())
    lemmas = inflection(target).name_lemmas
    return NameScores(
        ltcr_1=exact / compared if compared else None,
        ltcr_1f=fuzzy / compared if compared else None,
        names=len({mention.name for mention in mentions}),
        mentions=len(mentions),
        compared=compared,
        omitted=sum(not mention.rendering for mention in mentions),
        untranslated=sum(fold(mention.name) in lemmas(fold(mention.rendering)) for mention in mentions),
        varying=varying,
    )


def _uninflected(renderings: list[str], target: Language) -> list[str]:
    """Each as the rendering of which it is a form. The one that explains the most mentions goes first."""
    counts = Counter(renderings)
    keys = {rendering: Words(rendering).keys for rendering in counts}
    lemmas = inflection(target).name_lemmas

    def is_form(form: str, base: str) -> bool:
        same_size = len(keys[form]) == len(keys[base])
        return same_size and all(
            key in lemmas(word) for word, key in zip(keys[form], keys[base], strict=True)
        )

    forms = {base: [form for form in counts if is_form(form, base)] for base in counts}
    bases = sorted(counts, key=lambda base: (sum(counts[form] for form in forms[base]), counts[base]))
    base_of = {form: base for base in bases for form in forms[base]}
    return [base_of[rendering] for rendering in renderings]
