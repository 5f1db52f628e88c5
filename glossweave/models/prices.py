"""What a model costs and how much it reads: from the user, else from genai-prices."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from glossweave.models.calls import Reply
from glossweave.settings import Settings

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

# Such as qwen3:8b: a model that runs on the user's own machine.
OLLAMA_TAG = re.compile(r"[\w./-]+:(?:e?[\dx.]+[bm](?:-[\w.-]+)?|latest)")
_TIERS = {"flex": 0.5, "priority": 2.0, "fast": 2.0}  # of the usual price, where the list has none for them
_CACHE_WRITE = 1.25


def cost(model: str, settings: Settings, used: Reply) -> float | None:
    """USD for a reply's tokens, at the tier that served it. None if the price is unknown."""
    factor = 1 if "groq" in f"{model}{settings.base_url}" else _TIERS.get(used.tier, 1)
    if settings.input_price is not None and settings.output_price is not None:
        read = used.input_tokens + used.cache_write_tokens * (_CACHE_WRITE - 1)
        return factor * (read * settings.input_price + used.output_tokens * settings.output_price) / 1e6
    if _is_local(model):
        return 0
    if not (usual := _listed(model, settings, replace(used, tier=""))):
        return None
    at_tier = _listed(model, settings, used) if used.tier in _TIERS else None
    if at_tier and at_tier.total_price != usual.total_price:
        return float(at_tier.total_price)
    return factor * float(usual.total_price)


def highest_cost(model: str, settings: Settings, read: int, written: int) -> float:
    """The most that a call can cost. A provider may serve any request at priority, and cache its prompt."""
    return (
        cost(
            model,
            settings,
            Reply(input_tokens=read, cache_write_tokens=read, output_tokens=written, tier="priority"),
        )
        or 0
    )


def is_known(model: str, settings: Settings) -> bool:
    return cost(model, settings, Reply()) is not None


def context_window(model: str, settings: Settings) -> int | None:
    if settings.context_window or _is_local(model):
        return settings.context_window
    listed = _listed(model, settings, Reply())
    return listed.model.context_window if listed else None


def _is_local(model: str) -> bool:
    return model.startswith("ollama:") or bool(OLLAMA_TAG.fullmatch(model.strip()))


def _listed(model: str, settings: Settings, used: Reply) -> "PriceCalculation | None":
    from genai_prices import Usage, calc_price

    cached = min(used.cached_tokens, used.input_tokens)
    usage = Usage(
        input_tokens=used.input_tokens,
        output_tokens=used.output_tokens,
        cache_read_tokens=cached or None,
        cache_write_tokens=min(used.cache_write_tokens, used.input_tokens - cached) or None,
    )
    tier = {"service_tier": used.tier} if used.tier else None
    name, bare = model.strip(), re.sub(r"^[a-z_]+:", "", model.strip())
    for reference, endpoint in dict.fromkeys([(name, settings.base_url), (name, None), (bare, None)]):
        try:
            return calc_price(usage, reference, provider_api_url=endpoint, price_context=tier)
        except LookupError:
            continue
    return None
