"""One file of markup with its slots: a web page, or a member of an archive."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from glossweave.formats.base import RenderOptions, Translations
from glossweave.formats.encoding import Decoded
from glossweave.formats.splice import Code, Patch, Slot, skeleton, splice
from glossweave.formats.xml_events import declared_encoding
from glossweave.text import markup
from glossweave.text.segments import Segment

_AS_IS = RenderOptions()


@dataclass(frozen=True)
class Part:
    decoded: Decoded
    slots: Sequence[Slot]
    structure: object
    language_tags: Sequence[Patch] = ()  # set once anything in the document is translated
    charsets: Sequence[tuple[int, int]] = ()  # where it names its encoding, besides the XML declaration
    missing_charset: Patch | None = None  # for a page that a browser would not take for UTF-8
    echoes: Sequence[tuple[Slot, int]] = ()  # copies of a slot's text, with that slot's index
    # The slots and language tags for bilingual output.
    bilingual: Callable[[], tuple[Sequence[Slot], Sequence[Patch]]] | None = None
    links: Collection[tuple[str, str]] = ()

    @cached_property
    def segments(self) -> list[Segment]:
        return [slot.segment for slot in self.slots]

    @property
    def skeleton(self) -> list[str]:
        return skeleton(self.decoded.text, self.slots)

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        if changes(self.segments, translations):
            return self.translated(translations, options)
        source = self.decoded.text
        return self.decoded.encode(
            splice(source, [], [], () if source.isascii() else self._charset_patches())
        )

    def translated(self, translations: Translations, options: RenderOptions) -> bytes:
        slots, tags = (
            self.bilingual() if options.bilingual and self.bilingual else (self.slots, self.language_tags)
        )
        patches = [*tags, *self._charset_patches()]
        if self.missing_charset and not all(
            text.isascii() for text in [self.decoded.text, *filter(None, translations)]
        ):
            patches.insert(0, self.missing_charset)
        slots = [*slots, *(echo for echo, _ in self.echoes)]
        translations = [*translations, *(translations[index] for _, index in self.echoes)]
        return self.decoded.encode(splice(self.decoded.text, slots, translations, patches))

    def _charset_patches(self) -> list[Patch]:
        source = self.decoded.text
        return [
            Patch(start, end, "utf-8")
            for start, end in filter(None, [declared_encoding(source), *self.charsets])
            if self.decoded.written_as == "utf-8" and source[start:end].lower() not in ("utf-8", "utf8")
        ]


def changes(segments: Sequence[Segment], translations: Translations) -> bool:
    return any(
        text is not None and markup.bare(text) != markup.bare(segment.text)
        for segment, text in zip(segments, translations, strict=True)
    )


def on_one_line(slot: Slot, source: str) -> Slot:
    """For bilingual text that has no room for markup: `source / translation`."""
    original = source[slot.start : slot.end]
    if slot.segment.kind != "alt":
        return replace(slot, write=lambda parts: f"{original} / {slot.write(parts)}")
    value = original[1:-1] if original[0] in "'\"" else original.replace('"', "&quot;")
    return replace(slot, write=lambda parts: slot.write([Code("raw", f"{value} / "), *parts]))
