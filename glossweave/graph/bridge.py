"""Nodes are written once, as coroutines. Synchronous callers reach them through one background loop."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from langchain_core.runnables import RunnableLambda

P = ParamSpec("P")
T = TypeVar("T")

_starting = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if os.getpid() not in _loops:  # a forked child has the loop but not its thread
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="glossweave", daemon=True).start()
        return _loops[os.getpid()]


def serves_a_blocking_caller() -> bool:
    """Whether the running coroutine was reached through this bridge."""
    return asyncio.get_running_loop() is _loops.get(os.getpid())


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        raise


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """The synchronous twin of a coroutine function, named without its leading `a`."""

    @wraps(function)
    def twin(*args: P.args, **kwargs: P.kwargs) -> T:
        return wait_for(function(*args, **kwargs))

    twin.__name__ = twin.__qualname__ = function.__name__.removeprefix("a")
    return twin


@contextmanager
def entered(manager: AbstractAsyncContextManager[T]) -> Iterator[T]:
    value = wait_for(manager.__aenter__())
    try:
        yield value
    except BaseException as error:
        wait_for(manager.__aexit__(type(error), error, error.__traceback__))
        raise
    wait_for(manager.__aexit__(None, None, None))


def both_ways(name: str, node: Callable[[Any], Coroutine[Any, Any, T]]) -> RunnableLambda[Any, T]:
    def wait(state: Any) -> T:
        return wait_for(node(state))

    return RunnableLambda(wait, afunc=node, name=name)
