"""The texts of a PDF that are on no page: its title and its bookmarks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pikepdf

from glossweave.formats.pdf.objects import contents, entry


class Label(NamedTuple):
    part: str
    holder: Any  # the dictionary whose /Title it is
    text: str


def labels(pdf: pikepdf.Pdf) -> Iterator[Label]:
    info = pdf.trailer.get("/Info")
    if title := _title(info) or _stored_title(pdf):
        yield Label("title", pdf.docinfo, title)
    waiting, seen = [entry(pdf.Root, "/Outlines", "/First")], set()
    while waiting:
        item = waiting.pop()
        if isinstance(item, pikepdf.Dictionary) and item.objgen not in seen:
            seen.add(item.objgen)
            yield Label("bookmarks", item, _title(item))
            waiting += [item.get("/Next"), item.get("/First")]


def _title(holder: Any) -> str:
    title = entry(holder, "/Title")
    return " ".join(str(title).replace("\0", "").split()) if isinstance(title, pikepdf.String) else ""


def _stored_title(pdf: pikepdf.Pdf) -> str:
    if not contents(pdf.Root.get("/Metadata")):
        return ""
    return " ".join(str(pdf.open_metadata().get("dc:title") or "").split())


def write(pdf: pikepdf.Pdf, label: Label, text: str) -> None:
    label.holder.Title = text
    if label.part == "title" and _stored_title(pdf):
        with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
            del metadata["dc:title"]
            metadata["dc:title"] = text
