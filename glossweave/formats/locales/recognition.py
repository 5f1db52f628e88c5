"""Telling an app's strings from other files with their extension, and from their translations."""

import glob
import re
from pathlib import Path

from glossweave.formats.locales.naming import ANDROID_FOLDER, named_language, spelled_language
from glossweave.formats.locales.tags import usual_region
from glossweave.text.languages import Language

AMBIGUOUS = (".xml", ".ts", ".ftl", ".properties")
HEAD_BYTES = 16_384

_PROLOG = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+"
_BUNDLE = re.compile(
    r"(?i)(?:messages?|bundles?|labels|strings|(?<!con)texts?|l10n|i18n|locales?|lang|languages?|translations?"
    r"|_en)(?:$|[_.-])"
)
_SETTINGS = re.compile(r"(?i)gradle|log4j|logging|local$|application|bootstrap|config|keystore|sonar|pom$")


def holds_strings(path: Path, head: bytes) -> bool:
    """Whether a file with one of the `AMBIGUOUS` extensions is a locale file, given its first bytes."""
    # Only ASCII matters here, so this reads UTF-16 and any BOM well enough.
    text = head.replace(b"\0", b"").decode("ascii", "ignore")
    suffix = path.suffix.lower()
    if suffix == ".ts":
        return bool(re.match(rf"(?s){_PROLOG}<TS(?:\s+\w+\s*=|\s*>\s*<)", text))
    if suffix == ".ftl":  # FreeMarker's templates have that extension too
        is_template = re.search(r"<[#@]|\[#[a-z]|\$\{\w", text)
        return not is_template and bool(re.search(r"(?m)^-?[a-zA-Z][\w-]* *=", text))
    return _is_android(path, text) if suffix == ".xml" else _is_bundle(path, text)


def is_translation(path: Path, source: Language) -> bool:
    """Whether a locale file's name marks it as a translation, also into a language that we do not know."""
    own = list(dict.fromkeys([source.tag, source.base, f"{source.base}-{usual_region(source)}"]))
    own += [tag.replace("-", "_") for tag in own]
    if path.suffix.lower() == ".xml":
        folder = ANDROID_FOLDER.fullmatch(path.parent.name)
        return bool(folder and folder[2])
    if path.parent.suffix == ".lproj":
        return path.parent.stem not in ("Base", source.name, *own)
    if named := named_language(path):
        return named.tag not in own
    if (tag := re.search(r".[._]([a-z]{3}(?:[-_][A-Z]{2})?)$", path.stem)) and spelled_language(tag[1]):
        stem = path.stem[: tag.start(1)]
        return any(path.with_stem(name).exists() for name in [stem[:-1], *(stem + each for each in own)])
    return any(
        (folder.with_name(tag) / path.relative_to(folder)).exists()
        for folder in path.parents
        if folder.name not in own and re.fullmatch(r"[a-z]{2,3}(?:[-_]\w+)*", folder.name)
        for tag in own
    )


def _is_android(path: Path, text: str) -> bool:
    root = re.match(rf"(?s){_PROLOG}<resources[\s>]", text)
    return bool(root) and not path.stem.startswith("donottranslate")


def _is_bundle(path: Path, text: str) -> bool:
    values = re.findall(r"(?m)^[ \t]*[^\s#!][^=:\r\n]*[=:][ \t]*(\S.*)", text)
    is_named = _BUNDLE.search(path.stem) or "Resources" in path.stem
    if is_named or (_BUNDLE.search(path.parent.name) and not _SETTINGS.search(path.stem)):
        return bool(values)
    if any(map(named_language, [path, *path.parent.glob(f"{glob.escape(path.stem)}_*{path.suffix}")])):
        return bool(values)  # it is a translation, or has one
    # Settings are mostly single words, numbers and addresses.
    worded = sum(bool(re.search(r"(?<!\S)[A-Za-z][a-z]+ [a-z]+(?![\w./]\w)", value)) for value in values)
    return not _SETTINGS.search(path.stem) and worded > len(values) / 3
