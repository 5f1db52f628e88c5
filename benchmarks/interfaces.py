"""Seconds through each way in, against an instant stand-in: our overhead, plus its small share.

python -m benchmarks.interfaces book.txt
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.inputs import resized
from glossweave import build_graph, translate
from tests.served import served
from tests.standin import StandIn

SIZES = (20, 23_000, 150_000)


def seconds(work, *arguments, **keywords):
    started = time.monotonic()
    work(*arguments, **keywords)
    return time.monotonic() - started


def python(*arguments, cwd=None):
    subprocess.run([sys.executable, *arguments], cwd=cwd, check=True, capture_output=True)


def main(document, root):
    for name, arguments in (
        ("--help", ["-m", "glossweave", "--help"]),
        ("importing langgraph and langchain_openai", ["-c", "import langgraph.graph, langchain_openai"]),
    ):
        print(f"{name}: {min(seconds(python, *arguments) for _ in range(5)):.2f} s")
    with StandIn() as model, served(root, OPENAI_BASE_URL=model.base_url, GLOSSWEAVE_MODEL="x") as studio:
        settings = {"model": "x", "base_url": model.base_url}
        translate("This loads what a process loads once.", "de", work_dir=root / "warm", **settings)
        studio.runs.wait(None, "translate", input={"text": "So does this.", "target_language": "de"})
        print("\n| Tokens | CLI | CLI again | `translate()` | `graph.invoke` | Served |\n" + "|--:" * 6 + "|")
        for size in SIZES:
            text, folder = "\n\n".join(resized(document, size)), root / str(size)
            given = {"text": text, "target_language": "de"}
            folder.mkdir()
            (folder / "a.txt").write_text(text, "utf-8")
            command = [
                "-m",
                "glossweave",
                "translate",
                "a.txt",
                "--to",
                "de",
                "--model",
                "x",
                "--base-url",
                model.base_url,
            ]
            times = [
                seconds(python, *command, cwd=folder),
                seconds(python, *command, cwd=folder),
                seconds(translate, text, "de", work_dir=folder / "function", **settings),
                seconds(build_graph(work_dir=folder / "graph", **settings).invoke, given),
                seconds(studio.runs.wait, studio.threads.create()["thread_id"], "translate", input=given),
            ]
            print(f"| {size:,} |", " | ".join(f"{one:.1f}" for one in times), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
