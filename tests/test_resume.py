"""Kills, interruptions, rivals and full disks lose nothing that was paid for."""

import asyncio
import os
import random
import resource
import signal
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from glossweave import build_graph
from glossweave.errors import Stopped
from tests import children, documents
from tests.runs import Book, drafted, repeats

LANES = ("--set", "chunk_tokens=150", "--concurrency", 3)


def journalled(folder):
    with closing(sqlite3.connect(folder / ".glossweave/work.sqlite")) as database:
        return database.execute("select count(*) from items where key like '%/calls/%'").fetchone()[0]


def run_until_killed(book, server, folder, calls):
    """Kills the run once it has sent that many more calls, and has taken in every reply it was given."""
    last, reached, killed = len(server.calls) + calls, threading.Event(), threading.Event()

    def hold(call):
        if call.number >= last:
            reached.set()
            killed.wait()

    before = (journalled(folder) if server.calls else 0) - len(server.calls)
    server.on_request, child = hold, children.start(book.command)
    while child.is_alive() and not (reached.wait(0.01) and journalled(folder) >= before + last - 1):
        time.sleep(0.005)
    child.kill()
    code = children.exit_code(child)
    killed.set()
    server.on_request = None
    while not all(call.ended for call in server.calls):
        time.sleep(0.005)
    return code


def test_after_a_kill_the_same_command_resumes_from_its_checkpoint(cli, server, folder):
    book = Book(cli, documents.paragraphs(24), *LANES)
    assert run_until_killed(book, server, folder, 14) == -signal.SIGKILL
    assert not (folder / "book.de.txt").exists()
    (checkpoints,) = (folder / ".glossweave").glob("checkpoints-*.sqlite")
    with closing(sqlite3.connect(checkpoints)) as database:
        assert database.execute(
            "select count(*) from checkpoints where checkpoint_ns like 'lane%'"
        ).fetchone()[0]
    with closing(sqlite3.connect(folder / ".glossweave/work.sqlite")) as database:
        plan = "select key, value from items where key like '%/chunks'"
        planned = database.execute(plan).fetchall()
        assert book.translate("--concurrency", 8).code == 0 and book.wrong() == []
        assert database.execute(plan).fetchall() == planned != []  # it did not start over
    assert repeats(server.calls) == 0
    assert sorted(drafted(call for call in server.calls if call.sent)) == sorted(book.paragraphs)
    assert not checkpoints.exists()


SPOILERS = ["cut", "dropped", "shortened", "echoed", "refused", "refused_inside", "looped", "filtered"]
SPOILERS += ["invented_id", "reasoning_only", "chatter", "rate_limit", "server_error", "null_choices"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("KILL_SEEDS", 3))))
def test_random_faults_and_random_kills(cli, server, folder, seed):
    rng, paragraphs = random.Random(seed), documents.paragraphs(24, seed)
    server.drift, server.retry_after, hopeless = True, 0.002, []
    for place in rng.sample(range(len(paragraphs)), 6):
        paragraphs[place] += f" The keeper found barrel {700 + place} behind the mill."
        kind = rng.choice(SPOILERS)
        times = rng.choice([1, 2, None] if kind != "rate_limit" else [1, 2])
        server.fail(kind, when=f"barrel {700 + place}", times=times, step=rng.choice([..., ..., None]))
        hopeless += [place] * (times is None and kind != "chatter")
    book = Book(cli, paragraphs, *LANES, "--quality", rng.choice(["fast", "standard", "best"]))
    for _ in range(3):
        if run_until_killed(book, server, folder, rng.randint(1, 12)) != -signal.SIGKILL:
            break
    paid = {call.prompt for call in server.calls if call.sent and call.reply is not None and not call.fault}
    assert repeats(server.calls) == 0
    run = book.translate()
    wrong = book.wrong()
    assert run.code == (3 if wrong else 0) and set(wrong) <= set(hopeless)
    for place in wrong:
        assert book.output()[place] == paragraphs[place] and f"gap: book.txt:{2 * place + 1}:" in run.err
    assert repeats(call for call in server.calls if call.prompt in paid) == 0


def hold_calls(server, count, then):
    """Runs `then` while that many drafts are in flight, and answers them only some time later."""
    held, released = [], threading.Event()

    def hold(call):
        if call.step == "translate" and not released.is_set():
            held.append(call)
            if len(held) == count and held[-1] is call:
                threading.Timer(0.7, released.set).start()
                if then(call):
                    return
            released.wait(30)

    server.on_request = hold
    return held


def test_ctrl_c_lets_the_calls_in_flight_finish(cli, server):
    book = Book(cli, documents.paragraphs(24), *LANES)
    held = hold_calls(server, 3, lambda call: os.kill(child.pid, signal.SIGINT))
    child = children.start(book.command)
    assert children.exit_code(child) == 130
    assert server.calls[-3:] == sorted(held, key=lambda call: call.number) and all(call.sent for call in held)
    assert book.translate().code == 0 and book.wrong() == []
    assert sorted(drafted(server.calls)) == sorted(book.paragraphs)


def test_a_second_ctrl_c_stops_at_once(cli, server):
    book = Book(cli, documents.paragraphs(3))
    server.fail("stall")
    child = children.start(book.command)
    while child.is_alive():
        if server.calls:
            os.kill(child.pid, signal.SIGINT)
        child.join(0.1)
    assert child.exitcode == 130 and book.translate().code == 0


@pytest.mark.parametrize("way", ["command line", "invoke", "ainvoke"])
def test_a_stop_in_one_lane_loses_no_call_in_another(cli, server, way):
    book = Book(cli, documents.paragraphs(24), *LANES)
    graph = build_graph(chunk_tokens=150, concurrency=3)
    given = {"text": "\n\n".join(book.paragraphs), "target_language": "de"}

    def completes():
        if way == "command line":
            return book.translate().code == 0
        try:
            return (graph.invoke(given) if way == "invoke" else asyncio.run(graph.ainvoke(given)))["complete"]
        except Stopped:
            return False

    held = hold_calls(server, 3, lambda call: server.fail("insufficient_quota", when=call.sources[0]))
    assert not completes() and all(call.sent for call in held)
    assert completes()
    assert sorted(drafted(call for call in server.calls if call.reply)) == sorted(book.paragraphs)


def test_two_runs_at_once_pay_once(cli, server):
    book = Book(cli, documents.paragraphs(12), *LANES)
    french = [{"de": "fr"}.get(argument, argument) for argument in book.command]
    rivals = [children.start(command) for command in (book.command, book.command, french)]
    assert [children.exit_code(child) for child in rivals] == [0, 0, 0]
    assert book.wrong("de") == book.wrong("fr") == []
    assert sorted(drafted(server.calls)) == sorted(book.paragraphs * 2)
    server.calls.clear()
    assert book.translate("--to", "fr").code == 0 and not server.calls


def test_a_full_disk_corrupts_nothing(cli, server, folder):
    book = Book(cli, documents.paragraphs(12), *LANES)
    usual, codes = resource.getrlimit(resource.RLIMIT_FSIZE), []
    while 0 not in codes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(20_000 * 1.8 ** len(codes)), usual[1]))
        try:
            run = book.translate()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        codes.append(run.code)
        assert run.code == 0 or "work folder" in run.err.splitlines()[-1]
    assert 4 in codes and set(codes) <= {0, 2, 4} and book.wrong() == []
    with closing(sqlite3.connect(folder / ".glossweave/work.sqlite")) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]


def test_a_failed_write_leaves_the_earlier_output_whole(cli, server, folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    earlier = Book(cli, documents.paragraphs(3))
    earlier.translate()
    book = Book(cli, documents.paragraphs(4))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        run = book.translate()
    assert run.code == 4 and "No space left" in run.err
    assert earlier.wrong() == [] and not list(folder.glob("*.tmp"))
    server.calls.clear()
    assert book.translate().code == 0 and book.wrong() == [] and not server.calls
