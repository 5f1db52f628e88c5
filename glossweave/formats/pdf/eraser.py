"""Takes glyphs and shapes out of a page's instructions, and leaves every other instruction as it was."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction, Operator

from glossweave.formats.pdf.content import Place, Shape, Shown, Stream, Walk
from glossweave.formats.pdf.fonts import Fonts
from glossweave.formats.pdf.objects import copied, entry


def erase(
    pdf: pikepdf.Pdf, page: pikepdf.Page, fonts: Fonts, glyphs: Container[int], shapes: Container[int]
) -> None:
    """Afterwards the page has resources of its own, and its instructions end in the state they start in."""
    walk = Walk(page, fonts)
    edits: dict[Stream, dict[int, list[Any]]] = defaultdict(dict, {walk.root: {}})

    def edit(place: Place, *instructions: Any) -> None:
        edits[place.stream][place.at] = list(instructions)

    erasing = False
    for drawn in walk:
        if isinstance(drawn, Shape) and drawn.number in shapes:
            edit(drawn.place, _instruction("n"))
        elif isinstance(drawn, Shown):
            gone = []
            for number, code in enumerate(drawn.codes, drawn.first):
                if drawn.font.characters[code].text.strip() or drawn.font.characters[code].ink:
                    erasing = number in glyphs  # a space goes with the glyph before it
                gone.append(erasing)
            if any(gone):
                edit(drawn.place, *_without(drawn, gone))
                if drawn.alternative:
                    stream, at = drawn.alternative.place
                    *tag, properties = stream.instructions[at].operands
                    rest = copied(properties, "/ActualText")
                    edit(drawn.alternative.place, _instruction("BDC", *tag, rest))
    # A form may be drawn elsewhere too, so each use that changed gets a copy, from the innermost out.
    copies: dict[Stream, dict[str, Any]] = defaultdict(dict)
    while (stream := max(edits, key=_depth)).parent:
        form = pdf.make_stream(pikepdf.unparse_content_stream(list(_edited(stream, edits.pop(stream)))))
        form.stream_dict = copied(stream.owner.stream_dict, "/Length", "/Filter", "/DecodeParms")
        form.Resources = _with_forms(stream.resources, copies[stream])
        outer, at = stream.parent
        name = f"{outer.instructions[at].operands[0].unparse().decode()}.{at}".replace("#", "")
        copies[outer][name] = form
        edit(stream.parent, _instruction("Do", pikepdf.Name(name)))
    content = pikepdf.unparse_content_stream(list(_balanced(_edited(stream, edits[stream]))))
    page.obj.Contents, page.obj.Resources = (
        pdf.make_stream(content),
        _with_forms(stream.resources, copies[stream]),
    )


def _instruction(operator: str, *operands: Any) -> ContentStreamInstruction:
    return ContentStreamInstruction(list(operands), Operator(operator))


def _without(shown: Shown, gone: list[bool]) -> Iterator[Any]:
    """The instruction with a move in place of each glyph that goes, so that the others keep their places."""
    state = shown.state
    original = shown.place.stream.instructions[shown.place.at]
    operator = str(original.operator)
    if operator == '"':
        yield from (_instruction("Tw", original.operands[0]), _instruction("Tc", original.operands[1]))
    if operator in ("'", '"'):
        yield _instruction("T*")
    unit = state.size * state.widening / 1000
    items: list[Any] = []
    position = shown.start
    for code, offset, erased in zip([*shown.codes, b""], shown.offsets, [*gone, False], strict=True):
        if not erased:
            if unit and abs(position - offset) > abs(unit) / 1000:
                items.append(round((position - offset) / unit, 4))
            if code:
                items.append(pikepdf.String(code))
                position = offset + state.advance(code)
    yield _instruction("TJ", pikepdf.Array(items))


def _depth(stream: Stream) -> int:
    return _depth(stream.parent.stream) + 1 if stream.parent else 0


def _edited(stream: Stream, edits: dict[int, list[Any]]) -> Iterator[Any]:
    for at, instruction in enumerate(stream.instructions):
        yield from edits.get(at, [instruction])


def _balanced(instructions: Iterator[Any]) -> Iterator[Any]:
    depth, save, restore = 1, Operator("q"), Operator("Q")
    yield _instruction("q")
    for instruction in instructions:
        operator = instruction.operator
        if operator == save:
            depth += 1
        elif operator == restore:
            if depth == 1:
                continue
            depth -= 1
        yield instruction
    yield from [_instruction("Q")] * depth


def _with_forms(resources: Any, forms: dict[str, Any]) -> Any:
    own = copied(resources)
    own.XObject = copied(entry(resources, "/XObject"))
    for name, form in forms.items():
        own.XObject[name] = form
    return own
