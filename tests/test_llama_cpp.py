"""Against a real llama.cpp server whose model cannot translate. See docs/providers.md.

LLAMA_CPP_URL=http://127.0.0.1:8080/v1 pytest tests/test_llama_cpp.py
"""

import json
import os

import pytest

from tests import documents
from tests.runs import Book

URL = os.environ.get("LLAMA_CPP_URL")


@pytest.mark.skipif(not URL, reason="set LLAMA_CPP_URL to a server that runs SmolLM2-135M-Instruct")
def test_a_model_that_cannot_translate_ends_soon_and_never_in_success(cli):
    book = Book(cli, documents.paragraphs(24), "--base-url", URL, "--model", "smollm2", "--concurrency", 1)
    # It rambles on to the output cap, so a low one keeps this to minutes on a slow processor.
    settings = ("chunk_tokens=500", "prepass=false", 'extra_body={"max_tokens": 100}')
    run = book.translate("--json", *(part for setting in settings for part in ("--set", setting)))
    print(run.err)
    assert run.code == 3 and "failed nearly everything" in run.err
    assert book.output() == book.paragraphs
    assert json.loads(run.out)["usage"]["calls"] < 60
