"""The properties of runs, paragraphs and tables: which differences are real, and language and direction."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from glossweave.formats.office.language import EAST_ASIAN, proofing_tag
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element, escape_value, markup_of
from glossweave.text.languages import Language

# Word refuses properties that are out of the schema's order.
_RUN_ORDER = (
    "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof "
    "snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText "
    "vertAlign rtl cs em lang eastAsianLayout specVanish oMath"
)
_AFTER_BIDI = (
    "adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection "
    "textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange"
)
_BEFORE_BIDI_VISUAL = ("tblStyle", "tblpPr", "tblOverlap")
_RANK = {name: rank for rank, name in enumerate(_RUN_ORDER.split())}
_UNSEEN = ("lang", "noProof", "rtl", "cs", "bCs", "iCs", "szCs", "kern", "snapToGrid", "webHidden")
_FINE_SPACING = re.compile(r"-?1?\d")  # under a point; converters from PDF set some on every other letter
_DEFAULTS = re.compile(r""" \w+:(hint="\w*"|val="(1|true|on)")""")
_COMPLEX = "Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Thai Laoo Khmr Mymr Tibt"


def child(element: Element | None, local: str) -> Element | None:
    return element.child(local) if element else None


def value(element: Element | None, attribute: str = "val") -> str:
    return element.attributes.get(element.prefix + attribute, "") if element else ""


def seen_properties(run: Element | None) -> list[Element]:
    """Those that make it look different from its neighbours."""
    properties = child(run, "rPr")
    return [element for element in (properties.elements if properties else ()) if _is_seen(element)]


def format_of(run: Element | None) -> int:
    """Equal for runs that look alike. It is the same in every process, since layouts are stored."""
    seen = sorted(_DEFAULTS.sub("", markup_of(element)) for element in seen_properties(run))
    return zlib.crc32("".join(seen).encode())


def _start_tag(element: Element) -> str:
    return f"<{element.name}{_attributes(element.attributes)}"


def _attributes(attributes: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape_value(setting)}"' for name, setting in sorted(attributes.items()))


def _is_seen(element: Element) -> bool:
    if element.local == "spacing":
        return not _FINE_SPACING.fullmatch(value(element))
    if element.local == "rFonts":
        return any(not name.endswith(":hint") for name in element.attributes)
    return element.local not in _UNSEEN


@dataclass(frozen=True)
class Proofing:
    """Writes the target's language and direction into one part."""

    w: str
    target: Language

    def run_opening(self, run: Element | None, is_complex: bool) -> str:
        """A run's start tag and properties, for text in the target language, maybe in a complex script."""
        w, properties = self.w, child(run, "rPr")
        elements = properties.elements if properties else []
        written = {e.name.removeprefix(w): markup_of(e) for e in elements}
        written = {name: markup for name, markup in written.items() if name not in ("rtl", "cs")}
        written["lang"] = f"<{w}lang{self._language_attributes()}/>"
        if self.is_complex:  # such scripts take bold, italic and size from properties of their own
            for element in (e for e in elements if e.local in ("b", "i", "sz")):
                written[f"{element.local}Cs"] = f"<{element.name}Cs{_attributes(element.attributes)}/>"
        if is_complex:
            name = "rtl" if self.target.right_to_left else "cs"
            written[name] = f"<{w}{name}/>"
        ordered = sorted(written, key=lambda name: _RANK.get(name, len(_RANK)))
        start_tag, properties_tag = (
            _start_tag(element) if element else f"<{w}{name}"
            for element, name in ((run, "r"), (properties, "rPr"))
        )
        return f"{start_tag}>{properties_tag}>{''.join(map(written.__getitem__, ordered))}</{w}rPr>"

    def direction(self, block: Element) -> Iterator[Patch]:
        """For a paragraph or a table."""
        holder, name = ("pPr", "bidi") if block.local == "p" else ("tblPr", "bidiVisual")
        properties = child(block, holder)
        markup = f"<{self.w}{name}/>" if self.target.right_to_left else ""
        if present := child(properties, name):
            yield Patch(present.start, present.end, markup)
        elif markup and properties and properties.elements:
            later = (
                e.start
                for e in properties.elements
                if (e.local in _AFTER_BIDI.split() if name == "bidi" else e.local not in _BEFORE_BIDI_VISUAL)
            )
            position = next(later, properties.inner_end)
            yield Patch(position, position, markup)
        elif markup and block.children:
            start, end = (properties.start, properties.end) if properties else (block.inner_start,) * 2
            yield Patch(start, end, f"<{self.w}{holder}>{markup}</{self.w}{holder}>")

    def defaults(self, root: Element) -> Iterator[Patch]:
        """For the styles and the settings, which govern text that is typed later."""
        for element in root.walk():
            if element.local in ("lang", "themeFontLang"):
                yield Patch(
                    element.start,
                    element.end,
                    f"<{element.name}{self._language_attributes(element.attributes)}/>",
                )
            elif element.local in ("bidi", "bidiVisual", "rtl") and not self.target.right_to_left:
                yield Patch(element.start, element.end, "")

    @property
    def is_complex(self) -> bool:
        """Whether Word takes the target's fonts and sizes from the settings for complex scripts."""
        return self.target.right_to_left or self.target.script in _COMPLEX.split()

    def _language_attributes(self, present: Mapping[str, str] | None = None) -> str:
        own = "eastAsia" if self.target.script in EAST_ASIAN else "bidi" if self.is_complex else "val"
        return _attributes(
            {**(present or {}), **dict.fromkeys([f"{self.w}val", self.w + own], proofing_tag(self.target))}
        )
