"""Adding members to a JSON object or a YAML mapping, and taking them out, in the file's own layout."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from glossweave.formats.json_strings import Node, Path
from glossweave.formats.splice import LINE_END, Patch, newline_of, space_before

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_KEPT_BREAKS = re.compile(r"(?:\r?\n *(?=\r?\n))*")
_GAP = re.compile(r"\s*,?\s*")


class Members:
    """A text with its nodes, whose paths begin below the language key if there is one."""

    def __init__(self, source: str, nodes: Sequence[Node]) -> None:
        self.source, self.nodes = source, nodes
        self.newline = newline_of(source)
        self.at = {node.path: node for node in nodes}
        self.children: dict[Path, list[Node]] = defaultdict(list)
        for node in nodes:
            if node.path:
                self.children[node.path[:-1]].append(node)
        self._anchored = sorted((node for node in nodes if node.anchor), key=lambda node: node.start)
        self._defined = {node.anchor: node.start for node in reversed(self._anchored) if node.style != "*"}

    def before(self, node: Node, member: str) -> Patch:
        return Patch(_start(node), _start(node), member + self._separator(node))

    def after(self, node: Node, member: str) -> Patch:
        return Patch(self._end(node), self._end(node), self._separator(node) + member)

    def removal(self, node: Node, is_followed: bool) -> Patch:
        if is_followed and (gap := _GAP.match(self.source, self._end(node))):
            return Patch(_start(node), gap.end(), "")
        separator = self.source.rfind("," if node.in_flow else self.newline, 0, _start(node))
        return Patch(separator, self._end(node), "")

    def renamed(self, node: Node, name: str) -> str:
        """Its key with another ending, in the same quotes."""
        key, old = self.source[slice(*node.key or (0, 0))], str(node.path[-1])
        shared = next(
            (i for i, (a, b) in enumerate(zip(old, name, strict=False)) if a != b), min(len(old), len(name))
        )
        end = len(key) - key.endswith(('"', "'"))
        return key[: end - len(old) + shared] + name[shared:] + key[end:]

    def colon(self, node: Node) -> str:
        between = self.source[(node.key or (0, 0))[1] : node.start]
        return between if between.strip(" ") == ":" else ": "

    def taking(
        self, theirs: "Members", replaced: Collection[Path], ignored: Collection[Path]
    ) -> Iterator[Patch]:
        """The members that only the other file has, and its version of those in `replaced`."""
        # A block ends where its last member does, so what is added inside it must come first.
        for path, siblings in sorted(theirs.children.items(), key=lambda item: -len(item[0])):
            parent, own = self.at.get(path), self.children.get(path, [])
            if parent is None or path in replaced:
                continue
            previous = None
            for node in siblings:
                if mine := self.at.get(node.path):
                    previous = mine
                    emptied = mine.style == node.style in ("{", "[") and not self.children.get(node.path)
                    wanted = node.path in replaced or (emptied and node.path not in ignored)
                    if wanted and (patch := self._replacement(mine, theirs, node, ignored)):
                        yield patch
                elif own and parent.style == ("{" if node.key else "[") and node.path not in ignored:
                    beside = previous or own[0]
                    if member := self._copy(theirs, node, beside, ignored):
                        yield self.after(beside, member) if previous else self.before(beside, member)

    def _replacement(
        self, mine: Node, theirs: "Members", node: Node, ignored: Collection[Path]
    ) -> Patch | None:
        member = self._copy(theirs, node, mine, ignored)
        if not member or any(inner.style != "*" for inner in self._anchored_in(mine)):
            return None
        return Patch(_start(mine), self._end(mine), member)

    def _copy(self, theirs: "Members", node: Node, beside: Node, ignored: Collection[Path]) -> str | None:
        """Their member as it must be written beside one of ours. None if it has an alias that we lack."""
        anchored = [
            each for each in theirs._anchored_in(node) if each.style != "*" or each.path not in ignored
        ]
        inner = {each.anchor for each in anchored if each.style != "*"}
        if any(
            self._defined.get(a.anchor, beside.start) >= beside.start
            for a in anchored
            if a.anchor not in inner
        ):
            return None
        is_odd_item = not (beside.key or beside.in_flow) and len(self._dash(beside)) != self._column(beside)
        if node.in_flow != beside.in_flow or is_odd_item:
            return theirs._in_flow(node, ignored)
        first, *lines = LINE_END.split(theirs._without(node, ignored))
        shift = self._column(beside) - theirs._column(node) if lines and not node.in_flow else 0
        lines = [line and " " * shift + re.sub(f"^ {{0,{max(-shift, 0)}}}", "", line) for line in lines]
        return self.newline.join([first, *lines])

    def _without(self, node: Node, ignored: Collection[Path]) -> str:
        pieces, position = [], _start(node)
        for start, end, _ in sorted(self._removals(node, ignored)):
            pieces.append(self.source[position:start])
            position = end
        return "".join(pieces) + self.source[position : self._end(node)]

    def _removals(self, node: Node, ignored: Collection[Path]) -> Iterator[Patch]:
        inner = self.children.get(node.path, [])
        staying = self._staying(node, ignored)
        last = max(staying.values(), default=0)
        for each, following in zip(inner, [*inner[1:], None], strict=False):
            if each.path in staying:
                yield from self._removals(each, ignored)
            elif following and each.start < last:
                yield Patch(_start(each), _start(following), "")
            else:
                yield self.removal(each, is_followed=False)

    def _staying(self, node: Node, ignored: Collection[Path]) -> dict[Path, int]:
        """Where each of its members starts that is not ignored, or that an alias may need."""
        inner = self.children.get(node.path, [])
        needed = [
            e for e in inner if e.path not in ignored or any(a.style != "*" for a in self._anchored_in(e))
        ]
        return {each.path: each.start for each in needed or inner}

    def _in_flow(self, node: Node, ignored: Collection[Path]) -> str:
        key = f"{self.source[slice(*node.key)]}: " if node.key else ""
        key += f"&{node.anchor} " if node.anchor and node.style != "*" else ""
        if node.style in ("{", "["):
            inner = ", ".join(self._in_flow(self.at[path], ignored) for path in self._staying(node, ignored))
            return key + (f"{{{inner}}}" if node.style == "{" else f"[{inner}]")
        return key + (
            self.source[node.start : node.end]
            if node.value is None
            else json.dumps(node.value, ensure_ascii=False)
        )

    def _anchored_in(self, node: Node) -> list[Node]:
        first = bisect_left(self._anchored, node.start, key=lambda each: each.start)
        return self._anchored[first : bisect_right(self._anchored, node.end, key=lambda each: each.start)]

    def _separator(self, node: Node) -> str:
        if not node.in_flow:
            return self.newline + (" " * self._column(node) if node.key else self._dash(node))
        space = space_before(self.source, _start(node))
        return "," + (self.newline + LINE_END.split(space)[-1] if LINE_END.search(space) else space)

    def _dash(self, item: Node) -> str:
        """What leads an item of a block sequence, also where an anchor or a line end follows its dash."""
        first = self.children[item.path[:-1]][0]
        dash = self.source.rfind("- ", 0, first.start)
        dash = max(dash, self.source.rfind("-" + self.newline, dash + 1, first.start))
        return " " * (dash - self.source.rfind(self.newline[-1], 0, dash) - 1) + "- "

    def _column(self, node: Node) -> int:
        return _start(node) - self.source.rfind(self.newline[-1], 0, _start(node)) - 1

    def _end(self, node: Node) -> int:
        """In a block, with the comment on its last line and the empty lines that `|+` counts."""
        if node.in_flow:
            return node.end
        last = node
        while children := self.children.get(last.path):
            last = children[-1]
        keeps = last.style in ("|", ">") and "+" in self.source[last.start : last.start + 3]
        rest = (_KEPT_BREAKS if keeps else _REST_OF_LINE).match(self.source, node.end)
        return rest.end() if rest else node.end


def _start(node: Node) -> int:
    return node.key[0] if node.key else node.start
