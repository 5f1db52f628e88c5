"""A target file gains the parts that it lacks, in a syntax where parts follow each other without commas."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from glossweave.formats.locales.placing import neighbours
from glossweave.formats.splice import LINE_END, Patch, Span, newline_of, space_before

_COMMENT_BEHIND = re.compile(r"[ \t]*+(?:<!--.*?-->|//[^\r\n]*+|/\*.*?\*/)[ \t]*+(?=[\r\n]|\Z)")


@dataclass(frozen=True, eq=False)
class Part:
    """A string, or something that holds strings. Parts of one name in two files are counterparts."""

    name: Hashable
    start: int
    end: int
    parts: Sequence["Part"] = ()
    key: str = ""  # of its entry
    slot: str | None = None  # if it holds only one of the entry's
    value: Span | None = None  # what another translation replaces
    comment: Span | None = None  # the one right above it
    inside: int | None = None  # where a first part would go, if there is such a place

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(frozen=True)
class Merge:
    """The patches that give their text the parts of ours."""

    ours: str
    theirs: str
    is_changed: Callable[[Part], bool]  # our value replaces theirs
    is_wanted: Callable[[Part], bool]  # it is added if they lack it
    is_dropped: Callable[[Part], bool]  # their part goes
    with_comments: bool = False  # a part's comment comes and goes with it

    def patches(self, mine: Part, own: Part) -> Iterator[Patch]:
        if mine.value and own.value:
            if self.is_changed(mine):
                yield Patch(*own.value, self._ended(self.ours[slice(*mine.value)]))
            return
        counterparts, names = dict(zip(_names(mine), mine.parts, strict=True)), _names(own)
        for name, part in zip(names, own.parts, strict=True):
            if name in counterparts:
                yield from self.patches(counterparts[name], part)
            else:
                yield from self._removals(part)
        lacking = counterparts.keys() - set(names)
        new = [
            name
            for name, part in counterparts.items()
            if name in lacking and any(map(self.is_wanted, part.walk()))
        ]
        if new and not own.parts:
            yield self._first_parts([counterparts[name] for name in new], mine, own)
            return
        placed = neighbours(list(counterparts), names, new)
        if -1 in placed and own.parts[0].comment and not self.with_comments:
            placed[0] = placed.pop(-1) + placed.get(0, [])
        for index, added in placed.items():
            yield self._insertion([counterparts[name] for name in added], own, index)

    def _removals(self, part: Part) -> Iterator[Patch]:
        strings = [each for each in part.walk() if each.key]
        if strings and all(map(self.is_dropped, strings)):
            yield removal(self.theirs, self._start(part), part.end)
        else:
            yield from (patch for inner in part.parts for patch in self._removals(inner))

    def _insertion(self, parts: Sequence[Part], holder: Part, index: int) -> Patch:
        """Puts them after the holder's part with that index, laid out as that one is."""
        beside, goes_first = holder.parts[max(index, 0)], index < 0
        start, text = self._start(beside), ""
        # A Fluent message begins with its value, which says nothing of how attributes are laid out.
        space = "" if holder.name and beside.start == holder.start else space_before(self.theirs, start)
        for part in parts:
            own = space_before(self.ours, self._start(part))
            breaks, wanted = (len(LINE_END.findall(each)) for each in (own, space))
            is_in_line = breaks and not wanted and self.theirs[start - 1 : start] == ">"
            indent = _indent(space if wanted or is_in_line else own)
            is_set_apart = wanted != 1 and (breaks > 1 or (not breaks and wanted > 1))
            lead = indent if is_in_line else self._ended("\n" * (1 + is_set_apart)) + indent
            copy = self._copy(part, indent)
            text += copy + lead if goes_first else lead + copy
        if goes_first:
            return Patch(start, start, text)
        behind = _COMMENT_BEHIND.match(self.theirs, beside.end)
        end = behind.end() if behind else beside.end
        return Patch(end, end, text)

    def _first_parts(self, parts: Sequence[Part], mine: Part, own: Part) -> Patch:
        spaces = [space_before(self.ours, self._start(part)) or "\n" for part in parts]
        text = "".join(
            space + self._copy(part, _indent(space)) for space, part in zip(spaces, parts, strict=True)
        )
        if own.inside is not None:
            at = own.inside - len(space_before(self.theirs, own.inside))
            return Patch(at, at, self._ended(text))
        name = re.split(r"[\s/]", self.theirs[own.start + 1 : own.end])[0]
        closing = space_before(self.ours, mine.inside or 0)
        return Patch(own.end - len("/>"), own.end, self._ended(f">{text}{closing}</{name}>"))

    def _copy(self, part: Part, indent: str) -> str:
        """Its text with their indentation, but not inside a value, where white space may count."""
        position, pieces = self._start(part), []
        own = _indent(space_before(self.ours, position))
        for start, end in [*(each.value for each in part.walk() if each.value), (part.end, part.end)]:
            gap = self.ours[position:start]
            if own and own != indent:
                gap = re.sub(r"(?<=[\r\n])[ \t]+", lambda lead: lead[0].replace(own, indent), gap)
            pieces += [gap, self.ours[start:end]]
            position = end
        return self._ended("".join(pieces))

    def _start(self, part: Part) -> int:
        return part.comment[0] if part.comment and self.with_comments else part.start

    def _ended(self, text: str) -> str:
        return LINE_END.sub(self._newline, text)

    @cached_property
    def _newline(self) -> str:
        return newline_of(self.theirs)


def removal(source: str, start: int, end: int) -> Patch:
    """Takes out that span with the white space before it."""
    return Patch(start - len(space_before(source, start)), end, "")


def _names(holder: Part) -> list[Hashable]:
    """Of two strings with one name, programs read the last. Of two containers they read both."""
    seen: Counter[Hashable] = Counter()
    names = []
    for part in holder.parts:
        names.append((part.name, seen[part.name]) if seen[part.name] else part.name)
        seen[part.name] += not part.key
    return names


def _indent(space: str) -> str:
    return LINE_END.split(space)[-1]
