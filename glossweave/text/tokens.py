"""Token counts, offline. They size chunks and estimates; bills use what the provider reports."""

import lzma
from binascii import a2b_base64
from functools import cache
from importlib.resources import files

import tiktoken

# The pre-tokenizer that belongs to the o200k_base vocabulary.
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CLITIC = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SLICE = 20_000  # tiktoken panics on very long runs of one character


@cache
def encoding() -> tiktoken.Encoding:
    lines = lzma.decompress((files("glossweave") / "data/o200k_base.tiktoken.xz").read_bytes()).splitlines()
    ranks = {a2b_base64(token): int(rank) for token, rank in map(bytes.split, lines)}
    return tiktoken.Encoding("o200k_base", pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={})


def count_tokens(text: str) -> int:
    encode = encoding().encode_ordinary
    return sum(len(encode(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE))
