"""What a run learns about the room that a model has."""

import math
from dataclasses import replace

from glossweave.models.calls import Reply, Request
from glossweave.text.tokens import count_tokens

_MOST_REASONING = 32_000
_SMALLEST_WINDOW = 900  # fewer reported tokens than this say nothing about a cut prompt
_UNDERCOUNT = 0.85


class Limits:
    def __init__(self, window: int | None) -> None:
        self.cut_at: int | None = None  # the server silently cuts longer prompts
        self._window: float = window or math.inf
        self._guessed_window = math.inf
        self._most_output = math.inf
        self._largest_taken = 0
        self._reasoning = 0
        self._sizes: dict[int, int] = {}  # our count of a prompt, by the server's count

    def fits(self, request: Request) -> bool:
        # `room` is about three times a usual reply.
        return self._left(request) >= request.room // 3 and request.tokens <= (self.cut_at or math.inf)

    def cap(self, request: Request, allowance: int) -> int:
        wanted = request.room + max(allowance, self._reasoning)
        return int(min(wanted, self._left(request), self._most_output))

    def _left(self, request: Request) -> float:
        return min(self._window, max(self._guessed_window, self._largest_taken)) - _prompt_size(request)

    def overflowed(self, request: Request, cap: int, stated_window: int | None) -> bool:
        """True if that taught us the window, so that a smaller cap may be all it takes."""
        size = _prompt_size(request) + cap
        if stated_window and stated_window < size:
            self._window = min(self._window, stated_window)
            return True
        self._guessed_window = min(self._guessed_window, 0.8 * size)
        return False

    def limit_output(self, most: int) -> None:
        self._most_output = min(self._most_output, most)

    def allow_reasoning(self, request: Request, cap: int) -> None:
        self._reasoning = max(self._reasoning, _more_reasoning(request, cap))

    def judge(self, request: Request, reply: Reply, cap: int) -> Reply:
        """The reply, marked if its prompt was cut, or if reasoning used up the room and there is more."""
        if self._was_truncated(request, reply):
            self.cut_at = min(reply.input_tokens, self.cut_at or reply.input_tokens)
            return replace(reply, text="", failure="overflow", detail="the server cut the prompt")
        self._largest_taken = max(self._largest_taken, _prompt_size(request) + cap)
        if reply.failure != "cut" or not _mostly_reasoning(reply, cap):
            return reply
        if self.cap(request, _more_reasoning(request, cap)) > cap:
            return replace(reply, failure="reasoning")
        detail = "the model spent its whole output on reasoning; turn that down in extra_body"
        return replace(reply, detail=detail)

    def _was_truncated(self, request: Request, reply: Reply) -> bool:
        """Many servers only estimate their usage, so a low count alone proves nothing."""
        read, size = reply.input_tokens, request.tokens
        earlier = self._sizes.setdefault(read, size)
        if self.cut_at and size <= self.cut_at and not _UNDERCOUNT < read / size < 1 / _UNDERCOUNT:
            self.cut_at = None if read < size or read == self.cut_at else self.cut_at  # it surely fitted
        if not _SMALLEST_WINDOW <= read < size * _UNDERCOUNT or read < max(self._sizes) * 0.98:
            return False
        levelled_off = abs(earlier - size) > size / 10 and len(self._sizes) > 1
        return levelled_off or _counts_as_we_do(request, reply)


def _prompt_size(request: Request) -> int:
    """With a margin for the server's own tokenizer and chat template."""
    return int(request.tokens * 1.1) + 30


def _counts_as_we_do(request: Request, reply: Reply) -> bool:
    """The reply is a text that both of us saw whole."""
    ours, theirs = count_tokens(reply.text), reply.output_tokens - reply.reasoning_tokens
    quarter = (len(request.instructions) + len(request.message)) / 4
    by_characters = abs(reply.input_tokens - quarter) < quarter / 10
    return 0.95 * ours <= theirs <= 1.4 * ours + 5 and not by_characters


def _more_reasoning(request: Request, cap: int) -> int:
    return min(_MOST_REASONING, 4 * max(cap - request.room, 1000))


def _mostly_reasoning(reply: Reply, cap: int) -> bool:
    text = reply.text.strip()
    answer = text.partition("</think")[2] if text.startswith("<think") else text
    return reply.reasoning_tokens > cap // 2 or 2 * len(answer) <= len(text)
