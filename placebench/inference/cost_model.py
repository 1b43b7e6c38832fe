"""What one model's requests are expected to cost, could cost at worst, and did cost."""

import math
from collections.abc import Sequence

import pyarrow as pa

from placebench.config.settings import ModelSettings
from placebench.inference.identity import KeyedRequest
from placebench.journal.messages import RECEIVED
from placebench.journal.records import to_reply
from placebench.journal.segments import Record
from placebench.providers import prices
from placebench.providers.paid_extras import uses_search

_UNKNOWN_REPLY_TOKENS = 300
_COUNTED = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
_BILLED = (*_COUNTED, "reported_usd", "service_tier")
_MOST_REMEMBERED = 100_000


class CostModel:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        # Release 0.1.0 recorded costs without the fees for search.
        self._takes_recorded = model.price is None and not uses_search(model)
        self.has_unknown_fees = prices.has_unknown_fees(model)
        self._known_usd: dict[tuple[object, ...], float] = {}
        self.margin = 1.0
        """Multiplies worst cases, once a host has billed more than what was thought the worst."""

    def input_tokens(self, keyed: KeyedRequest, image_sizes: Sequence[tuple[int, int]]) -> prices.Tokens:
        request = keyed.request
        return prices.estimate_input_tokens(
            self._model, request.prompt, request.system, image_sizes, keyed.schema
        )

    def output_tokens(self, keyed: KeyedRequest) -> int:
        """A typical reply's length, without any reasoning."""
        size = len(keyed.request.typical_reply.encode(errors="replace"))
        return min(math.ceil(size / 4) or _UNKNOWN_REPLY_TOKENS, keyed.max_tokens)

    def worst_usd(self, keyed: KeyedRequest, tokens: prices.Tokens, is_batch: bool) -> float:
        """Before the margin. An unknown price fits under no ceiling."""
        usd = prices.estimate_usd(self._model, tokens.upper, keyed.max_tokens, is_batch, is_upper=True)
        return math.inf if usd is None else usd

    def learn(self, worst_usd: float, cost_usd: float) -> None:
        if 0 < worst_usd < cost_usd:
            self.margin = max(self.margin, 1.1 * cost_usd / worst_usd)

    def cost_usd(self, record: Record) -> float | None:
        return self._paid_usd(record) if record["status"] in RECEIVED else None

    def costs_usd(self, paid: pa.Table) -> list[float | None]:
        """Of records by column. A failed try among them costs what its tokens do."""
        costs = paid["cost_usd"].to_pylist() if self._takes_recorded else self._priced_usd(paid)
        if unknown := [row for row, cost in enumerate(costs) if cost is None]:
            for row, record in zip(unknown, paid.take(unknown).to_pylist(), strict=True):
                costs[row] = self._paid_usd(record)
        return costs

    def _priced_usd(self, paid: pa.Table) -> list[float | None]:
        """All at once, where the token counts and a configured price decide alone; else None."""
        tiers, batched = paid["service_tier"].unique(), paid["batch"].is_valid().unique()
        if not self._model.price or uses_search(self._model) or len(tiers) != 1 or len(batched) != 1:
            return [None] * len(paid)
        usage = prices.Usage(*(paid[name].to_numpy() for name in _COUNTED))
        costs = prices.token_costs_usd(self._model, usage, batched[0].as_py(), tiers[0].as_py())
        return pa.array(costs, from_pandas=True).to_pylist()

    def _paid_usd(self, record: Record) -> float | None:
        """A configured `price` rules, so that a wrong one can be mended. Else the day's price stands."""
        if self._takes_recorded and (recorded := record.get("cost_usd")) is not None:
            return recorded
        is_batch = record.get("batch") is not None
        usage = (*map(record.get, _BILLED), is_batch)
        if (cost_usd := self._known_usd.get(usage)) is None:
            cost_usd = prices.cost_usd(self._model, to_reply(record, record.get("reported_usd")), is_batch)
            # A configured price does not change with the day, and token counts repeat.
            if self._model.price and cost_usd is not None and len(self._known_usd) < _MOST_REMEMBERED:
                self._known_usd[usage] = cost_usd
        return cost_usd

    def without_fees_usd(self, record: Record) -> float | None:
        """All that a ceiling can count of a reply whose fees for search are unknown."""
        is_countable = self.has_unknown_fees and record["status"] in RECEIVED
        return (
            prices.token_cost_usd(self._model, to_reply(record), "batch" in record) if is_countable else None
        )


def image_sizes(pictures: Sequence[bytes]) -> list[tuple[int, int]]:
    if not pictures:
        return []
    from placebench.readers.images import dimensions

    return [dimensions(picture) for picture in pictures]
