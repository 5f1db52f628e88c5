"""The headings of each file that other files link to. Their anchors must outlive the translation."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from glossweave.history.outputs import OutputFile


def keep_linked_anchors(outputs: Sequence[OutputFile]) -> None:
    """Enter them in the sources. An anchor once kept stays, since not every run sees every file."""
    anchors: dict[str, set[str]] = defaultdict(set)
    by_address: dict[str, list[str]] = defaultdict(list)
    for output in outputs:
        name = output.original.source.name
        anchors[name] |= set(output.entry.anchors if output.entry else ())
        for page in (_page(name).split("/"), _page(output.name).split("/")):
            for depth in range(len(page)):
                by_address["/".join(page[depth:])].append(name)
    for output in outputs:
        name = output.original.source.name
        for path, fragment in output.original.document.links:
            # Sites resolve a link from the file's folder, from the page's own address, or from their root.
            # Most links have by now been made to resolve from the output.
            folders = [posixpath.dirname(output.name), posixpath.dirname(name)]
            bases = [""] if path.startswith("/") else [*folders, _page(name), ""]
            addresses = [_page(posixpath.normpath(posixpath.join(base, path.lstrip("/")))) for base in bases]
            for linked in next((by_address[address] for address in addresses if address in by_address), ()):
                anchors[linked].add(fragment)
    for source in (output.original.source for output in outputs):
        source.linked_anchors = sorted(anchors[source.name])


def _page(path: str) -> str:
    return re.sub(r"(/(_?index|README))?(\.(mdx?|markdown|html?|ipynb))?$", "", path, count=1)
