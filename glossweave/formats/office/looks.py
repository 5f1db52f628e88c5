"""The properties of a run in a drawing, as a `Run.look` and back."""

import re
from collections.abc import Mapping
from dataclasses import replace

from glossweave.formats.office.package import RELATIONSHIPS
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, markup_of, xml_tree
from glossweave.formats.xml_part import retagged

_UNSEEN = ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "kumimoji", "kern", "bmk")
_SHRUNK = re.compile(r"shrunk_(\d*)_(\d+)")
_NEW_LINK = "link:"


class Looks:
    """A look names a link by its address, because Office renumbers relationships whenever it saves."""

    def __init__(self, addresses: Mapping[str, str], language: str) -> None:
        self._addresses = addresses
        self._ids = {address: id for id, address in self._addresses.items()}
        self._language = language
        self._written: dict[str, str] = {}

    def look_of(self, properties: Element | None) -> str:
        if properties is None:
            return ""
        attributes = {name: value for name, value in properties.attributes.items() if name not in _UNSEEN}
        shrunk = _SHRUNK.fullmatch(properties.attributes.get("bmk", ""))
        if shrunk and shrunk[2] == attributes.get("sz"):
            attributes = {name: value for name, value in (attributes | {"sz": shrunk[1]}).items() if value}
        children = [self._with_addresses(child) for child in properties.elements if child.local != "rtl"]
        if not attributes and not children:
            return ""
        return markup_of(replace(properties, attributes=attributes, children=list(children)))

    def properties(self, look: str, a: str) -> str:
        """The markup for text in this look and in the target language. `a` is the prefix."""
        if look not in self._written:
            properties = xml_tree(look or f"<{a}rPr/>")
            for element in properties.walk():
                for name, address in _references(element).items():
                    declared = {} if address in self._ids else {f"xmlns:{name.split(':')[0]}": RELATIONSHIPS}
                    id = self._ids.get(address, _NEW_LINK + address)
                    element.attributes = {**element.attributes, **declared, name: id}
            properties.attributes = {**properties.attributes, "lang": self._language}
            self._written[look] = markup_of(properties)
        return self._written[look]

    def _with_addresses(self, element: Element) -> Element:
        addresses = {name: self._addresses.get(id, "") for name, id in _references(element).items()}
        own = {name: value for name, value in element.attributes.items() if value != RELATIONSHIPS}
        children = [self._with_addresses(child) for child in element.elements]
        return replace(element, attributes={**own, **addresses}, children=list(children))


def shrunk(properties: Element, size: int) -> Patch:
    """Sets a smaller size, and notes the former one in a bookmark, so that the look reads back unchanged."""
    return retagged(
        properties, {"sz": str(size), "bmk": f"shrunk_{properties.attributes.get('sz', '')}_{size}"}
    )


def new_link(element: Element) -> tuple[str, str] | None:
    """The attribute and the address, if a person added this link and it has no relationship yet."""
    found = (pair for pair in _references(element).items() if pair[1].startswith(_NEW_LINK))
    return next(((name, address.removeprefix(_NEW_LINK)) for name, address in found), None)


def _references(element: Element) -> dict[str, str]:
    return {name: id for name, id in element.attributes.items() if id and name.endswith((":id", ":embed"))}
