"""The one door to paid answers: recall them, quote them, or buy those that the journal lacks."""

import contextlib
import ctypes
import gc
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from placebench.errors import ConfigError
from placebench.home import Home
from placebench.inference.background import run_to_end
from placebench.inference.batches import Batch, BatchBook
from placebench.inference.batching import BatchBuyer
from placebench.inference.coordination import coordinate
from placebench.inference.errand import Errand, Stop
from placebench.inference.gate import Experience
from placebench.inference.live import LiveBuyer
from placebench.inference.orders import Order, Respondent
from placebench.inference.purchases import read_history
from placebench.inference.scribe import Scribe
from placebench.inference.shelf import Shelf, open_shelf, to_reply
from placebench.inference.spending import Quote, Spending
from placebench.inference.tariff import Tariff, image_sizes
from placebench.journal import Record
from placebench.messages import RECEIVED, Reply, Request
from placebench.progress import progress
from placebench.providers import facts, open_provider, prices
from placebench.providers.base import BatchProvider, Provider

log = logging.getLogger(__name__)


class Desk:
    """One model's requests for one dataset. Its methods block, and work inside a running event loop too."""

    def __init__(self, home: Home, model_name: str, dataset_key: str) -> None:
        self._home, self._model_name, self._dataset = home, model_name, dataset_key
        self._model = home.model(model_name)
        self._book = BatchBook(home)
        self._tariff = Tariff(self._model)
        self._experience = Experience()
        self._stop: Stop | None = None
        self._has_checked_key = False
        self._pending: set[str] = set()
        self._unsaved: dict[str, Record] = {}
        self._sizes: dict[str, list[tuple[int, int]]] = {}

    @property
    def stopped(self) -> str | None:
        """Why buying stopped early."""
        return self._stop.reason if self._stop else None

    @property
    def is_fatal(self) -> bool:
        """Whether the model's other datasets would be stopped in the same way."""
        return bool(self._stop and self._stop.is_fatal)

    @property
    def pending(self) -> int:
        """How many of the requests seen so far wait in open batches."""
        return len(self._pending)

    def recall(self, requests: Sequence[Request]) -> list[Reply]:
        """From the journal alone: the received reply, else the latest error, else `unasked`."""
        return self._recall(self._orders(requests))

    def quote(self, requests: Sequence[Request], spending: Spending) -> list[Quote]:
        """What buying would take. Needs no key or network."""
        orders = self._orders(requests)
        batched = self._look_up()
        quotes = [
            Quote(order.key, True, 0, 0, 0.0)
            if order.key in batched or self._shelf.has_received(order.key)
            else self._estimate(order, spending)
            for order in orders
        ]
        if not all(quote.is_held for quote in quotes):
            self._warn_of_missing_key()
        return quotes

    def buy(self, requests: Sequence[Request], spending: Spending) -> list[Reply]:
        """Collect finished batches, and ask for what is still lacking. A bad item is an `error` reply."""
        orders = self._orders(requests)
        batches = self._open_batches()
        self._shelf.refresh()
        lacking = {order.key: order for order in orders if not self._shelf.has_received(order.key)}
        # This pair's batches are collected even when nothing needs them now, since they were paid for.
        batches = [
            batch
            for batch in batches
            if (batch.model, batch.dataset) == (self._model_name, self._dataset)
            or not batch.keys.isdisjoint(lacking)
        ]
        if (lacking or batches) and not self.is_fatal:
            check_spending(self._home, self._model_name, spending)
            self._run_errand(list(lacking.values()), batches, spending)
        return self._recall(orders)

    @cached_property
    def _respondent(self) -> Respondent:
        return Respondent.of(self._home, self._model)

    @cached_property
    def _shelf(self) -> Shelf:
        return open_shelf(self._home, self._respondent.slug)

    def _orders(self, requests: Iterable[Request]) -> list[Order]:
        return [self._respondent.order(request) for request in requests]

    def _open_batches(self) -> list[Batch]:
        return [batch for batch in self._book.open_batches() if batch.respondent == self._respondent.slug]

    def _look_up(self) -> set[str]:
        """Catch up with the journal, and return the keys that open batches hold."""
        batched = set().union(*(batch.keys for batch in self._open_batches()))
        self._shelf.refresh()
        return batched

    def _recall(self, orders: Sequence[Order]) -> list[Reply]:
        batched = self._look_up()
        records = self._shelf.records(order.key for order in orders) | self._unsaved
        self._pending &= batched
        replies = []
        for order in orders:
            record = records.get(order.key)
            if order.key in batched and not (record and record["status"] in RECEIVED):
                self._pending.add(order.key)
                record = None
            if record:
                replies.append(to_reply(record, self._tariff.cost_usd(record), order.notes))
            else:
                replies.append(Reply("unasked", request_key=order.key))
        return replies

    def _estimate(self, order: Order, spending: Spending) -> Quote:
        sizes = [size for image_id in order.images for size in self._size_of(image_id)]
        read, written = self._tariff.input_tokens(order, sizes).typical, self._tariff.output_tokens(order)
        cost_usd = prices.estimate_usd(self._model, read, written, spending.is_batch)
        return Quote(order.key, False, read, written, cost_usd)

    def _warn_of_missing_key(self) -> None:
        if not self._has_checked_key:
            self._has_checked_key = True
            try:
                facts.api_key(self._home, self._model)
            except ConfigError as error:
                log.warning("%s", error)

    def _size_of(self, image_id: str) -> list[tuple[int, int]]:
        from placebench.images import load

        if image_id not in self._sizes:
            self._sizes[image_id] = image_sizes([load(self._home.lake.images, image_id)])
        return self._sizes[image_id]

    def _run_errand(self, orders: list[Order], batches: list[Batch], spending: Spending) -> None:
        with _collecting_often(), progress(f"{self._model_name} on {self._dataset}", len(orders)) as advance:
            errand = Errand(
                self._home,
                self._model_name,
                self._dataset,
                self._respondent,
                self._shelf,
                self._book,
                self._tariff,
                spending,
                advance,
            )
            try:
                run_to_end(self._work(errand, orders, batches), lambda: errand.halt("Interrupted."))
            finally:
                self._stop = errand.stop or self._stop
        _give_back_memory()

    async def _work(self, errand: Errand, orders: list[Order], batches: list[Batch]) -> None:
        async with contextlib.AsyncExitStack() as stack:
            provider = open_provider(self._home, self._model)
            stack.push_async_callback(provider.close)
            try:
                errand.shared = stack.enter_context(coordinate(self._home))
                errand.scribe = Scribe(self._shelf.store, errand.shared, errand.halt_for_disk)
                stack.push_async_callback(self._put_away, errand)
                if errand.spending.ceilings:
                    errand.shared.ledger.restore(lambda: read_history(self._home))
                await self._buy(errand, provider, orders, batches)
            except OSError as fault:
                errand.halt_for_disk(fault)

    async def _buy(
        self, errand: Errand, provider: Provider, orders: list[Order], batches: list[Batch]
    ) -> None:
        if isinstance(provider, BatchProvider):
            buyer = BatchBuyer(errand, provider)
            await buyer.collect(batches)
            if errand.spending.is_batch:
                await errand.work_through(buyer.worth_submitting(orders), buyer.buy)
                return
        await errand.work_through(orders, LiveBuyer(errand, provider, self._experience).buy)

    async def _put_away(self, errand: Errand) -> None:
        scribe = errand.scribe
        await scribe.close()
        self._unsaved |= scribe.unsaved
        if scribe.unsaved and errand.stop:
            fate = (
                f"are kept in {scribe.rescued_to}; move its file into {self._shelf.store.root} first"
                if scribe.rescued_to
                else "could be saved nowhere, and will be asked again"
            )
            errand.stop = Stop(f"{errand.stop.reason} {len(scribe.unsaved):,} replies {fate}.", True)


def _give_back_memory() -> None:
    """glibc keeps what the buying thread has freed, where the scoring that follows cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextlib.contextmanager
def _collecting_often() -> Iterator[None]:
    """A finished request can hold its pictures in a cycle, so the launcher's lazy collection is set aside."""
    before = gc.get_threshold()
    gc.set_threshold(min(before[0], 2000))
    try:
        yield
    finally:
        gc.set_threshold(*before)


def check_spending(home: Home, model_name: str, spending: Spending) -> None:
    """Refuse, before any spend, what could not be carried out."""
    model = home.model(model_name)
    if model.provider == "baseline":
        return
    if spending.is_batch and not facts.has_batch(model):
        raise ConfigError(f"{model_name} has no batch API; run it without --batch.")
    if spending.ceilings and prices.estimate_usd(model, 1, 1) is None:
        raise ConfigError(
            f"The price of {model_name} is unknown, so it cannot run under a cost ceiling; "
            f"set `price: {{input: ..., output: ...}}` for it, in USD per million tokens."
        )
