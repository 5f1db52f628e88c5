"""Reading a translated file, and comparing it with what the lock file says we wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel, Levenshtein

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import Document, ParseOptions
from glossweave.job.inheritance import key_digest
from glossweave.job.rows import reading_back
from glossweave.project.lock import Entry
from glossweave.text import markup
from glossweave.text.segments import Segment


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


def edited_outside(reading: Reading, index: int) -> str:
    return (
        f"near {place_of(reading, index)}: something other than prose was edited, which an update would undo;"
        " make that change in the source, or let --force update the file and keep only the fixes to prose"
    )
