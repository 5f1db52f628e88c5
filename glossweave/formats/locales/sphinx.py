"""The catalogs that Sphinx's gettext builder writes, whose messages are reStructuredText."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from glossweave.formats.locales import messages
from glossweave.formats.locales.forms import Form
from glossweave.formats.locales.messages import Message, WriteForm
from glossweave.formats.locales.placeholders import Piece, Syntax, Token, merged
from glossweave.formats.locales.po_file import Record
from glossweave.formats.rst import inlines, writing
from glossweave.formats.splice import Code, spelled
from glossweave.formats.verbatim import find_verbatim, set_apart

_IN_RST = re.compile(r"\.rst\b|(?<!\S)of(?!\S)")  # as in "docstring of"
_ELSEWHERE = re.compile(r"\.(?:md|ipynb|html|jinja|py):")
_MARKUP = re.compile(r"(?<![\w:]):[a-z:]++(?<=:)`[^`]++`|(?<!\S)`\w[^`]*+`__?(?!\w)|(?<!\S)``[^`']++``")
# Sphinx warns when the named references of a translation are spelt or ordered otherwise, unless it ends so.
_NO_WARNING = " #noqa"
# A dotted name that ran over two lines has a space in the message, so no translation can match its source.
_WRAPPED_NAME = re.compile(r":`[~\w.]++(?:(?<=\.) | \.)[\w.]++`")
_ENDS_IN_NO_WARNING = re.compile(r"(?<![\\\s])\s*+#\s*noqa\s*\Z")


def wrote(records: Sequence[Record]) -> bool:
    """Whether a catalog is Sphinx's. Its locations tell or, where it has none, its markup."""
    if places := "\n".join(map(_places, records)).strip():
        return bool(_IN_RST.search(places)) or (".txt:" in places and _has_markup(records))
    return _has_markup(records)


def is_rst(record: Record) -> bool:
    """One catalog may also hold the messages of Markdown pages and of templates."""
    places = _places(record)
    return not record.is_plural and (bool(_IN_RST.search(places)) or not _ELSEWHERE.search(places))


def _places(record: Record) -> str:
    return " ".join(line[2:] for line in record.comments if line.startswith("#:"))


def _has_markup(records: Sequence[Record]) -> bool:
    return any(_MARKUP.search(record["msgid"]) for record in records)


class Names(NamedTuple):
    """What the messages of a catalog say of each other."""

    titles: Collection[str]  # any message may be one
    linked: Collection[str]  # by references

    @classmethod
    def of(cls, values: Sequence[str]) -> "Names":
        linked = {piece.refers_to for value in values if "_" in value for piece in inlines.pieces(value)}
        return cls(set(map(inlines.normal_name, values)), linked)


def message(value: str, names: Names) -> Message:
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


def _pieces(text: str, names: Names) -> Iterator[Piece]:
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
