"""Reading a translated file back: which of its text is ours, and which a person's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel, Levenshtein

from glossweave import markup
from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import Document, ParseOptions
from glossweave.formats.marks import carry
from glossweave.job.inheritance import Trace, align, key_digest, outdate, owed
from glossweave.job.rows import reading_back
from glossweave.markup import Placeholder
from glossweave.project.lock import Entry, Extras, Line
from glossweave.segments import Segment
from glossweave.store.records import HUMAN_REVISED, Work

_KEPT_AS_WRITTEN = ("text", "markdown", "mdx", "html")  # elsewhere a segment is not one span of free layout
_LABEL_WORDS = 2


def written_digest(segment: Segment | None) -> str:
    """Blind to line ends and wrapping, which editors and git change."""
    if segment is None:
        return ""
    return digest(_solid(markup.bare(segment.text) + "".join(segment.codes.values())), length=8)


def codes_digest(segment: Segment) -> str:
    return digest(_solid("".join(segment.codes.values())), length=4) if segment.codes else ""


def _frame_digest(piece: str) -> str:
    return digest(solid, length=4) if (solid := _solid(piece).replace(b" ", b"")) else ""


def _solid(text: str) -> bytes:
    return " ".join(text.split()).encode()


@dataclass
class Reading:
    """An output's segments, one for each line of its entry. A locale file may lack some, and hold others."""

    segments: list[Segment | None]
    frames: list[str] = field(default_factory=list)
    by_key: dict[str, Segment] = field(default_factory=dict)

    @property
    def digests(self) -> list[str]:
        return [written_digest(segment) for segment in self.segments]


def read_output(
    data: bytes,
    format: str,
    options: ParseOptions,
    sources: Sequence[Segment],
    keys: Sequence[str],
    layout: Sequence[str] | None,
) -> Reading:
    reader = get_format(format)
    if reader.read_translations:
        found = reader.read_translations(data, reading_back(options, None))
        # A file also answers for forms that it does not list, such as one plain string for a plural.
        asked = [*found, *((one.key, one.form) for one in sources if (one.key, one.form) in found)]
        by_key = {key_digest(*key): found[key] for key in asked}
        return Reading([by_key.get(key) for key in keys], by_key=by_key)
    document = reader.parse(data, reading_back(options, layout))
    return Reading(list(document.segments), frames_of(document))


def read_entry(entry: Entry, data: bytes, options: ParseOptions, sources: Sequence[Segment]) -> Reading:
    if entry.sealed:
        if seal(data) != entry.sealed:
            raise InputError("it was edited, and edits to this file cannot be kept; --force replaces it")
        return Reading([None] * len(entry.lines))
    lines = entry.lines
    reading = read_output(
        data,
        entry.format,
        options,
        sources,
        [one.trace.key for one in lines],
        [one.extras.layout for one in lines],
    )
    if reading.frames:
        _require_aligned([line.written for line in lines], reading)
    return reading


def salvage(entry: Entry, data: bytes, options: ParseOptions) -> Reading:
    """Of an output that no longer aligns, the blocks whose place is beyond doubt."""
    kept: list[Segment | None] = [None] * len(entry.lines)
    if not entry.sealed:
        reading = read_output(data, entry.format, options, [], [], [one.extras.layout for one in entry.lines])
        old_end = new_end = 0
        written = [line.written for line in entry.lines]
        for old, new, size in Indel.opcodes(written, reading.digests).as_matching_blocks():
            edited = old - old_end if old - old_end == new - new_end else 0
            old_end, new_end = old + size, new + size
            kept[old - edited : old_end] = reading.segments[new - edited : new_end]
    return Reading(kept)


def seal(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n"), length=12)


def _require_aligned(written: list[str], reading: Reading) -> None:
    digests = reading.digests
    edits = Levenshtein.editops(written, digests)
    if len(written) == len(digests) and len(edits) == sum(
        a != b for a, b in zip(written, digests, strict=True)
    ):
        return
    first = next(edit for edit in edits if edit.tag != "replace")
    change = "added" if first.tag == "insert" else "removed or joined"
    raise InputError(
        f"{place_of(reading, first.dest_pos)}: a block was {change} here, so it no longer aligns with its"
        " source; undo that, or make the same change in the source and --adopt the file, or --force a new one"
    )


def place_of(reading: Reading, index: int) -> str:
    segment = reading.segments[min(index, len(reading.segments) - 1)] if reading.segments else None
    return f"{segment.part}{', ' if segment.part else ''}line {segment.line}" if segment else "line 1"


def frame_edit(written: Sequence[str], reading: Reading, coming: Sequence[str]) -> int | None:
    """The first segment before which a person changed what is not prose, unless the source did too."""
    if not reading.frames:
        return None
    was, now, will = (Counter(filter(None, frames)) for frames in (written, reading.frames, coming))
    added, removed = (now - was) - (will - was), (was - now) - (was - will)
    frames = zip(written, reading.frames, strict=True)
    return next(
        (
            n
            for n, (ours, theirs) in enumerate(frames)
            if ours != theirs and (theirs in added or ours in removed)
        ),
        None,
    )


def frames_of(document: Document) -> list[str]:
    return [_frame_digest(piece) for piece in document.skeleton]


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


def edited_outside(reading: Reading, index: int) -> str:
    return (
        f"near {place_of(reading, index)}: something other than prose was edited, which an update would undo;"
        " make that change in the source, or let --force update the file and keep only the fixes to prose"
    )
