"""The state of one call to `ModelClient.buy`, shared by live and batch requests."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from placebench.config.home import Home
from placebench.errors import PlacebenchError
from placebench.inference.coordination.contract import Coordination, Shortfall
from placebench.inference.cost_model import CostModel, image_sizes
from placebench.inference.health import why_cut
from placebench.inference.identity import KeyedRequest, ModelIdentity
from placebench.inference.learned import Learned
from placebench.inference.spending import Ceiling, Spending
from placebench.journal.batch_store import Batch, BatchStore
from placebench.journal.index import ResponseIndex
from placebench.journal.messages import Reply
from placebench.journal.records import FAILED_TRY, to_record
from placebench.journal.segments import Record
from placebench.journal.writer import ResponseWriter
from placebench.output.formatting import money
from placebench.providers import capabilities
from placebench.providers.base import Call
from placebench.providers.redaction import scrub

POLL_S = 0.05
_CLAIMED_AT_ONCE = 32

T = TypeVar("T")


@dataclass(frozen=True)
class Stop:
    reason: str
    is_fatal: bool
    """Whether this model's other datasets would meet the same."""
    ceiling: Ceiling | None = None
    is_unhealthy: bool = False


@dataclass
class InferenceSession:
    home: Home
    model_name: str
    dataset: str
    identity: ModelIdentity
    index: ResponseIndex
    batches: BatchStore
    cost_model: CostModel
    spending: Spending
    advance: Callable[[int], None]
    learned: Learned
    is_queue_full: bool = False
    """Whether requests are left for a later batch."""
    has_cut_prompts: bool = False
    stop: Stop | None = None
    """Once set, no further request is started."""
    shared: Coordination = field(init=False)
    writer: ResponseWriter = field(init=False)
    _spent_usd: float = 0.0
    _halted: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_halted(self) -> bool:
        """Whether even the requests that were started must send nothing more."""
        return self._halted.is_set()

    @property
    def ceiling_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ceiling.name for ceiling in self.spending.ceilings))

    @cached_property
    def _secrets(self) -> list[str]:
        """A very short key, as local servers take, would be found in ordinary words."""
        return [own for own in capabilities.secrets(self.home, self.identity.settings) if len(own) >= 8]

    def halt(self, reason: str, is_fatal: bool = True) -> None:
        if not self.is_halted:
            self.stop = Stop(reason, is_fatal)
            self._halted.set()

    def halt_for_disk(self, fault: OSError) -> None:
        self.halt(
            f"The lake cannot be written ({fault.strerror or fault}); "
            "make room or mend it, then run again to resume."
        )

    async def sleep(self, seconds: float) -> None:
        """A halt ends the sleep early."""
        if seconds > 0:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._halted.wait()

    def my_batches(self) -> list[Batch]:
        return [batch for batch in self.batches.open_batches() if batch.respondent == self.identity.slug]

    async def work_through(
        self,
        keyed_requests: Collection[KeyedRequest],
        buy: Callable[[AsyncIterator[KeyedRequest]], Awaitable[None]],
    ) -> None:
        """Pass `buy` the requests that this run wins, and wait for those that other runs are buying."""
        # Requests that failed before go last, so that they can never block the rest.
        waiting = sorted(keyed_requests, key=lambda keyed: self.index.has_failed(keyed.key))
        while waiting and not self.stop:
            elsewhere: list[KeyedRequest] = []
            await buy(self._claimed(waiting, elsewhere))
            waiting = elsewhere
            await self.sleep(2 * POLL_S if waiting else 0)

    async def load(self, keyed: KeyedRequest) -> Call:
        return await self._io(lambda: keyed.load(self.home.lake.images))

    def record(
        self, key: str, reply: Reply, batch: Batch | None = None, max_tokens: int | None = None
    ) -> Record:
        """A reply as the journal keeps it: with who paid, from which budgets, and how much."""
        payer = batch or self
        record = to_record(
            key,
            reply,
            self._secrets,
            model=batch.model if batch else self.model_name,
            dataset=payer.dataset,
            **self.identity.fields,
            max_tokens=batch.max_tokens if batch else max_tokens,
            batch=batch and batch.label,
            ceilings=(batch.ceilings if batch else self.ceiling_names) or None,
        )
        if (cost_usd := self.cost_model.cost_usd(record)) is not None:
            record["cost_usd"] = cost_usd
        return record

    def failed_try(self, key: str, billed: Reply, batch: Batch | None = None) -> Record:
        """The record of a try that gave no answer, and that the host may have charged for."""
        record = self.record(key, replace(billed, status="ok"), batch) | {"status": "error"}
        return {FAILED_TRY: record.pop("key"), **record}

    def charge(self, record: Record, worst_usd: float | None) -> float:
        """What a record takes from its budgets: its cost if that is known, else its worst case."""
        if "cost_usd" not in record and worst_usd is not None and math.isfinite(worst_usd):
            record["worst_usd"] = worst_usd
        usd: float = record["cost_usd"] if "cost_usd" in record else record.get("worst_usd", math.nan)
        if "cost_usd" not in record and self.cost_model.has_unknown_fees:
            record.pop("worst_usd", None)  # It is no upper bound.
            usd, self._spent_usd = self.cost_model.without_fees_usd(record) or usd, math.nan
        self._spent_usd += usd
        if "ceilings" not in record or math.isnan(usd):
            return 0.0
        record["charged_usd"] = usd
        return usd

    def unless_cut(self, keyed: KeyedRequest, reply: Reply) -> Reply:
        """A reply to part of a prompt is an error, however good it looks."""

        def estimate_tokens() -> int:
            sizes = image_sizes(keyed.load(self.home.lake.images).images)
            return self.cost_model.input_tokens(keyed, sizes).typical

        why = self.identity.settings.health_check and why_cut(keyed.request, reply, estimate_tokens)
        self.has_cut_prompts |= bool(why)
        return replace(reply, status="error", error=why) if why else reply

    def describe_spend(self) -> str:
        return "cost unknown" if math.isnan(self._spent_usd) else f"{money(self._spent_usd)} spent"

    def describe(self, error: Exception) -> str:
        """An unforeseen error, fit to be stored."""
        if isinstance(error, PlacebenchError):
            return str(error)
        return scrub(
            f"{type(error).__name__}: {error}", *capabilities.secrets(self.home, self.identity.settings)
        )[:300]

    def stop_at_ceiling(self, shortfall: Shortfall, worst_usd: float, max_tokens: int) -> None:
        ceiling = f"The cost ceiling of {_dollars(shortfall.ceiling.usd)}"
        if shortfall.ceiling.usd == 0:
            reason = f"{ceiling} allows no purchase; raise it to buy answers."
        elif worst_usd > shortfall.ceiling.usd:
            reason = (
                f"{ceiling} is below the {_dollars(worst_usd)} that one request to {self.model_name} could "
                f"cost with a reply of {max_tokens:,} tokens; raise it, or lower the model's `max_tokens`."
            )
        else:
            kept = f", {_dollars(shortfall.kept_usd)} set aside for batches" if shortfall.kept_usd else ""
            reason = (
                f"{ceiling} is reached ({_dollars(shortfall.spent_usd)} spent{kept}, and the next request "
                f"could cost {_dollars(worst_usd)}); run again with more to resume."
            )
        self.stop = self.stop or Stop(reason, is_fatal=False, ceiling=shortfall.ceiling)

    async def _claimed(
        self, keyed_requests: list[KeyedRequest], elsewhere: list[KeyedRequest]
    ) -> AsyncIterator[KeyedRequest]:
        rest = iter(keyed_requests)
        # Each claim lists the journal's segments. Claiming more as they multiply keeps that work linear.
        while some := {own.key: own for own in islice(rest, max(_CLAIMED_AT_ONCE, self.index.n_segments))}:
            won, lacking = await self._io(lambda keys=list(some): self._claim(keys))  # type: ignore[misc]
            elsewhere += [keyed for key, keyed in some.items() if key not in won]
            self.advance(len(won) - len(lacking))
            for key in lacking:
                if self.stop:
                    return
                yield some[key]

    def _claim(self, keys: list[str]) -> tuple[set[str], list[str]]:
        """The keys won, and those of them that are still to be bought."""
        won = self.shared.claims.take(keys)
        # Read batches before replies: another run saves a batch's replies before it closes the batch.
        batches = self.my_batches()
        self.index.refresh()
        lacking = [
            key
            for key in won
            if not self.index.has_received(key) and not any(key in batch.keys for batch in batches)
        ]
        if len(lacking) < len(won):
            self.shared.claims.release(set(won).difference(lacking))
        return set(won), lacking

    async def _io(self, work: Callable[[], T]) -> T:
        """A local file is read faster than a thread is woken; an object store is not."""
        return work() if self.index.store.folder else await asyncio.to_thread(work)


def _dollars(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 1 or usd == round(usd, 2) else f"${usd:.3g}"
