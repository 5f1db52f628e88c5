"""The content of an XLIFF source or target as one string, and the separate texts inside it."""

import re
from collections.abc import Mapping, Sequence

from glossweave.formats.locales.placeholders import ELEMENT_END, ELEMENT_START
from glossweave.formats.locales.xml_files import marked, runs, start_tag
from glossweave.formats.xml_events import Element, Event, escape_text

Children = Sequence[Element | Event]

INLINE_ELEMENT = r"</?(?:g|x|bx|ex|bpt|ept|ph|it|mrk|pc|sc|ec|sm|em|cp)\s[^>]*=|</(?:g|mrk|pc)>"
SEGMENT = "mrk "  # begins the name of a sentence that a tool has marked off

_HOLE = re.compile(r"<\?text (.*?)\?>")


class Content:
    """`values` has the whole under "", with inline elements marked off.

    A `<sub>`, a marked sentence and what is translatable inside protected text each have their own
    value, and leave a hole where they stood.
    """

    def __init__(self, source: str, element: Element, locked: bool = False, protected_by: str = "") -> None:
        """`protected_by` is the id of a mark that began in an earlier segment and forbids translation."""
        self._source = source
        self.values = {"": ""}
        children = element.children
        protected = len(children) if locked else _span_end(children, -1, protected_by) if protected_by else 0
        self.values[""] = self._token(children[:protected]) + self._prose(children[protected:])

    @property
    def has_prose(self) -> bool:
        return any(map(has_prose, self.values.values()))

    def _prose(self, children: Children) -> str:
        pieces, index = [], 0
        while index < len(children):
            child, end = children[index], index + 1
            if not isinstance(child, Element):
                is_text = child.kind == "text"
                pieces.append(child.text if is_text else marked(self._source, child.start, child.end))
            elif child.local == "sm" and child.attributes.get("translate") == "no":
                end = _span_end(children, index, child.attributes.get("id", ""))
                pieces.append(self._token(children[index:end]))
            elif child.local in ("g", "pc", "mrk") and child.children and not _stands_apart(child):
                pieces += [marked(self._source, child.start, child.inner_start), self._prose(child.children)]
                pieces.append(marked(self._source, child.inner_end, child.end))
            else:
                pieces.append(self._token([child]))
            index = end
        return "".join(pieces)

    def _token(self, children: Children) -> str:
        return ELEMENT_START + self._markup(children, "") + ELEMENT_END if children else ""

    def _markup(self, children: Children, parent: str) -> str:
        pieces, index = [], 0
        while index < len(children):
            child, index = children[index], index + 1
            if not isinstance(child, Element):
                pieces.append(self._source[child.start : child.end])
                continue
            tag, closing = start_tag(self._source, child), self._source[child.inner_end : child.end]
            id = child.attributes.get("mid") or child.attributes.get("id", "")
            if child.attributes.get("mtype") == "seg":
                pieces += [
                    re.sub("/>$", ">", tag),
                    self._hole(SEGMENT + id, child.children),
                    f"</{child.name}>",
                ]
            elif child.local == "sm" and child.attributes.get("translate") == "yes":
                end = _span_end(children, index - 1, id)
                end -= _ends(children[end - 1], id)
                pieces += [self._source[child.start : child.end], self._hole(id, children[index:end])]
                index = end
            elif (child.local == "sub" or child.attributes.get("translate") == "yes") and child.children:
                pieces += [tag, self._hole(id or parent, child.children), closing]
            else:
                pieces += [tag, self._markup(child.children, id), closing]
        return "".join(pieces)

    def _hole(self, name: str, children: Children) -> str:
        name = re.sub(r"[^\w -]", "_", name) or "text"
        name += f".{len(self.values)}" * (name in self.values)
        self.values[name] = ""
        self.values[name] = self._prose(children)
        return f"<?text {name}?>"


def has_prose(value: str) -> bool:
    return any(run.strip() for run, is_element in runs(value) if not is_element)


def as_xml(values: Mapping[str, str], name: str = "") -> str:
    """The inverse of `Content`."""
    rest = {other: value for other, value in values.items() if other != name}
    return "".join(
        _HOLE.sub(lambda hole: as_xml(rest, hole[1]), run)
        if is_element
        else escape_text(run).replace("\r", "&#13;")
        for run, is_element in runs(values.get(name, ""))
    )


def _span_end(children: Children, start: int, id: str) -> int:
    """The index after the `<em>` that ends that mark, or after the last child."""
    ends = (index + 1 for index in range(start + 1, len(children)) if _ends(children[index], id))
    return next(ends, len(children))


def _ends(child: Element | Event, id: str) -> bool:
    return isinstance(child, Element) and child.local == "em" and child.attributes.get("startRef") == id


def _stands_apart(element: Element) -> bool:
    attributes = element.attributes
    return attributes.get("translate") == "no" or attributes.get("mtype") in ("protected", "seg")
