"""Glossaries as JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from glossweave.errors import InputError
from glossweave.terms.glossary.columns import OtherLanguage, columns_of, language_of, role_of
from glossweave.terms.glossary.entries import DETAILS, Entry
from glossweave.terms.term import Term
from glossweave.text.languages import Language

_LISTS = ("terms", "entries", "glossary")


def json_bytes(terms: Iterable[Term], source: Language | None, target: Language) -> bytes:
    document = {
        **({"source_language": source.tag} if source else {}),
        "target_language": target.tag,
        "terms": [
            term.model_dump(include={"source", "target", *DETAILS}, exclude_defaults=True) for term in terms
        ],
    }
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def parsed_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: malformed JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("nested too deeply for a glossary") from None


def json_entries(value: object, source: Language | None, target: Language) -> Iterator[Entry]:
    if isinstance(value, list | tuple):
        for number, item in enumerate(value, 1):
            yield _item(f"entry {number}", item, source, target)
    elif not isinstance(value, Mapping):
        raise InputError("a glossary is a mapping from source to target, or a list of objects")
    elif name := next((name for name in _LISTS if _holds_entries(value.get(name))), None):
        languages = {
            f"{role}_language": _text(key, label)
            for key, label in value.items()
            for role in ("source", "target")
            if role_of(key) in (role, f"{role}_language") and isinstance(label, str)
        }
        for entry in json_entries(value[name], source, target):
            yield entry._replace(cells={**languages, **entry.cells})
    elif value and all(
        _holds_entries(part) and language_of(key, source, target) for key, part in value.items()
    ):
        labels = ("source", *value)
        yield from json_entries(value[labels[columns_of(labels, source, target)["target"]]], source, target)
    else:
        for key, item in value.items():
            details = item if isinstance(item, Mapping) else {"target": key if item is None else item}
            yield _item(f"entry {key!r}", {"source": key, **details}, source, target)


def _item(where: str, item: object, source: Language | None, target: Language) -> Entry:
    if isinstance(item, Term):
        item = item.model_dump(include={"source", "target", *DETAILS})
    if isinstance(item, list | tuple) and len(item) == 2:
        item = {"source": item[0], "target": item[1]}
    if not isinstance(item, Mapping):
        raise InputError(f"{where}: not an object with a source and a target")
    if isinstance(translations := item.get("translations"), Mapping):
        item = {**item, **translations}
    labels = tuple(map(str, item))
    try:
        columns = columns_of(labels, source, target)
    except OtherLanguage as error:  # an object names only the languages that it has a translation for
        return Entry(where, {}, str(error))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    cells = list(item.values())
    return Entry(where, {role: _text(where, cells[place]) for role, place in columns.items()})


def _holds_entries(value: object) -> bool:
    """As opposed to being the details of one term."""
    return isinstance(value, list) or (
        isinstance(value, Mapping) and not any(role_of(key) == "target" for key in value)
    )


def _text(where: str, value: object) -> str:
    if isinstance(value, Mapping | list):
        raise InputError(f"{where}: holds a list or an object where one text is expected")
    return "" if value is None else str(value).strip()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise InputError(f"{key!r} stands twice, with different values: keep one")
    return found
