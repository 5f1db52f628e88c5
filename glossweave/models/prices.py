"""What a model costs and how much it reads: from the user, else from genai-prices."""

from typing import TYPE_CHECKING

from glossweave.settings import Settings

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def cost(
    model: str, settings: Settings, input_tokens: int, output_tokens: int, cached: int = 0
) -> float | None:
    if settings.input_price is not None and settings.output_price is not None:
        return (input_tokens * settings.input_price + output_tokens * settings.output_price) / 1e6
    listed = _listed(model, settings, input_tokens, output_tokens, min(cached, input_tokens))
    return float(listed.total_price) if listed else None


def context_window(model: str, settings: Settings) -> int | None:
    if settings.context_window:
        return settings.context_window
    listed = _listed(model, settings, 0, 0, 0)
    return listed.model.context_window if listed else None


def _listed(
    model: str, settings: Settings, read: int, written: int, cached: int
) -> "PriceCalculation | None":
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=read, output_tokens=written, cache_read_tokens=cached or None)
    for endpoint in dict.fromkeys((settings.base_url, None)):
        try:
            return calc_price(usage, model.strip(), provider_api_url=endpoint)
        except LookupError:
            continue
    return None
