"""A run's budget, and whether it may go on. The languages of one command share an account."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from glossweave.errors import GlossweaveError, Stopped


class Account:
    """It belongs to one event loop."""

    def __init__(self, max_cost: float | None) -> None:
        self.id = uuid4().hex
        self.earlier: dict[str, float] = {}  # the cost of each attempt that this one resumes
        self.spent = 0.0
        self.stopped: GlossweaveError | None = None
        self.last_served = 0  # the traffic's count of requests when it last let one of this account's go
        self.keepers: list[Callable[[float], None]] = []  # each stores the cost with one of its runs
        self._keeping = threading.Lock()
        self._max_cost = max_cost
        self._reserved: list[float] = []
        self._sleepers: set[asyncio.Event] = set()
        self._settled = asyncio.Event()

    @property
    def worst_cost(self) -> float:
        """The most that this attempt will have cost, if it is killed now."""
        return self.spent + sum(self._reserved)

    def keep_cost(self) -> None:
        """Store the worst cost with every run, since any of them may be resumed. It blocks."""
        with self._keeping:  # or an older figure could be the last one written
            for keep in self.keepers:
                keep(self.worst_cost)

    @asynccontextmanager
    async def reserve(self, worst: float) -> AsyncIterator[None]:
        """Set aside the most that a call can cost. Add its real cost to `spent` before leaving."""
        cap = self._max_cost
        while cap is not None and (spent := sum(self.earlier.values()) + self.worst_cost) + worst > cap:
            if not self._reserved:
                raise self.stop(
                    Stopped(
                        f"the cost cap of ${cap:g} is reached (${spent:.4f} spent, and the"
                        f" next call could cost ${worst:.4f}); a higher --max-cost resumes"
                    )
                )
            await self._settled.wait()
        self.require_running()
        self._reserved.append(worst)
        try:
            yield
        finally:
            self._reserved.remove(worst)
            self._settled.set()
            self._settled = asyncio.Event()

    def require_running(self) -> None:
        if self.stopped:
            raise self.stopped

    def stop(self, reason: GlossweaveError) -> GlossweaveError:
        """Let the calls in flight finish, and start no other. The first reason stands."""
        self.stopped = self.stopped or reason
        for sleeper in self._sleepers:
            sleeper.set()
        return self.stopped

    async def sleep(self, seconds: float, alarm: asyncio.Event | None = None) -> None:
        """Wait that long, or until the alarm is set or the account is stopped."""
        alarm = alarm or asyncio.Event()
        self._sleepers.add(alarm)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if self.stopped else seconds):
                    await alarm.wait()
        finally:
            self._sleepers.remove(alarm)
            alarm.clear()
