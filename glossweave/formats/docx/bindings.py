"""Content controls that are bound to XML data. Word shows the data, whatever the control itself holds."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from glossweave.formats.base import RenderOptions
from glossweave.formats.docx.properties import child, value
from glossweave.formats.office.package import Package
from glossweave.formats.office.skipped import Skipped
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, escape_text
from glossweave.formats.xml_part import patched, retagged, tree_of, with_patches

_STEP = re.compile(r"(@?)(?:[\w.-]+:)?([\w.-]+)(?:\[(\d{1,6})\])?")
_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
_SHOW_NO_TEXT_OF_THE_DATA = ("dropDownList", "comboBox", "date", "checkbox", "picture", "repeatingSection")


def verify_bound_parts(package: Package) -> None:
    """Reads the parts that `update_bindings` may need, so that damage shows before anything is spent."""
    for name in [*_Stores(package, {}).names.values(), *package.related(package.main, "glossaryDocument")]:
        package.tree(name)


def update_bindings(package: Package, members: dict[str, bytes], options: RenderOptions) -> None:
    """Writes each translated control's text into its data. One that cannot agree with its data is unbound."""
    stories = [name for name, data in members.items() if b"dataBinding" in data]
    if not stories:
        return
    stores, skipped = _Stores(package, members), Skipped()
    prompts: dict[str, str] = {}  # of controls whose data is empty, by the building block that holds each

    def patches(source: Element, output: Element) -> Iterator[Patch]:
        before = {(_path_of(binding), _text_of(control)) for control, binding in _bound(source)}
        for control, binding in _bound(output):
            text, properties = _text_of(control), child(control, "sdtPr")
            if (_path_of(binding), text) in before:
                continue
            if child(properties, "showingPlcHdr"):
                prompts[value(child(child(properties, "placeholder"), "docPart"))] = text
            elif not stores.hold(binding, text):
                skipped.add(
                    "to keep their translation, these content controls are no longer bound to data", text
                )
                yield Patch(binding.start, binding.end, "")

    for name in stories:
        members[name] = patched(members[name], partial(patches, package.tree(name)))
    stores.write()
    for name in package.related(package.main, "glossaryDocument") if prompts else ():
        members[name] = package.parse(name, partial(patched, patches_for=partial(_prompt_patches, prompts)))
    for note in skipped.notes():
        options.warn(note)


class _Stores:
    """The parts that hold bound data, by the id that controls know them by."""

    def __init__(self, package: Package, members: dict[str, bytes]) -> None:
        self._package, self._members = package, members
        self.names = {id: name for id, role in _PROPERTY_STORES.items() for name in package.related("", role)}
        for name in package.related(package.main, "customXml"):
            for properties in package.related(name, "customXmlProps"):
                self.names[value(package.tree(properties), "itemID").upper()] = name
        self._roots: dict[str, Element] = {}
        self._texts: dict[str, dict[Element, dict[str, str]]] = {}  # by part, element and attribute

    def hold(self, binding: Element, text: str) -> bool:
        """Makes the bound data this text, unless it is not plain text or has another translation."""
        name = self.names.get(value(binding, "storeItemID").upper())
        if name is None:
            return False
        if name not in self._roots:
            translated = self._members.get(name)
            self._roots[name] = tree_of(translated) if translated else self._package.tree(name)
        element, attribute = _found_at(self._roots[name], value(binding, "xpath"))
        if element is None or (
            not attribute and (element.elements or not element.text or "<pkg:" in element.text)
        ):
            return False
        if name in self._members:  # its text has been translated by itself
            return element.text == text
        return self._texts.setdefault(name, {}).setdefault(element, {}).setdefault(attribute, text) == text

    def write(self) -> None:
        for name in self._texts:
            self._members[name] = with_patches(self._package.read(name), list(self._patches(name)))

    def _patches(self, name: str) -> Iterator[Patch]:
        for element, texts in self._texts[name].items():
            if "" in texts:
                yield Patch(element.inner_start, element.inner_end, escape_text(texts[""]))
            if attributes := {attribute: text for attribute, text in texts.items() if attribute}:
                yield retagged(element, attributes)


def _prompt_patches(prompts: Mapping[str, str], glossary: Element) -> Iterator[Patch]:
    for block in glossary.find_all("docPart"):
        if prompt := prompts.get(value(block.child("docPartPr", "name"))):
            for index, text in enumerate(found for found in block.find_all("t") if found.children):
                yield Patch(text.inner_start, text.inner_end, "" if index else escape_text(prompt))


def _bound(root: Element) -> Iterator[tuple[Element, Element]]:
    for control in root.find_all("sdt"):
        properties = child(control, "sdtPr")
        binding = child(properties, "dataBinding")
        if binding and not any(child(properties, kind) for kind in _SHOW_NO_TEXT_OF_THE_DATA):
            yield control, binding


def _path_of(binding: Element) -> tuple[str, ...]:
    return tuple(binding.attributes.values())


def _text_of(control: Element) -> str:
    spelled = {"br": "\n", "noBreakHyphen": "\u2011"}
    found = (child(control, "sdtContent") or control).find_all("t", *spelled)
    return "".join(spelled.get(element.local) or element.text for element in found)


def _found_at(root: Element, xpath: str) -> tuple[Element | None, str]:
    """The element, and the attribute if any, at a path as Word writes them: `/a:order[1]/a:item[2]/@name`."""
    element = Element("", {}, 0, 0, children=[root])
    for step in xpath.removeprefix("/").split("/"):
        if not (found := _STEP.fullmatch(step)):
            return None, ""
        if found[1]:
            name = next((name for name in element.attributes if name.rpartition(":")[2] == found[2]), "")
            return element if name else None, name
        named, position = [one for one in element.elements if one.local == found[2]], int(found[3] or 1)
        if not 0 < position <= len(named):
            return None, ""
        element = named[position - 1]
    return element, ""
