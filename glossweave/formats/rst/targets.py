"""A heading or a link names a target by its words. Once those are translated, the name is declared apart."""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import unquote

from docutils.nodes import make_id

from glossweave.formats.rst.inlines import NAME, Piece, normal_name, pieces, shown, unescaped

_DECLARED = re.compile(r"\.\.\s+_(?:`(.+?)`|((?:[^:\\]|\\.|:(?=\S))++)):(?:\s+(.*))?\Z")
# By a footnote, a citation or an option.
_NAMED = re.compile(rf"\.\. +\[#?({NAME})\]|(?<=\s):name: +([^\r\n]++)")
_MENTION = re.compile(rf"`([^`]++)`_|<([^<>`]++)(?<=_)>|(?<!\w)(?<!\w[-.+:])({NAME})_(?!\w)")
_TO_A_PAGE = re.compile(r"(?:<|:\s+)(?:([^\s<>:#]+)\.html)?#([\w%-]+)(?:>|\Z)")


def title_of(heading: str) -> str:
    """The name that a heading has as a target."""
    words = (shown(piece).strip("|") if piece.kind == "word" else piece.text for piece in pieces(heading))
    return normal_name("".join(words))


class Targets:
    """The names of one file. `explicit` holds its targets."""

    def __init__(self, source: str, titles: Sequence[str], explicit: Iterable[str]) -> None:
        self._page = titles[0] if titles else ""
        self._declared: set[str] = {normal_name("".join(names)) for names in _NAMED.findall(source)}
        # Code and options are searched too: a name that is declared needlessly does no harm.
        self._used = {normal_name("".join(names).removesuffix("_")) for names in _MENTION.findall(source)}
        self.sections = set(titles)
        self.links: set[tuple[str, str]] = set()  # as in `Document.links`, with no path for this file
        for line in explicit:
            if found := _DECLARED.match(line):
                self._declared.add(name := normal_name(found[1] or found[2]))
                self.sections |= {name} if (found[3] or "#").startswith("#") else set()
            self._add_link(line)

    def add(self, piece: Piece) -> None:
        self._used.add(piece.refers_to)
        if piece.kind == "word" and piece.text.startswith("_`"):
            self._declared.add(normal_name(shown(piece)))
        self._add_link(piece.closer)

    def _add_link(self, markup: str) -> None:
        if "#" in markup and (found := _TO_A_PAGE.search(markup)):
            self.links.add((f"{unquote(found[1])}.rst" if found[1] else "", unquote(found[2])))

    def for_heading(self, name: str, fragments: Collection[str]) -> list[str]:
        """The lines that keep links to a heading alive, once it no longer has this name."""
        anchor = make_id(name)
        is_linked = anchor in fragments or ("", anchor) in self.links
        is_free = not {name, anchor} & self._declared
        if is_linked and is_free:
            return [f".. _{_quoted(name)}:"]
        if name not in self._used or name in self._declared:
            return []
        # To Sphinx a label holds for the whole site, where other pages may have a heading like this one.
        label = f"section-{zlib.crc32(ascii((self._page, name)).encode()):08x}"
        return [f".. _{_quoted(name)}: #{label}", f".. _{label}:"]

    def for_link(self, name: str, address: str) -> list[str]:
        """The line that declares the name which a link gave its address, if other links use it."""
        if name not in self._used or name in self._declared:
            return []
        is_alias = address.endswith("_") and "://" not in address
        return [f".. _{_quoted(name)}: " + (f"`{unescaped(address[:-1])}`_" if is_alias else address)]


def _quoted(name: str) -> str:
    return re.sub(r"[\\:`]|\A_", r"\\\g<0>", name)
