"""Office files through the command line, and in LibreOffice."""

import io
import shutil
import subprocess

import openpyxl
import pptx
import pytest

from glossweave.models.pseudo import pseudo_translate
from tests.formats.office_files import (
    deck,
    parse,
    presentation_sample,
    text_box,
    translate,
    unzipped,
    workbook,
    workbook_sample,
)
from tests.formats.samples_packages import zipped
from tests.formats.test_xlsx import FORMULAS, GRID


def fix_workbook(path):
    book = openpyxl.load_workbook(path)
    book.active["A2"] = "Von Hand"
    book.save(path)


def fix_presentation(path):
    presentation = pptx.Presentation(path)
    presentation.slides[0].shapes[0].text_frame.paragraphs[1].runs[0].text = "Von Hand"
    presentation.save(path)


def fix_table(path):
    path.write_bytes(path.read_bytes().replace(pseudo_translate("Table").encode(), b'"Von Hand"'))


EDITS = {
    "xlsx": (lambda *texts: workbook([[text] for text in texts]), fix_workbook),
    "pptx": (
        lambda *texts: deck(lambda slide: text_box(slide, "\n".join(texts), height=99)),
        fix_presentation,
    ),
    "csv": (lambda *texts: "\n".join(["name", *texts]).encode(), fix_table),
}


@pytest.mark.parametrize("format", EDITS)
def test_a_hand_fix_survives_an_update(cli, folder, format):
    (make, fix), source, output = EDITS[format], folder / f"a.{format}", folder / f"a.de.{format}"
    command = "translate", source.name, "--from", "en", "--to", "de", "--model", "pseudo"
    source.write_bytes(make("Chair", "Table"))
    assert cli(*command).code == 0
    fix(output)
    source.write_bytes(make("Lamp", "Chair", "Table"))
    assert cli(*command).code == 0
    found = [segment.text for segment in parse(format, output.read_bytes()).segments]
    assert found == [pseudo_translate("Lamp"), pseudo_translate("Chair"), "Von Hand"]


def test_a_moved_shape_stops_an_update_that_would_undo_it(cli, folder):
    make, command = (
        EDITS["pptx"][0],
        ("translate", "a.pptx", "--from", "en", "--to", "de", "--model", "pseudo"),
    )
    (folder / "a.pptx").write_bytes(make("Chair"))
    cli(*command)
    presentation = pptx.Presentation("a.de.pptx")
    presentation.slides[0].shapes[0].left += 1000
    presentation.save("a.de.pptx")
    (folder / "a.pptx").write_bytes(make("Lamp"))
    assert "something other than prose was edited" in cli(*command).err


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_opens_the_outputs_and_calculates_the_same_values(tmp_path):
    def convert(extension, files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", "out", *files]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return [(tmp_path / "out" / name).read_bytes() for name in files]

    def results(data):
        formulas, values = (
            openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (False, True)
        )
        cells = (cell for row in formulas.active for cell in row if cell.data_type == "f")
        return [values.active[cell.coordinate].value for cell in cells]

    def without_results(data):
        """So that LibreOffice has to calculate."""
        return zipped({name: xml.replace(b"</f><v>0</v>", b"</f>") for name, xml in unzipped(data).items()})

    picked = [formula for formula in FORMULAS if "Pet" not in formula and "cow" not in FORMULAS[formula]]
    sources = [without_results(workbook_sample()), without_results(workbook([*GRID, [], picked]))]
    outputs = [translate(parse("xlsx", source))[0] for source in sources]
    assert all(output not in sources for output in outputs)
    books = convert("xlsx", {f"{n}.xlsx": data for n, data in enumerate([*sources, *outputs])})
    assert results(books[0]) == [3, 7]
    assert list(map(results, books[2:])) == list(map(results, books[:2]))

    [slides] = convert("pptx", {"a.pptx": translate(parse("pptx", presentation_sample()))[0]})
    assert pptx.Presentation(io.BytesIO(slides)).slides[0].shapes[0].text == pseudo_translate(
        "Harvest report"
    )
