"""Runs a function in another process, with bounded time and memory.

PDFium and qpdf are native code. A damaged file can crash them, or make them take all the memory there is.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import TypeVar

from glossweave.errors import InputError

MAX_MEMORY = 2_000_000_000
MAX_SECONDS = 30  # of CPU time, for each step

_ONE_AT_A_TIME = Lock()
_TOO_COSTLY = (
    f"a damaged PDF, or one that needs more than {MAX_MEMORY // 10**9} GB of memory"
    f" or {MAX_SECONDS} seconds for a page"
)

Result = TypeVar("Result")


def call(function: Callable[[bytes], Result], data: bytes) -> Result:
    """The process is kept for the next call, unless this one did not come to an end."""
    with _ONE_AT_A_TIME:
        if _process(os.getpid()).poll() is not None:
            _process.cache_clear()
        process = _process(os.getpid())
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, data), process.stdin)
            process.stdin.flush()
            outcome: Result | Exception = pickle.load(process.stdout)
        except BaseException as error:
            _stop(process, os.getpid())
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            outcome = MemoryError()
    if isinstance(outcome, MemoryError):
        raise InputError(_TOO_COSTLY)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def start_step() -> None:
    """In the worker: from now, it is ended after `MAX_SECONDS`."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)


@cache
def _process(owner: int) -> subprocess.Popen[bytes]:
    """Each `owner` has its own, since a forked process must not share its parent's."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
    atexit.register(_stop, process, owner)
    return process


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if owner == os.getpid():
        with suppress(OSError), process:
            process.kill()


def serve() -> None:
    if sys.platform == "linux":
        import resource

        for limit, most in ((resource.RLIMIT_DATA, MAX_MEMORY), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(limit, (most, most))
    sys.setrecursionlimit(10_000)  # pickle follows each frame to the one above it
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        sys.stdout.buffer.write(pickle.dumps(_outcome(*pickle.load(sys.stdin.buffer))))
        sys.stdout.buffer.flush()


def _outcome(function: Callable[[bytes], object], data: bytes) -> object:
    start_step()
    try:
        return function(data)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error
