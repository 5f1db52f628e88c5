"""A translation read from a file numbers its placeholders afresh. Here they get their source's marks."""

from collections import defaultdict, deque

from glossweave import markup
from glossweave.markup import Placeholder
from glossweave.segments import Segment


def carry(found: Segment, segment: Segment, *, by_order: bool) -> str:
    """A translation read from a file, with the source's marks. Markup that the source lacks stays as it is.

    With `by_order`, the source's markup has changed, and takes the place of what no longer matches.
    """
    theirs = [mark for mark in markup.marks(found.text) if mark[0] != "/"]
    free = [mark for mark in segment.codes if mark[0] != "/"]
    same: dict[str, str] = {}
    for likeness in (_markup_of, lambda _, mark: mark[0])[: 1 + by_order]:
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for mark in free:
            waiting[likeness(segment, mark)].append(mark)
        for mark in theirs:
            if mark not in same and (queue := waiting[likeness(found, mark)]):
                same[mark] = queue.popleft()
        free = [mark for queue in waiting.values() for mark in queue]
    same |= {f"/{mark}": f"/{ours}" for mark, ours in same.items()}
    return markup.join(
        part
        if isinstance(part, str)
        else Placeholder(same[part.mark])
        if part.mark in same
        else markup.raw(found.codes[part.mark])
        for part in markup.split(found.text)
    )


def _markup_of(segment: Segment, mark: str) -> str:
    return f"{mark[0]}{segment.codes[mark]}\0{segment.codes.get(f'/{mark}', '')}"
