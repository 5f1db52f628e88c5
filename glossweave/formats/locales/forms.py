"""A form is one whole wording of a message. Here it becomes a segment, and a translation becomes its text."""

import html
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glossweave.formats.locales import placeholders
from glossweave.formats.locales.placeholders import ELEMENT_END, ELEMENT_START, Piece, Syntax, Token
from glossweave.formats.splice import Code, Writer, restore, spelled
from glossweave.formats.verbatim import find_verbatim
from glossweave.text import markup
from glossweave.text.markup import Placeholder
from glossweave.text.segments import Segment

_TAG = re.compile(r"\x02?<(/?)([\w:.-]+)[^<]*?(/?)>\x03?")
# XLIFF's empty elements that stand for the two ends of something.
_ENDS = {"bpt": "(", "ept": ")", "bx": "(", "ex": ")", "sc": "(", "ec": ")"}
_ANGULAR_END = re.compile(r'\x02<(?:x|ph)\s[^>]*?\b(?:id|equiv)="(START|CLOSE)_([A-Z_]+?)(?:_\d+)?"')
_DISPLAY = re.compile(r'\b(?:equiv-text|disp|equiv)="([^"]+)"')


class Count(NamedTuple):
    """The placeholder for a plural's number, which a form may add."""

    token: Token
    may_go: bool


@dataclass(frozen=True)
class Form:
    pieces: Sequence[Piece]
    syntax: Syntax
    name: str = ""
    example: str = ""
    counts: Sequence[Count] = ()
    write: Writer | None = None  # for a markup language with escapes of its own


@dataclass
class Marks:
    """Numbers the placeholders of one key, so that each has the same mark in all its forms."""

    _numbers: dict[tuple[str, str, int], int] = field(default_factory=dict)

    def of(self, letter: str, token: Token, occurrence: int) -> str:
        identity = letter, token.counts or token.markup, occurrence
        return f"{letter}{self._numbers.setdefault(identity, len(self._numbers) + 1)}"


class Unit:
    """A form with its segment."""

    def __init__(self, form: Form, marks: Marks, **details: Any) -> None:
        self.form = form
        self._before, pieces, self._after = _trimmed(form.pieces)
        self._tokens: dict[str, Token] = {}
        text = markup.join(self._marked(pieces, marks))
        positional = [mark for mark, token in self._tokens.items() if token.positional]
        optional = []
        for count in form.counts:
            mark = marks.of("x", count.token, 0)
            optional += [mark] if count.may_go or mark not in self._tokens else []
            self._tokens.setdefault(mark, count.token)
        can_number = form.syntax.numbered and not any(
            re.search(r"[*{]", self._tokens[mark].markup) for mark in positional
        )
        self._positional = dict.fromkeys(positional if can_number else [])
        self.segment = Segment(
            text,
            codes={
                mark: token.markup.strip(ELEMENT_START + ELEMENT_END) or token.markup
                for mark, token in self._tokens.items()
            },
            form=form.name,
            example=form.example,
            optional=tuple(optional),
            ordered=tuple(positional) if len(positional) > 1 and not can_number else (),
            **details,
        )

    def agrees(self, translation: str | None, finished: "Unit") -> bool:
        """Whether a target file's form says the same or, if there are no words, has no other variables."""
        if translation is not None:
            return self._spelled_out(translation) == finished._spelled_out(finished.segment.text)
        return self.takes(finished)

    def takes(self, finished: "Unit") -> bool:
        """Whether the program has a value for each variable of a target file's form."""
        return finished.form.syntax.date or all(
            token.markup in {own.markup for own in self._tokens.values()}
            for token in finished._tokens.values()
            if token.variable
        )

    def _spelled_out(self, translation: str) -> str:
        parts = restore(translation, self.segment.codes.__getitem__)
        return " ".join("".join(map(spelled, parts)).split())

    def write(self, translation: str, rewritten: Callable[[str], str] = str) -> str:
        codes = {mark: rewritten(token.markup) for mark, token in self._tokens.items()}
        order = [mark for mark in markup.marks(translation) if mark in self._positional]
        if order != list(self._positional)[: len(order)]:
            first = 1
            for mark in self._positional:
                codes[mark] = placeholders.with_numbers(codes[mark], first)
                first += self._tokens[mark].positional
        parts = [self._as_element(part) for part in restore(translation, codes.__getitem__)]
        text = self.form.write(parts) if self.form.write else placeholders.write(parts, self.form.syntax)
        return self._before + text + self._after

    def _as_element(self, part: str | Code) -> str | Code:
        is_raw = isinstance(part, Code) and part.mark == "raw" and self.form.syntax.elements
        if is_raw and isinstance(part, Code) and re.match(self.form.syntax.elements, part.markup):
            return Code(part.mark, ELEMENT_START + part.markup + ELEMENT_END)
        return part

    def _marked(self, pieces: Sequence[Piece], marks: Marks) -> list[str | Placeholder]:
        opener_of = _pairs(pieces)
        openers = set(opener_of.values())
        seen: Counter[tuple[str, str]] = Counter()
        mark_at: dict[int, str] = {}
        parts: list[str | Placeholder] = []
        for index, piece in enumerate(pieces):
            if isinstance(piece, str):
                parts.append(piece)
                continue
            letter = "g" if index in openers else "x"
            if index in opener_of:
                mark = f"/{mark_at[opener_of[index]]}"
            else:
                identity = letter, piece.counts or piece.markup
                mark = mark_at[index] = marks.of(letter, piece, seen[identity])
                seen[identity] += 1
            self._tokens[mark] = piece
            parts.append(Placeholder(mark, _shown(piece.markup) if mark[0] == "x" else ""))
        return parts


def _trimmed(pieces: Sequence[Piece]) -> tuple[str, Sequence[Piece], str]:
    """The white space at the edges stays in the file."""
    texts = [piece if isinstance(piece, str) else piece.markup for piece in pieces]
    filled = [index for index, text in enumerate(texts) if not text.isspace()]
    whole = "".join(texts)
    if not filled:
        return whole, [], ""
    inner = list(pieces[filled[0] : filled[-1] + 1])
    inner[0] = inner[0].lstrip() if isinstance(inner[0], str) else inner[0]
    inner[-1] = inner[-1].rstrip() if isinstance(inner[-1], str) else inner[-1]
    return whole[: len(whole) - len(whole.lstrip())], inner, whole[len(whole.rstrip()) :]


def _pairs(pieces: Sequence[Piece]) -> Mapping[int, int]:
    """The index of each opening tag by that of its closing tag. A tag without a partner stands alone."""
    opener_of: dict[int, int] = {}
    waiting: list[tuple[str, int]] = []
    names: Counter[str] = Counter()
    for index, piece in enumerate(pieces):
        side, name = ("", "") if isinstance(piece, str) else _side(piece)
        if side == "(":
            waiting.append((name, index))
            names[name] += 1
        while side == ")" and names[name] and index not in opener_of:
            opened, at = waiting.pop()
            names[opened] -= 1
            if opened == name:
                opener_of[index] = at
    return opener_of


def _side(token: Token) -> tuple[str, str]:
    code = token.markup
    if token.side:
        return token.side, ""
    if code == "[" or code.startswith("]("):
        return "(" if code == "[" else ")", "["
    if angular := _ANGULAR_END.match(code):
        return "(" if angular[1] == "START" else ")", angular[2]
    tag = _TAG.match(code)
    if tag and code[0] == ELEMENT_START and tag[2] in _ENDS:
        return _ENDS[tag[2]], tag[2].lstrip("bes")
    if not tag or tag[3] or tag.end() < len(code):
        return "", ""
    return ")" if tag[1] else "(", code[0] + tag[2].lower()


def _shown(code: str) -> str:
    if code[0] == ELEMENT_START:
        display = _DISPLAY.search(code)
        named = re.search(r'\bid="([^"]+)"', code)
        content = display[1] if display else re.sub("<[^>]*>", "", code[1:-1]) or (named[1] if named else "")
        code = html.unescape(content)
    for _, _, shows in find_verbatim(code):
        if shows in ("URL", "EMAIL"):
            return shows
    printable = code.isprintable() or not code.isspace()
    shown = " ".join(code.split()) if printable else code.strip(" ")
    return "".join(s if s.isprintable() else ascii(s)[1:-1] for s in shown[: markup.SHOWN_CHARACTERS])
