"""The text that a sheet holds outside its cells: the messages of validations and the tips of links."""

from collections.abc import Callable

from glossweave.formats.base import Translations
from glossweave.formats.splice import restore
from glossweave.formats.xlsx.sheets import Sheet
from glossweave.formats.xlsx.writing import length_in_excel
from glossweave.formats.xml_events import xml_tree

# Excel takes a file with a longer one for damaged.
_LONGEST = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255, "tooltip": 255}


class Messages:
    def __init__(self, sheet: Sheet) -> None:
        reader = sheet.reader
        self._limits: list[tuple[str, int]] = []  # each slot's place and most characters
        for element in sheet.settings("dataValidation", "hyperlink"):
            cells = element.attributes.get("sqref") or element.attributes.get("ref", "")
            for name, longest in _LONGEST.items():
                reader.read_attribute(element, name)
                place = f"the {name} of {sheet.name}!{cells}"
                self._limits += [(place, longest)] * (len(reader.slots) - len(self._limits))
        self.part = reader.part(structure=())

    def within_limits(self, translations: Translations, warn: Callable[[str], None]) -> Translations:
        kept = []
        for slot, text, (place, longest) in zip(self.part.slots, translations, self._limits, strict=False):
            value = slot.write(restore(text, slot.segment.codes.__getitem__)) if text else '""'
            is_too_long = length_in_excel(xml_tree(f"<a v={value}/>").attributes["v"]) > longest
            if is_too_long:
                warn(f"{place} is not translated: Excel allows it {longest} characters")
            kept.append(None if is_too_long else text)
        return kept
