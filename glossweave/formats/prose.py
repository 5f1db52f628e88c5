"""One segment of a markup language, collected piece by piece. HTML, package metadata and Word share it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from glossweave import markup
from glossweave.formats.layouts import Cut, Layouts, layout
from glossweave.formats.splice import Inline, Slot, Writer
from glossweave.formats.verbatim import find_verbatim, set_apart
from glossweave.segments import Segment

_SPACES = re.compile("[ \t\n\r\f\v\x1c-\x1e\x85\u2028\u2029]+")


class Prose(Inline):
    """Takes decoded text. `escape` writes text in the file's syntax."""

    def __init__(self, source: str, layouts: Layouts, escape: Callable[[str], str]) -> None:
        super().__init__(source)
        self.number, self.known = layouts.next()
        self._escape = escape
        self._codes: dict[str, str] = {}
        self._verbatim: list[str] = []

    def text(self, prose: str) -> None:
        position = 0
        for start, end, shows in self._find_verbatim(prose):
            super().text(_SPACES.sub(" ", prose[position:start]))
            self.recode(self.standalone(0, 0, shows), self._escape(prose[start:end]))
            self._verbatim.append(prose[start:end])
            position = end
        super().text(_SPACES.sub(" ", prose[position:]))

    def recode(self, mark: str, code: str) -> None:
        """For a placeholder whose markup is not one span of the source."""
        del self.spans[mark]
        self._codes[mark] = code

    def finish(
        self, start: int, end: int, write: Writer, cut: Cut | None = None, **details: Any
    ) -> Slot | None:
        """None if there is nothing to translate. `details` are fields of `Segment`."""
        text = markup.join(self.parts).strip()
        if not (self.known or markup.has_words(text)):
            return None
        codes = {mark: self.source[slice(*span)] for mark, span in self.spans.items()} | self._codes
        how = layout(self.number, (cut or Cut())._replace(verbatim=self._verbatim))
        segment = Segment(text, codes=codes, layout=how, **details)
        return Slot(
            start,
            end,
            segment,
            (lambda parts: write(set_apart(parts))) if self._verbatim else write,
            self.spans,
        )

    def _find_verbatim(self, prose: str) -> Iterator[tuple[int, int, str]]:
        if self.known is None:
            yield from find_verbatim(prose)
        elif self.known.verbatim:
            wanted = set(self.known.verbatim)
            yield from (found for found in find_verbatim(prose) if prose[found[0] : found[1]] in wanted)


def without_addresses(code: str) -> str:
    """What a placeholder may show of the text that it stands for."""
    code, pieces, position = code[:500], [], 0
    for start, end, shows in find_verbatim(code):
        pieces += [code[position:start], shows]
        position = end
    return "".join(pieces) + code[position:]
