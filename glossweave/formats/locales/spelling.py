"""A project's own way to spell a language in a path, such as pl_PL, pt-br, zh_CN or values-he."""

import re
from collections import Counter
from pathlib import Path

from glossweave.formats.locales import naming
from glossweave.formats.locales.tags import language_of, usual_region
from glossweave.text.languages import Language

_SPELLING = re.compile(r"(?:b\+)?[a-z]{2,3}(?:[-_+](?:r?[A-Za-z]{2}|[A-Za-z]{4}|\d{3})){0,2}(?:@[a-z]+)?")
_WITH_REGION = re.compile(r"[a-z]{2,3}([-_])([A-Z]{2}|[a-z]{2})")


def as_the_project_spells(output: Path, target: Language) -> Path:
    """The output's path, with the language spelled as the files or folders beside it spell theirs.

    One that exists for the language is taken. A new one follows the most common style.
    """
    place = None if output.exists() else _place(output, target)
    if not place:
        return output
    index, found = place
    folder = Path(*output.parts[:index])
    before, after = found.string[: found.start()], found.string[found.end() :]
    named = re.compile(f"{re.escape(before)}({_SPELLING.pattern}){re.escape(after)}")
    spellings = [name[1] for path in sorted(folder.glob("*")) if (name := named.fullmatch(path.name))]
    others = {spelling: known for spelling in spellings if (known := naming.spelled_language(spelling))}
    paths = [
        Path(folder, before + spelling + after, *output.parts[index + 1 :])
        for spelling in _own(others, target) or [_in_their_style(found[0], others)]
    ]
    return max(paths, key=Path.exists)


def _place(output: Path, target: Language) -> tuple[int, re.Match[str]] | None:
    """The last part of the path that names the language, and where it does so."""
    usual = {target.tag, target.tag.replace("-", "_")}
    usual |= {spell(target) for spell in (naming.android_tag, naming.apple_tag, naming.gettext_tag)}
    alternatives = "|".join(map(re.escape, sorted(usual, key=len, reverse=True)))
    for index, part in reversed(list(enumerate(output.parts))):
        end = len(output.stem) if index == len(output.parts) - 1 else len(part)
        if found := list(re.compile(rf"(?<![^\W_])(?:{alternatives})(?![^\W_])").finditer(part, 0, end)):
            return index, found[-1]
    return None


def _own(others: dict[str, Language], target: Language) -> list[str]:
    """Where every name has a region, a language without one means its usual region: pl is pl_PL."""
    wanted = {_identity(target)}
    if target.tag == target.base and all(each.tag != each.base for each in others.values()):
        wanted.add(_identity(language_of(f"{target.base}-{usual_region(target)}") or target))
    return [spelling for spelling, language in others.items() if _identity(language) in wanted]


def _identity(language: Language) -> str:
    """The same for zh-CN and zh-Hans."""
    return naming.apple_tag(language)


def _in_their_style(spelling: str, others: dict[str, Language]) -> str:
    regional = filter(None, map(_WITH_REGION.fullmatch, others))
    styles = Counter((found[1], found[2].islower()) for found in regional)
    if not styles or not re.fullmatch(r"[a-z]+(?:[-_](?!r[A-Z])[A-Za-z\d]+)+", spelling):
        return spelling
    sign, is_lower = styles.most_common(1)[0][0]
    return re.sub("[-_]", sign, spelling.lower() if is_lower else spelling)
