"""Worker processes that share a real PostgreSQL and no disk. They run examples/worker.py."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.postgres import PostgresStore

from glossweave import build_graph, forget
from tests.documents import paragraphs
from tests.postgres import postgres
from tests.runs import drafted, repeats
from tests.standin import is_translation

WORKER = Path(__file__).parent.parent / "examples/worker.py"
SOURCE = paragraphs(60)


@pytest.fixture(scope="module")
def database():
    with postgres() as url:
        yield url


def count(database, namespaces):
    with psycopg.connect(database) as connection:
        return connection.execute("select count(*) from store where prefix like %s", [namespaces]).fetchone()[
            0
        ]


def test_one_worker_pauses_another_is_killed_and_a_third_finishes(server, database, tmp_path):
    def worker(action, given=""):
        (disk := tmp_path / action).mkdir()
        own_disk = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR"), str(disk))
        settings = {"DATABASE_URL": database, "GLOSSWEAVE_CHUNK_TOKENS": "200", "GLOSSWEAVE_CONCURRENCY": "3"}
        process = subprocess.Popen(
            [sys.executable, WORKER, "book", action],
            cwd=disk,
            env=os.environ | own_disk | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        with process.stdin:
            process.stdin.write(given.encode())
        return process

    def outcome(process):
        with process:
            return json.load(process.stdout)

    assert "Marlow" in str(outcome(worker("start", "\n\n".join(SOURCE)))["terms"])
    last, reached, killed = len(server.calls) + 25, threading.Event(), threading.Event()

    def hold(call):
        if call.number > last:
            reached.set()
            killed.wait(120)

    server.on_request = hold
    with worker("answer", '{"Marlow": "Marloff"}') as doomed:
        while doomed.poll() is None and not (reached.is_set() and count(database, "%.calls") == last):
            killed.wait(0.05)  # until it has taken in every reply that it was given
        doomed.kill()
    killed.set()
    assert doomed.returncode == -signal.SIGKILL and 0 < len(drafted(server.calls)) < len(SOURCE)

    result = outcome(worker("resume"))
    output = result["translation"].split("\n\n")
    assert all(
        is_translation(*pair, terms={"Marlow": "Marloff"}) for pair in zip(SOURCE, output, strict=True)
    )
    answered = [call for call in server.calls if call.sent]
    assert (repeats(answered), sorted(drafted(answered))) == (0, sorted(SOURCE))
    assert result["usage"]["calls"] == len(answered)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_blocking_host_reuses_and_deletes_a_tenants_work(server, database):
    with PostgresSaver.from_conn_string(database) as saver, PostgresStore.from_conn_string(database) as store:
        saver.setup()
        store.setup()
        others = count(database, "glossweave%")
        graph = build_graph(checkpointer=saver, store=store, scope="tenant", chunk_tokens=200)
        given = {"text": "\n\n".join(SOURCE[:20]), "target_language": "de"}
        first, second = (graph.invoke(given, {"configurable": {"thread_id": id}}) for id in "12")
        assert (second["translation"], second["usage"]["calls"]) == (first["translation"], 0)
        assert count(database, "glossweave%") > others
        assert (forget("tenant", store=store), count(database, "glossweave%")) == (2, others)
