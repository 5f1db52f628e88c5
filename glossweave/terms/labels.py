"""Which of a multilingual file's columns or variants is in the run's language."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from glossweave.errors import InputError
from glossweave.text.languages import Language, language

Key = TypeVar("Key")


@lru_cache(maxsize=1024)
def labelled(label: str) -> Language | None:
    """The language of `de`, `pt_BR`, `German` or `German (de-CH)`."""
    tag = re.search(r"[(\[]([a-z]{2,3}(?:[-_]\w+)*)[)\]]$", label)
    for spoken in (*(tag.groups() if tag else ()), label):
        try:
            return language(spoken)
        except InputError:
            continue
    return None


def closest(offered: Mapping[Key, Language], wanted: Language) -> list[Key]:
    """`pt` serves `pt-BR` and the other way round, but `pt-PT` does not serve it, nor `zh-Hant` `zh`."""
    fitting = {
        key: found.tag
        for key, found in offered.items()
        if (found.base, found.script) == (wanted.base, wanted.script)
        and (_region(found) == _region(wanted) or not _region(found) or not _region(wanted))
    }
    for tag in (wanted.tag, wanted.base):
        if tag in fitting.values():
            return [key for key in fitting if fitting[key] == tag]
    return list(fitting)


def _region(found: Language) -> str:
    return next((part for part in found.tag.split("-")[1:] if len(part) != 4), "")
