"""What a table's column, or a JSON object's key, holds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from glossweave.errors import InputError
from glossweave.terms.labels import closest, labelled
from glossweave.text.languages import Language, language

_NAMES = {
    "source": "source,src,source term,source text,original,from,quelle,ausgangsbegriff,原文",
    "term": "term,terms,word,phrase,name,begriff,terme,término,термин,术语,用語",
    "target": "target,tgt,trg,dst,to,target term,target text,translation,translated,translated term,"
    "rendering,ziel,zielbegriff,übersetzung,traduction,traducción,перевод,译文,訳語",
    "kind": "kind,type,category",
    "gender": "gender,sex",
    "note": "note,notes,comment,comments,description,definition,context,explanation,info,remarks",
    "same": "same,same as,alias of",
    "keep": "keep,dnt,do not translate,don't translate,no translate,untranslatable,non translatable",
    "translate": "translate,translatable",
    "forbidden": "forbidden",
    "source_language": "source language,source lang,src lang,src lng",
    "target_language": "target language,target lang,tgt lang,tgt lng,language,lang,locale",
}
_ROLES = {name.replace(" ", ""): role for role, names in _NAMES.items() for name in names.split(",")}
_SIDE = re.compile(
    r"^(source|target|term|translation)[\s_:-]*[(\[]?|[\s_-]*\(?(source|target|term|translation)\)?$", re.I
)
# Languages whose own name for themselves is recognised, besides the run's two.
_WIDELY_USED = "ar cs da de el es fi fr he hi hu it ja ko nl pl pt ro ru sv tr uk vi zh"


class OtherLanguage(InputError):
    """There are translations, but none into the run's language."""


@lru_cache(maxsize=1024)
def role_of(label: str) -> str | None:
    return _ROLES.get(re.sub(r"[\s_:?-]", "", label.lower()))


@lru_cache(maxsize=1024)
def language_of(label: str, source: Language | None, target: Language) -> Language | None:
    if role_of(label):
        return None
    ours = [known for known in (source, target) if known]
    name = _SIDE.sub("", label).strip()
    found = labelled(label) or labelled(name) or labelled(name.rstrip(")]")) or _self_named(name, ours)
    # id and no head a column of numbers, and many a word of three letters is some language's code.
    doubtful = found and (name.lower() in ("id", "no") or (len(name) == 3 and len(found.base) == 3))
    return None if found and doubtful and found.base not in (known.base for known in ours) else found


def _self_named(name: str, ours: list[Language]) -> Language | None:
    bases = (language(base) for base in (*(known.base for known in ours), *_WIDELY_USED.split()))
    return next((base for base in bases if (base.locale.language_name or "?").lower() == name.lower()), None)


def is_header(labels: Sequence[str], source: Language | None, target: Language) -> bool:
    """One known label is not enough: `source,Quelle` and `German,Deutsch` are entries."""
    known = {role_of(label) or language_of(label, source, target) for label in labels if label} - {None}
    sides = [found for found in known if isinstance(found, Language) or found in ("source", "term", "target")]
    return len(known) > 1 and bool(sides) and [label.lower() for label in labels] != ["source", "quelle"]


@lru_cache(maxsize=256)
def columns_of(labels: tuple[str, ...], source: Language | None, target: Language) -> dict[str, int]:
    """The place of each role. `other` is there if the file serves further languages."""
    columns: dict[str, int] = {}
    for place, label in enumerate(labels):
        role = role_of(label)
        if role in ("source", "target") and role in columns:
            raise InputError(f"both {labels[columns[role]]!r} and {label!r} could hold the {role} terms")
        if role:
            columns.setdefault(role, place)
    spoken = {
        place: found for place, label in enumerate(labels) if (found := language_of(label, source, target))
    }
    if "target" not in columns and (places := closest(spoken, target)):
        columns["target"] = _only(places, labels, f"name the variety of {target.name} with --to")
        del spoken[places[0]]
    if "source" not in columns:
        places = closest(spoken, source) if source else []
        if not places and "term" in columns:
            columns["source"] = columns["term"]
        elif places or (spoken and not source and "target" in columns):
            columns["source"] = _only(places or list(spoken), labels, "name the source language with --from")
            del spoken[columns["source"]]
    if "target" not in columns and spoken:
        raise OtherLanguage(
            f"it has terms in {', '.join(found.name for found in spoken.values())}, but none in {target.name}"
        )
    if "target" not in columns and "keep" not in columns:
        raise InputError(f"no column or key is named 'target' or {target.tag!r}")
    if "source" not in columns:
        raise InputError("no column or key is named 'source'" + (f" or {source.tag!r}" if source else ""))
    return columns | ({"other": next(iter(spoken))} if spoken else {})


def _only(places: list[int], labels: Sequence[str], advice: str) -> int:
    if len(places) > 1:
        raise InputError(
            f"the columns {' and '.join(repr(labels[place]) for place in places)} both fit: {advice}"
        )
    return places[0]
