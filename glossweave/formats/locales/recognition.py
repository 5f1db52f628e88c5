"""Telling an app's strings from other files with the same extension, such as TypeScript and layouts."""

import glob
import re
from pathlib import Path

from glossweave.formats.locales.naming import named_language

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


def _is_android(path: Path, text: str) -> bool:
    root = re.match(rf"(?s){_PROLOG}<resources(\s[^>]*|)>", text)
    if not root or 'translatable="false"' in root[1] or path.stem.startswith("donottranslate"):
        return False
    starts = re.findall(r"<(?:string|plurals|string-array)\s[^>]*>", text)
    is_cut_off = "</resources>" not in text
    return (is_cut_off and "string" in path.stem) or any('translatable="false"' not in tag for tag in starts)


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
