"""A chat model at an OpenAI-compatible endpoint, and the messages that any chat model gets and gives."""

import json
import re
from time import monotonic
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langgraph.constants import TAG_NOSTREAM
from pydantic import HttpUrl, SecretStr, ValidationError

from glossweave.errors import InputError, Stopped
from glossweave.models.calls import Reply, Request
from glossweave.models.engines import ChatEngine
from glossweave.settings import Settings

_CAP_FIELDS = ("max_completion_tokens", "max_tokens")
_REASONING_ROOM = 4000


class Endpoint:
    """One HTTP client for all the models at the base URL."""

    def __init__(self, settings: Settings) -> None:
        import openai
        from langchain_openai import ChatOpenAI

        key = _header("OPENAI_API_KEY", settings.api_key)
        headers = {name: _header(f"the header {name}", v) for name, v in settings.extra_headers.items()}
        if not key and not settings.base_url:
            raise Stopped("OPENAI_API_KEY is not set: set it, or point --base-url at a local server")
        self.url = (settings.base_url or "https://api.openai.com/v1").strip()
        self.host = _host(self.url)
        self._http = openai.DefaultAsyncHttpxClient()
        self.chat = ChatOpenAI(
            base_url=self.url,
            api_key=SecretStr(key or "none"),
            default_headers=headers,
            http_async_client=self._http,
            timeout=settings.timeout,
            max_retries=0,
            use_responses_api=False,
            disable_streaming=True,
        )

    async def close(self) -> None:
        await self._http.aclose()


def _host(url: str) -> str:
    try:
        if "://" in url and url.isprintable():
            return HttpUrl(url).host or ""
    except ValidationError:
        pass
    # The URL is not shown, since it may hold a password or be a misplaced key.
    raise InputError("the base URL is malformed: it looks like http://localhost:8080/v1")


def _header(name: str, secret: SecretStr | None) -> str:
    """A key read from a file often ends in a line break."""
    value = secret.get_secret_value().strip() if secret else ""
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{name} holds a character that cannot be sent in an HTTP header")
    return value


class EndpointEngine(ChatEngine):
    def __init__(self, name: str, settings: Settings, endpoint: Endpoint) -> None:
        super().__init__(name, settings)
        self._endpoint = endpoint
        self._chat = endpoint.chat.model_copy(update={"model_name": name})
        self._openai = endpoint.host == "api.openai.com"
        modern = self._openai or endpoint.host.endswith(".azure.com")
        given = next((name for name in _CAP_FIELDS if name in settings.extra_body), settings.output_cap_field)
        self._cap_field = given or _CAP_FIELDS[0 if modern else 1]
        self._dropped: set[str] = set()
        self._changed_at = 0.0

    def identity(self, request: Request) -> object:
        return self._endpoint.url, self.name, self._parameters(request)

    def allowance(self, request: Request) -> int:
        parameters = self._parameters(request)
        reasons = parameters.get("reasoning_effort", "none") != "none"
        # The user's own cap is sent as it is, so the budget must allow for it.
        own_caps = (
            cap - request.room for name in _CAP_FIELDS if isinstance(cap := parameters.get(name), int)
        )
        return max([_REASONING_ROOM * reasons, *own_caps])

    def _parameters(self, request: Request) -> dict[str, Any]:
        parameters: dict[str, Any] = {"temperature": temperature_for(self.settings, request)}
        if self.name.startswith("gpt-6"):
            # Reasoning barely helps drafting, and these take a temperature only without it.
            reviewing = request.step == "reflect" and parameters["temperature"] is None
            parameters["reasoning_effort"] = "low" if reviewing else "none"
            if self._openai:  # the implicit cache breakpoint is charged for, and our prompts never hit it
                parameters["prompt_cache_options"] = {"mode": "explicit"}
        return parameters | self.settings.extra_body

    async def send(self, request: Request, cap: int) -> Reply:
        if request.step == "embed":
            return await self._embed(json.loads(request.message))
        body = {self._cap_field: cap} | self._parameters(request)
        body = {
            name: value for name, value in body.items() if value is not None and name not in self._dropped
        }
        return reply_of(await self._chat.ainvoke(*arguments_for(request), extra_body=body))

    async def _embed(self, texts: list[str]) -> Reply:
        answer = await self._chat.root_async_client.embeddings.create(model=self.name, input=texts)
        vectors = [[round(value, 4) for value in item.embedding] for item in answer.data]
        return Reply(json.dumps(vectors), input_tokens=answer.usage.prompt_tokens if answer.usage else 0)

    def drop_parameter(self, complaint: str, sent_at: float) -> bool:
        if sent_at < self._changed_at:
            return True  # another lane met it first
        ours = ["temperature", "reasoning_effort", "prompt_cache_options", self._cap_field]
        named = next(
            (name for name in ours if name not in self._dropped and re.search(rf"\b{name}\b", complaint)),
            None,
        )
        if named is None or named in self.settings.extra_body:
            return False
        if named == self._cap_field:
            other = next(name for name in _CAP_FIELDS if name != named)
            if other in self._dropped and self.settings.max_cost is not None:
                return False  # with no output cap, no cost cap can be kept
            self._cap_field = other
        self._dropped.add(named)
        self._changed_at = monotonic()
        return True


def temperature_for(settings: Settings, request: Request) -> float | None:
    by_step = {"prepass": settings.prepass_temperature, "reflect": settings.reviewer_temperature}
    return by_step.get(request.step, settings.temperature)


def arguments_for(request: Request) -> tuple[list[BaseMessage], RunnableConfig]:
    """The messages and the config of a call. Raw replies have no place in the message stream of a host."""
    messages = [SystemMessage(request.instructions), HumanMessage(request.message)]
    return messages, {"run_name": request.step, "tags": [TAG_NOSTREAM]}


def reply_of(message: BaseMessage | str) -> Reply:
    message = (
        AIMessage(message) if isinstance(message, str) else message
    )  # from a chain that ends in a parser
    metadata = message.response_metadata
    reason = str(
        metadata.get("finish_reason") or metadata.get("stop_reason") or metadata.get("done_reason")
    ).lower()
    refusal = message.additional_kwargs.get("refusal")
    usage: dict[str, Any] = dict(getattr(message, "usage_metadata", None) or {})
    failure: Any = ""
    detail = ""
    if reason in ("length", "max_tokens", "error"):
        failure, detail = "cut", "the reply was cut off"
    elif re.search("filter|safety|prohibited|recitation", reason):
        failure, detail = "filtered", "the provider's content filter blocked it"
    elif refusal or reason == "refusal":
        failure, detail = "refusal", "the model refused"
    read, written = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
    return Reply(
        message.text.encode(errors="ignore").decode(),  # half a surrogate pair could not be stored
        failure,
        detail,
        input_tokens=read,
        cached_tokens=usage.get("input_token_details", {}).get("cache_read", 0),
        # Some providers bill reasoning, yet count it only in the total.
        output_tokens=max(written, usage.get("total_tokens", 0) - read),
        reasoning_tokens=usage.get("output_token_details", {}).get("reasoning", 0),
    )
