"""Damaged copies of every sample are translated or refused. Nothing else is raised, and nothing hangs.

For a longer run: FUZZ_ROUNDS=2000 pytest tests/formats/test_fuzz.py
"""

import faulthandler
import io
import os
import random
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest

from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import MAX_NESTING, MAX_TEXT_BYTES, RenderOptions
from glossweave.formats.limits import MAX_MARKS
from tests.formats.samples_packages import book_members, xhtml, zipped
from tests.formats.test_contract import FORMAT_OF, SAMPLES, every_sample, options_for, pseudo

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "4"))
HANG_SECONDS = 300
TOKEN = re.compile(rb"\\?\w+|\s+|.", re.DOTALL)
ODD = [*(bytes([byte]) for byte in b"\0\r\n\t\x0c\xff{}[]<>\\$%&\"'`*#-:,"), b"\n\n", b"9" * 30]
ODD += [character.encode() for character in "\u2028\u202b\xa0\u0301İß語🌱"]


@pytest.fixture(autouse=True)
def end_a_hang():
    """Prints where it hangs, even inside a regular expression."""
    faulthandler.dump_traceback_later(HANG_SECONDS + ROUNDS, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def mutated(data, rng):
    tokens = TOKEN.findall(data) or [b""]
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at, other = rng.randrange(len(tokens) + 1), rng.randrange(len(tokens) + 1)
        size = rng.choice([1, 1, 2, 5, 20])
        match rng.randrange(11):
            case 0 | 1 | 2:
                del tokens[at : at + size]
            case 3 | 4 | 5:
                tokens[at:at] = tokens[other : other + size]
            case 6 | 7 | 8:
                tokens[at : at + rng.randrange(2)] = [rng.choice(ODD)]
            case 9:
                tokens[at:at] = tokens[at : at + min(size, 5)] * rng.choice([2, MAX_NESTING + 50])
            case _:
                del tokens[at:]
    return b"".join(tokens)


def damaged(data, rng):
    """An archive is mostly damaged inside one member, since its checksums would catch the rest."""
    if not zipfile.is_zipfile(io.BytesIO(data)) or rng.random() < 0.1:
        return mutated(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(list(members))
    return zipped(members | {name: mutated(members[name], rng)})


def use(chosen, data, target, layout):
    """As a source, and as an output that a person has edited."""
    options = options_for(target)
    with suppress(InputError):
        if chosen.includes:
            chosen.includes(data)
        document = chosen.parse(data, options)
        assert len(document.skeleton) == len(document.segments) + 1
        output = document.render(
            pseudo(document), RenderOptions(bilingual=chosen.bilingual and target == "ja")
        )
        if chosen.editable:
            cuts = [segment.layout for segment in document.segments]
            assert chosen.parse(output, replace(options, layout=cuts)).structure is not None
    with suppress(InputError):
        if chosen.read_translations:
            chosen.read_translations(data, options)
        elif chosen.editable:
            edited = chosen.parse(data, replace(options, layout=layout))
            assert len(edited.skeleton) == len(edited.segments) + 1


@every_sample
def test_a_damaged_file_is_translated_or_refused(name):
    chosen = get_format(FORMAT_OF[name])
    layout = [segment.layout for segment in chosen.parse(SAMPLES[name], options_for("de")).segments]
    for seed in range(ROUNDS):
        data = damaged(SAMPLES[name], random.Random(f"{name} {seed}"))
        try:
            use(chosen, data, ("de", "ar", "ja")[seed % 3], layout)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise


def notebook(source):
    return f'{{"nbformat": 4, "cells": [{{"cell_type": "markdown", "source": "{source}"}}]}}'


DEEP = 20 * MAX_NESTING


@pytest.mark.parametrize(
    ("format", "data"),
    [
        ("markdown", "> " * DEEP + "a"),
        ("markdown", "- " * DEEP + "a"),
        ("markdown", "![" * DEEP + "a" + "](b)" * DEEP),
        ("markdown", "<div>" * DEEP),
        ("mdx", "> " * DEEP + "a"),
        ("notebook", "[" * DEEP + "]" * DEEP),
        ("notebook", notebook("> " * DEEP + "a")),
        ("html", "<b>" * DEEP + "a"),
        ("epub", zipped(book_members() | {"book/first.xhtml": xhtml("Deep", "<i>" * DEEP + "</i>" * DEEP)})),
        ("latex", "\\emph{" * DEEP + "a" + "}" * DEEP),
        ("latex", "\\section[\\footnote{" * MAX_NESTING + "a" + "}]{b}" * MAX_NESTING),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_deep_nesting_is_refused(format, data):
    with pytest.raises(InputError, match=f"nested more than {MAX_NESTING}"):
        get_format(format).parse(data.encode() if isinstance(data, str) else data, options_for("de"))


@pytest.mark.parametrize(
    "format", ["text", "markdown", "mdx", "notebook", "html", "srt", "vtt", "ass", "latex"]
)
def test_a_huge_file_is_refused_unread(format):
    with pytest.raises(InputError, match="limit of 100 MB"):
        get_format(format).parse(bytes(MAX_TEXT_BYTES + 1), options_for("de"))


@pytest.mark.parametrize(
    ("format", "piece"),
    [
        ("text", "a\n"),
        ("markdown", "*a"),
        ("notebook", "*a"),
        ("html", "<p>"),
        ("epub", "<p/>"),
        ("srt", "\r"),
        ("vtt", "<b>"),
        ("ass", "\\N"),
        ("latex", "a&"),
    ],
)
def test_a_crowded_file_is_refused_unparsed(format, piece):
    text = piece * (MAX_MARKS + 1)
    data = (notebook(text) if format == "notebook" else text).encode()
    if format == "epub":
        data = zipped(book_members() | {"book/first.xhtml": data})
    with pytest.raises(InputError, match="limit of 1,000,000 lines and marks"):
        get_format(format).parse(data, options_for("de"))
