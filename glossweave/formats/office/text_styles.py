"""What a shape's text inherits: from its placeholder on the layout and the master, and from the defaults."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glossweave.formats.office.drawing import placeholder_of
from glossweave.formats.office.package import number
from glossweave.formats.xml_events import Element

_ON_MASTER = {"ctrTitle": "title", "title": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}
_MASTER_STYLES = {"title": "titleStyle", "body": "bodyStyle"}


class Template:
    """A layout or a master."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._placeholders: dict[str | int, Element] = {}
        for shape in root.find_all("sp"):
            if placeholder := placeholder_of(shape):
                self._placeholders.setdefault(_role(placeholder), shape)
                if root.local == "sldLayout":
                    self._placeholders.setdefault(number(placeholder, "idx"), shape)

    def shape_for(self, placeholder: Element) -> Element | None:
        return self._placeholders.get(number(placeholder, "idx")) or self._placeholders.get(
            _role(placeholder)
        )


@dataclass(frozen=True)
class TextStyle:
    """Each list has the nearest source first."""

    shapes: Sequence[Element]
    bodies: Sequence[Element]  # their `bodyPr`
    lists: Sequence[Element]  # with properties for each level of paragraph

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        own = paragraph.child("pPr")
        level = f"lvl{number(own, 'lvl') + 1}pPr"
        return present([own, *(styles.child(level) for styles in self.lists)])


def text_style(shape: Element, templates: Sequence[Template], defaults: Element | None) -> TextStyle:
    """`shape` is a shape or a table's cell. `templates` are its slide's layout and master."""
    shapes, lists = [shape], [defaults]
    if placeholder := placeholder_of(shape):
        shapes += present(template.shape_for(placeholder) for template in templates)
        name = _MASTER_STYLES.get(_role(placeholder), "otherStyle")
        lists[:0] = [template.root.child("txStyles", name) for template in templates]
    return TextStyle(
        shapes,
        present(one.child("txBody", "bodyPr") for one in shapes),
        present([*(one.child("txBody", "lstStyle") for one in shapes), *lists]),
    )


def nearest(elements: Iterable[Element | None], attribute: str) -> Element | None:
    """The first element that sets the attribute."""
    return next((element for element in elements if element and attribute in element.attributes), None)


def setting(elements: Iterable[Element | None], attribute: str) -> str:
    found = nearest(elements, attribute)
    return found.attributes[attribute] if found else ""


def amount(elements: Iterable[Element | None], attribute: str, default: int = 0) -> int:
    return number(nearest(elements, attribute), attribute, default)


def present(elements: Iterable[Element | None]) -> list[Element]:
    return [element for element in elements if element]


def _role(placeholder: Element) -> str:
    return _ON_MASTER.get(placeholder.attributes.get("type", ""), "body")
