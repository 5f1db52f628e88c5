"""Which model does which step, and which have been given up on."""

import asyncio
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from glossweave.models.calls import BUILT_IN, Step
from glossweave.settings import Settings
from glossweave.store.records import Stage

Way = Literal["together", "in small batches", "by sentence"]

# A fruitless request costs a model points and a clean segment earns it four, up to a ceiling.
_PATIENCE, _PER_SEGMENT, _MOST_PATIENCE = 16, 4, 200


class Try(NamedTuple):
    model: str
    way: Way


class Roles:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        chat_models = (name for name in (settings.model, settings.reviewer_model) if name not in BUILT_IN)
        self._chat = next(chat_models, "")
        self._patience: defaultdict[str, int] = defaultdict(lambda: _PATIENCE)
        self.trials: Counter[str] = Counter()
        self.one_trial = asyncio.Lock()
        self.abandoned: dict[str, str] = {}  # with the reason
        ways: list[Way] = ["together", "together", "in small batches", "by sentence"]
        self.tries = [
            Try(settings.model, way) for way in ways[: {"pseudo": 1, "local": 3}.get(settings.model)]
        ]
        self.tries += [Try(model, way) for model in settings.fallback_models for way in ways[::3]]

    def model(self, step: Step) -> str:
        """Empty if the step needs a chat model and there is none."""
        settings = self._settings
        own = {"prepass": settings.prepass_model, "reflect": settings.reviewer_model}
        if name := (own | {"embed": settings.embedding_model}).get(step):
            return name
        heirs = (name for name in settings.fallback_models if name not in (*self.abandoned, *BUILT_IN))
        return next(heirs, self._chat) if self._chat in self.abandoned else self._chat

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

    def can_do_without(self, model: str, step: Step) -> bool:
        drafters = {one.model for one in self.tries} - self.abandoned.keys()
        if step == "prepass":  # nothing is at stake yet, and its choices would bind the whole job
            return not self._settings.prepass_model and bool(drafters - {model, *BUILT_IN})
        return drafters != {model}

    def score(self, model: str, *, clean_segments: int = 0, failures: int = 0) -> None:
        if clean_segments:
            points = max(self._patience[model], 0) + _PER_SEGMENT * clean_segments
            self._patience[model] = min(points, _MOST_PATIENCE)
        else:
            self._patience[model] -= failures

    def doubts(self, model: str) -> bool:
        return self._patience[model] <= 0 and model not in self.abandoned

    def acquit(self, model: str) -> None:
        self.trials[model] += 1
        self._patience[model] = _PATIENCE * 2 ** self.trials[model]
