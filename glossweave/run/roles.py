"""Which model does which step, and which have been given up on."""

import asyncio
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from glossweave.models.calls import Step
from glossweave.models.engines import chats, engine_class
from glossweave.run.work import Stage
from glossweave.settings import Settings

Way = Literal["together", "in small batches", "by sentence"]

# A fruitless request costs a model points and a clean segment earns it four, up to a ceiling.
_PATIENCE, _PER_SEGMENT, _MOST_PATIENCE = 16, 4, 200


class Try(NamedTuple):
    model: str
    way: Way


class Roles:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._chat = next(filter(chats, (settings.model, settings.reviewer_model)), "")
        self._patience: defaultdict[str, int] = defaultdict(lambda: _PATIENCE)
        self.trials: Counter[str] = Counter()
        self.one_trial = asyncio.Lock()
        self.abandoned: dict[str, str] = {}  # with the reason
        ways: list[Way] = ["together", "together", "in small batches", "by sentence"]
        self.tries = [Try(settings.model, way) for way in ways[: engine_class(settings.model).tries]]
        self.tries += [Try(model, way) for model in settings.fallback_models for way in ways[::3]]
        self.revises = any(
            chats(one.model) for one in self.tries
        )  # only a chat model revises a person's text

    def model(self, step: Step) -> str:
        """Empty if the step needs a chat model and there is none."""
        settings = self._settings
        own = {"prepass": settings.prepass_model, "reflect": settings.reviewer_model}
        if name := (own | {"embed": settings.embedding_model}).get(step):
            return name
        fallbacks = (name for name in settings.fallback_models if chats(name) and name not in self.abandoned)
        return next(fallbacks, self._chat) if self._chat in self.abandoned else self._chat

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
        if step == "prepass":  # nothing is at stake yet, and its choices would bind the whole run
            return not self._settings.prepass_model and any(map(chats, drafters - {model}))
        return drafters != {model}

    def score(self, model: str, *, clean_segments: int = 0, failures: int = 0) -> None:
        if clean_segments:
            points = max(self._patience[model], 0) + _PER_SEGMENT * clean_segments
            self._patience[model] = min(points, _MOST_PATIENCE)
        else:
            self._patience[model] -= failures

    def doubts(self, model: str) -> bool:
        return self._patience[model] <= 0 and model not in self.abandoned

    def trust_again(self, model: str) -> None:
        """Give a model that passed its trial twice the patience that it had."""
        self.trials[model] += 1
        self._patience[model] = _PATIENCE * 2 ** self.trials[model]
