"""Finds how each block is aligned, and how far its translation may grow without touching anything."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from glossweave.formats.pdf.blocks import WIDE, Block, has_drawn_bullet
from glossweave.formats.pdf.canvas import Canvas
from glossweave.formats.pdf.geometry import Box, union
from glossweave.formats.pdf.lines import Line

_OTHER_TEXT = -2


@dataclass(eq=False)
class Room:
    block: Block
    owner: int  # its number on the canvas
    box: Box
    align: str = "start"
    may_turn: bool = False
    inset: float = 0
    above: "Room | None" = None


def find_rooms(
    prose: Sequence[Block], others: Iterable[Box], lines: Sequence[Line], canvas: Canvas
) -> list[Room]:
    """A room for each block of prose. `others` are the boxes of text that stays."""
    rooms = [Room(block, owner, _with_marks(block)) for owner, block in enumerate(prose, 1)]
    for room in rooms:
        canvas.claim(room.box, room.owner)
    for box in others:
        canvas.claim(box, _OTHER_TEXT)
    width, height = canvas.view.size
    text = union([*(line.box for line in lines), *(room.box for room in rooms)])
    margin = max(min(text.x0, width - text.x1, 0.12 * width), 0)
    limits = Box(
        margin, min(margin, text.y0), width - margin, max(height - max(margin, 0.08 * height), text.y1)
    )
    paragraphs = [room.box for room in rooms if _is_paragraph(room.block)]
    columns = {room: _column(room, paragraphs) for room in rooms}
    for room in rooms:
        room.align = _alignment(room, columns[room], lines, canvas)
    for room in sorted(rooms, key=lambda room: room.align == "start"):
        _widen(room, columns[room], limits, canvas)
    for room in rooms:
        _take_in_indent(room, columns[room], limits._replace(x0=text.x0), canvas)
    _stack(rooms, canvas)
    upper = {room.above for room in rooms}
    for room in rooms:
        if room not in upper:
            _lengthen(room, "y1", limits.y1, canvas)
    for room in rooms:
        if not (room.above or room in upper or _is_paragraph(room.block)):
            _lengthen(room, "y0", limits.y0, canvas)
    return rooms


def _with_marks(block: Block) -> Box:
    box, marks = block.box, block.lines[0].marker + block.lines[-1].leader
    return box._replace(x0=min([box.x0, *(g.x0 for g in marks)]), x1=max([box.x1, *(g.x1 for g in marks)]))


def _is_paragraph(block: Block) -> bool:
    return len(block.lines) > 1 and block.box.width > WIDE * block.size


def _column(room: Room, paragraphs: Sequence[Box]) -> Box | None:
    """The extent of the body text that it belongs to."""
    own, em = room.box, room.block.size
    holding = [box for box in paragraphs if box.x0 - 3 * em < own.x0 and own.x1 < box.x1 + 3 * em]
    if not holding:
        return None
    nearest = min(holding, key=lambda box: max(box.y0 - own.y1, own.y0 - box.y1))
    alike = [
        box
        for box in paragraphs
        if abs(box.x0 - nearest.x0) < 4 * em and abs(box.x1 - nearest.x1) < 0.15 * nearest.width
    ]
    return union([own, *alike])


def _alignment(room: Room, column: Box | None, lines: Sequence[Line], canvas: Canvas) -> str:
    own, em, box = room.block.lines, room.block.size, room.box

    def agree(edges: Iterable[float]) -> bool:
        return max(edges := list(edges)) - min(edges) < 0.3 * em

    if own[-1].leader:
        return "start"
    if len(own) > 1:
        if not agree(line.x0 for line in own) and agree((line.x0 + line.x1) / 2 for line in own):
            return "center"
        if agree(line.x1 for line in own) and not agree(line.x0 for line in own[len(own) > 2 :]):
            return "end" if len(own) > 2 or box.width < WIDE * em else "justify"
        flush = [line.x1 for line in own[:-1]] + ([column.x1] if column and len(own) == 2 else [])
        if agree(flush) and (len(own) > 3 or (column and _ends_flush(own[0], lines))):
            return "justify"
        if _is_paragraph(room.block) or not agree(line.x1 for line in own):
            return "start"
    return "start" if own[0].marker else _alignment_of_line(room, column, lines, canvas)


def _ends_flush(line: Line, lines: Sequence[Line]) -> bool:
    return sum(abs(other.x1 - line.x1) < 0.03 * line.size for other in lines) > 3


def _alignment_of_line(room: Room, column: Box | None, lines: Sequence[Line], canvas: Canvas) -> str:
    """The edge that it shares with its cell, its column or the lines near it."""
    box, em, width = room.box, room.block.size, canvas.view.size[0]
    before, walled_before = canvas.reach(box, "x0", 0, room.owner)
    after, walled_after = canvas.reach(box, "x1", width, room.owner)
    votes = defaultdict(float, start=0.3)
    if walled_before and walled_after and abs(before - after) < 0.3 * em + 0.04 * before:
        votes["center"] += 0.6
    elif walled_after and after < em < before:
        votes["end"] += 0.35
    around = [
        (line.box, em / (em + abs(line.y - box.y1)))
        for line in lines
        if line.x0 < box.x1 and line.x1 > box.x0
    ]
    if picture := canvas.ink_in(Box(box.x0 - before, box.y0 - 2 * em, box.x1 + after, box.y0)):
        around.append((picture, 0.4))  # it may be its caption
    for other, weight in [*around, (Box(0, 0, width, 0), 0.5), *([(column, 0.5)] if column else [])]:
        start, end = abs(other.x0 - box.x0), abs(other.x1 - box.x1)
        if start < 0.15 * em < end:
            votes["start"] += weight
        elif end < 0.15 * em < start:
            votes["end"] += weight * (1 if box.width < WIDE * em or box.x0 > width / 2 else 0)
        elif abs(other.x0 + other.x1 - box.x0 - box.x1) < 0.3 * em < start + end:
            votes["center"] += weight
    if column and box.x0 - column.x0 < 0.15 * em and box.width > WIDE * em:
        votes.pop("end", None)
    if len(votes) == 1 and box.x0 > 0.6 * width and box.x1 > 0.85 * width:
        return "end"
    return max(votes, key=lambda align: votes[align])


def _widen(room: Room, column: Box | None, limits: Box, canvas: Canvas) -> None:
    box, block, em = room.box, room.block, room.block.size
    if block.lines[-1].leader:
        return
    if room.align == "justify":
        limits = box
    elif column and not (room.align == "center" and len(block.lines) == 1 and box.width > 0.8 * column.width):
        limits = column
    elif len(block.lines) > 1:
        limits = Box(max(limits.x0, box.x0 - box.width / 2), 0, min(limits.x1, box.x1 + box.width / 2), 0)

    def free(side: str) -> tuple[float, bool]:
        limit = getattr(limits, side)
        distance, walled = canvas.reach(box, side, limit, room.owner)
        if walled:
            return max(distance - 0.35 * em, 0), True
        if distance < abs(limit - getattr(box, side)) - 0.01:
            return max((distance if room.align == "start" else distance / 2) - 0.7 * em, 0), False
        return distance, bool(column)

    (before, _), (after, bounded) = free("x0"), free("x1")
    if room.align == "center":
        before = after = min(before, after)
    room.box = box._replace(
        x0=box.x0 - before if room.align in ("center", "end") else box.x0,
        x1=box.x1 if room.align == "end" else box.x1 + after,
    )
    listed = len(block.lines) > 1 or bool(block.lines[0].marker)
    near = bounded and room.align != "end" and (bool(column) or after < 3 * box.width)
    room.may_turn = (listed or near) and not has_drawn_bullet(block.lines[0], canvas)
    canvas.claim(room.box, room.owner)


def _take_in_indent(room: Room, column: Box | None, limits: Box, canvas: Canvas) -> None:
    """Adds the blank before it to its room, so that the other writing direction can mirror its indent."""
    box, em, start = room.box, room.block.size, (column or limits).x0
    if room.align not in ("start", "justify") or room.block.lines[-1].leader:
        return
    alone = not column and not has_drawn_bullet(room.block.lines[0], canvas)
    if alone and box.x0 - start < 1.5 * em and room.align == "start" and box.x1 > limits.x1 - em:
        room.may_turn = True  # it has the whole width of the page
    blank = box._replace(x0=start, x1=box.x0)
    if room.may_turn and 0 < blank.width < min(12 * em, box.width / 2) and canvas.is_free(blank):
        room.box, room.inset = box._replace(x0=start), blank.width
        canvas.claim(blank, room.owner)


def _stack(rooms: Sequence[Room], canvas: Canvas) -> None:
    """Lets the paragraphs of a column share their room, where nothing stands between or beside them."""
    beside = {
        room
        for pair in pairwise(rooms)
        if abs(pair[0].block.lines[0].y - pair[1].block.lines[0].y) < 1
        for room in pair
    }
    stacks: list[list[Room]] = []
    for room in sorted(rooms, key=lambda room: room.box.y0):
        first, em = room.block.lines[0], room.block.size
        if room in beside or first.in_row or room.block.lines[-1].leader or room.box.width < WIDE * em:
            continue
        for stack in [] if has_drawn_bullet(first, canvas) else stacks:
            last = stack[-1]
            if (
                0 < first.y - last.block.lines[-1].y < 3.2 * em
                and abs(last.block.size - em) < 0.03 * em
                and max(abs(last.box.x0 - room.box.x0), abs(last.box.x1 - room.box.x1)) < 0.3 * room.box.width
                and canvas.is_free(union(r.box for r in (*stack, room)), [r.owner for r in (*stack, room)])
            ):
                room.above = last
                stack.append(room)
                break
        else:
            stacks.append([room])
    for stack in stacks:
        canvas.claim(union(room.box for room in stack), stack[-1].owner)


def _lengthen(room: Room, side: str, limit: float, canvas: Canvas) -> None:
    box, em, top = room.box, room.block.size, room
    whole = box
    while top.above:
        top = top.above
        whole = union([whole, top.box])
    outwards, edge = (1 if side == "y1" else -1), getattr(box, side)
    wanted = min(2.6 * em + 0.35 * whole.height if side == "y1" else 1.5 * em, (limit - edge) * outwards)
    distance, walled = canvas.reach(whole, side, edge + (max(wanted, 0) + em) * outwards, room.owner)
    padding = 0.2 * em if walled and whole.height < 4 * em else max(0.3 * em, min(0.4 * distance, 0.7 * em))
    moved = edge + max(min(distance - padding, wanted), 0) * outwards
    room.box = box._replace(**{side: moved})
    canvas.claim(whole._replace(**{side: moved}), room.owner)
