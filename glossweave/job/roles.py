"""Which model does which step, and which have been given up on."""

from collections import defaultdict
from typing import Literal, NamedTuple

from glossweave.models.calls import BUILT_IN, Step
from glossweave.state.settings import Settings
from glossweave.store.records import Stage

Way = Literal["together", "in small batches", "by sentence"]

# A fruitless request costs a model one point and a clean segment earns it four, up to a ceiling.
_PATIENCE, _PER_SEGMENT, _MOST_PATIENCE = 24, 4, 200


class Try(NamedTuple):
    model: str
    way: Way


class Roles:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        chat_models = (name for name in (settings.model, settings.reviewer_model) if name not in BUILT_IN)
        self._chat = next(chat_models, "")
        self._patience: defaultdict[str, int] = defaultdict(lambda: _PATIENCE + 4 * settings.concurrency)
        self.abandoned: set[str] = set()
        ways: list[Way] = ["together", "together", "in small batches", "by sentence"]
        self.tries = [
            Try(settings.model, way) for way in ways[: {"pseudo": 1, "local": 3}.get(settings.model)]
        ]
        self.tries += [Try(model, way) for model in settings.fallback_models for way in ways[::3]]

    def model(self, step: Step) -> str:
        """Empty if the step needs a chat model and there is none."""
        settings = self._settings
        own = {"prepass": settings.prepass_model, "reflect": settings.reviewer_model}
        return settings.embedding_model if step == "embed" else own.get(step) or self._chat

    @property
    def final_stage(self) -> Stage:
        if self._settings.quality == "fast" or not self._chat:
            return "draft"
        return "polished" if self._settings.quality == "best" else "reviewed"

    def next_try(self, first: int) -> int | None:
        usable = (n for n in range(first, len(self.tries)) if self.tries[n].model not in self.abandoned)
        return next(usable, None)

    def last_try(self, model: str) -> int:
        return max(number for number, one in enumerate(self.tries) if one.model == model)

    def score(self, model: str, *, clean_segments: int, fruitless_requests: int) -> None:
        points = self._patience[model] + _PER_SEGMENT * clean_segments - fruitless_requests
        self._patience[model] = min(points, _MOST_PATIENCE + 4 * self._settings.concurrency)
        if points <= 0:
            self.abandoned.add(model)
