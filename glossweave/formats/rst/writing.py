"""Writes a translation as reStructuredText that holds the source's markup and nothing more."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from docutils.utils import column_width, punctuation_chars

from glossweave.formats.rst.inlines import AFTER_MARKUP, BEFORE_MARKUP, NAME, is_common_word
from glossweave.formats.splice import Code, spelled
from glossweave.formats.verbatim import find_verbatim
from glossweave.formats.wrap import wrap

Parts = list[str | Code]

# An escaped space shows as nothing, and lets markup touch a word.
_NOTHING = Code("", "\\ ")
_SPECIAL = r"[\\*`|]|_(?![^\W_])|:(?=[:/])|(?<=[a-zA-Z]):(?=[!-~])|(?<=\S)@"
_IN_PROSE = re.compile(_SPECIAL)
_IN_LINK = re.compile(r"[\\`<>]|\A[!~]")
_IN_EMPHASIS = re.compile(r"[\\*]")
_SPACES = re.compile("[\x00-\x20\x85\u2028\u2029]+")
_OPENER = re.compile(rf"\*\*?|(?::{NAME}:)?`")
_STARTS_BLOCK = re.compile(
    r"(?:[-+•‣⁃]|\(?(?:\d+|[a-zA-Z#]|[ivxlcdm]+|[IVXLCDM]+)[.)]|\.\.|>>>)(?: |$)"
    r"|[-:—]|/\w|\+[-\w]|([!-/:-@\[\]-`{-~])\1*+(?: |$)"
)
_BEFORE = re.compile(rf"(?!:)[{BEFORE_MARKUP}]")
_AFTER = re.compile(rf"(?![\\/-]|:\S)[{AFTER_MARKUP}]")
_AFTER_ADDRESS = re.compile(r"""[.,;:!?)\]']*+(?:[\s">。、，]|\Z)""")
_MAY_START_LINE = re.compile(rf"(?!:)\W*+\w*?[^\W_]|:{NAME}:`")


class _Run(NamedTuple):
    """Prose, with the markup around it if there is any."""

    parts: Parts
    opener: str = ""
    closer: str = ""


def inline(translation: Sequence[str | Code]) -> Parts:
    """Escaped prose and markup, which docutils reads as such wherever they stand."""
    written: Parts = []
    runs = [(run, parts) for run in _runs(translation) if (parts := _written(run))]
    texts = ["", *("".join(map(spelled, parts)) for _, parts in runs), ""]
    for index, (run, parts) in enumerate(runs):
        before, text, after = texts[index : index + 3]
        is_markup = bool(run.opener) or isinstance(parts[0], Code)
        written += [_NOTHING] * (is_markup and written[-1:] != [_NOTHING] and not _may_start(before, text))
        written += parts
        written += [_NOTHING] * (is_markup and not _may_end(text, after))
    return written


def _may_end(markup: str, after: str) -> bool:
    return not after or bool((_AFTER_ADDRESS if _is_address(markup) else _AFTER).match(after))


def _may_start(before: str, markup: str) -> bool:
    last = before[-1:]
    if not last or last.isspace():
        return True
    if markup[0].isalnum() and last in "-/'{":  # they would become part of a name or an address
        return False
    return bool(_BEFORE.match(last)) and not any(
        punctuation_chars.match_chars(last, sign) for sign in markup[1:3]
    )


def _runs(translation: Sequence[str | Code]) -> Iterator[_Run]:
    """Markup cannot nest, so a pair keeps only its first stretch of prose."""
    parts = list(_paired(translation))
    closers = {p.mark[1:]: p.markup for p in parts if isinstance(p, Code) and p.mark.startswith("/")}
    waiting: list[Code] = []
    stretch: Parts = []
    for part in [*parts, Code("", "")]:
        if isinstance(part, str) or (waiting and part.mark[:1] == "x" and _is_address(part.markup)):
            stretch.append(part)
            continue
        if waiting and "".join(map(spelled, stretch)).strip():
            opener = waiting.pop()
            yield from _around(stretch, opener.markup, closers[opener.mark])
        else:
            yield _Run(["".join(map(spelled, stretch))])
        stretch = []
        if part.mark in closers:
            waiting.append(part)
        elif part.mark.startswith("/"):
            waiting = [opener for opener in waiting if opener.mark != part.mark[1:]]
        elif part.markup:
            yield _Run([part])


def _paired(translation: Sequence[str | Code]) -> Iterator[str | Code]:
    """With marks for the pairs that a person added, and without characters that would end a line."""
    opened, sign = "", ""
    for index, part in enumerate(translation):
        if isinstance(part, str):
            yield _SPACES.sub(" ", part)
        elif part.mark == "raw" and opened and re.fullmatch(sign, part.markup):
            yield Code(f"/{opened}", part.markup)
            opened = ""
        elif part.mark == "raw" and _OPENER.fullmatch(part.markup):
            opened = f"added{index}"
            sign = r"(?: <.*>)?`_*" if part.markup.endswith("`") else re.escape(part.markup)
            yield Code(opened, part.markup)
        else:
            yield part._replace(mark="x") if part.mark == "raw" else part


def _is_address(markup: str) -> bool:
    return any(found[:2] == (0, len(markup)) for found in find_verbatim(markup))


def _around(stretch: Parts, opener: str, closer: str) -> Iterator[_Run]:
    """No space may stand inside a pair's edges."""
    whole, inner = "".join(map(spelled, stretch)), list(stretch)
    inner[0] = inner[0].lstrip() if isinstance(inner[0], str) else inner[0]
    inner[-1] = inner[-1].rstrip() if isinstance(inner[-1], str) else inner[-1]
    yield _Run([whole[: len(whole) - len(whole.lstrip())]])
    yield _Run(inner, opener, closer)
    yield _Run([whole[len(whole.rstrip()) :]])


def _written(run: _Run) -> Parts:
    special = _IN_EMPHASIS if "*" in run.opener else _IN_LINK if run.opener else _IN_PROSE
    parts = [special.sub(r"\\\g<0>", part) if isinstance(part, str) else part for part in run.parts if part]
    if not run.opener:
        return parts
    text = "".join(map(spelled, parts))
    if run.closer == f" <{text}_>`__":
        return [Code("", f"{text}_" if is_common_word(text) else f"`{text}`_")]
    return [Code("", run.opener), *parts, Code("", run.closer)]


def starts_block(text: str) -> bool:
    """Whether a paragraph that starts with this prose could be taken for a list, a field or the like."""
    return bool(_STARTS_BLOCK.match(text))


def guarded(parts: Parts) -> Parts:
    """With an escape before whatever would start another kind of block."""
    first = parts[0] if parts else ""
    is_risky = isinstance(first, str) and starts_block("".join(map(spelled, parts)))
    return [f"\\{first}", *parts[1:]] if is_risky else parts


def with_literal_marker(text: str) -> str:
    """After a word, `::` shows as one colon. After a space it shows as nothing."""
    return text + (":" if re.search(r"[^\s\\:]:\Z", text[-2:]) else " ::")


@dataclass(frozen=True)
class Paragraph:
    """Writes prose with inline markup. Without a `width` it takes one line."""

    newline: str = "\n"
    width: int = 0
    column: int = 0
    indent: str = ""
    is_term: bool = False
    is_before_literal: bool = False
    # It starts on a marker's line, and only its later lines show how far the marker's body is indented.
    sets_indent: bool = False

    def __call__(self, translation: Sequence[str | Code]) -> str:
        parts = guarded(inline(translation))
        if self.is_term:  # ` : ` would start a classifier
            parts = [re.sub(r"(?<= ):(?= )", r"\\:", p) if isinstance(p, str) else p for p in parts]
        text = "".join(map(spelled, parts))
        if self.width:
            text = wrap(
                parts,
                self.width,
                column=self.column,
                prefix=self.indent,
                newline=self.newline,
                may_start=lambda word: bool(_MAY_START_LINE.match(word)),
                only_at_spaces=True,
            )
        if self.sets_indent and self.newline not in text:
            text = self.newline + self.indent + text
        return with_literal_marker(text) if self.is_before_literal else text


@dataclass(frozen=True)
class Title:
    """Writes a heading with its lines, which are as long as it is."""

    sign: str
    joint: str  # a line end and the indentation
    inset: str | None  # before the text, if it has an overline

    def __call__(self, translation: Sequence[str | Code]) -> str:
        text, inset = Paragraph()(translation), self.inset or ""
        line = self.sign * max(column_width(text) + 2 * len(inset), 4)
        return self.joint.join([line] * (self.inset is not None) + [inset + text, line])
