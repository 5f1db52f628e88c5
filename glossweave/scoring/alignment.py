"""Pairs the segments of a source file with those of its translation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from glossweave.checks import detect_language
from glossweave.errors import InputError
from glossweave.formats.base import Format, ParseOptions
from glossweave.formats.encoding import decode
from glossweave.formats.marks import carry
from glossweave.terms.labels import labelled
from glossweave.text import markup
from glossweave.text.languages import Language, language
from glossweave.text.markup import Placeholder
from glossweave.text.segments import Segment

_DECLARED = re.compile(r"""(?:"Language: *|(?:trgLang|target-language)\s*=\s*["'])([\w-]+)""")  # PO, XLIFF


@contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    try:
        yield path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_segments(path: Path, format_: Format, options: ParseOptions) -> Sequence[Segment]:
    with _reading(path) as data:
        return format_.parse(data, options).segments


def language_of_translation(path: Path, format_: Format) -> Language:
    options = ParseOptions(language("en"))  # any will do to read the prose: it only decides plural forms
    with _reading(path) as data:
        declared = (
            _DECLARED.search(decode(data, declares=True).text) if format_.holds_both_languages else None
        )
        found = labelled(declared[1]) if declared else None
        if not found:
            read = format_.read_translations
            segments = read(data, options).values() if read else format_.parse(data, options).segments
            found = detect_language([segment.text for segment in segments])
        if not found:
            raise InputError("cannot tell its language: name it with --to")
        return found


def aligned(
    sources: Sequence[Segment], path: Path, format_: Format, options: ParseOptions
) -> list[str | None]:
    """The translation of each source segment, in its placeholders' numbers. None where a key has none."""
    found: Sequence[Segment | None]
    if format_.read_translations:
        with _reading(path) as data:
            by_key = format_.read_translations(data, options)
        found = [by_key.get((source.key, source.form)) for source in sources]
        if by_key and not any(found):
            raise InputError(f"{path} has none of the source's keys")
    else:
        found = _in_order(sources, path, format_, options)
    return [
        _renumbered(source, other) if other else None for source, other in zip(sources, found, strict=True)
    ]


def _in_order(
    sources: Sequence[Segment], path: Path, format_: Format, options: ParseOptions
) -> Sequence[Segment]:
    # The source's layout tells where its sentences and paragraphs end, if the translation kept that.
    with suppress(InputError):
        found = read_segments(path, format_, replace(options, layout=[source.layout for source in sources]))
        if len(found) == len(sources):
            return found
    found = read_segments(path, format_, options)
    if len(found) != len(sources):
        raise InputError(
            f"{path} does not align with the source: it has {len(found)} segments for {len(sources)}"
            + _where_they_part(sources, found)
        )
    return found


def _where_they_part(sources: Sequence[Segment], found: Sequence[Segment]) -> str:
    """The place before which the segments agree best from the start, and after which from the end."""
    shorter = min(len(sources), len(found))
    if not shorter:
        return ""
    ratio = sum(len(other.text) for other in found) / sum(len(source.text) for source in sources)
    ratio *= len(sources) / len(found)

    def unlike(source: Segment, other: Segment) -> float:
        due, given = len(source.text) * ratio, len(other.text)
        return abs(due - given) / (due + given) + (source.kind != other.kind)

    cost, costs = 0.0, [0.0]
    for index in range(shorter):
        cost += unlike(sources[index], found[index]) - unlike(
            sources[index - shorter], found[index - shorter]
        )
        costs.append(cost)
    place = sources[min(costs.index(min(costs)), len(sources) - 1)]
    return f", probably from line {place.line} of {place.part or 'the source'}"


def _renumbered(source: Segment, translation: Segment) -> str:
    """Markup that the source lacks gets new marks, so that the checks see it."""
    # A link may lead to a translated page; a variable that differs is broken.
    carried = carry(translation, source, by_order=not source.key)
    unknown = count(len(source.codes) + 1)
    return markup.join(
        Placeholder(f"x{next(unknown)}") if isinstance(part, Placeholder) and part.mark == "raw" else part
        for part in markup.split(carried)
    )
