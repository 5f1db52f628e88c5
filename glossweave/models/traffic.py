"""When a request may go out: one limit for all lanes, which tightens while the provider throttles."""

import asyncio
from bisect import insort
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from time import monotonic

from glossweave.errors import GlossweaveError, Stopped
from glossweave.settings import Settings

_MINUTE = 60.0
_CALLS_PER_SLOT_BEFORE_WIDENING = 2

# How much work stands behind the caller's request. Serving the most first lets lanes finish together.
urgency: ContextVar[float] = ContextVar("urgency", default=float("inf"))


class Traffic:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.spent_before = 0.0  # by the runs that this one resumes
        self.spent = 0.0
        self.successes = 0
        self.stopped: GlossweaveError | None = None
        self._limit = settings.concurrency
        self._busy = 0
        self._reserved = 0.0
        self._paused_until = 0.0
        self._clean_calls = 0
        self._last_minute: deque[tuple[float, int]] = deque()
        self._waiting: list[tuple[float, asyncio.Event]] = []
        self._halted = asyncio.Event()

    @property
    def outlay(self) -> float:
        """The most that this run will have cost, if it is killed now."""
        return self.spent + self._reserved

    @asynccontextmanager
    async def slot(self, tokens: int = 0, worst_cost: float = 0) -> AsyncIterator[None]:
        """Add the real cost to `spent` before leaving."""
        turn = urgency.get(), asyncio.Event()
        insort(self._waiting, turn, key=lambda waiter: -waiter[0])
        try:
            while (wait := self._wait(tokens, worst_cost) if self._waiting[0] is turn else _MINUTE) > 0:
                turn[1].clear()
                await _until(turn[1], wait)
        finally:
            self._waiting.remove(turn)
            self._wake_next()
        self._busy += 1
        self._reserved += worst_cost
        self._last_minute.append((monotonic(), tokens))
        try:
            yield
        finally:
            self._busy -= 1
            self._reserved = self._reserved - worst_cost if self._busy else 0.0
            self._wake_next()

    def _wake_next(self) -> None:
        if self._waiting:
            self._waiting[0][1].set()

    def _wait(self, tokens: int, worst_cost: float) -> float:
        settings, now = self._settings, monotonic()
        spent = self.spent_before + self.outlay
        over_budget = settings.max_cost is not None and spent + worst_cost > settings.max_cost
        if over_budget and not self._busy:
            self.stop(
                Stopped(
                    f"the cost cap of ${settings.max_cost:g} is reached (${spent:.4f} spent, and the"
                    f" next call could cost ${worst_cost:.4f}); a higher --max-cost resumes"
                )
            )
        if self.stopped:
            raise self.stopped
        if over_budget or self._busy >= self._limit:
            return _MINUTE
        while self._last_minute and self._last_minute[0][0] <= now - _MINUTE:
            self._last_minute.popleft()
        requests, budget = settings.requests_per_minute, settings.tokens_per_minute
        if self._last_minute and (
            (requests and len(self._last_minute) >= requests)
            or (budget and sum(sent for _, sent in self._last_minute) + tokens > budget)
        ):
            return self._last_minute[0][0] + _MINUTE - now
        return self._paused_until - now

    def throttled(self, delay: float) -> None:
        if self._paused_until < monotonic():  # one burst of refusals narrows it once
            self._limit = max(1, self._limit // 2)
        self._paused_until = max(self._paused_until, monotonic() + delay)
        self._clean_calls = 0

    def succeeded(self) -> None:
        self.successes += 1
        self._clean_calls += 1
        if self._clean_calls >= self._limit * _CALLS_PER_SLOT_BEFORE_WIDENING:
            self._limit, self._clean_calls = min(self._limit + 1, self._settings.concurrency), 0

    def stop(self, reason: GlossweaveError) -> GlossweaveError:
        """Calls in flight finish; no other starts. The first reason stands."""
        self.stopped = self.stopped or reason
        self._wake_next()
        self._halted.set()
        return self.stopped

    async def back_off(self, seconds: float) -> None:
        await _until(self._halted, seconds)


async def _until(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
