"""A site's navigation files, `mkdocs.yml` and Docusaurus's `_category_.json`. Only labels are translated."""

import re
from collections.abc import Iterator
from functools import partial

from glossweave.formats import yaml_scalars
from glossweave.formats.base import Format, ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import decode
from glossweave.formats.layouts import Layouts
from glossweave.formats.markdown.front_matter import Value, json_values, value_slot, yaml_values
from glossweave.formats.splice import Lines, skeleton, splice

_LABELS = ("site_name", "site_description", "label", "description", "link.title", "link.description")


class Navigation:
    """Unlike a locale file, its translation follows the source in all that is not a label."""

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        self._decoded = decode(data, options.encoding)
        source, layouts = self._decoded.text, Layouts(options.layout)
        lines, is_json = Lines(source), re.match(r'\s*+(?:\{\s*+["/]|/[/*])', source)
        values = list((json_values if is_json else yaml_values)(source, 1))
        labels = [value for value in values if value.key in _LABELS]
        labels += [] if is_json else _nav_labels(source)
        slots = [value_slot(source, one, 0, lines, layouts) for one in sorted(labels, key=lambda v: v.start)]
        self._slots = layouts.settle(source, list(filter(None, slots)))
        self.segments = [slot.segment for slot in self._slots]
        self.structure = [len(labels), [value.text for value in values if value.key not in _LABELS]]
        self.skeleton = skeleton(source, self._slots)
        self.links = ()

    def render(self, translations: Translations, options: RenderOptions = RenderOptions()) -> bytes:  # noqa: B008
        return self._decoded.encode(splice(self._decoded.text, self._slots, translations))


def _nav_labels(source: str) -> Iterator[Value]:
    """MkDocs has its labels as keys: `- Getting started: index.md`."""
    for node in yaml_scalars.find_nodes(source):
        if node.key and node.path[0] == "nav" and len(node.path) > 1 and source[node.key[0]] != "*":
            quote = source[node.key[0]] if source[node.key[0]] in "'\"" else ""
            write = partial(yaml_scalars.write_inline, style=quote, in_flow=node.in_flow)
            yield Value("title", str(node.path[-1]), *node.key, write)


NAVIGATION = Format(Navigation)
