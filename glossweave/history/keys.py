"""Which line of the lock file belongs to which key of a locale file, after renames and moves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from glossweave.history.alignment import key_digest, text_digest
from glossweave.history.entries import Entry, Line
from glossweave.history.reading import written_digest
from glossweave.text.segments import Segment


def lines_by_key(
    versions: Sequence[Entry], found: Mapping[str, Segment], today: Sequence[Segment]
) -> list[Line]:
    """At most one line for each key. A line follows its translation if the source moved too."""
    sources = {key_digest(segment.key, segment.form): text_digest(segment) for segment in today}
    digests = {key: written_digest(segment) for key, segment in found.items()}
    lines = _best_of_each_key(versions, digests, sources)
    displaced = defaultdict(
        list
    )  # by their translation: the lines whose key has lost it, and their source too
    for line in (line for entry in versions for line in entry.lines):
        if (
            line.written not in ("", digests.get(line.trace.key))
            and sources.get(line.trace.key) != line.trace.text
        ):
            displaced[line.written].append(line)
    moved: dict[str, Line] = {}
    for key, text in sources.items() if displaced else ():
        own, candidates = lines.get(key), displaced.get(digests.get(key, ""), [])
        if not candidates or (own and own.trace.text == text and own.written == digests[key]):
            continue
        same = [line for line in candidates if line.trace.text == text]
        if same or not own or (own.trace.text != text and own.written != digests[key]):
            moved[key] = (same or candidates)[0]
            candidates.remove(moved[key])
    gone = {id(line) for line in moved.values()}
    stayed = {key: line for key, line in lines.items() if id(line) not in gone}
    # An item that was corrected as it moved is known by its source alone.
    vacant = {text: key for key, text in sources.items() if moved and key not in moved and key not in stayed}
    for line in [stayed.pop(key) for key in moved if key in stayed]:
        if line.trace.text in vacant:
            moved[vacant.pop(line.trace.text)] = line
    return [
        *stayed.values(),
        *(replace(line, trace=line.trace._replace(key=key)) for key, line in moved.items()),
    ]


def _best_of_each_key(
    versions: Sequence[Entry], digests: Mapping[str, str], sources: Mapping[str, str]
) -> dict[str, Line]:
    best: dict[str, tuple[tuple[bool, ...], Line]] = {}
    for entry in versions:
        for line in entry.lines:
            key = line.trace.key
            untouched = line.written == digests.get(key, "")
            fit = untouched, untouched or not entry.pending, line.trace.text == sources.get(key)
            if key not in best or fit > best[key][0]:
                best[key] = fit, line
    return {key: line for key, (_, line) in best.items()}
