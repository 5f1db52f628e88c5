"""Which earlier work belongs to which segment after an edit. Alignment decides, not position."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_lowercase, digits
from typing import NamedTuple
from zlib import crc32

from rapidfuzz.distance import Indel

from glossweave.digests import digest
from glossweave.job.rows import whole_segments
from glossweave.memory.retrieval import vocabulary
from glossweave.models.calls import BUILT_IN
from glossweave.store.database import Store
from glossweave.store.records import HUMAN_REVISED, STAGES, Work
from glossweave.terms.record import TermRecord
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.segments import Segment

_SKETCH = 8
_SYMBOLS = digits + ascii_lowercase
_LIKENESS = 0.35
_MOST_COMPARISONS = 250_000


class Trace(NamedTuple):
    """Enough of a source segment to know it again, also when slightly changed."""

    text: str
    sketch: str
    key: str = ""

    @classmethod
    def of(cls, segment: Segment) -> "Trace":
        return cls(text_digest(segment), _sketch(segment.text), key_digest(segment.key, segment.form))


def key_digest(key: str, form: str) -> str:
    return digest(key.encode(), form.encode(), length=10) if key else ""


def text_digest(segment: Segment) -> str:
    return digest(segment.text.encode(), segment.form.encode(), length=10)


def _sketch(text: str) -> str:
    """A MinHash: two texts agree in about the share of symbols that they share of words."""
    least: dict[int, int] = {}
    for value in sorted((crc32(word.encode()) for word in vocabulary(text)), reverse=True):
        least[value % _SKETCH] = value // _SKETCH
    return "".join(_SYMBOLS[least[n] % len(_SYMBOLS)] if n in least else "-" for n in range(_SKETCH))


def _likeness(one: str, other: str) -> float:
    compared = [a == b for a, b in zip(one, other, strict=True) if a != "-" or b != "-"]
    return sum(compared) / max(len(compared), 1)


class Match(NamedTuple):
    earlier: int
    changed: bool


def align(earlier: Sequence[Trace], segments: Sequence[Segment], precious: set[int]) -> dict[int, Match]:
    """For each segment that has one, its earlier self. A `precious` one is paired on weaker evidence."""
    digests = [text_digest(segment) for segment in segments]
    if any(segment.key for segment in segments):
        by_key = {trace.key: index for index, trace in enumerate(earlier)}
        keys = (key_digest(segment.key, segment.form) for segment in segments)
        matches = {
            i: Match(by_key[k], earlier[by_key[k]].text != digests[i])
            for i, k in enumerate(keys)
            if k in by_key
        }
        return matches | _moved(earlier, digests, matches)
    matches = {}
    anchors = [(0, 0, 0)]
    for old, new, size in Indel.opcodes([trace.text for trace in earlier], digests).as_matching_blocks():
        matches |= {new + offset: Match(old + offset, False) for offset in range(size)}
        anchors.append((old, new, size))
    matches |= _moved(earlier, digests, matches)
    used = {match.earlier for match in matches.values()}
    for (old, new, size), (old_end, new_end, _) in pairwise(anchors):
        gone = [index for index in range(old + size, old_end) if index not in used]
        fresh = [index for index in range(new + size, new_end) if index not in matches]
        matches |= _changed(earlier, segments, gone, fresh, precious)
    # What is left may have been both moved and changed.
    used = {match.earlier for match in matches.values()}
    gone = [index for index in sorted(precious) if index not in used]
    return matches | _changed(
        earlier, segments, gone, [i for i in range(len(segments)) if i not in matches], set()
    )


def _moved(earlier: Sequence[Trace], digests: Sequence[str], matches: dict[int, Match]) -> dict[int, Match]:
    used = {match.earlier for match in matches.values()}
    spare: dict[str, deque[int]] = defaultdict(deque)
    for index, trace in enumerate(earlier):
        if index not in used:
            spare[trace.text].append(index)
    return {
        i: Match(spare[text].popleft(), False)
        for i, text in enumerate(digests)
        if i not in matches and spare[text]
    }


def _changed(
    earlier: Sequence[Trace],
    segments: Sequence[Segment],
    gone: list[int],
    fresh: list[int],
    precious: set[int],
) -> dict[int, Match]:
    if not gone or not fresh:
        return {}
    sketches = {index: _sketch(segments[index].text) for index in fresh}
    reach = max(1, _MOST_COMPARISONS // len(gone) // 2)
    ranked = sorted(
        (-_likeness(earlier[old].sketch, sketches[new]), abs(place - other), old, new)
        for place, old in enumerate(gone)
        for other, new in enumerate(fresh[max(0, place - reach) : place + reach], max(0, place - reach))
    )
    matches: dict[int, Match] = {}
    used = set()
    for unlikeness, distance, old, new in ranked:
        in_its_place = old in precious and len(gone) == len(fresh) and not distance
        if old not in used and new not in matches and (-unlikeness >= _LIKENESS or in_its_place):
            matches[new] = Match(old, True)
            used.add(old)
    return matches


@dataclass(frozen=True)
class History:
    """A document as the last job on it left it."""

    traces: list[Trace]
    works: list[Work]

    def for_segments(self, segments: Sequence[Segment]) -> dict[int, Work]:
        human = {index for index, work in enumerate(self.works) if work.from_a_person}
        return {
            index: outdate(self.works[earlier], segments[index]) if changed else self.works[earlier]
            for index, (earlier, changed) in align(self.traces, segments, human).items()
        }


def histories(store: Store, job: str) -> dict[int, History]:
    """By the document's position in that job."""
    found: dict[int, History] = defaultdict(lambda: History([], []))
    for row in whole_segments(store.rows(job), language(store.required_job(job).target)):
        found[row.document].traces.append(Trace.of(row.segment))
        found[row.document].works.append(row.work)
    return found


def merged(written: dict[int, Work], stored: dict[int, Work], *, ahead: bool) -> dict[int, Work]:
    """What is written has the last word, unless the stored work is `ahead` of it and no person's is lost."""
    return stored | {
        index: _merge(work, stored[index], ahead) if index in stored else work
        for index, work in written.items()
    }


def _merge(written: Work, stored: Work, ahead: bool) -> Work:
    if stored.translation is None:
        return written
    if written.stage == "human":  # the review page shows the change
        return replace(written, draft=stored.draft if stored.stage == "human" else stored.translation)
    if written.translation is None:
        revises_another = HUMAN_REVISED in written.findings and stored.draft != written.outdated
        return written if revises_another else stored
    if stored.stage == "human":  # a hand fix that has been taken back
        return written
    if stored.translation == written.translation:  # the store also knows its draft, notes and warnings
        stage = max(written.stage, stored.stage, key=STAGES.index)
        return replace(
            stored, stage=stage, outdated="", declined=sorted({*written.declined, *stored.declined})
        )
    return replace(stored, outdated="") if ahead else written


def owed(work: Work) -> str:
    """The text that a revision is yet to start from. A built-in model cannot revise a person's."""
    if work.translation is None:
        return work.outdated
    return work.draft if work.model in BUILT_IN and HUMAN_REVISED in work.findings else ""


def outdate(work: Work, segment: Segment) -> Work:
    """The old translation becomes the start of a revision, less any tag that the new source lacks."""
    known = set(markup.marks(segment.text))
    parts = markup.split(owed(work) or work.translation or "")
    text = markup.join(part for part in parts if isinstance(part, str) or part.mark in known)
    by_hand = work.from_a_person
    return Work(
        model="" if by_hand else work.model, outdated=text, findings=[HUMAN_REVISED] if by_hand else []
    )


def usable(
    inherited: dict[int, Work], segments: Sequence[Segment], model: str, changed_terms: TermRecord
) -> Iterator[tuple[int, Work]]:
    """What this model may build on. A changed glossary entry outdates the segments that depart from it."""
    for index, work in inherited.items():
        if work.stage == "human":
            yield index, work
        elif work.model in BUILT_IN and work.model != model:
            if HUMAN_REVISED in work.findings:
                yield index, outdate(work, segments[index])
        elif work.translation is None:
            if work.outdated:
                yield index, replace(work, findings=[f for f in work.findings if f == HUMAN_REVISED])
        elif model in BUILT_IN and work.model != model:
            yield index, work  # a built-in model would not revise it, but replace it
        elif changed_terms.departures(segments[index].text, work.translation):
            yield index, replace(work, outdated=owed(work) or work.translation)
        else:
            yield index, work
