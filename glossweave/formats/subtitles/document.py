"""Sentences become segments, with a placeholder wherever the cue changes."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from glossweave.formats.base import ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import Decoded, decode
from glossweave.formats.splice import Inline, Patch, splice
from glossweave.formats.subtitles.cues import read_cues
from glossweave.formats.subtitles.dialects import Dialect
from glossweave.formats.subtitles.layout import describe, follow
from glossweave.formats.subtitles.reading import most_characters
from glossweave.formats.subtitles.tags import TIMESTAMP
from glossweave.formats.subtitles.turns import Turn, find_sentences, find_turns, inner_tags, undirected
from glossweave.formats.subtitles.writer import write
from glossweave.formats.verbatim import add_prose
from glossweave.text import markup
from glossweave.text.languages import Language
from glossweave.text.segments import Segment

_WHITE_SPACE = re.compile(r"[ \x00-\x1f\x7f-\x9f\u2028\u2029]+")
_EMBEDDINGS = re.compile("[\u202a-\u202e]")


@dataclass(frozen=True)
class Subtitles:
    decoded: Decoded
    dialect: Dialect
    target: Language
    sentences: Sequence[Sequence[Turn]]
    segments: Sequence[Segment]
    links: Collection[tuple[str, str]] = ()

    @cached_property
    def skeleton(self) -> Sequence[str]:
        """The timings inside a sentence count as standing after it, so that an edit to one shows."""
        source = self.decoded.text
        pieces = [source[: self.sentences[0][0].start] if self.sentences else source]
        starts = [*(sentence[0].start for sentence in self.sentences), len(source)]
        for sentence, following in zip(self.sentences, starts[1:], strict=True):
            inner = "".join(source[turn.end : then.start] for turn, then in pairwise(sentence))
            pieces.append(inner + source[sentence[-1].end : following])
        return pieces

    @property
    def structure(self) -> object:
        codes = (segment.codes.values() for segment in self.segments)
        tags = [sorted(filter(self.dialect.tag.fullmatch, each)) for each in codes]
        return list(map(undirected, self.skeleton)), tags

    def render(self, translations: Translations, options: RenderOptions | None = None) -> bytes:
        source = self.decoded.text
        newline = found[0] if (found := re.search(r"\r*\n|\r", source)) else "\n"
        patches = []
        bilingual = bool(options and options.bilingual)
        for turn, lines in self._written(translations, unchanged_too=bilingual):
            if bilingual:
                end = turn.cue.rows[-1].end
                added = (TIMESTAMP.sub("", line) for line in lines)
                patches.append(Patch(end, end, "".join(newline + line for line in added if line.strip())))
            else:
                patches.append(Patch(turn.rows[0].start, turn.rows[-1].end, newline.join(lines)))
        return self.decoded.encode(splice(source, [], [], patches))

    def _written(
        self, translations: Translations, *, unchanged_too: bool
    ) -> Iterator[tuple[Turn, list[str]]]:
        for segment, turns, text in zip(self.segments, self.sentences, translations, strict=True):
            if text is not None and (unchanged_too or markup.bare(text) != markup.bare(segment.text)):
                yield from zip(turns, write(text, segment, turns, self.target, self.dialect), strict=True)


def parse(data: bytes, options: ParseOptions, *, dialect: Dialect) -> Subtitles:
    decoded = decode(data, options.encoding)
    source, known = decoded.text, options.layout or ()
    cues = read_cues(source, dialect.signature)
    followed, cues = follow(source, cues, known) if known else ([], cues)
    turns = list(find_turns(source, cues, dialect))
    found = list(find_sentences(source, turns, dialect))
    sentences, layouts = [*followed, *found], [*known[: len(followed)], *describe(turns, found)]
    segments = [
        _segment(source, sentence, layout, options.target, dialect)
        for sentence, layout in zip(sentences, layouts, strict=True)
    ]
    return Subtitles(decoded, dialect, options.target, sentences, segments)


def _segment(source: str, turns: Sequence[Turn], layout: str, target: Language, dialect: Dialect) -> Segment:
    def read(text: str) -> str:
        return _EMBEDDINGS.sub("", dialect.read(text))

    inline, breaks = Inline(source), []
    add = {"open": inline.open, "close": inline.close, "lone": inline.standalone}
    tags = inner_tags(source, turns, dialect)[::-1]
    position = turns[0].start
    for index, (start, end) in enumerate(turn.span for turn in turns):
        if index:
            inline.text(" ")
            breaks.append(inline.standalone(position, start, "cue"))
            inline.text(" ")
        position = start
        while tags and tags[-1].start < end:
            tag = tags.pop()
            add_prose(inline, position, tag.start, read)
            if tag.role in add:
                add[tag.role](tag.start, tag.end)
            position = tag.end
        add_prose(inline, position, end, read)
        position = end
    return Segment(
        _WHITE_SPACE.sub(" ", markup.join(inline.parts)).strip(),
        line=turns[0].rows[0].number,
        kind="cue",
        codes={mark: source[slice(*span)] for mark, span in inline.spans.items()},
        layout=layout,
        ordered=tuple(breaks),
        limits=tuple(most_characters(turn, target) for turn in turns),
    )
