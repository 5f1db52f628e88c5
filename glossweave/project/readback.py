"""Between a translated file and the work on its segments: which text is ours, and which a person's."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions
from glossweave.formats.marks import carry
from glossweave.job.inheritance import Trace, align, key_digest, outdate, owed
from glossweave.project.lock import Entry, Extras, Line
from glossweave.project.reading import (
    Reading,
    codes_digest,
    place_of,
    read_output,
    seal,
    written_digest,
)
from glossweave.store.records import HUMAN_REVISED, Work
from glossweave.text import markup
from glossweave.text.markup import Placeholder
from glossweave.text.segments import Segment

_KEPT_AS_WRITTEN = ("text", "markdown", "mdx", "html")  # elsewhere a segment is not one span of free layout
_LABEL_WORDS = 2


def inherit(entry: Entry, reading: Reading, segments: Sequence[Segment]) -> dict[int, Work]:
    """What the output and its entry give each segment of today's source."""
    lines, found = entry.lines, reading.segments
    by_hand = {n for n, line in enumerate(lines) if line.extras.revised or _is_by_hand(line, found[n])}
    inherited = {
        index: work_of(lines[earlier], found[earlier], segments[index], format=entry.format, changed=changed)
        for index, (earlier, changed) in align([line.trace for line in lines], segments, by_hand).items()
    }
    listed = {line.trace.key for line in entry.lines}
    return inherited | dict(
        kept_strings({k: s for k, s in reading.by_key.items() if k not in listed}, segments)
    )


def _is_by_hand(line: Line, found: Segment | None) -> bool:
    return line.stage == "human" or (found is not None and written_digest(found) != line.written)


def work_of(
    line: Line, found: Segment | None, segment: Segment, *, format: str, changed: bool = False
) -> Work:
    """What a line of the lock file, and what was `found` for it in the output, give this segment."""
    extras = line.extras
    work = Work(model=extras.model or "", declined=extras.declined, findings=[HUMAN_REVISED] * extras.revised)
    if found and _is_by_hand(line, found):
        same_markup = not changed and line.codes == codes_digest(segment)
        work = Work(translation=carry(found, segment, by_order=not same_markup), stage="human")
        work.as_written = found.written if same_markup and format in _KEPT_AS_WRITTEN else ""
    elif line.stage == "gap":
        work.outdated = extras.outdated
    elif found is None or extras.text:
        work.translation, work.stage = extras.text or None, line.stage if extras.text else "draft"
        work.draft = extras.outdated
    else:
        exact = (
            not changed and not segment.key and _renumber(found, extras.order or markup.marks(segment.text))
        )
        work.translation, work.stage = exact or carry(found, segment, by_order=True), line.stage
        work.draft = extras.outdated
    return outdate(work, segment) if changed else work


def kept_strings(by_key: dict[str, Segment], segments: Sequence[Segment]) -> Iterator[tuple[int, Work]]:
    """A locale file's own translations. A sentence that was only copied from the source is none."""
    for index, segment in enumerate(segments):
        if by_key and (found := by_key.get(key_digest(segment.key, segment.form))):
            copied = markup.bare(found.text) == markup.bare(segment.text)
            if not copied or len(markup.plain(segment.text).split()) <= _LABEL_WORDS:
                yield index, Work(translation=carry(found, segment, by_order=False), stage="human")


def adopt(reading: Reading, segments: Sequence[Segment], format: str) -> dict[int, Work]:
    """A translation made elsewhere, if it has the source's blocks."""
    shapes = [[_shape(segment) for segment in side] for side in (segments, reading.segments)]
    if edits := Levenshtein.editops(*shapes):
        raise InputError(
            f"{place_of(reading, edits.as_list()[0][2])}: it does not align with its source from about here"
            f" ({len(reading.segments)} blocks for {len(segments)}), so it cannot be adopted"
        )
    return {
        index: Work(
            carry(found, segment, by_order=False),
            "human",
            as_written=found.written * (format in _KEPT_AS_WRITTEN),
        )
        for index, (segment, found) in enumerate(zip(segments, reading.segments, strict=True))
        if found
    }


def _shape(segment: Segment | None) -> str:
    """Plain text has no markup that says what a heading is, so those count as any block."""
    return segment.kind if segment and segment.kind in ("item", "cell", "cue") else ""


def _renumber(found: Segment, order: list[str]) -> str | None:
    """Our own translation, read back. Its placeholders stand in the order in which we wrote them."""
    parts = markup.split(found.text)
    if [mark.rstrip("0123456789") for mark in order] != [
        mark.rstrip("0123456789") for mark in markup.marks(found.text)
    ]:
        return None
    marks = iter(order)
    return markup.join(part if isinstance(part, str) else Placeholder(next(marks)) for part in parts)


def describe(
    entry: Entry, segments: Sequence[Segment], works: Sequence[Work], data: bytes, options: ParseOptions
) -> Reading:
    """Fills in the entry of an output that is about to be written, from what will later be read from it."""
    traces = [Trace.of(segment) for segment in segments]
    reading = Reading([])
    if not entry.bilingual:
        reading = read_output(
            data, entry.format, options, segments, [t.key for t in traces], [s.layout for s in segments]
        )
    if entry.bilingual or len(reading.segments) != len(segments):
        entry.sealed, reading = seal(data), Reading([None] * len(segments))
    frames = reading.frames or [""] * (len(segments) + 1)
    entry.end, entry.lines = frames[-1], []
    for segment, trace, work, found, frame in zip(
        segments, traces, works, reading.segments, frames, strict=False
    ):
        order = markup.marks(work.translation or "")
        reordered = (
            work.stage != "human"
            and not segment.key
            and work.translation
            and order != markup.marks(segment.text)
        )
        extras = Extras(
            model=work.model,
            layout=segment.layout,
            order=order if reordered else [],
            declined=sorted(set(work.declined)),
            revised=HUMAN_REVISED in work.findings,
            outdated=owed(work),
            text=""
            if (found and work.stage == "human") or _reads_as(found, work.translation)
            else work.translation or "",
        )
        stage = "gap" if work.translation is None else work.stage
        entry.lines.append(Line(trace, codes_digest(segment), written_digest(found), frame, stage, extras))
    return reading


def _reads_as(found: Segment | None, translation: str | None) -> bool:
    """Whether the file gives this translation back. Where not, the lock file has to hold it."""
    if found is None or translation is None:
        return False
    if found.key:  # a locale file is read by what its placeholders stand for, and may say a form its own way
        return True
    letters = [re.sub(r"\W", "", markup.plain(text)) for text in (found.text, translation)]
    return letters[0] == letters[1] and len(markup.marks(found.text)) == len(markup.marks(translation))
