"""Starts `langgraph dev` on a copy of studio/, for tests and benchmarks."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from langgraph_sdk import get_sync_client

from tests.postgres import free_port

STUDIO = Path(__file__).parent.parent / "studio"
OFFLINE = {
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGSMITH_TRACING": "false",
}


@contextmanager
def served(root, **variables):
    shutil.copytree(STUDIO, root / "studio", ignore=shutil.ignore_patterns(".*"))
    port = free_port()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GLOSSWEAVE_")}
    environment = inherited | OFFLINE | {"GLOSSWEAVE_WORK_DIR": str(root / "work")} | variables
    command = [
        Path(sys.executable).with_name("langgraph"),
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
    ]
    with (root / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=root / "studio", env=environment, stdout=log, stderr=log)
    client = get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
    try:
        deadline = time.monotonic() + 120
        while not _answers(client):
            assert server.poll() is None and time.monotonic() < deadline, (root / "log").read_text()
            time.sleep(0.2)
        yield client
    finally:
        server.kill()
        server.wait()


def _answers(client):
    try:
        return bool(client.assistants.search())
    except Exception:
        return False
