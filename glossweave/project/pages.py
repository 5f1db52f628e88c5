"""A web page as it would be written if it lay where its translation goes.

Addresses are moved and the notice is added before the page is parsed. To all that follows they are part of
the source, so they are nobody's hand fix, and a change to them is an update like any other.
"""

import html
from collections.abc import Callable
from pathlib import Path

from glossweave.files import STREAM
from glossweave.formats import EXTENSIONS, canonical_format
from glossweave.formats.encoding import decode
from glossweave.formats.html.addresses import find_addresses, readdressed, tags_and_styles
from glossweave.formats.html.page import SIGNS as HTML_SIGNS
from glossweave.formats.html.tokens import tokenize
from glossweave.formats.layouts import Layouts
from glossweave.formats.limits import count_marks
from glossweave.formats.markdown.page import Page
from glossweave.formats.markdown.syntax import SIGNS
from glossweave.formats.splice import Patch, splice
from glossweave.project.config import Project
from glossweave.project.links import Links
from glossweave.project.targets import Target


def moved_addresses(target: Target, data: bytes, project: Project, links: Links) -> dict[str, str]:
    """A quick look, without parsing, so it may list some that stand in code."""
    if not project.relink or not _page_format(target) or STREAM in (target.source, target.output):
        return {}
    text, moved = data.replace(b"\0", b"").decode(errors="ignore"), links.seen_from(target)
    addresses = (text[start:end] for start, end in find_addresses(text, 0, len(text)))
    return {address: new for address in addresses if (new := moved(address)) != address}


def in_its_place(target: Target, data: bytes, project: Project, links: Links) -> bytes:
    format = _page_format(target)
    notice = project.notice if format and not _is_partial(target.source) else ""
    moved: Callable[[str], str] = str
    if moved_addresses(target, data, project, links):
        moved = links.seen_from(target)
    elif not notice:
        return data
    decoded = decode(data, project.encoding, declares=format == "html")
    source = decoded.text
    count_marks(source, HTML_SIGNS if format == "html" else SIGNS)
    if format == "html":
        patches = readdressed(source, tags_and_styles(source), moved)
        patches += _html_notice(source, notice) if notice else []
    else:
        page = Page(source, Layouts(), (), mdx=format == "mdx")
        patches = readdressed(source, page.addressing, moved)
        patches += page.opening_quote(notice) if notice else []
    text = splice(source, [], [], patches)
    if decoded.encode(source) == data:
        return decoded.encode(text)
    return text.encode(decoded.read_as, "xmlcharrefreplace")


def _page_format(target: Target) -> str:
    name = canonical_format(target.format) if target.format else EXTENSIONS.get(target.source.suffix.lower())
    return name if name in ("markdown", "mdx", "html") else ""


def _is_partial(path: Path) -> bool:
    """Whether other pages include it, by the usual naming."""
    return path.name.startswith("_") and not path.name.startswith("_index.")


def _html_notice(source: str, notice: str) -> list[Patch]:
    bodies = [tag for tag in tokenize(source, 0, len(source)) if (tag.kind, tag.name) == ("start", "body")]
    paragraph = f'<p class="translation-notice">{html.escape(notice, quote=False)}</p>'
    return [Patch(body.end, body.end, paragraph) for body in bodies[:1]]
