"""Damaged, huge and deeply nested PDFs."""

import os
import random
import re
import signal
import sys
import zlib
from contextlib import suppress

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from glossweave.errors import InputError
from glossweave.formats.base import RenderOptions
from glossweave.formats.pdf import limits, worker
from tests.formats.pdf_files import (
    drawn,
    form,
    opened,
    parse,
    pixels,
    saved,
    shown,
    text_on,
    texts,
    translate,
    typeset,
)
from tests.formats.samples_pdf import FERRY

WORDS = shown("Monday")


def nested(depth, uses):
    pdf = drawn(f"{WORDS}/X Do")
    inner = form(pdf, "0 0 1 1 re f")
    for _ in range(depth):
        inner = form(pdf, "/X Do " * uses, XObject={"/X": inner})
    pdf.pages[0].Resources.XObject.X = inner
    return pdf


def drawing_itself():
    pdf = nested(1, 1)
    outer = pdf.pages[0].Resources.XObject.X
    outer.Resources.XObject.X = outer
    return pdf


def nested_patterns():
    paint = "/Pattern cs /P scn " + "0 0 300 400 re f " * 4
    pdf, inner = drawn(paint + WORDS), None
    for _ in range(40):
        inner = form(pdf, paint, Pattern={"/P": inner} if inner is not None else {})
        inner.PatternType, inner.PaintType, inner.TilingType, inner.XStep, inner.YStep = 1, 1, 1, 300, 400
    pdf.pages[0].Resources.Pattern = Dictionary(P=inner)
    return pdf


def huge_picture():
    pdf = drawn(f"{WORDS}/X Do")
    pdf.pages[0].Resources.XObject.X = pdf.make_stream(b"", Subtype=Name.Image, Width=50_000, Height=50_000)
    return pdf


def packed_tightly():
    pdf = drawn(WORDS)
    pdf.pages[0].Contents.write(
        zlib.compress(bytes(limits.MAX_STREAM_BYTES + 10**6), 1), filter=Name.FlateDecode
    )
    return pdf


def written(*objects):
    """A file of those objects, of which the first is the list of pages. qpdf would not write all of them."""
    body, table = "%PDF-1.7\n", ""
    for number, text in enumerate([*objects, "<< /Type /Catalog /Pages 1 0 R >>"], 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    trailer = f"trailer << /Size {number + 1} /Root {number} 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {number + 1}\n0000000000 65535 f \n{table}{trailer}".encode()


def page_tree(depth, pages=1):
    branch = "<< /Type /Pages /Count {} /Kids [{}] >>"
    leaves = " ".join(f"{depth + 1 + number} 0 R" for number in range(pages))
    branches = [branch.format(pages, f"{level + 2} 0 R") for level in range(depth - 1)]
    return written(
        *branches, branch.format(pages, leaves), *["<< /Type /Page /MediaBox [0 0 9 9] >>"] * pages
    )


REFUSED = {
    "empty": (lambda: b"", "not a PDF file"),
    "web page": (lambda: b"<html>Not found</html>", "not a PDF file"),
    "header alone": (lambda: b"%PDF-1.7", "damaged"),
    "cut short": (lambda: FERRY[: len(FERRY) * 9 // 10], "its end is missing"),
    "pages in a loop": (lambda: written("<< /Type /Pages /Count 1 /Kids [1 0 R] >>"), "damaged"),
    "deep list of pages": (lambda: page_tree(5000), "damaged"),
    "deep array": (lambda: written("[" * 100_000 + "]" * 100_000), "damaged"),
    "many pages": (lambda: page_tree(1, limits.MAX_PAGES + 1), "more than 10,000 pages"),
    "packed tightly": (packed_tightly, "unpacks to more than 50 MB"),
    "deep forms": (lambda: nested(40, 1), "nested more than 30 levels"),
    "form in itself": (drawing_itself, "nested more than 30 levels"),
    "deep patterns": (nested_patterns, "nested more than 30 levels"),
    "multiplying forms": (lambda: nested(20, 10), "more than 2,000,000 parts"),
    "many instructions": (lambda: drawn("q " * 2_100_000), "more than 2,000,000 parts"),
    "many characters": (lambda: drawn(shown("a" * 200_000)), "more than 50,000 characters"),
    "huge picture": (huge_picture, "more than 200 million pixels"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_with_its_cause(name):
    make, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        parse(make())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (shown("a" * 200_000), "it has more than 50,000 characters"),
        (") " * 40, "its drawing instructions are damaged"),
    ],
    ids=["too large", "damaged"],
)
def test_one_bad_page_is_left_whole_and_reported(content, cause):
    source = saved(drawn(WORDS, WORDS + content + "0 0 50 50 re f"))
    output, warnings = translate(source)
    assert text_on(output) == "MONDAY"
    assert warnings == [f"page 2: not translated: {cause}"]
    before, after = opened(source), opened(output)
    assert after.pages[1].Contents.read_bytes() == before.pages[1].Contents.read_bytes()


def crash(_):
    os.abort()


def take_memory(_):
    return len(bytearray(worker.MAX_MEMORY))


def never_end(_):
    assert signal.getitimer(signal.ITIMER_PROF)[0] > 0
    worker.MAX_SECONDS = 0.01
    worker.start_step()
    while True:
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="memory is bounded only on Linux")
@pytest.mark.parametrize("reading", [crash, take_memory, never_end])
def test_a_reading_that_goes_wrong_is_refused_and_the_next_one_works(reading):
    with pytest.raises(InputError, match="more than 2 GB of memory or 30 seconds"):
        worker.call(reading, b"")
    assert texts(drawn(WORDS)) == ["Monday"]


def test_a_file_with_wrong_offsets_is_repaired_and_says_so():
    output, warnings = translate(saved(drawn(WORDS)).replace(b"1 0 obj", b"\n" * 99 + b"1 0 obj", 1))
    assert text_on(output) == "MONDAY"
    assert warnings == ["the file is damaged and was repaired: check that nothing is missing"]


@pytest.mark.parametrize("damage", [(b"/Size", b"/Seize"), (b"/Metadata", b"/Metadata [] /\xff")])
def test_damage_outside_the_pages_does_not_stop_the_writing(damage):
    assert "PASSENGERS" in text_on(
        translate(saved(opened(FERRY)).replace(*damage, 1), bilingual=True).data, 1
    )


def test_bookmarks_in_a_loop_are_read_once():
    pdf = drawn(WORDS)
    item = pdf.make_indirect(Dictionary(Title="Week"))
    item.Next = item.First = item
    pdf.Root.Outlines = Dictionary(First=item)
    assert texts(pdf) == ["Monday", "Week"]


RESAVED = {
    "linearized": lambda: saved(opened(FERRY), linearize=True),
    "object streams": lambda: saved(opened(FERRY), object_stream_mode=pikepdf.ObjectStreamMode.generate),
    "padded": lambda: b"\xef\xbb\xbf\r\n" + FERRY + bytes(3000),
}


@pytest.mark.parametrize("name", RESAVED)
def test_the_way_a_file_was_saved_changes_nothing(name):
    assert (pixels(translate(RESAVED[name]()).data) == pixels(translate(FERRY).data)).all()


SMALL = """#set document(title: "Ferry")
= Boats
Take $x^2/y$ from the #link("https://example.com")[list] of #underline[all] the `rules`.#footnote[Soon.]
- #box(rotate(30deg)[Turned]) שלום עולם
#table(columns: 2)[Adults][18]"""
ODD = [0, -1, 10**9, 1e-4, True, "text", Name.Odd, [], [0], [[1], "a", 2, 3], [0, 0, 0, 0], {}, {"/A": 1}]
TOKENS = (
    b"0 -1 99999999 .00001 /F () <ff> [ ] << >> q Q BT ET Tj TJ ' \" Tf Tm Tz Tr cm re f Do BI BDC EMC scn"
).split()


def mutated(data, seed):
    """The file with a few of its values, instructions or bytes changed."""
    rng, pdf = random.Random(seed), opened(data)
    if seed % 3 == 0:
        waiting, places = [pdf.trailer, *pdf.objects], []
        for holder in waiting:
            if isinstance(holder, pikepdf.Dictionary | pikepdf.Stream):
                places += [
                    (holder, key)
                    for key in sorted(holder.keys())
                    if key not in ("/Length", "/Root", "/ID", "/Size")
                ]
                waiting += [
                    v for _, v in holder.items() if isinstance(v, pikepdf.Dictionary) and not v.is_indirect
                ]
        for holder, key in rng.sample(places, 6):
            holder[key] = rng.choice(ODD)
    elif seed % 3 == 1:
        page = rng.choice(list(pdf.pages))
        page.contents_coalesce()
        tokens = re.split(rb"( )", page.Contents.read_bytes())
        for index in rng.sample(range(len(tokens)), 12):
            tokens[index] = b" %s " % rng.choice(TOKENS)
        page.Contents.write(b"".join(tokens))
    with suppress(pikepdf.PikepdfError, RuntimeError):
        data = saved(pdf, compress_streams=False, fix_metadata_version=False, deterministic_id=True)
    changed = bytearray(data)
    for _ in range(20 if seed % 3 == 2 else 0):
        changed[rng.randrange(len(changed))] = rng.choice(b"0 9/<>[]()R\0\xff")
    return bytes(changed)


@pytest.mark.filterwarnings("ignore:Unexpected end of stream")
def test_a_mutated_file_is_refused_on_reading_or_else_is_written():
    source, translated = typeset(SMALL, timestamp=0), 0
    for seed in range(45):
        try:
            document = parse(mutated(source, seed))
        except InputError:
            continue
        longer = [f"{segment.text} mehr" for segment in document.segments]
        assert opened(document.render(longer, RenderOptions(bilingual=seed % 2 == 0))).pages
        translated += 1
    assert translated > 20
