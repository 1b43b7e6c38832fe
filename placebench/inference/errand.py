"""One call to buy: what the live and the batch path share."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar

from placebench.errors import ConfigError, PlacebenchError
from placebench.home import Home
from placebench.inference.batches import Batch, BatchBook
from placebench.inference.coordination import Coordination, Shortfall
from placebench.inference.orders import Order, Respondent
from placebench.inference.scribe import Scribe
from placebench.inference.shelf import Shelf, to_record
from placebench.inference.spending import Spending
from placebench.inference.tariff import Tariff
from placebench.journal import Record
from placebench.messages import Reply
from placebench.providers import facts
from placebench.providers.base import Call
from placebench.providers.failures import scrub

POLL_S = 0.05
_CLAIMED_AT_ONCE = 32

T = TypeVar("T")


@dataclass(frozen=True)
class Stop:
    reason: str
    is_fatal: bool
    """Whether this model's other datasets would meet the same."""


@dataclass
class Errand:
    home: Home
    model_name: str
    dataset: str
    respondent: Respondent
    shelf: Shelf
    book: BatchBook
    tariff: Tariff
    spending: Spending
    advance: Callable[[int], None]
    stop: Stop | None = None
    """Once set, no further order is started."""
    shared: Coordination = field(init=False)
    scribe: Scribe = field(init=False)
    _halted: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_halted(self) -> bool:
        """Whether even the orders that were started must send nothing more."""
        return self._halted.is_set()

    @property
    def ceiling_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ceiling.name for ceiling in self.spending.ceilings))

    def halt(self, reason: str, is_fatal: bool = True) -> None:
        if not self.is_halted:
            self.stop = Stop(reason, is_fatal)
            self._halted.set()

    def halt_for_disk(self, fault: OSError) -> None:
        self.halt(
            f"The lake cannot be written ({fault.strerror or fault}); "
            "make room or mend it, then run again to resume."
        )

    async def nap(self, seconds: float) -> None:
        """Sleep, but not past a halt."""
        if seconds > 0:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._halted.wait()

    def my_batches(self) -> list[Batch]:
        return [batch for batch in self.book.open_batches() if batch.respondent == self.respondent.slug]

    async def work_through(
        self, orders: Collection[Order], buy: Callable[[AsyncIterator[Order]], Awaitable[None]]
    ) -> None:
        """Pass `buy` the orders that this run wins, and wait for those that other runs are buying."""
        # Orders that failed before go last, so that they can never block the rest.
        waiting = sorted(orders, key=lambda order: self.shelf.has_failed(order.key))
        while waiting and not self.stop:
            elsewhere: list[Order] = []
            await buy(self._claimed(waiting, elsewhere))
            waiting = elsewhere
            await self.nap(2 * POLL_S if waiting else 0)

    async def load(self, order: Order) -> Call:
        return await self._io(lambda: order.load(self.home.lake.images))

    def record(self, key: str, reply: Reply, batch: Batch | None = None) -> Record:
        """A reply as the journal keeps it: with who paid, from which pots, and how much."""
        payer = batch or self
        record = to_record(
            key,
            reply,
            model=batch.model if batch else self.model_name,
            dataset=payer.dataset,
            **self.respondent.identity,
            batch=batch and batch.label,
            ceilings=(batch.ceilings if batch else self.ceiling_names) or None,
        )
        if (cost_usd := self.tariff.cost_usd(record)) is not None:
            record["cost_usd"] = cost_usd
        return record

    def describe(self, error: Exception) -> str:
        """An unforeseen error, fit to be stored."""
        if isinstance(error, PlacebenchError):
            return str(error)
        key = None
        with contextlib.suppress(ConfigError):
            key = facts.api_key(self.home, self.respondent.settings)
        return scrub(f"{type(error).__name__}: {error}", key)[:300]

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
        self.stop = self.stop or Stop(reason, is_fatal=False)

    async def _claimed(self, orders: list[Order], elsewhere: list[Order]) -> AsyncIterator[Order]:
        for start in range(0, len(orders), _CLAIMED_AT_ONCE):
            some = {order.key: order for order in orders[start : start + _CLAIMED_AT_ONCE]}
            won, lacking = await self._io(lambda keys=list(some): self._claim(keys))  # type: ignore[misc]
            elsewhere += [order for key, order in some.items() if key not in won]
            self.advance(len(won) - len(lacking))
            for key in lacking:
                if self.stop:
                    return
                yield some[key]

    def _claim(self, keys: list[str]) -> tuple[set[str], list[str]]:
        """The keys won, and those of them that are still to be bought."""
        won = self.shared.claims.take(keys)
        # Others journal before they release, and collect before they close a batch; so look in this order.
        batches = self.my_batches()
        self.shelf.refresh()
        lacking = [
            key
            for key in won
            if not self.shelf.has_received(key) and not any(key in batch.keys for batch in batches)
        ]
        if len(lacking) < len(won):
            self.shared.claims.release(set(won).difference(lacking))
        return set(won), lacking

    async def _io(self, work: Callable[[], T]) -> T:
        """A local file is read faster than a thread is woken; an object store is not."""
        return work() if self.shelf.store.folder else await asyncio.to_thread(work)


def _dollars(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 1 or usd == round(usd, 2) else f"${usd:.3g}"
