"""The properties of runs, paragraphs and tables: which differences are real, and language and direction."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from babel.core import get_global, parse_locale

from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import Element
from glossweave.languages import Language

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
_FINE_SPACING = 20  # twentieths of a point; converters from PDF set a little on every other letter
_EAST_ASIAN = ("Jpan", "Hans", "Hant", "Kore")
_COMPLEX = "Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Thai Laoo Khmr Mymr Tibt"


def prefix(element: Element) -> str:
    """Nearly always `w:`."""
    return element.name.removesuffix(element.local)


def child(element: Element | None, local: str) -> Element | None:
    return next((found for found in element.elements if found.local == local), None) if element else None


def value(element: Element | None, attribute: str = "val") -> str:
    return element.attributes.get(prefix(element) + attribute, "") if element else ""


def format_of(properties: Element | None) -> int:
    """Equal for runs that look alike. It is the same in every process, since layouts are stored."""
    seen = []
    for element in properties.elements if properties else ():
        settings = [
            (name, setting)
            for part in element.walk()
            for name, setting in sorted(part.attributes.items())
            if not name.endswith(":hint") and not (name.endswith(":val") and setting in ("1", "true", "on"))
        ]
        amount = value(element).removeprefix("-") or "1"
        is_fine = element.local == "spacing" and amount.isdecimal() and float(amount) < _FINE_SPACING
        if element.local not in _UNSEEN and not is_fine and (settings or element.local != "rFonts"):
            seen.append((element.local, settings))
    return zlib.crc32(repr(sorted(seen)).encode())


@dataclass(frozen=True)
class Proofing:
    """Writes the target's language and direction into one part."""

    source: str
    w: str
    target: Language

    def run_opening(self, run: Element | None, right_to_left: bool) -> str:
        """A run's start tag and properties, for text in the target language."""
        w, properties = self.w, child(run, "rPr")
        elements = properties.elements if properties else []
        written = {e.name.removeprefix(w): self.source[e.start : e.end] for e in elements}
        written = {name: markup for name, markup in written.items() if name not in ("rtl", "cs")}
        written["lang"] = f"<{w}lang{self._language_attributes()}/>"
        if self._is_complex():  # such scripts take bold, italic and size from properties of their own
            for element in (e for e in elements if e.local in ("b", "i", "sz")):
                setting = f' {w}val="{value(element)}"' if value(element).isalnum() else ""
                written[f"{element.local}Cs"] = f"<{element.name}Cs{setting}/>"
        if right_to_left:
            written["rtl"] = f"<{w}rtl/>"
        ordered = sorted(written, key=lambda name: _RANK.get(name, len(_RANK)))
        start_tag, properties_tag = (
            self.source[e.start : e.inner_start] if e and e.children else f"<{w}{name}>"
            for e, name in ((run, "r"), (properties, "rPr"))
        )
        return f"{start_tag}{properties_tag}{''.join(map(written.__getitem__, ordered))}</{w}rPr>"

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

    def _is_complex(self) -> bool:
        return self.target.right_to_left or self.target.script in _COMPLEX.split()

    def _language_attributes(self, present: Mapping[str, str] | None = None) -> str:
        own = "eastAsia" if self.target.script in _EAST_ASIAN else "bidi" if self._is_complex() else "val"
        tags = {name: tag for name, tag in (present or {}).items() if tag.replace("-", "").isalnum()}
        tags |= dict.fromkeys([f"{self.w}val", self.w + own], _word_tag(self.target))
        return "".join(f' {name}="{tag}"' for name, tag in tags.items())


def _word_tag(language: Language) -> str:
    """Word picks a dictionary by language and region together."""
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language.base}_{language.script}") or likely.get(language.base, language.base)
    region = parse_locale(language.tag, sep="-")[1] or parse_locale(usual)[1]
    script = language.script if language.base in ("sr", "bs", "az", "uz") else None
    return "-".join(filter(None, ("nb" if language.base == "no" else language.base, script, region)))
