"""One Markdown text: a file, or a cell of a notebook."""

from collections.abc import Collection

from glossweave.formats.base import Translations
from glossweave.formats.layouts import Layouts
from glossweave.formats.markdown.anchors import find_ids, find_links, keep_anchors
from glossweave.formats.markdown.bilingual import source_copy
from glossweave.formats.markdown.blocks import BlockReader
from glossweave.formats.markdown.front_matter import FrontMatter, read_front_matter
from glossweave.formats.splice import Lines, Patch, splice
from glossweave.text import markup


class Page:
    """Without `keys` there is no front matter."""

    def __init__(
        self, source: str, layouts: Layouts, keys: Collection[str] | None = None, *, mdx: bool = False
    ) -> None:
        lines = Lines(source)
        front = FrontMatter(0, [], []) if keys is None else read_front_matter(source, keys, lines, layouts)
        self._reader = reader = BlockReader(source, front.end, lines, layouts, mdx=mdx)
        self.source = source
        self.slots = layouts.settle(source, front.slots + reader.slots)
        self.structure = [front.keys, *reader.structure]
        all_markup = "\n".join(source[start:end] for start, end in reader.markup)
        self.links = find_links(all_markup)
        self._ids = find_ids(all_markup)
        # Braces show as text on GitHub, and Hugo drops HTML: a page's own habits tell which it is for.
        self._in_braces = not mdx and (
            any(block.named for block in reader.blocks) or "{{<" in all_markup or "{{%" in all_markup
        )

    def write(self, translations: Translations, fragments: Collection[str], *, bilingual: bool) -> str:
        """`fragments` are those that links from elsewhere point at."""
        translated = {
            slot.start
            for slot, text in zip(self.slots, translations, strict=True)
            if text is not None and markup.bare(text) != markup.bare(slot.segment.text)
        }
        blocks = self._reader.blocks
        changed = [block for block in blocks if block.slot and block.slot.start in translated]
        patches: list[Patch] = [*self._reader.patches] if translated else []
        if bilingual:
            for block in changed:
                patches += source_copy(self.source, block, self._reader.newline)
        else:
            wanted = {*fragments, *(fragment for path, fragment in self.links if not path)} - self._ids
            headings = [block for block in blocks if block.name == "Heading" and not block.named]
            starts = {block.start for block in changed}
            patches += keep_anchors(headings, starts, wanted, in_braces=self._in_braces)
        return splice(self.source, self.slots, translations, patches)
