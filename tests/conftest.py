import io
import os
import sys
from dataclasses import dataclass

import pytest

from glossweave.cli import main
from tests.standin import StandIn


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    """No test sees the developer's key, settings or stored work."""
    for name in list(os.environ):
        if name.startswith(("GLOSSWEAVE_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GLOSSWEAVE_RETRY_DELAY", "0.002")
    monkeypatch.setattr("glossweave.store.folder.user_cache_path", lambda name: tmp_path / ".cache")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def server(monkeypatch):
    """The stand-in, set as the model for this process and its children."""
    with StandIn() as standin:
        monkeypatch.setenv("OPENAI_BASE_URL", standin.base_url)
        monkeypatch.setenv("GLOSSWEAVE_MODEL", "stand-in")
        yield standin


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(folder, capsys, monkeypatch):
    """Runs the command line in this process, in an empty folder."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return Run(ending.value.code, *capsys.readouterr())

    return run
