"""The one way to a chat model: journal, slots, budget and the only retry layer."""

import asyncio
import math
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic
from typing import Protocol
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from glossweave.digests import digest
from glossweave.errors import GlossweaveError, InputError, Stopped
from glossweave.models import prices
from glossweave.models.calls import BUILT_IN, Engine, Reply, Request
from glossweave.models.chat import Endpoint, EndpointEngine, LangChainEngine
from glossweave.models.failures import LONGEST_WAIT, Failure, classify
from glossweave.models.limits import Limits
from glossweave.models.traffic import Traffic
from glossweave.settings import Settings
from glossweave.state.results import Spending
from glossweave.text.tokens import count_tokens

_THROTTLED_TRIES = 12
_CHAT_TEMPLATE = 50  # tokens
_TRUNCATED = (
    "the server cut prompts to about {} tokens without saying so, so smaller ones were sent;"
    " raise its context length (OLLAMA_CONTEXT_LENGTH for Ollama)"
)
_REASONED = "the model ran out of room while reasoning and was given more; extra_body can turn it down"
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

    async def keep_outlay(self) -> None: ...

    def warn(self, check: str, message: str) -> None: ...


@dataclass
class _Model:
    engine: Engine
    limits: Limits

    def cap(self, request: Request) -> int:
        return self.limits.cap(request, self.engine.allowance(request))

    def adapt(self, request: Request, cap: int, failure: Failure, sent_at: float) -> bool:
        """Learns from a refused request. True if the same prompt may now go through."""
        if failure.kind == "overflow":
            return self.limits.overflowed(request, cap, failure.window)
        if failure.kind != "rejected":
            return False
        if most := failure.most_output(cap):
            self.limits.limit_output(most)
            return True
        return self.engine.drop_parameter(failure.body, sent_at)


class Gateway:
    """It belongs to one event loop. Jobs that share it share its slots and its budget."""

    translates = True  # False where replies only imitate a translation, and their meaning is not checked

    def __init__(self, settings: Settings, own_models: Mapping[str, BaseChatModel]) -> None:
        self.settings = settings
        self.traffic = Traffic(settings)
        self.run = uuid4().hex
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
        settings = self.settings
        prices.cost(name, settings, 1, 1)  # loads the price list, away from the event loop
        if settings.max_cost is not None:
            embedder = settings.embedding_model if settings.retriever == "embedding" else ""
            roles = (name, settings.model, settings.prepass_model, settings.reviewer_model, embedder)
            for model in (*roles, *settings.fallback_models):
                if model not in ("", *BUILT_IN) and prices.cost(model, settings, 1, 1) is None:
                    raise InputError(
                        f"a cost cap needs the price of {model}: set input_price and output_price"
                    )
        return _Model(self.engine(name), Limits(settings.context_window))

    def engine(self, name: str) -> Engine:
        if name in self._own_models:
            return LangChainEngine(name, self._own_models[name], self.settings)
        self._endpoint = self._endpoint or Endpoint(self.settings)
        return EndpointEngine(name, self._endpoint, self.settings)

    async def ask(self, name: str, request: Request, journal: Journal) -> Reply:
        """What went wrong with this one request is in the reply; what ends the run is raised."""
        model = await self.open(name)
        key = digest(model.engine.identity(request), request.instructions, request.message, request.attempt)
        while True:
            cap = model.cap(request)
            reply = await journal.find_reply(key) or await self._persist(model, request, key, journal)
            if model.limits.cut_at:
                journal.warn("context", _TRUNCATED.format(model.limits.cut_at))
            if reply.failure != "reasoning":
                return reply
            journal.warn("reasoning", _REASONED)
            model.limits.allow_reasoning(request, cap)
            key = digest(key)

    async def _persist(self, model: _Model, request: Request, key: str, journal: Journal) -> Reply:
        errors = throttles = 0
        while model.limits.fits(request):
            sent_at, successes, cap = monotonic(), self.traffic.successes, model.cap(request)
            try:
                failure = await self._try(model, request, cap, key, journal)
            except GlossweaveError as error:  # such as a full disk, where no further reply could be kept
                raise self.traffic.stop(error) from None
            if isinstance(failure, Reply):
                return failure
            # A call that timed out was slow and may be billed, so it is soon split instead.
            most_errors = min(self.settings.retries, 1 if failure.timed_out or request.suspect else math.inf)
            if failure.kind == "throttled":
                throttles = throttles + 1 if self.traffic.successes == successes else 1
                if throttles > _THROTTLED_TRIES:
                    raise Outage(self._describe(model.engine.name, failure))
                self.traffic.throttled(self._delay(failure, min(throttles, 7)))
            elif failure.kind in ("flaky", "unreachable") and errors < most_errors:
                errors += 1
                await self.traffic.back_off(self._delay(failure, errors))
            elif not model.adapt(request, cap, failure, sent_at):
                detail = self._describe(model.engine.name, failure)
                kind = failure.kind
                return Reply("", kind if kind == "overflow" or kind == "filtered" else "provider", detail)
        return Reply(failure="overflow", detail="too long for the model's context window")

    async def _try(
        self, model: _Model, request: Request, cap: int, key: str, journal: Journal
    ) -> Reply | Failure:
        name, settings, traffic = model.engine.name, self.settings, self.traffic
        worst = 0.0
        if settings.max_cost is not None:  # no tokenizer makes more tokens than there are bytes
            most_read = len((request.instructions + request.message).encode()) + _CHAT_TEMPLATE
            worst = prices.cost(name, settings, most_read, cap) or 0
        outcome: Reply | Failure
        async with traffic.slot(request.tokens + cap, worst):
            if worst:
                await journal.keep_outlay()
            try:
                async with asyncio.timeout(settings.timeout):
                    reply = await model.engine.send(request, cap)
            except Exception as error:  # a LangChain model may raise anything
                outcome, spending = classify(error), Spending(retries=1)
                traffic.spent += worst * outcome.timed_out  # it may be billed all the same
                if outcome.kind in ("key", "quota", "model"):
                    traffic.stop(Stopped(self._describe(name, outcome)))
                elif outcome.kind == "throttled":
                    traffic.throttled(self._delay(outcome, 1))  # before this slot goes to another
            else:
                outcome, spending = (
                    model.limits.judge(request, reply, cap),
                    self._spending(name, request, reply),
                )
                traffic.spent += spending.cost or 0
                traffic.succeeded()
            await journal.keep_reply(
                key, request.step, outcome if isinstance(outcome, Reply) else None, spending
            )
        if worst or spending.cost:
            await journal.keep_outlay()
        if traffic.stopped and isinstance(outcome, Failure):
            raise traffic.stopped
        return outcome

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
        delay = failure.delay or self.settings.retry_delay * 2.0 ** (tries - 1)
        return min(max(delay, 0), LONGEST_WAIT) * random.uniform(1, 1.2)

    def _describe(self, name: str, failure: Failure) -> str:
        """One line without secrets: providers echo a wrong key back, whole or in part."""
        message = failure.message
        own = (value for model in self._own_models.values() for value in vars(model).values())
        for secret in (self.settings.api_key, *self.settings.extra_headers.values(), *own):
            if isinstance(secret, SecretStr) and (value := secret.get_secret_value().strip()):
                for part in (value, value.split()[-1]):  # the token of "Bearer token"
                    alone = rf"(?<!\w){re.escape(part)}(?!\w)"
                    message = re.sub(re.escape(part) if len(part) >= 8 else alone, "[secret]", message)
        message = re.sub(r"\bsk-[\w*.-]{4,}|\S*\*{3,}\S*", "[secret]", message[:300])
        return f"{name}: {_CAUSES.get(failure.kind, 'the provider answered with an error')}: {message}"
