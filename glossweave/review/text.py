"""Tagged text as the page draws it, and the change between two texts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import regex
from rapidfuzz.distance import Levenshtein

from glossweave.text import markup, scripts
from glossweave.text.markup import Placeholder

Part = str | Placeholder  # in JSON, a string or [mark, shows]

_TOKEN = regex.compile(rf"[\w--[[{scripts.UNSPACED}]&&\p{{L}}]]+|\X", regex.VERSION1)


def labels_in(source: str) -> dict[str, str]:
    """What each placeholder stands for, which only the source says."""
    return dict(part for part in markup.split(source) if isinstance(part, Placeholder))


def parts(tagged: str, labels: Mapping[str, str]) -> list[Part]:
    return [
        part if isinstance(part, str) else Placeholder(part.mark, part.shows or labels.get(part.mark, ""))
        for part in markup.split(tagged)
    ]


def change(before: list[Part], after: list[Part]) -> list[tuple[str, list[Part]]]:
    """Runs that are "same", "del" or "ins": of words, or of characters in scripts without spaces."""
    old, new = list(_tokens(before)), list(_tokens(after))
    runs = []
    old_end = new_end = 0
    for old_start, new_start, size in Levenshtein.opcodes(old, new, score_hint=1).as_matching_blocks():
        same = old[old_start : old_start + size]
        # A space that two rewritten phrases share by chance would cut them into single words.
        if same == [" "] and old_start > old_end and new_start > new_end:
            continue
        runs += [("del", old[old_end:old_start]), ("ins", new[new_end:new_start]), ("same", same)]
        old_end, new_end = old_start + size, new_start + size
    return [(kind, list(_merged(tokens))) for kind, tokens in runs if tokens]


def _tokens(text: Iterable[Part]) -> Iterator[Part]:
    for part in text:
        yield from _TOKEN.findall(part) if isinstance(part, str) else [part]


def _merged(tokens: Iterable[Part]) -> Iterator[Part]:
    for is_prose, group in groupby(tokens, lambda token: isinstance(token, str)):
        run = list(group)
        yield from ["".join(map(str, run))] if is_prose else run
