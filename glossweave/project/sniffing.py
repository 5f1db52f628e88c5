"""Telling an app's strings from configuration, among the JSON and YAML files of a folder."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from glossweave.files import read_text

_IN_ITS_PATH = re.compile(r"locale|i18n|l10n|lang|message|string|translation|(^|[/._-])en([/._-]|$)", re.I)
_RAILS_ROOT = re.compile(r"(?:\s*(?:#.*|---)\r?\n)*\s*[a-z]{2}(?:-[A-Z]{2})?:\s*\n")


def holds_strings(file: Path, root: Path) -> bool:
    if _IN_ITS_PATH.search(file.relative_to(root).as_posix()):
        return True
    try:
        text = read_text(file)
        if file.suffix.lower() != ".json":
            return bool(_RAILS_ROOT.match(text))
        values = list(_leaves(json.loads(text)))
    except (ValueError, RecursionError):
        return False
    # Configuration has numbers and switches, and its strings are mostly single words.
    texts = [value for value in values if isinstance(value, str)]
    return (
        len(texts) == len(values) and sum(bool(re.search(r"\w \w", text)) for text in texts) > len(texts) / 2
    )


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _leaves(child)
    else:
        yield value
