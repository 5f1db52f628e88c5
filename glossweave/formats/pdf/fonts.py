"""The fonts and colours of a source: what each character code means, and what a typeface looks like."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

import pikepdf

from glossweave.formats.pdf.geometry import Box
from glossweave.formats.pdf.objects import contents, entry, items, name, number
from glossweave.text import scripts

_MATH = re.compile(
    r"math|^(cm(mi|sy|ex|bsy)|ms[ab]m|eu[fsre][mbx]|rsfs|stmary|wasy|lasy|bbm|dsrom|esint|mt(mi|sy|ex|2))"
    r"|^r?(n?[tp]x|newtx|newpx)b?(mi|sy|ex)|symbol(mt)?$|mtextra"
)
_ORNAMENTS = re.compile(r"dingbat|wingding|webding|awesome|icons")
_MONO = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter|^(cm|sf|ec|tx)[isl]*tt|nimbusmon|code")
_SANS = re.compile(r"sans|arial|helvet|calibri|gothic|grotes|verdana|tahoma|^(cm|sf)ss|nimbussan|hei|dotum")
_SERIF = re.compile(r"serif|times|roman|nimbusrom|^cm|^sf|georgia|garamond|min(cho|ion)|song|sun|batang|ming")
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|^(cm|sf)(ss)?bx|bd(it|cn)?$")
_ITALIC = re.compile(r"ital|obli|^(cm|sf)(bx)?(ti|sl)|it$")
_WHOLE_RANGE = re.compile(rb"(?i)beginbfrange\s*<0000>\s*<ffff>\s*<0000>")
_HAN = re.compile(f"[{scripts.HAN}{scripts.HIRAGANA}{scripts.HANGUL}]")

# How the predefined encodings of composite fonts cut a string into codes. The others use two bytes.
_CODES = {
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "EUC|GBK|B5|UHC": rb"[\x81-\xfe].|.",
    "UTF16": rb"[\xd8-\xdb]...|..?",
}


class Character(NamedTuple):
    """Measures are in text space at size 1."""

    text: str = ""  # empty if the font does not say
    advance: float = 0
    ink: Box | None = None


class Paint(NamedTuple):
    space: str = "/DeviceGray"
    components: tuple[float, ...] = ()


@dataclass(frozen=True)
class Face:
    family: str  # in lower case, without spaces or a style
    kind: str  # serif, sans, mono, math or ornament
    bold: bool
    italic: bool


PLAIN = Face("", "serif", bold=False, italic=False)


class Font:
    """`characters` gathers the codes in use, and `probe` then fills in what they are."""

    def __init__(self, source: Any, index: int) -> None:
        self.source, self.number = source, index
        self.characters: dict[bytes, Character] = defaultdict(Character)
        encoding = source.get("/Encoding") if source.get("/Subtype") == "/Type0" else None
        if isinstance(encoding, pikepdf.Stream):
            self.vertical = encoding.get("/WMode") == 1
        else:
            self.vertical = name(encoding).endswith("V")
        self.split = re.compile(b"." if encoding is None else _code_pattern(encoding), re.DOTALL).findall

    @cached_property
    def codes_are_unicode(self) -> bool:
        """As in the fonts of Tesseract and TCPDF. They say so in one range, which PDFium finds too long."""
        mapping = self.source.get("/ToUnicode")
        return bool(_WHOLE_RANGE.search(contents(mapping)))

    @cached_property
    def em(self) -> float:
        """The height of the type at size 1. A Type 3 font may be drawn to any scale."""
        advances = [abs(each.advance) for each in self.characters.values() if each.advance]
        if self.source.get("/Subtype") != "/Type3" or not advances or 0.3 < median(advances) < 1.3:
            return 1
        return 2 * median(advances)

    @cached_property
    def face(self) -> Face:
        described = entry([*items(self.source.get("/DescendantFonts")), self.source][0], "/FontDescriptor")
        spelled = name(self.source.get("/BaseFont")) or name(entry(described, "/FontName"))
        title = re.sub(r"^/(\w{6}\+)?|#20|-identity-.$", "", spelled.lower())
        return Face(
            family=re.sub(r"(ps)?(mt)?([-,].*)?$", "", title),
            kind=self._kind(title, int(number(entry(described, "/Flags")))),
            bold=bool(_BOLD.search(title)) or number(entry(described, "/FontWeight")) >= 600,
            italic=bool(_ITALIC.search(title)) or abs(number(entry(described, "/ItalicAngle"))) > 5,
        )

    def _kind(self, title: str, flags: int) -> str:
        """By name if that tells, and otherwise by the shape of its letters."""
        for kind, names in (("math", _MATH), ("ornament", _ORNAMENTS)):
            if names.search(title):
                return kind
        by_text = {each.text: each for each in self.characters.values()}
        narrow = [by_text[letter] for letter in "ilIjtf" if letter in by_text]
        wide = [by_text[letter] for letter in "mwMWoenODN" if letter in by_text]
        if narrow and wide:
            advances = [each.advance for each in narrow + wide]
            if max(advances) - min(advances) < 0.01 and not _HAN.search("".join(by_text)):
                return "mono"
        elif _MONO.search(title):
            return "mono"
        if _SANS.search(title):
            return "sans"
        if _SERIF.search(title):
            return "serif"
        if narrow and narrow[0].ink and narrow[0].text in "ilI":
            return "serif" if narrow[0].ink.width > 0.7 * narrow[0].advance else "sans"
        return "serif" if flags & 2 else "sans"


def _code_pattern(encoding: Any) -> bytes:
    if isinstance(encoding, pikepdf.Stream):
        listed = re.findall(rb"begincodespacerange([\s<>0-9a-fA-F]*)", contents(encoding))
        ends = [bytes.fromhex(end.decode()) for end in re.findall(rb"<((?:\w\w)+)>", b"".join(listed))]
        ranges = [
            b"".join(b"[\\x%02x-\\x%02x]" % (min(pair), max(pair)) for pair in zip(low, high, strict=False))
            for low, high in zip(ends[::2], ends[1::2], strict=False)
        ]
        return b"|".join([*ranges, b"..?"])
    return next((codes for names, codes in _CODES.items() if re.search(names, name(encoding))), b"..?")


class Fonts:
    """Every font and colour of one document, by keys that hold when the file is opened again."""

    def __init__(self) -> None:
        self.fonts: dict[bytes, Font] = {}
        self.spaces: dict[str, Any] = {}
        self.colours: dict[Paint, tuple[int, int, int]] = {}

    def font(self, source: Any) -> Font | None:
        if not isinstance(source, pikepdf.Dictionary):
            return None
        key = source.unparse()
        if key not in self.fonts:
            self.fonts[key] = Font(source, len(self.fonts))
        self.fonts[key].source = source
        return self.fonts[key]

    def detach(self) -> None:
        """Lets go of the open file. A font is found again when a page that uses it is next walked."""
        self.spaces.clear()
        for font in self.fonts.values():
            font.source = None

    def space(self, source: Any) -> str:
        key: str = source.unparse().decode("latin-1")
        self.spaces[key] = source
        return key
