"""The benchmark runs, and its baselines behave as the workflows that they are named after."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.documents import paragraphs, write

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("baseline", "steps"),
    [
        ("single-pass", {"translate"}),
        ("three-step", {"translate", "reflect", "improve"}),
        ("delta", {"translate", "retrieve", "entities", "summary"}),
    ],
)
def test_baselines(cli, server, baseline, steps):
    shutil.copy(ROOT / f"benchmarks/baselines/{baseline}.toml", "glossweave.toml")
    source = write(Path("a.txt"), paragraphs(8 if baseline == "delta" else 45))
    assert cli("translate", source, "--to", "de").code == 0
    calls = Counter(call.step for call in server.calls)
    assert calls.keys() == steps
    if baseline == "three-step":
        assert calls["translate"] == calls["reflect"] == calls["improve"] > 1
    if baseline == "delta":
        assert calls["translate"] == source.read_text().count(".")


@pytest.mark.parametrize("as_if_real", [False, True])
def test_the_benchmark_prints_a_table(server, tmp_path, as_if_real):
    source = write(tmp_path / "a.txt", paragraphs(40))
    command = [
        sys.executable,
        "-m",
        "benchmarks.translation",
        source,
        "--setups",
        "fast",
        "--time-scale",
        "0.01",
    ]
    command += ["--base-url", server.base_url, "--reference", source] if as_if_real else []
    head, _, row = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    figures = dict(zip(*(map(str.strip, line.split("|")) for line in (head, row)), strict=True))
    assert 1 < float(figures["price / floor"]) < 2
    assert ("chrF" in figures, "slots busy" in figures) == (as_if_real, not as_if_real)
