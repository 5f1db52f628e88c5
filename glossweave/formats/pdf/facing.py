"""Bilingual output: each source page faces its translation."""

from typing import Any

import pikepdf
from pikepdf import Name

from glossweave.formats.pdf.objects import annotations, copied


def copy_pages(pdf: pikepdf.Pdf) -> list[Any]:
    """Copies of the pages as they are now, with their links, for `interleave`."""
    copies = []
    for page in pdf.pages:
        copy = pdf.make_indirect(copied(page.obj, "/Parent", "/StructParents", "/B"))
        links = [link for _, link in annotations(page) if link.get("/Subtype") == "/Link"]
        copy.Annots = pikepdf.Array(
            [pdf.make_indirect(copied(link, "/P", "/StructParent")) for link in links]
        )
        copies.append(copy)
    return copies


def _label(page: pikepdf.Page) -> str:
    try:
        return page.label
    except (pikepdf.PikepdfError, TypeError, ValueError):  # its numbering is damaged
        return str(page.index + 1)


def interleave(pdf: pikepdf.Pdf, copies: list[Any]) -> None:
    """Both pages of a pair keep the label that the source gave it."""
    labels = [pikepdf.Dictionary(P=_label(page)) for page in pdf.pages]
    for number, copy in enumerate(copies):
        pdf.pages.insert(2 * number, pikepdf.Page(copy))
    pdf.Root.PageLabels = pikepdf.Dictionary(
        Nums=[x for n, label in enumerate(labels) for x in (2 * n, label)]
    )
    pdf.Root.PageLayout = Name.TwoPageLeft
