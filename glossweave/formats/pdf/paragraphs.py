"""Joins the frames of a paragraph that runs on, and finds running heads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from glossweave.formats.pdf.blocks import SENTENCE_END, WIDE
from glossweave.formats.pdf.frames import LINE_END_HYPHEN, Frame, Kept, Span, Text
from glossweave.formats.pdf.spans import joined

_MARGIN = 0.13  # of the page's height, where running heads stand
_NUMBER = re.compile(r"\d+")
_CAPTION = re.compile(r"\w+\.? ?[A-Z]?\d+([-.–]\d+)*([:.]|\s+[A-Z])")
_WORD = re.compile(rf"[^\W\d_]+(?:[-{LINE_END_HYPHEN}][^\W\d_]+)*")
_LOOK_AHEAD = 150  # frames; a table may stand between a paragraph's halves


@dataclass(eq=False)
class Paragraph:
    frames: list[Frame]
    spans: list[Span]
    is_running: bool = False  # a head or foot that recurs on other pages


def find_paragraphs(frames: Sequence[Frame]) -> list[Paragraph]:
    running = _running(frames)
    body = [frame for frame in frames if frame not in running]
    following: dict[Frame, Frame] = {}
    taken: set[Frame] = set()
    for index, frame in enumerate(body):
        rest = _rest_of(frame, [each for each in body[index + 1 : index + _LOOK_AHEAD] if each not in taken])
        if rest:
            following[frame] = rest
            taken.add(rest)
    paragraphs = []
    for frame in frames:
        if frame not in taken:
            chain = [frame]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            spans = reduce(joined, (each.spans for each in chain))
            paragraphs.append(Paragraph(chain, spans, frame in running))
    _settle_hyphens(paragraphs)
    return paragraphs


def _running(frames: Sequence[Frame]) -> set[Frame]:
    alike = defaultdict(list)
    for frame in frames:
        if not _MARGIN < frame.baseline / frame.view.size[1] < 1 - _MARGIN and frame.lines < 4:
            alike[_NUMBER.sub("", frame.text), round(frame.size), round(frame.baseline / 10)].append(frame)
    return {frame for group in alike.values() if len({f.view.page for f in group}) > 1 for frame in group}


def _rest_of(frame: Frame, later: Sequence[Frame]) -> Frame | None:
    """The frame in which its paragraph goes on."""
    em = frame.size
    for other in islice(later, 3):
        if other.runs_on and other.view == frame.view and 0 < other.baseline - frame.last_baseline < 2.6 * em:
            return other
    prose = "".join(span.text for span in frame.spans if isinstance(span, Text)).rstrip()
    if frame.box.width < 0.7 * WIDE * em or frame.has_leader or frame.align in ("center", "end"):
        return None
    if SENTENCE_END.search(prose) or frame.spare > 0.3 * frame.box.width:
        return None
    if frame.lines == 1 and (frame.in_row or frame.room.x1 - frame.box.x1 > 0.2 * frame.box.width):
        return None
    candidates = list(islice(_candidates(frame, later), 3))
    if not candidates or not _is_elsewhere(frame, candidates[0]):
        return None
    opening = [
        other for other in candidates if not other.marker and other.first_indent - other.indent < 0.5 * em
    ]
    for other in opening:
        if other.text[:1].islower() and not (other.above and other.above in candidates):
            return other
    first = candidates[0]
    full = frame.spare < (0.2 if frame.align == "justify" else 3) * em and frame.box.width > WIDE * em
    return first if full and first in opening and _look(first) == _look(frame) else None


def _candidates(frame: Frame, later: Sequence[Frame]) -> Iterator[Frame]:
    """The frames of the same kind of text, up to the end of the next page."""
    for other in later:
        if other.view.page > frame.view.page + 1:
            return
        similar = 0.75 < other.room.width / frame.room.width < 1.33 or other.text[:1].islower()
        if (
            abs(other.size - frame.size) < 0.04 * frame.size
            and other.view.angle == frame.view.angle
            and similar
            and other.room.width > 0.6 * frame.room.width
            and not (other.in_row or other.has_leader or _CAPTION.match(other.text))
        ):
            yield other


def _is_elsewhere(frame: Frame, other: Frame) -> bool:
    """Whether it stands on the next page, or at the head of the next column."""
    if other.view.page > frame.view.page:
        return True
    if other.box.x0 <= frame.box.x1:
        return False
    if frame.lines > 8 or (
        frame.lines > 3 and frame.spare < frame.size
    ):  # the next column may open with a table
        return other.baseline < (
            frame.last_baseline if other.text[:1].islower() else frame.baseline + 3 * frame.pitch
        )
    return other.baseline < frame.baseline - 1


def _look(frame: Frame) -> object:
    text = max((span for span in frame.spans if isinstance(span, Text)), key=lambda span: len(span.text))
    return text.style.face.bold, text.style.face.italic, text.style.colour


def _settle_hyphens(paragraphs: Sequence[Paragraph]) -> None:
    """Keeps a hyphen at a line's end only if the rest of the document suggests that the word has one."""
    texts = [
        "".join(" " if isinstance(s, Kept) else s.text for s in each.spans).lower() for each in paragraphs
    ]
    known = {word for text in texts for word in _WORD.findall(text)}
    for paragraph in paragraphs:
        for index, span in enumerate(paragraph.spans):
            if isinstance(span, Text) and span.text.endswith(LINE_END_HYPHEN):
                head = "".join(_WORD.findall(span.text)[-1:]).lower()
                tail = "".join(_WORD.findall(paragraph.spans[index + 1].text)[:1]).lower()
                are_words = min(len(head), len(tail)) > 3 and {head, tail} <= known
                are_words |= not paragraph.spans[index + 1].text[:1].islower()
                compound = f"{head}-{tail}" in known or (are_words and head + tail not in known)
                paragraph.spans[index] = span._replace(text=span.text[:-1] + ("-" if compound else ""))
