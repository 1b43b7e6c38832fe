"""Reads answers from the journal, estimates their cost, or buys those that it lacks."""

import contextlib
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.inference.background import run_to_end
from placebench.inference.batching import BatchSender
from placebench.inference.coordination import coordinate
from placebench.inference.cost_model import CostModel, image_sizes
from placebench.inference.health import MOST_GOOD, HealthCheck
from placebench.inference.identity import KeyedRequest, ModelIdentity
from placebench.inference.learned import Learned
from placebench.inference.live import LiveSender
from placebench.inference.provider_status import model_of
from placebench.inference.purchases import read_history
from placebench.inference.rate_limiter import HostState
from placebench.inference.session import InferenceSession, Stop
from placebench.inference.spending import RequestEstimate, Spending
from placebench.journal.batch_store import Batch, BatchStore
from placebench.journal.index import ResponseIndex, open_index
from placebench.journal.messages import RECEIVED, Reply, Request
from placebench.journal.records import to_reply
from placebench.journal.segments import Record
from placebench.journal.writer import ResponseWriter
from placebench.memory import collecting_often, give_back_memory
from placebench.output.progress import progress
from placebench.providers import capabilities, open_provider, prices
from placebench.providers.base import BatchProvider, Provider
from placebench.providers.paid_extras import further_replies

log = logging.getLogger(__name__)


class ModelClient:
    """One model's requests for one dataset. Its methods block, and work inside a running event loop too."""

    def __init__(self, home: Home, model_name: str, dataset_key: str) -> None:
        self._home, self._model_name, self._dataset = home, model_name, dataset_key
        self._model = home.model(model_name)
        self._batches = BatchStore(home)
        self._cost_model = CostModel(self._model)
        self._host = HostState()
        self.stop: Stop | None = None
        self._has_checked_key = self._has_named_fees = self._is_queue_full = self.has_cut_prompts = False
        self._pending: set[str] = set()
        self._cut_off: set[str] = set()
        """Keys whose reply was truncated under a lower output cap."""
        self._unsaved: dict[str, Record] = {}
        self._sizes: dict[str, list[tuple[int, int]]] = {}

    @property
    def stopped(self) -> str | None:
        """Why buying stopped early."""
        return self.stop.reason if self.stop else None

    @property
    def is_fatal(self) -> bool:
        """Whether the model's other datasets would be stopped in the same way."""
        return bool(self.stop and self.stop.is_fatal)

    @property
    def pending(self) -> int:
        """How many of the requests seen so far wait in open batches."""
        return len(self._pending)

    def recall(self, requests: Sequence[Request]) -> list[Reply]:
        """From the journal alone: the received reply, else the latest error, else `unasked`."""
        return self._recall(self._keyed(requests))

    def estimate(self, requests: Sequence[Request], spending: Spending) -> list[RequestEstimate]:
        """What buying would take. Needs no key or network."""
        keyed_requests = self._keyed(requests)
        batched = self._look_up()
        estimates = [
            RequestEstimate(keyed.key, True, 0, 0, 0.0)
            if keyed.key in batched or self._index.has_received(keyed.key)
            else self._estimate_one(keyed, spending)
            for keyed in keyed_requests
        ]
        if not all(estimate.is_held for estimate in estimates):
            self._warn_of_missing_key()
            self._warn_of_fees(spending)
        return estimates

    def buy(
        self, requests: Sequence[Request], spending: Spending, is_readable: Callable[[str], bool] = bool
    ) -> list[Reply]:
        """Collect finished batches, and ask for what is still lacking. A bad item is an `error` reply.

        `is_readable` tells the health check whether a reply's text holds an answer.
        """
        keyed_requests = self._keyed(requests)
        was_batched = self._buy_lacking(keyed_requests, spending, is_readable)
        # A batch from under a lower output cap may have brought replies that were cut off.
        if was_batched and (again := self._keyed(requests)) != keyed_requests:
            self._buy_lacking(keyed_requests := again, spending, is_readable)
        return self._recall(keyed_requests)

    def _buy_lacking(
        self, keyed_requests: list[KeyedRequest], spending: Spending, is_readable: Callable[[str], bool]
    ) -> bool:
        """Returns whether there were batches to collect."""
        batches = self._open_batches()
        self._index.refresh()
        lacking = {keyed.key: keyed for keyed in keyed_requests if not self._index.has_received(keyed.key)}
        # This pair's batches are collected even when nothing needs them now, since they were paid for.
        batches = [
            batch
            for batch in batches
            if (batch.dataset == self._dataset and model_of(self._home, batch) == self._model_name)
            or not batch.keys.isdisjoint(lacking)
        ]
        if (lacking or batches) and not (self.stop and (self.stop.is_fatal or self.stop.is_unhealthy)):
            if lacking:  # A batch that was paid for is collected, whatever would be refused today.
                check_spending(self._home, self._model_name, spending)
                self._warn_of_fees(spending)
            is_checked = self._model.health_check and self._is_fair_sample(lacking, len(keyed_requests))
            health = HealthCheck(capabilities.concurrency(self._model), is_readable) if is_checked else None
            self._run_session(lacking, batches, spending, health)
        return bool(batches)

    def _is_fair_sample(self, lacking: Collection[str], total: int) -> bool:
        """What is asked again may be just what a healthy host refused or cut off the last time."""
        if total - len(lacking) <= MOST_GOOD * total:
            return True
        chosen = sum(key in self._cut_off or self._index.was_set_aside(key) for key in lacking)
        return len(lacking) - chosen > max(MOST_GOOD * total, chosen)

    @cached_property
    def _identity(self) -> ModelIdentity:
        return ModelIdentity(self._home, self._model)

    @cached_property
    def _index(self) -> ResponseIndex:
        return open_index(self._home, self._identity.slug, takes_suspects=not self._model.health_check)

    def _keyed(self, requests: Iterable[Request]) -> list[KeyedRequest]:
        """A reply that ended by itself under a lower output cap serves under this one too."""
        index, identity = self._index, self._identity
        batches = self._open_batches()
        batched = set().union(*(batch.keys for batch in batches))
        index.refresh()
        found = [identity.keyed(request) for request in requests]
        lacking = [n for n, keyed in enumerate(found) if not index.has_received(keyed.key)]
        uncapped = self._model.model_copy(update={"max_tokens": None})
        defaults = {
            capabilities.output_cap(uncapped, cap) for cap in {found[n].request.max_tokens for n in lacking}
        }
        for cap in sorted(
            {*index.caps(), *defaults, *(own.max_tokens or 0 for own in batches)} - {0}, reverse=True
        ):
            for n in lacking:
                if cap < found[n].max_tokens and not (
                    index.has_received(found[n].key) or found[n].key in batched
                ):
                    earlier = identity.keyed(found[n].request, cap)
                    if index.has_whole_reply(earlier.key) or earlier.key in batched:
                        found[n] = earlier
                    elif index.has_received(earlier.key):
                        self._cut_off.add(found[n].key)
        return found

    def _open_batches(self) -> list[Batch]:
        return [batch for batch in self._batches.open_batches() if batch.respondent == self._identity.slug]

    def _look_up(self) -> set[str]:
        """Catch up with the journal, and return the keys that open batches hold."""
        batched = set().union(*(batch.keys for batch in self._open_batches()))
        self._index.refresh()
        return batched

    def _recall(self, keyed_requests: Sequence[KeyedRequest]) -> list[Reply]:
        batched = self._look_up()
        records = self._index.records(keyed.key for keyed in keyed_requests) | self._unsaved
        self._pending &= batched
        replies = []
        for keyed in keyed_requests:
            record = records.get(keyed.key)
            if (keyed.key in batched or self._is_queue_full) and not (
                record and record["status"] in RECEIVED
            ):
                self._pending.add(keyed.key)
                record = None
            if record:
                replies.append(to_reply(record, self._cost_model.cost_usd(record), keyed.notes))
            else:
                replies.append(Reply("unasked", request_key=keyed.key))
        return replies

    def _estimate_one(self, keyed: KeyedRequest, spending: Spending) -> RequestEstimate:
        sizes = [size for image_id in keyed.images for size in self._size_of(image_id)]
        read, written = (
            self._cost_model.input_tokens(keyed, sizes).typical,
            self._cost_model.output_tokens(keyed),
        )
        cost_usd = prices.estimate_usd(self._model, read, written, spending.is_batch)
        is_whole = not self._cost_model.has_unknown_fees
        return RequestEstimate(keyed.key, False, read, written, cost_usd if is_whole else None)

    def _warn_of_missing_key(self) -> None:
        if not self._has_checked_key:
            self._has_checked_key = True
            try:
                capabilities.api_key(self._home, self._model)
            except ConfigError as error:
                log.warning("%s", error)

    def _warn_of_fees(self, spending: Spending) -> None:
        if self._cost_model.has_unknown_fees and not self._has_named_fees:
            self._has_named_fees = True
            log.warning(
                "%s uses its host's search, whose fees are unknown unless the host reports them%s; "
                "set `price.search` to the USD that they add to a request.",
                self._model_name,
                ". The cost ceiling cannot count them, so the bill may pass it" if spending.ceilings else "",
            )

    def _size_of(self, image_id: str) -> list[tuple[int, int]]:
        from placebench.readers.images import load

        if image_id not in self._sizes:
            self._sizes[image_id] = image_sizes([load(self._home.lake.images, image_id)])
        return self._sizes[image_id]

    def _run_session(
        self,
        lacking: dict[str, KeyedRequest],
        batches: list[Batch],
        spending: Spending,
        health: HealthCheck | None,
    ) -> None:
        with (
            collecting_often(),
            progress(
                f"{self._model_name} on {self._dataset}",
                len(lacking),
                lambda: session.describe_spend(),
            ) as advance,
        ):
            session = InferenceSession(
                self._home,
                self._model_name,
                self._dataset,
                self._identity,
                self._index,
                self._batches,
                self._cost_model,
                spending,
                advance,
                Learned.read(self._home, self._identity.slug),
            )
            try:
                run_to_end(
                    self._work(session, lacking, batches, health), lambda: session.halt("Interrupted.")
                )
            finally:
                self.stop = session.stop or self.stop
                self.has_cut_prompts |= session.has_cut_prompts
                self._is_queue_full |= session.is_queue_full
        give_back_memory()

    async def _work(
        self,
        session: InferenceSession,
        lacking: dict[str, KeyedRequest],
        batches: list[Batch],
        health: HealthCheck | None,
    ) -> None:
        async with contextlib.AsyncExitStack() as stack:
            provider = open_provider(self._home, self._model)
            stack.push_async_callback(provider.close)
            session.identity.require_same(self._home)
            try:
                session.shared = stack.enter_context(coordinate(self._home))
                session.writer = ResponseWriter(
                    self._index.store,
                    session.shared.ledger.settle,
                    session.shared.claims.release,
                    session.halt_for_disk,
                )
                stack.push_async_callback(self._close_writer, session)
                if session.spending.ceilings:
                    session.shared.ledger.restore(lambda: read_history(self._home))
                provider.remember(session.learned.fallbacks)
                stack.callback(self._save_learned, session, provider)
                await self._buy(session, provider, lacking, batches, health)
            except OSError as fault:
                session.halt_for_disk(fault)

    async def _buy(
        self,
        session: InferenceSession,
        provider: Provider,
        lacking: dict[str, KeyedRequest],
        batches: list[Batch],
        health: HealthCheck | None,
    ) -> None:
        if isinstance(provider, BatchProvider):
            sender = BatchSender(session, provider, lacking)
            await sender.collect([*batches, *await sender.identify(self._batches.unidentified())])
            if session.spending.is_batch:
                await sender.buy(lacking.values())
                return
        await session.work_through(lacking.values(), LiveSender(session, provider, self._host, health).buy)

    def _save_learned(self, session: InferenceSession, provider: Provider) -> None:
        with contextlib.suppress(OSError):  # The journal's writer has said what is wrong with the disk.
            replace(session.learned, fallbacks=provider.learned()).save(self._home, self._identity.slug)

    async def _close_writer(self, session: InferenceSession) -> None:
        writer = session.writer
        await writer.close()
        self._unsaved |= writer.unsaved
        if writer.unsaved and session.stop:
            fate = (
                f"are kept in {writer.rescued_to}; move its file into {self._index.store.root} first"
                if writer.rescued_to
                else "could be saved nowhere, and will be asked again"
            )
            session.stop = Stop(f"{session.stop.reason} {len(writer.unsaved):,} replies {fate}.", True)


def check_spending(home: Home, model_name: str, spending: Spending) -> None:
    """Refuse, before any spend, what could not be carried out."""
    model = home.model(model_name)
    if model.provider == "baseline":
        return
    if given := further_replies(model):
        raise ConfigError(
            f"{model_name} has `{given}` in its `params`, which pays for several replies and keeps one; "
            "remove it, and set `repeats` on the dataset."
        )
    if spending.is_batch and not capabilities.has_batch(model):
        raise ConfigError(f"{model_name} has no batch API; run it without --batch.")
    if spending.ceilings and prices.estimate_usd(model, 1, 1) is None:
        raise ConfigError(
            f"The price of {model_name} is unknown, so it cannot run under a cost ceiling; "
            f"set `price: {{input: ..., output: ...}}` for it, in USD per million tokens."
        )
