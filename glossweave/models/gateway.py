"""The one way to a chat model: journal, slots, budget and the only retry layer."""

import asyncio
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol

from langchain_core.language_models import BaseChatModel

from glossweave.digests import digest
from glossweave.errors import InputError, Stopped
from glossweave.models import prices
from glossweave.models.calls import Engine, Reply, Request
from glossweave.models.chat import Endpoint, EndpointEngine, LangChainEngine
from glossweave.models.failures import Failure, classify
from glossweave.models.limits import Limits
from glossweave.models.traffic import Traffic
from glossweave.state.results import Spending
from glossweave.state.settings import Settings
from glossweave.tokens import count_tokens

_THROTTLED_TRIES = 12
_TOKENIZER_MARGIN = 1.5  # another tokenizer may count the same prompt this much higher
_CAUSES = {
    "key": "the provider rejected the key",
    "quota": "the provider's quota or credit is spent",
    "model": "the provider does not know this model or address",
    "throttled": "the provider keeps throttling",
    "unreachable": "the provider cannot be reached",
}


class Outage(Stopped):
    """One model does not answer; another at the same endpoint still may."""


class Journal(Protocol):
    async def find_reply(self, key: str) -> Reply | None: ...

    async def keep_reply(self, key: str, step: str, reply: Reply | None, spending: Spending) -> None: ...

    def warn(self, check: str, message: str) -> None: ...


@dataclass
class _Model:
    engine: Engine
    limits: Limits


class Gateway:
    """It belongs to one event loop. Jobs that share it share its slots and its budget."""

    translates = True  # False where replies only imitate a translation, and their meaning is not checked

    def __init__(self, settings: Settings, own_models: Mapping[str, BaseChatModel]) -> None:
        self.settings = settings
        self.traffic = Traffic(settings)
        self._own_models = own_models
        self._models: dict[str, _Model] = {}
        self._endpoint: Endpoint | None = None
        self._opening = asyncio.Lock()

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()

    async def open(self, name: str) -> _Model:
        async with self._opening:
            if name not in self._models:
                self._models[name] = await asyncio.to_thread(self._open, name)
        return self._models[name]

    def _open(self, name: str) -> _Model:
        # This also loads the price list, away from the event loop.
        if prices.cost(name, self.settings, 1, 1) is None and self.settings.max_cost is not None:
            raise InputError(f"a cost cap needs the price of {name}: set input_price and output_price")
        return _Model(self.engine(name), Limits(self.settings.context_window))

    def engine(self, name: str) -> Engine:
        if name in self._own_models:
            return LangChainEngine(name, self._own_models[name], self.settings)
        self._endpoint = self._endpoint or Endpoint(self.settings)
        return EndpointEngine(name, self._endpoint, self.settings)

    async def ask(self, name: str, request: Request, journal: Journal) -> Reply:
        """What went wrong with this one request is in the reply; what ends the run is raised."""
        model = await self.open(name)
        key = digest(model.engine.identity(request), request.instructions, request.message, request.attempt)
        if reply := await journal.find_reply(key):
            return reply
        errors = throttles = 0
        while True:
            if not model.limits.fits(request):
                return Reply(failure="overflow", detail="too long for the model's context window")
            sent_at = monotonic()
            outcome = await self._try(model, request, key, journal)
            if isinstance(outcome, Reply):
                return outcome
            if outcome is None or (
                outcome.kind == "rejected" and model.engine.drop_parameter(outcome.body, sent_at)
            ):
                continue
            if outcome.kind == "throttled" and throttles < _THROTTLED_TRIES:
                throttles += 1
                self.traffic.throttled(self._delay(outcome, min(throttles, 7)))
            elif outcome.kind in ("flaky", "unreachable") and errors < self.settings.retries:
                errors += 1
                await self.traffic.back_off(self._delay(outcome, errors))
            else:
                return self._give_up(model, request, outcome)

    async def _try(
        self, model: _Model, request: Request, key: str, journal: Journal
    ) -> Reply | Failure | None:
        """None asks for another try, now that the model has more room to reason."""
        name, settings = model.engine.name, self.settings
        cap = model.limits.cap(request, model.engine.allowance(request))
        worst = 0.0
        if settings.max_cost is not None:
            worst = prices.cost(name, settings, int(request.tokens * _TOKENIZER_MARGIN) + 20, cap) or 0
        async with self.traffic.slot(request.tokens + cap, worst):
            try:
                async with asyncio.timeout(settings.timeout):
                    reply = await model.engine.send(request, cap)
            except Exception as error:  # a LangChain model may raise anything
                failure = classify(error)
                if failure.kind in ("key", "quota", "model"):
                    raise self.traffic.stop(Stopped(self._describe(name, failure))) from None
                if failure.kind == "flaky" and not failure.body:
                    self.traffic.spent += worst  # it timed out, and may be billed all the same
                await journal.keep_reply(key, request.step, None, Spending(retries=1))
                return failure
            spending = self._spending(name, request, reply)
            self.traffic.spent += spending.cost or 0
            self.traffic.succeeded()
            judged = model.limits.judge(request, reply, cap, journal.warn)
            await journal.keep_reply(key, request.step, judged, spending)
            return judged

    def _spending(self, name: str, request: Request, reply: Reply) -> Spending:
        read, written = reply.input_tokens or request.tokens, reply.output_tokens
        if not reply.input_tokens and request.step != "embed":
            written = count_tokens(reply.text)
        return Spending(
            calls=1,
            input_tokens=read,
            output_tokens=written,
            reasoning_tokens=reply.reasoning_tokens,
            cost=prices.cost(name, self.settings, read, written, reply.cached_tokens),
        )

    def _delay(self, failure: Failure, tries: int) -> float:
        return max(failure.delay or self.settings.retry_delay * 2.0 ** (tries - 1), 0) * random.uniform(
            1, 1.2
        )

    def _give_up(self, model: _Model, request: Request, failure: Failure) -> Reply:
        message = self._describe(model.engine.name, failure)
        if failure.kind in ("throttled", "unreachable"):
            raise Outage(message)
        reply = Reply(failure="provider", detail=message)
        if failure.kind == "overflow":
            model.limits.overflowed(request)
            return replace(reply, failure="overflow")
        return replace(reply, failure="filtered") if failure.kind == "filtered" else reply

    def _describe(self, name: str, failure: Failure) -> str:
        """One line without secrets: providers echo a wrong key back, whole or in part."""
        message = failure.message
        for secret in (self.settings.api_key, *self.settings.extra_headers.values()):
            if secret and len(value := secret.get_secret_value().split()[-1]) >= 6:
                message = message.replace(value, "[secret]")
        message = re.sub(r"\bsk-[\w*.-]{4,}|\S*\*{3,}\S*", "[secret]", message)
        return f"{name}: {_CAUSES.get(failure.kind, 'the provider answered with an error')}: {message[:300]}"
