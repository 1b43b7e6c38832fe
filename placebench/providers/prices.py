"""What a reply costs, and how many tokens a request will take. An unknown price is None, never zero."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from placebench.config.settings import ModelSettings
from placebench.journal.messages import Reply
from placebench.providers import capabilities
from placebench.providers.paid_extras import uses_search

BATCH_SHARE = 0.5
CACHE_WRITE_FACTOR = 1.25
"""What OpenAI and Anthropic charge for writing to their caches, against plain input."""
TIER_FACTORS = {"flex": 0.5, "priority": 2.0, "fast": 2.0}
"""A service tier's usual price against the standard one, for where the list does not have it."""


class Tokens(NamedTuple):
    typical: int
    upper: int


class Usage(NamedTuple):
    """`input` includes the other two kinds of input."""

    input: int
    output: int
    cache_reads: int = 0
    cache_writes: int = 0


def cost_usd(model: ModelSettings, reply: Reply, is_batch: bool = False) -> float | None:
    """By the user's `price`, else as the host reported it, else by the bundled list on the day answered."""
    if not uses_search(model):
        return token_cost_usd(model, reply, is_batch)
    if has_unknown_fees(model):  # A host that reports a cost includes its fees.
        return reply.cost_usd
    tokens_usd = token_cost_usd(model, reply, is_batch)
    return (
        reply.cost_usd if reply.input_tokens is None or tokens_usd is None else tokens_usd + _fee_usd(model)
    )


def has_unknown_fees(model: ModelSettings) -> bool:
    """Whether `estimate_usd` leaves out the fees for a host's search."""
    return uses_search(model) and (model.price is None or model.price.search is None)


def _fee_usd(model: ModelSettings) -> float:
    return model.price.search if model.price and model.price.search and uses_search(model) else 0.0


def token_cost_usd(model: ModelSettings, reply: Reply, is_batch: bool = False) -> float | None:
    if _is_free(model):
        return 0.0
    if reply.input_tokens is None or reply.output_tokens is None:
        return reply.cost_usd
    if model.price is None and reply.cost_usd is not None:
        return reply.cost_usd
    reads = min(reply.cached_tokens or 0, reply.input_tokens)
    writes = min(reply.cache_write_tokens or 0, reply.input_tokens - reads)
    usage = Usage(reply.input_tokens, reply.output_tokens, reads, writes)
    return _cost(model, usage, is_batch, reply.answered_at, reply.service_tier)


def token_costs_usd(model: ModelSettings, usage: Usage, is_batch: bool, tier: str | None) -> Any:
    """As `token_cost_usd`, for a model with a `price`. The counts are arrays, with NaN for the unknown."""
    import numpy as np

    reads = np.minimum(np.nan_to_num(usage.cache_reads), usage.input)
    writes = np.minimum(np.nan_to_num(usage.cache_writes), usage.input - reads)
    return _cost(model, usage._replace(cache_reads=reads, cache_writes=writes), is_batch, None, tier)


def estimate_usd(
    model: ModelSettings,
    input_tokens: int,
    output_tokens: int,
    is_batch: bool = False,
    *,
    is_upper: bool = False,
) -> float | None:
    """Today's price of so many tokens. The upper figure allows for a cache and a tier not asked for."""
    fee_usd = _fee_usd(model)
    if _is_free(model):
        return fee_usd
    plain = _cost(model, Usage(input_tokens, output_tokens), is_batch, None)
    if plain is None or not is_upper:
        return None if plain is None else plain + fee_usd
    # At OpenAI, a request that names no tier gets the project's, which may be the dear one.
    is_open = _asked_tier(model) == "auto" and capabilities.is_at(model, "openai.com", "azure.com")
    usage = Usage(input_tokens, output_tokens, 0, input_tokens)
    written = _cost(model, usage, is_batch, None, "priority" if is_open else None)
    return max(plain, written or 0.0) + fee_usd


def _is_free(model: ModelSettings) -> bool:
    if price := model.price:
        return not (price.input or price.output or price.cached_input)
    return capabilities.is_local(model)


def _asked_tier(model: ModelSettings) -> str:
    extra = model.params.get("extra_body")
    params = model.params | extra if isinstance(extra, dict) else model.params
    if params.get("speed") == "fast":
        return "fast"
    return str(params.get("service_tier") or params.get("serviceTier") or "auto").lower()


def _tier_factor(model: ModelSettings, tier: str) -> float:
    # Anthropic's priority tier is capacity that was bought ahead, at no more for each token.
    return 1.0 if (model.provider, tier) == ("anthropic", "priority") else TIER_FACTORS.get(tier, 1.0)


def _cost(
    model: ModelSettings, usage: Usage, is_batch: bool, at: datetime | None, tier: str | None = None
) -> float | None:
    """`tier` is the one that served the request, where that is known."""
    asked = _asked_tier(model)
    tier = tier.lower().removeprefix("on_demand_") if tier else asked
    if price := model.price:
        fresh = usage.input - usage.cache_reads + usage.cache_writes * (CACHE_WRITE_FACTOR - 1)
        cached = usage.cache_reads * (price.input if price.cached_input is None else price.cached_input)
        total = (fresh * price.input + cached + usage.output * price.output) / 1e6
        # The user's price is that of the tier that they ask for.
        return total * (BATCH_SHARE if is_batch else _tier_factor(model, tier) / _tier_factor(model, asked))
    if not capabilities.has_address(model):
        return None
    address = (
        "https://api.together.xyz"
        if capabilities.is_at(model, "together.ai")
        else capabilities.base_url(model)
    )
    if not address.startswith("https://"):  # Nobody's public price; this spares loading the list.
        return None
    if capabilities.is_at(model, "api.openai.com"):
        address = "https://api.openai.com"
    minute = (at or datetime.now(UTC)).replace(second=0, microsecond=0, tzinfo=UTC)
    model_id = model.id.removeprefix("models/")
    return _listed_cost(address, model_id, usage, is_batch, tier, _tier_factor(model, tier), minute)


@lru_cache(maxsize=4096)
def _listed_cost(
    address: str, model_id: str, usage: Usage, is_batch: bool, tier: str, factor: float, at: datetime
) -> float | None:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_reads or None,
        cache_write_tokens=usage.cache_writes or None,
    )

    def priced(**context: str) -> float:
        found = genai_prices.calc_price(
            counts, model_id, provider_api_url=address, genai_request_timestamp=at, price_context=context
        )
        return float(found.total_price)

    try:
        standard = priced()
        # For a model that it has no such rates for, the list gives the standard ones.
        if is_batch:
            return batch if (batch := priced(processing="batch")) < standard else standard * BATCH_SHARE
        if tier in ("auto", "default", "standard", "on_demand"):
            return standard
        listed = priced(service_tier=tier, speed=tier)
        return listed if listed != standard else standard * factor
    except LookupError:
        return None


def estimate_input_tokens(
    model: ModelSettings,
    prompt: str,
    system: str | None = None,
    image_sizes: Sequence[tuple[int, int]] = (),
    schema: Mapping[str, Any] | None = None,
) -> Tokens:
    """Without a tokenizer. Text takes about four bytes a token, and never less than one."""
    text = prompt + (system or "") + (json.dumps(schema) if schema else "")
    size = len(text.encode(errors="replace"))
    pictures = [_image_tokens(model, width, height) for width, height in image_sizes]
    # Hosts add a chat template, and instructions of their own for a schema.
    template = 600 if schema else 100
    return Tokens(
        math.ceil(size / 4) + 8 + sum(picture.typical for picture in pictures),
        size + template + sum(picture.upper for picture in pictures),
    )


def _image_tokens(model: ModelSettings, width: int, height: int) -> Tokens:
    def patches(side: int) -> int:
        return math.ceil(width / side) * math.ceil(height / side)

    name = model.id.lower().rpartition("/")[2]
    if "smolvlm" in name and not model.params.get("do_image_splitting") and model.provider == "transformers":
        return Tokens(70, 100)
    if name.startswith("claude") or model.provider == "anthropic":
        return Tokens(min(patches(28), 4784), math.ceil(patches(28) * 1.1) + 20)
    if name.startswith("gemini") or model.provider == "gemini":
        # A flat rate from Gemini 3, doubled at the highest resolution; 258 a crop before that.
        crop = min(max(int(min(width, height) / 1.5), 256), 768)
        return Tokens(1100, max(2300, 258 * (patches(crop) + 1)))
    if name.startswith(("gpt-", "chatgpt", "o1", "o3", "o4")):
        scale = min(1, 2048 / max(width, height), 768 / min(width, height))
        tiles = math.ceil(width * scale / 512) * math.ceil(height * scale / 512)
        if name.startswith("gpt-4o-mini"):
            return Tokens(2833 + 5667 * tiles, 2900 + 5667 * tiles)
        # Others bill tiles, or 32 px patches times a factor of up to 2.46.
        tiled = 85 + 170 * tiles
        is_tiled = name.startswith(("gpt-4", "o1", "o3")) and not name.startswith(
            ("gpt-4.1-mini", "gpt-4.1-nano")
        )
        typical = tiled if is_tiled else math.ceil(min(patches(32), 2500) * 1.2)
        return Tokens(typical, max(tiled, math.ceil(patches(32) * 2.5)) + 20)
    # Open models range from 64 tokens an image to Llama 3.2's 6,404, or one for each 16 px patch.
    return Tokens(patches(28), max(6500, math.ceil(patches(16) * 1.1)))
