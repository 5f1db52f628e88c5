"""Splicing translations into a document, and making sure that it still has its structure."""

from collections.abc import Sequence
from dataclasses import replace

from glossweave.checks import Finding
from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import Document, ParseOptions, RenderOptions
from glossweave.job.chunking import halves, together
from glossweave.job.rows import reading_back
from glossweave.store.records import Row, Source, Work
from glossweave.text import markup

BREAKS_STRUCTURE = Finding("structure", "error", "The translation would change the file's structure.")


def translations_of(rows: Sequence[Row]) -> list[str | None]:
    """A string's forms stand or fall together, except that those which were there before must stay."""
    texts: list[str | None] = []
    for group in together(rows):
        if all(row.work.translation is not None for row in group):
            texts += [_exactly(row.work) for row in group]
        elif any(row.inherited for row in group):
            texts += [row.work.translation or markup.bare(row.segment.text) for row in group]
        else:
            texts += [None] * len(group)
    return texts


def _exactly(work: Work) -> str | None:
    return str(markup.raw(work.as_written)) if work.as_written else work.translation


def assemble(
    source: Source, document: Document, rows: Sequence[Row], options: ParseOptions, *, bilingual: bool
) -> tuple[bytes, list[Row]]:
    """The output, and the rows that had to be left out of it. `rows` are whole segments."""
    format = get_format(source.format)
    rendering = RenderOptions(source.linked_anchors, existing=source.existing, dropped=source.dropped)
    reading = reading_back(options, [segment.layout for segment in document.segments])
    texts = translations_of(rows)

    def rendered(kept: Sequence[Sequence[Row]], how: RenderOptions = rendering) -> bytes:
        indices = {row.index for group in kept for row in group}
        return document.render([text if index in indices else None for index, text in enumerate(texts)], how)

    def holds(output: bytes) -> bool:
        try:
            return format.parse(output, reading).structure == document.structure
        except InputError:
            return False

    def culprits(suspects: Sequence[Sequence[Row]]) -> list[Sequence[Row]]:
        if holds(rendered(suspects, RenderOptions(source.linked_anchors))):
            return []
        return (
            list(suspects) if len(suspects) <= 1 else [c for half in halves(suspects) for c in culprits(half)]
        )

    groups = [group for group in together(rows) if texts[group[0].index] is not None]
    output = rendered(groups)
    broken: list[Row] = []
    if not holds(output):
        # What people wrote may add markup of its own, and is never rejected.
        ours = [group for group in groups if any(row.work.stage != "human" for row in group)]
        broken = [row for group in culprits(ours) for row in group]
    if broken or bilingual:
        left_out = {row.index for row in broken}
        kept = [group for group in groups if group[0].index not in left_out]
        output = rendered(kept, replace(rendering, bilingual=bilingual))
    return output, broken
