"""What a run learns about the room that a model has."""

from collections.abc import Callable
from dataclasses import replace

from glossweave.models.calls import Reply, Request

_MOST_REASONING = 32_000
_SMALLEST_WINDOW = 900  # fewer reported tokens than this say nothing about a cut prompt
_UNDERCOUNT = 0.75
_TRUNCATED = (
    "the server cut prompts to about {} tokens without saying so, so smaller ones were sent;"
    " raise its context length (OLLAMA_CONTEXT_LENGTH for Ollama)"
)


class Limits:
    def __init__(self, window: int | None) -> None:
        self._window = window
        self._too_large: int | None = None  # the smallest prompt plus reply that overflowed
        self._cut_at: int | None = None
        self._counts_differently = False
        self._reasoning = 0

    def fits(self, request: Request) -> bool:
        # `room` is about three times a usual reply.
        if self._window and request.tokens + request.room // 3 > self._window:
            return False
        if self._cut_at and request.tokens > self._cut_at:
            return False
        return self._too_large is None or request.tokens + request.room < self._too_large

    def cap(self, request: Request, allowance: int) -> int:
        cap = request.room + max(allowance, self._reasoning)
        return min(cap, self._window - request.tokens) if self._window else cap

    def overflowed(self, request: Request) -> None:
        size = request.tokens + request.room
        self._too_large = min(size, self._too_large or size)

    def judge(
        self, request: Request, reply: Reply, cap: int, warn: Callable[[str, str], None]
    ) -> Reply | None:
        """The reply, marked if its prompt was cut. None if reasoning used up the room and there is more."""
        if self._was_truncated(request, reply):
            warn("context", _TRUNCATED.format(self._cut_at))
            return replace(reply, text="", failure="overflow", detail="the server cut the prompt")
        thought = (
            reply.reasoning_tokens > cap // 2
            or not reply.text.strip()
            or reply.text.lstrip().startswith("<think>")
        )
        if reply.failure != "cut" or not thought:
            return reply
        self._reasoning = max(self._reasoning, min(_MOST_REASONING, 4 * max(cap - request.room, 1000)))
        if self.cap(request, 0) <= cap:
            return replace(
                reply, detail="the model spent its whole output on reasoning; turn that down in extra_body"
            )
        warn(
            "reasoning",
            "the model ran out of room while reasoning and was given more; extra_body can turn it down",
        )
        return None

    def _was_truncated(self, request: Request, reply: Reply) -> bool:
        if self._counts_differently or not 0 < reply.input_tokens < request.tokens * _UNDERCOUNT:
            return False
        if self._cut_at and request.tokens <= self._cut_at:
            # A prompt that surely fitted is undercounted too.
            self._counts_differently, self._cut_at = True, None
            return False
        if reply.input_tokens < _SMALLEST_WINDOW:
            return False
        self._cut_at = min(reply.input_tokens, self._cut_at or reply.input_tokens)
        return True
