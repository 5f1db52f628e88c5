"""Withdraws what a PDF says of itself that is not true of its translation."""

from collections.abc import Iterator

import pikepdf

from glossweave.formats.pdf.objects import annotations, contents, entry

_STANDARDS = {
    "aiim.org/pdfa/ns/id": "PDF/A",
    "aiim.org/pdfua/ns/id": "PDF/UA",
    "npes.org/pdfx/ns/id": "PDF/X",
}


def withdraw(pdf: pikepdf.Pdf) -> Iterator[str]:
    """Removes each claim, and says so."""
    if "/StructTreeRoot" in pdf.Root:
        yield "the tags for screen readers are dropped, as they describe the source's text"
    for key in ("/StructTreeRoot", "/MarkInfo", "/Perms"):
        if key in pdf.Root:
            del pdf.Root[key]
    fields = [
        field for page in pdf.pages for _, each in annotations(page) for field in (each, each.get("/Parent"))
    ]
    if signed := [field for field in fields if entry(field, "/V", "/ByteRange") is not None]:
        yield "its digital signature is removed, as it holds only for the source"
    for field in signed:
        for key in {"/V", "/AP"}.intersection(field.keys()):
            del field[key]
    if not contents(pdf.Root.get("/Metadata")):
        return
    metadata = pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False)
    claimed = {key: name for key in metadata for address, name in _STANDARDS.items() if address in key}
    if claimed:
        yield f"it is no longer marked as {' or '.join(sorted(set(claimed.values())))}"
        with metadata:
            for key in claimed:
                del metadata[key]
