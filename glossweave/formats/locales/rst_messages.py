"""The messages of a Sphinx catalog, which are reStructuredText."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from glossweave.formats.locales import messages
from glossweave.formats.locales.forms import Form
from glossweave.formats.locales.messages import Message, WriteForm
from glossweave.formats.locales.placeholders import Piece, Syntax, Token, merged
from glossweave.formats.rst import inlines, writing
from glossweave.formats.splice import Code, spelled
from glossweave.formats.verbatim import find_verbatim, set_apart

# Sphinx warns when the named references of a translation are spelt or ordered otherwise, unless it ends so.
_NO_WARNING = " #noqa"
# A dotted name that ran over two lines has a space in the message, so no translation can match its source.
_WRAPPED_NAME = re.compile(r":`[~\w.]++(?:(?<=\.) | \.)[\w.]++`")
_ENDS_IN_NO_WARNING = re.compile(r"(?<![\\\s])\s*+#\s*noqa\s*\Z")


class _Names(NamedTuple):
    """What the messages of a catalog say of each other."""

    titles: Collection[str]  # any message may be one
    linked: Collection[str]  # by references


def _message(value: str, names: _Names) -> Message:
    if "\n" in value.strip():  # Sphinx joins the lines of everything but code
        return messages.locked(value)
    text, is_before_literal = inlines.without_literal_marker(_ENDS_IN_NO_WARNING.sub("", value))

    def write(parts: Sequence[str | Code]) -> str:
        written = writing.inline(set_apart(parts))
        # Such a message is a title, and a toctree's would show the escape.
        written = written if writing.starts_block(text) else writing.guarded(written)
        return re.sub(r"#(?=\s*noqa\s*\Z)", r"\\#", "".join(map(spelled, written)))

    def join(write_form: WriteForm) -> str:
        written = write_form("", str)
        marked = writing.with_literal_marker(written) if is_before_literal else written
        differs = _references(written) != _references(text) or bool(_WRAPPED_NAME.search(text))
        return marked + _NO_WARNING * differs

    return Message(value, [Form(merged(_pieces(text, names)), Syntax(), write=write)], join)


def _pieces(text: str, names: _Names) -> Iterator[Piece]:
    for piece in inlines.pieces(text, names.titles):
        position = int(piece.is_by_position)
        # A catalog has no place to declare a name that a translated link would no longer give.
        if piece.kind == "word" or (piece.defines and piece.defines[0] in names.linked):
            yield Token(text[piece.start : piece.end], positional=position, side="alone")
        elif piece.kind == "pair":
            yield Token(piece.opener, positional=position, side="(")
            yield from _prose(piece.text)
            yield Token(piece.closer, side=")")
        else:
            yield from _prose(piece.text)


def _prose(escaped: str) -> Iterator[Piece]:
    text, position = inlines.unescaped(escaped), 0
    for start, end, _ in find_verbatim(text):
        yield from (text[position:start], Token(text[start:end], side="alone"))
        position = end
    yield text[position:]


def _references(text: str) -> list[str]:
    """The references by name, and to footnotes, as they are spelt."""
    return [
        text[piece.start : piece.end]
        for piece in inlines.pieces(text)
        if piece.refers_to or (piece.kind == "word" and piece.text.endswith("]_"))
    ]


def reader(msgids: Sequence[str]) -> Callable[[str], Message]:
    """Reads the messages of the catalog that has these msgids."""
    linked = {piece.refers_to for value in msgids if "_" in value for piece in inlines.pieces(value)}
    return partial(_message, names=_Names(set(map(inlines.normal_name, msgids)), linked))
