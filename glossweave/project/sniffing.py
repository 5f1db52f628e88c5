"""Telling what the files of a folder hold: strings or configuration, a source or a translation."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from glossweave.checks import detect_language
from glossweave.errors import InputError
from glossweave.files import read_bytes, read_text
from glossweave.formats import format_name_of, get_format
from glossweave.formats.base import ParseOptions
from glossweave.text.languages import Language, language

_IN_ITS_PATH = re.compile(r"locale|i18n|l10n|lang|message|string|translation|(^|[/._-])en([/._-]|$)", re.I)
_FILES_SAMPLED = 5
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


def language_of_files(files: Sequence[Path]) -> Language | None:
    """The language of their prose, judging by a few of them."""
    texts = []
    for file in files[:: len(files) // _FILES_SAMPLED + 1]:
        with suppress(InputError):
            document = get_format(format_name_of(file)).parse(read_bytes(file), ParseOptions(language("en")))
            texts += [segment.text for segment in document.segments]
    return detect_language(texts)
