"""Submits and collects batches, so that a crash at any point neither loses one nor submits it twice."""

import logging
import time
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field

from placebench import journal
from placebench.inference.batches import Batch
from placebench.inference.errand import POLL_S, Errand
from placebench.inference.live import backoff_s
from placebench.inference.orders import Order
from placebench.inference.tariff import image_sizes
from placebench.messages import Reply
from placebench.providers.base import BatchProvider, CallError, Unreachable

MOST_BYTES = 100_000_000
"""A batch is held in memory a few times over while it is uploaded."""
_SAVED_AT_ONCE = 1000
_RESULTS_LAST_S = 31 * 86400
_NO_RESULT = "The batch ended without this request, as when it expires; run again to ask it again."

log = logging.getLogger(__name__)


@dataclass
class _Draft:
    label: str = field(default_factory=lambda: f"placebench-{journal.unique_name().lower()}")
    lines: dict[str, bytes] = field(default_factory=dict)
    size: int = 0
    reserved_usd: float = 0.0


class BatchBuyer:
    def __init__(self, errand: Errand, provider: BatchProvider) -> None:
        self._errand, self._provider = errand, provider
        self._draft = _Draft()

    async def collect(self, batches: Iterable[Batch]) -> None:
        """Journal the replies of those that are over. One that cannot be checked now stays open."""
        errand = self._errand
        for label in [batch.label for batch in batches]:
            # Whoever holds the label is submitting or collecting that batch.
            while not errand.is_halted and not errand.shared.claims.take([label]):
                await errand.nap(2 * POLL_S)
            if errand.is_halted:
                return
            for batch in errand.my_batches():
                if batch.label == label:
                    await self._check(batch)
            errand.shared.claims.release([label])

    def worth_submitting(self, orders: list[Order]) -> list[Order]:
        """What failed in this command waits for the next, or it might be submitted for ever."""
        shelf, command = self._errand.shelf, self._errand.spending.command
        shelf.refresh()
        failures = shelf.records(order.key for order in orders if shelf.has_failed(order.key))
        return [order for order in orders if failures.get(order.key, {}).get("seen_by") != command]

    async def buy(self, orders: AsyncIterator[Order]) -> None:
        async for order in orders:
            await self._add(order)
        await self._submit()

    async def _check(self, batch: Batch) -> None:
        try:
            if found := await self._resolve(batch):
                assert found.batch_id
                if await self._provider.is_batch_over(found.batch_id):
                    await self._take_replies(found, self._provider.batch_replies(found.batch_id))
        except CallError as error:
            is_refused = error.kind in ("fatal", "rejected")
            if is_refused and time.time() - batch.since_s > _RESULTS_LAST_S:
                log.warning("%s Batch %s is too old to collect, and is given up.", error, batch.batch_id)
                self._close(batch, "lost", batch.reserved_usd)
                return
            # Another key or project cannot see the batch either, so its requests stay held.
            folder = self._errand.book.store.path(batch.label)
            remedy = f" If the batch is gone for good, delete {folder} to ask again." if is_refused else ""
            if error.kind == "fatal" or isinstance(error, Unreachable):
                self._errand.halt(f"{error}{remedy}")
            else:
                log.warning(
                    "Batch %s cannot be checked now. %s%s", batch.batch_id or batch.label, error, remedy
                )

    async def _resolve(self, batch: Batch) -> Batch | None:
        """The batch with its id. A cut-off submission is looked for, and closed if it never began."""
        if batch.batch_id:
            return batch
        if batch_id := await self._provider.find_batch(batch.label, sorted(batch.keys), batch.since_s):
            return self._errand.book.start(batch, batch_id)
        self._close(batch, "never started", 0.0)
        return None

    async def _take_replies(self, batch: Batch, replies: AsyncIterator[tuple[str, Reply]]) -> None:
        errand = self._errand
        errand.shelf.refresh()
        missing, records, spent_usd = set(batch.keys), [], 0.0

        def keep(key: str, reply: Reply) -> None:
            nonlocal spent_usd
            record = errand.record(key, reply, batch)
            if not reply.is_received:
                record["seen_by"] = errand.spending.command
            elif batch.ceilings:
                record["charged_usd"] = record.get("cost_usd", batch.reserved_usd / len(batch.keys))
                spent_usd += record["charged_usd"]
            if not errand.shelf.has_received(key):  # Else a collection was cut off after saving it.
                records.append(record)

        async for key, reply in replies:
            if key in missing:
                missing.remove(key)
                keep(key, reply)
            if len(records) >= _SAVED_AT_ONCE:
                await errand.scribe.save(records, {})
                records = []
                if errand.is_halted:
                    return
        for key in sorted(missing):
            keep(key, Reply("error", error=_NO_RESULT))
        await errand.scribe.save(records, {})
        if not errand.scribe.unsaved:
            self._close(batch, "collected", spent_usd)

    def _close(self, batch: Batch, outcome: str, spent_usd: float) -> None:
        self._errand.shared.ledger.settle({batch.label: spent_usd})
        self._errand.book.close(batch, outcome)

    async def _add(self, order: Order) -> None:
        errand, provider = self._errand, self._provider
        most_bytes = min(provider.max_batch_bytes, MOST_BYTES)
        try:
            call = await errand.load(order)
            line = provider.batch_line(order.key, call)
            if len(line) > provider.max_batch_bytes:
                raise CallError(
                    "rejected", "This request is larger than a batch may be; run without --batch."
                )
            sizes = image_sizes(call.images) if errand.spending.ceilings else []
        except Exception as error:
            message = str(error) if isinstance(error, CallError) else errand.describe(error)
            await errand.scribe.save([errand.record(order.key, Reply("error", error=message))], {})
            errand.advance(1)
            return
        if len(self._draft.lines) >= provider.max_batch_requests or self._draft.size + len(line) > most_bytes:
            await self._submit()
        if await self._reserve(order, sizes):
            self._draft.lines[order.key] = line
            self._draft.size += len(line)
            errand.advance(1)

    async def _reserve(self, order: Order, sizes: list[tuple[int, int]]) -> bool:
        errand, tariff = self._errand, self._errand.tariff
        if not errand.spending.ceilings:
            return True
        usd = tariff.worst_usd(order, tariff.input_tokens(order, sizes), is_batch=True) * tariff.margin
        while not errand.stop:
            shortfall = errand.shared.ledger.reserve(self._draft.label, errand.spending.ceilings, usd)
            if shortfall is None:
                self._draft.reserved_usd += usd
                return True
            if self._draft.lines:  # Two runs that each sat on a draft would wait for each other.
                await self._submit()
            elif shortfall.outlook == "never":
                errand.stop_at_ceiling(shortfall, usd, order.max_tokens)
            else:
                await errand.nap(POLL_S)
        return False

    async def _submit(self) -> None:
        errand, draft, self._draft = self._errand, self._draft, _Draft()
        if not draft.lines or errand.is_halted:
            return
        batch = Batch(
            draft.label,
            errand.model_name,
            errand.dataset,
            errand.respondent.slug,
            frozenset(draft.lines),
            time.time(),
            errand.ceiling_names,
            draft.reserved_usd,
        )
        errand.shared.claims.take([batch.label])
        errand.book.intend(batch)
        errand.shared.ledger.keep(batch.label)
        await self._hand_over(batch, [draft.lines[key] for key in sorted(draft.lines)])
        errand.shared.claims.release([batch.label, *batch.keys])

    async def _hand_over(self, batch: Batch, lines: list[bytes]) -> None:
        errand = self._errand
        tries = 0
        while True:
            try:
                batch_id = await self._provider.submit_batch(batch.label, lines)
                break
            except CallError as error:
                failure, tries = error, tries + 1
            is_unreachable = isinstance(failure, Unreachable)
            if failure.kind == "transient" and not is_unreachable:  # It may have started all the same.
                await errand.nap(backoff_s(tries))
                try:
                    found = await self._provider.find_batch(batch.label, sorted(batch.keys), batch.since_s)
                except CallError:
                    errand.halt(f"{failure} Run again later: a batch that did start is then found.", False)
                    return
                if found:
                    batch_id = found
                    break
            is_final = is_unreachable or failure.kind in ("fatal", "rejected")
            if is_final or tries > errand.respondent.settings.retries:
                errand.halt(str(failure), is_fatal=failure.kind != "rejected")
            elif failure.kind == "throttled":
                await errand.nap(failure.retry_after_s or backoff_s(tries))
            if errand.is_halted:
                self._close(batch, "never started", 0.0)
                return
        errand.book.start(batch, batch_id)
        log.info("Submitted batch %s of %s requests to %s.", batch_id, f"{len(lines):,}", errand.model_name)
