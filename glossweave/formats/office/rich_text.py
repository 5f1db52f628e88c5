"""The text of a slide's paragraph or of a cell: a flat list of runs, as one segment and back.

Runs that look alike are joined, and a stretch that looks different from the rest becomes a pair. Where runs
alone would not say how a translation nested its pairs, XML comments bracket them.
"""

import html
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from glossweave.formats.layouts import Kind, Layouts, sentence_in
from glossweave.formats.office.language import is_ordinal_suffix
from glossweave.formats.prose import Prose
from glossweave.formats.splice import Code, Slot
from glossweave.formats.xml_events import Element, Event

_BREAKS = re.compile(r"([\t\n\r\v]+)")
_OPEN, _CLOSE = "<look>", "</look>"  # the codes of a pair; the look follows the first
_BRACKET = re.compile(r"<!--(?:look (\S*)|/look)-->")
_EMPHASIS = re.compile(r""" [bi]="(1|true)"| u="(?!none)|hlinkClick|highlight|<(\w+:)?[biu]/>""")
_RAISED = re.compile(r'baseline="[1-9]|"superscript"')
_PLAIN_WEIGHT = 4  # words that a translation adds should not come out bold because half the source was


class Run(NamedTuple):
    """Text, a "thing" or "word" that is not prose, or an "open" or "close" of a pair."""

    kind: Kind
    text: str = ""
    look: str = ""  # the markup of its visible properties, always spelled alike
    markup: str = ""  # of what is not written as text
    code: str = ""  # markup that says what `markup` is, without what changes whenever the file is saved
    node: None = None


# Spells runs in the file's syntax.
RunsWriter = Callable[[Sequence[Run]], str]


def text_runs(text: str, look: str = "") -> Iterator[Run]:
    """The text, with its line breaks, tabs and edge spaces as runs of their own."""
    for index, piece in enumerate(_BREAKS.split(text)):
        if index % 2:
            yield Run("thing", piece, look)
        elif words := piece.strip():
            before, _, after = piece.partition(words)
            runs = Run("space", before, look), Run("text", words, look), Run("space", after, look)
            yield from (run for run in runs if run.text)
        elif piece:
            yield Run("space", piece, look)


def with_brackets_of(holder: Element, source: str) -> Iterator[Element | Run]:
    """The elements of a paragraph or a string, and the brackets between them."""
    for child in holder.children:
        if not isinstance(child, Event):
            yield child
        elif child.kind == "other" and (found := _BRACKET.fullmatch(source, child.start, child.end)):
            yield Run("close") if found[1] is None else Run("open", look=unquote(found[1]))


def joined(runs: Sequence[Run]) -> Iterator[Run]:
    """The runs as they are written: either text in one look, or markup."""
    for (look, is_markup), group in groupby(runs, lambda run: (run.look, bool(run.markup))):
        if is_markup:
            yield from group
        else:
            yield Run("text", "".join(run.text for run in group), look)


def plain_text(runs: Sequence[Run]) -> str:
    return "".join(run.text for run in runs)


def slot_for(
    runs: Sequence[Run], span: tuple[int, int], layouts: Layouts, write: RunsWriter, **details: Any
) -> Slot | None:
    """The slot that rewrites all the runs, if they have words. `details` are fields of `Segment`."""
    prose = Prose("", layouts)
    if not (prose.known and _has_sound_brackets(runs)):
        runs = [run for run in runs if run.kind not in ("open", "close")]
    if not prose.known:
        runs = _with_ordinals_lowered(runs)
    first, last, cut = sentence_in(runs, prose.known)
    sentence = runs[first:last]
    usual = _usual_look(sentence, prose.known.formats[:1] if prose.known else ())
    marked: dict[str, Run] = {}
    has_brackets = any(run.kind == "open" for run in sentence) and _has_sound_brackets(sentence)
    paired = sentence if has_brackets else _paired(sentence, usual)
    for is_text, group in groupby(paired, lambda run: run.kind in ("text", "space")):
        if is_text:
            prose.text(plain_text(list(group)))
        else:
            marked |= {_add_placeholder(prose, run): run for run in group}
    if not sentence:
        return None
    writer = _Writer(runs[:first], runs[last:], usual, marked, write)
    return prose.finish(*span, writer, cut._replace(formats=(_number_of(usual),)), **details)


@dataclass(frozen=True, slots=True)
class _Writer:
    before: Sequence[Run]
    after: Sequence[Run]
    usual: str
    marked: Mapping[str, Run]  # an address has no run, and is written as text
    write: RunsWriter

    def __call__(self, parts: Sequence[str | Code]) -> str:
        runs = list(self._runs(parts))
        shown = [run for run in runs if run.kind not in ("open", "close")]
        if len(shown) < len(runs):
            read = _paired(shown, _usual_look(shown, [_number_of(self.usual)]))
            if _shape(read) != _shape(runs):
                shown = [_bracket(run) if run.kind in ("open", "close") else run for run in runs]
        return self.write([*self.before, *shown, *self.after])

    def _runs(self, parts: Sequence[str | Code]) -> Iterator[Run]:
        looks = [self.usual]
        for part in parts:
            if isinstance(part, str):
                yield from text_runs(part, looks[-1])
                continue
            run = self.marked.get(part.mark) or _run_of(part.markup)
            if run.kind == "open":
                looks.append(run.look)
            elif run.kind == "close" and len(looks) > 1:
                looks.pop()
            yield run if run.markup or run.kind == "open" else run._replace(look=looks[-1])


def _run_of(code: str) -> Run:
    """The run for an address, or for something that a person added."""
    if code.startswith(_OPEN):
        return Run("open", look=code.removeprefix(_OPEN))
    if code == _CLOSE:
        return Run("close")
    if code.startswith("<"):
        return Run("thing", markup=code)
    return Run("text" if code.strip() else "thing", html.unescape(code))


def _add_placeholder(prose: Prose, run: Run) -> str:
    if run.kind == "open":
        return prose.recode(prose.open(0, 0), _OPEN + run.look)
    if run.kind == "close":
        return prose.recode(prose.close(0, 0), _CLOSE)
    if run.markup:
        return prose.recode(prose.standalone(0, 0, run.text), run.code)
    return prose.recode(prose.standalone(0, 0, "line break" if run.text.strip("\t") else "tab"), run.text)


def _usual_look(runs: Sequence[Run], known: Sequence[int]) -> str:
    """The look of the sentence's plain text: the known one if it occurs, or else the most used."""
    weights: Counter[str] = Counter()
    for run in runs:
        if run.kind == "text":
            weights[run.look] += len(run.text) * (1 if _EMPHASIS.search(run.look) else _PLAIN_WEIGHT)
    return max(weights, key=lambda look: (_number_of(look) in known, weights[look]), default="")


def _paired(runs: Sequence[Run], usual: str) -> list[Run]:
    """Adds an "open" and a "close" around each stretch of text in another look."""
    paired: list[Run] = []
    waiting: list[Run] = []
    look = usual
    for run in runs:
        if run.kind == "text":
            if run.look != look != usual:
                paired.append(Run("close"))
            paired += waiting
            if look != run.look != usual:
                paired.append(Run("open", look=run.look))
            paired.append(run)
            waiting, look = [], run.look
        elif run.kind not in ("open", "close"):
            waiting.append(run)
    return [*paired, *([Run("close")] if look != usual else []), *waiting]


def _with_ordinals_lowered(runs: Sequence[Run]) -> list[Run]:
    lowered = list(runs)
    for index, run in enumerate(runs):
        if index and _RAISED.search(run.look):
            before = runs[index - 1]
            if is_ordinal_suffix(before.text, run.text, plain_text(runs[index + 1 : index + 3])):
                lowered[index] = run._replace(look=before.look)
    return lowered


def _has_sound_brackets(runs: Sequence[Run]) -> bool:
    depth = 0
    for run in runs:
        depth += (run.kind == "open") - (run.kind == "close")
        if depth < 0:
            return False
    return depth == 0


def _bracket(run: Run) -> Run:
    look = quote(run.look).replace("-", "%2D")  # a comment cannot hold two hyphens
    return run._replace(markup=f"<!--look {look}-->" if run.kind == "open" else "<!--/look-->")


def _shape(runs: Sequence[Run]) -> list[Kind]:
    return [run.kind for run in runs if run.kind != "space"]


def _number_of(look: str) -> int:
    """It is the same in every process, since layouts are stored."""
    return zlib.crc32(look.encode())
