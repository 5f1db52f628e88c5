"""Office files, tables and PDFs through the command line, with hand fixes and new editions."""

import csv
import io
from pathlib import Path

import docx
import pikepdf
import pypdfium2
import pytest
import typst
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.documents import paragraphs
from tests.runs import drafted, drop_work_folder, sent

SOURCE = paragraphs(4, sentences=(2, 2))
NEW = paragraphs(1, seed=9, sentences=(2, 2))[0]


def test_a_link_added_to_a_word_file_outlasts_an_update(cli, server):
    def write(blocks):
        letter = docx.Document()
        for block in blocks:
            letter.add_paragraph(block)
        letter.save("a.docx")
        assert cli("translate", "a.docx", "--to", "de").code == 0
        return docx.Document("a.de.docx")

    output = write(SOURCE)
    id = output.part.relate_to("https://example.org/mehr", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f'<w:hyperlink {nsdecls("w", "r")} r:id="{id}"><w:r><w:t>Mehr</w:t></w:r></w:hyperlink>'
    output.paragraphs[1]._p.append(parse_xml(link))
    output.save("a.de.docx")
    (kept,) = write([NEW, *SOURCE]).paragraphs[2].hyperlinks
    assert (kept.text, kept.address) == ("Mehr", "https://example.org/mehr")


def test_chosen_columns_are_translated_and_repeated_cells_once(cli, server):
    rows = [["Name", "Description"], *([f"Lamp number {n}", SOURCE[n % 2]] for n in range(6))]
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert cli("translate", "a.csv", "--to", "de", "--columns", "Description").code == 0
    output = list(csv.reader(Path("a.de.csv").read_text("utf-8").splitlines()))
    assert (drafted(server.calls), [row[0] for row in output]) == (SOURCE[:2], [row[0] for row in rows])
    assert not {row[1] for row in output} & set(SOURCE)


def test_a_pdfs_translation_lives_in_the_lock_file(cli, server):
    def translate(blocks):
        Path("a.pdf").write_bytes(typst.compile("\n\n".join(blocks).encode()))
        drop_work_folder()
        server.calls.clear()
        assert cli("translate", "a.pdf", "--to", "de").code == cli("status", "--check").code == 0
        return "".join(pypdfium2.PdfDocument("a.de.pdf")[0].get_textpage().get_text_range().split())

    first = translate(SOURCE)
    assert sent(server) == set(SOURCE) and "keeper" not in first
    assert (translate(SOURCE), server.calls) == (first, [])
    assert translate([*SOURCE, NEW]).startswith(first) and sent(server) == {NEW}
    Path("a.de.pdf").unlink()
    assert translate(SOURCE) == first and not server.calls


def test_a_pdf_is_written_again_only_if_its_source_changed_in_any_way(cli, server):
    def edition(colour):
        data = typst.compile(f"{SOURCE[0]}\n\n#rect(fill: {colour})".encode())
        with pikepdf.open(io.BytesIO(data)) as pdf:
            pdf.save("a.pdf", encryption=pikepdf.Encryption(owner="owner", user=""))

    edition("red")
    cli("translate", "a.pdf", "--to", "de")
    drop_work_folder()
    assert "unchanged" in cli("translate", "a.pdf", "--to", "de").err and cli("status", "--check").code == 0
    edition("blue")
    assert cli("status", "--check").code == 3 and "wrote" in cli("translate", "a.pdf", "--to", "de").err
    assert drafted(server.calls) == SOURCE[:1]


@pytest.mark.parametrize("crowd", ["&amp;", " a=b"])
def test_a_page_crowded_with_entities_or_attributes_is_refused(cli, server, crowd):
    Path("a.html").write_text(f"<p{crowd * 1_000_001}>Words.</p>")
    assert "more than the limit" in cli("translate", "a.html", "--to", "de").err
