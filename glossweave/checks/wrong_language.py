"""A translation into another language or script than the one asked for."""

import unicodedata
from collections.abc import Iterator

from babel import Locale

from glossweave.checks.common_words import COMMON_WORDS
from glossweave.checks.finding import Finding, found
from glossweave.checks.identify import (
    chinese_or_japanese,
    common_word_votes,
    family,
    han_varieties,
    is_everyday_han,
    model_scores,
    share_in_script,
)
from glossweave.checks.prose import HAN, Pair, Prose
from glossweave.text.languages import language

_OTHER_VARIETY = {"Hans": ("Hant", "Traditional"), "Hant": ("Hans", "Simplified")}
# Languages in two scripts, where a tag that names neither leaves the choice open.
_SECOND_SCRIPT = {
    "crh": "Latn", "tt": "Latn", "uz": "Cyrl", "ku": "Arab", "ks": "Deva", "sd": "Deva", "kok": "Latn",
    "mni": "Mtei", "sat": "Deva", "shi": "Latn", "tzm": "Tfng", "iu": "Latn", "lad": "Latn",
}  # fmt: skip


def wrong_language(pair: Pair) -> Iterator[Finding]:
    target = pair.expectation.target
    han = target.script in ("Hans", "Hant", "Jpan")
    if share_in_script(pair.target, "Jpan" if han else target.script) < 0.5:
        yield from _wrong_script(pair)
    else:
        yield from _wrong_han(pair) if han else _wrong_words(pair)


def _wrong_script(pair: Pair) -> Iterator[Finding]:
    source, target = pair.expectation.source, pair.expectation.target
    if (second := _SECOND_SCRIPT.get(target.tag)) and share_in_script(pair.target, second) > 0.5:
        return
    # Between two scripts of one language, copying is the fault.
    respelt = source and source.base == target.base and share_in_script(pair.target, source.script) > 0.5
    written = pair.target if respelt and source and source.script != "Latn" else pair.fresh
    if written.size >= 6 and (share := share_in_script(written, target.script)) < 0.4:
        lower = sum(not word.istitle() for word in written.words)
        sure = written.size >= 20 and share < 0.25 and lower >= 0.3 * len(written.words)
        script = Locale("en").scripts.get(target.script, target.script)
        yield found("script", f"Not {target.name} in {script} script.", sure=sure)


def _wrong_han(pair: Pair) -> Iterator[Finding]:
    target, text = pair.expectation.target, pair.target.text
    written = chinese_or_japanese(text)
    if written == "zh" and not is_everyday_han(text):
        return
    if written and written != ("ja" if target.script == "Jpan" else "zh"):
        # What is copied is a name or a quotation, or else an echo.
        if chinese_or_japanese(pair.fresh.text) == written and pair.fresh.size > 0.5 * pair.target.size:
            yield _in_language(written, pair, sure=pair.fresh.size >= 30)
    elif written == "zh":
        other, name = _OTHER_VARIETY[target.script]
        varieties = han_varieties(text)
        wrong = varieties[other]
        if len(wrong) >= 2 and len(wrong) > 2 * len(varieties[target.script]):
            sure = len(wrong) >= 3 and len(wrong) >= 0.08 * len(set("".join(HAN.findall(text))))
            shown = "".join(sorted(wrong, key=text.index)[:5])
            yield found("script", f"Has {name} characters ({shown}); write {target.name}.", sure=sure)


def _wrong_words(pair: Pair) -> Iterator[Finding]:
    due = family(pair.expectation.target.base)
    # The usual case: plenty of the right language's words, and few of any other.
    if len(pair.target.words) < 4 or not _rivals(pair.target, due):
        return
    rivals = _rivals(pair.fresh, due)
    if not rivals or _respelt_source(pair):
        return
    gaps = model_scores(pair.target.text if pair.fresh.size > 0.8 * pair.target.size else pair.fresh.text)
    best = next(iter(gaps))
    # A language that the model does not know would pass for its nearest relative.
    gap = gaps.get(due, 9.0 if best == "en" and due not in ("sco", "jam", "kri", "tpi", "bi") else 0.0)
    if best in rivals and gap >= 1.0:
        sure = pair.fresh.size >= 30 and gap >= (1.5 if rivals[best] >= 3 else 3.0)
        yield _in_language(best, pair, sure=sure)


def _rivals(prose: Prose, due: str) -> dict[str, int]:
    """The languages whose common words fill the text as in real prose, and outnumber the right one's."""
    votes = common_word_votes(prose)
    return {
        base: count
        for base, count in votes.items()
        if count > votes[due]
        and count >= 2
        and sum(word in COMMON_WORDS[base] for word in prose.lower_words) >= 0.15 * len(prose.words)
    }


def _respelt_source(pair: Pair) -> bool:
    """Whether it is the source's own words, respelt. Those are for `echo` to judge."""
    lengths = [[len(word) for word in prose.words] for prose in (pair.source, pair.target)]
    if len(lengths[0]) >= 4 and lengths[0] == lengths[1]:
        return True
    source, target = (
        {unicodedata.normalize("NFD", word).encode("ascii", "ignore") or word for word in prose.lower_words}
        for prose in (pair.source, pair.target)
    )
    return len(source & target) >= 0.8 * len(source)


def _in_language(base: str, pair: Pair, *, sure: bool) -> Finding:
    name = language(base).name.partition(" (")[0]
    return found("language", f"Written in {name}, not {pair.expectation.target.name}.", sure=sure)
