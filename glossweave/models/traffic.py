"""When a request may go out: one limit for all the runs of a graph, tighter while the provider throttles."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic

from glossweave.models.account import Account
from glossweave.settings import Settings

_MINUTE = 60.0
_CALLS_PER_SLOT_BEFORE_WIDENING = 2

# How much work stands behind the caller's request. Serving the most first lets lanes finish together.
urgency: ContextVar[float] = ContextVar("urgency", default=float("inf"))


@dataclass(eq=False)
class _Waiter:
    account: Account
    urgency: float = field(default_factory=urgency.get)
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    alarm: asyncio.Event = field(default_factory=asyncio.Event)


class Traffic:
    """Any thread and event loop may use it. Accounts take turns, so a book does not hold up a sentence."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.successes = 0
        self._lock = threading.Lock()
        self._limit = settings.concurrency
        self._busy = self._served = self._clean_calls = 0
        self._paused_until = 0.0
        self._last_minute: deque[tuple[float, int]] = deque()
        self._waiting: list[_Waiter] = []

    @asynccontextmanager
    async def slot(self, account: Account, tokens: int = 0) -> AsyncIterator[None]:
        waiter = _Waiter(account)
        with self._lock:
            self._waiting.append(waiter)
        try:
            while (wait := self._take_slot(waiter, tokens)) > 0:
                await account.sleep(wait, waiter.alarm)
        finally:
            with self._lock:
                self._waiting.remove(waiter)
                self._wake_next()
        try:
            yield
        finally:
            with self._lock:
                self._busy -= 1
                self._wake_next()

    def throttled(self, delay: float) -> None:
        with self._lock:
            if self._paused_until < monotonic():  # one burst of refusals narrows it once
                self._limit = max(1, self._limit // 2)
            self._paused_until = max(self._paused_until, monotonic() + delay)
            self._clean_calls = 0

    def succeeded(self) -> None:
        with self._lock:
            self.successes += 1
            self._clean_calls += 1
            if self._clean_calls >= self._limit * _CALLS_PER_SLOT_BEFORE_WIDENING:
                self._limit, self._clean_calls = min(self._limit + 1, self._settings.concurrency), 0

    def _take_slot(self, waiter: _Waiter, tokens: int) -> float:
        """Take a slot and return 0, or return the seconds to wait at most before trying again."""
        waiter.account.require_running()
        with self._lock:
            if self._busy >= self._limit or self._next() is not waiter:
                return _MINUTE
            if (wait := self._pause(tokens)) > 0:
                return wait
            self._busy += 1
            waiter.account.last_served = self._served = self._served + 1
            self._last_minute.append((monotonic(), tokens))
            return 0

    def _pause(self, tokens: int) -> float:
        now = monotonic()
        while self._last_minute and self._last_minute[0][0] <= now - _MINUTE:
            self._last_minute.popleft()
        requests, budget = self._settings.requests_per_minute, self._settings.tokens_per_minute
        if self._last_minute and (
            (requests and len(self._last_minute) >= requests)
            or (budget and sum(sent for _, sent in self._last_minute) + tokens > budget)
        ):
            return self._last_minute[0][0] + _MINUTE - now
        return self._paused_until - now

    def _next(self) -> _Waiter:
        return min(self._waiting, key=lambda waiter: (waiter.account.last_served, -waiter.urgency))

    def _wake_next(self) -> None:
        if self._waiting and self._busy < self._limit:
            waiter = self._next()
            with suppress(RuntimeError):  # its loop has just closed
                waiter.loop.call_soon_threadsafe(waiter.alarm.set)
