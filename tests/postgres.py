"""Starts a PostgreSQL server of its own on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def postgres():
    """Yields its connection string."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    user, port = "nobody" if os.getuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [found, "-D", f"{folder}/data", "-s", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        control("init", "-o", "--username=glossweave --auth=trust --encoding=UTF8 --no-locale --no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        control("start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgresql://glossweave@127.0.0.1:{port}/postgres"
        finally:
            control("stop", "-m", "immediate")
