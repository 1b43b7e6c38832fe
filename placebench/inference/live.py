"""Buys answers one request at a time, many at once, through throttling and faults."""

import asyncio
import random
import time
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from placebench.errors import PlacebenchError
from placebench.inference.errand import POLL_S, Errand
from placebench.inference.gate import Experience, Gate
from placebench.inference.orders import Order
from placebench.inference.tariff import image_sizes
from placebench.messages import Reply
from placebench.providers import facts
from placebench.providers.base import Call, CallError, Provider, Unreachable

BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 20.0
THROTTLED_PATIENCE_S = 120.0
"""Longer than a limit by the minute can keep every request out."""
FAILURES_IN_A_ROW = 32


@dataclass
class _Job:
    order: Order
    call: Call
    estimated_tokens: int = 0
    worst_usd: float = 0.0
    ticket: str = field(default_factory=lambda: uuid.uuid4().hex)
    is_reserved: bool = False
    timed_out_usd: float = 0.0


class LiveBuyer:
    def __init__(self, errand: Errand, provider: Provider, experience: Experience) -> None:
        self._errand, self._provider, self._known = errand, provider, experience
        self._model = errand.respondent.settings
        self._is_local = self._model.provider == "transformers"
        self._gate = Gate(errand, experience)
        self._till = asyncio.Lock()
        self._failures_in_a_row = self._in_flight = 0
        self._throttled_since_s: float | None = None

    async def buy(self, orders: AsyncIterator[Order]) -> None:
        # A slot is held until its reply is durable, so a kill repeats at most this many requests.
        # A local model gets a second batch's worth, ready for when the first ends.
        slots = asyncio.Semaphore(facts.concurrency(self._model) * (2 if self._is_local else 1))
        async with asyncio.TaskGroup() as group:
            try:
                async for order in orders:
                    await slots.acquire()
                    await self._gate.scout()
                    if self._errand.stop:
                        break
                    group.create_task(self._serve(order)).add_done_callback(lambda _: slots.release())
                    await asyncio.sleep(0)  # Lets a burst hear of its first refusals.
            # Raising here would cancel requests that are being paid for.
            except OSError as fault:
                self._errand.halt_for_disk(fault)
            except PlacebenchError as error:
                self._errand.halt(str(error))

    async def _serve(self, order: Order) -> None:
        errand = self._errand
        try:
            job = await self._prepare(order)
        except Exception as error:
            reply = Reply("error", error=errand.describe(error))
            await errand.scribe.save([errand.record(order.key, reply)], {})
            errand.advance(1)
            return
        try:
            await self._finish(job, await self._ask(job))
        except OSError as fault:
            errand.halt_for_disk(fault)

    async def _prepare(self, order: Order) -> _Job:
        errand, tariff = self._errand, self._errand.tariff
        job = _Job(order, await errand.load(order))
        if errand.spending.ceilings or self._model.tpm:
            tokens = tariff.input_tokens(order, image_sizes(job.call.images))
            job.estimated_tokens = tokens.typical + tariff.output_tokens(order)
            job.worst_usd = tariff.worst_usd(order, tokens, is_batch=False)
        return job

    async def _finish(self, job: _Job, reply: Reply | None) -> None:
        errand = self._errand
        if reply is None:
            if job.is_reserved:
                errand.shared.ledger.settle({job.ticket: 0.0})
            return
        record = errand.record(job.order.key, reply)
        costs_usd = {}
        if errand.spending.ceilings:
            # A reply that came without its token counts is charged as the worst case.
            cost_usd = record.get("cost_usd", job.worst_usd) if reply.is_received else 0.0
            errand.tariff.learn(job.worst_usd, cost_usd)
            costs_usd[job.ticket] = cost_usd
            record["charged_usd"] = cost_usd + job.timed_out_usd
        self._gate.has_news = True
        await errand.scribe.save([record], costs_usd)
        errand.advance(1)

    async def _ask(self, job: _Job) -> Reply | None:
        """The reply or the last error; None where the run stopped first, which leaves the order unasked."""
        errand = self._errand
        faults = throttles = 0
        while not errand.is_halted and await self._reserve(job):
            turn, booked = await self._gate.enter(job.estimated_tokens)
            if errand.is_halted:
                break
            outcome = await self._try(job)
            if isinstance(outcome, Reply):
                if job.estimated_tokens and outcome.input_tokens is not None:
                    used = outcome.input_tokens + (outcome.output_tokens or 0)
                    self._gate.count_tokens(job.estimated_tokens, booked, used)
                self._note_answer()
                return outcome
            if outcome.kind == "fatal":
                errand.halt(str(outcome))
            elif (outcome.retry_after_s or 0) > max(self._model.timeout_s, THROTTLED_PATIENCE_S):
                errand.halt(f"{outcome} It wants a wait of {outcome.retry_after_s:,.0f} s; run again then.")
            elif outcome.kind == "throttled":
                self._gate.throttle(turn, outcome.retry_after_s)
                self._note_throttle(outcome)
                throttles += 1
            elif outcome.kind == "transient" and faults < self._retries_after(outcome):
                faults += 1
            else:
                return self._give_up(job.order, outcome)
            tries = throttles if outcome.kind == "throttled" else faults
            await errand.nap(outcome.retry_after_s or backoff_s(tries))
        return None

    async def _try(self, job: _Job) -> Reply | CallError:
        self._in_flight += 1
        try:
            # A local model's call includes loading and queueing, and cannot be abandoned anyway.
            async with asyncio.timeout(None if self._is_local else self._model.timeout_s):
                return await self._provider.complete(job.call)
        except TimeoutError:
            if job.is_reserved:  # The host may finish the reply, and bill it.
                self._errand.shared.ledger.settle({job.ticket: job.worst_usd})
                job.timed_out_usd += job.worst_usd
                job.is_reserved = False
            message = (
                f"No reply came in {self._model.timeout_s:g} s; raise `timeout_s`, or lower `concurrency`."
            )
            return CallError("transient", message)
        except CallError as error:
            return error
        except Exception as error:
            kind = "fatal" if isinstance(error, PlacebenchError) else "rejected"
            return CallError(kind, self._errand.describe(error))  # type: ignore[arg-type]
        finally:
            self._in_flight -= 1

    async def _reserve(self, job: _Job) -> bool:
        """Set the worst case aside, waiting where only the requests in flight are in the way."""
        errand = self._errand
        if job.is_reserved or not errand.spending.ceilings:
            return True
        async with self._till:
            while not errand.stop:
                usd = job.worst_usd * errand.tariff.margin
                shortfall = errand.shared.ledger.reserve(job.ticket, errand.spending.ceilings, usd)
                if shortfall is None:
                    job.is_reserved = True
                    break
                if shortfall.outlook == "never":
                    errand.stop_at_ceiling(shortfall, usd, job.order.max_tokens)
                    self._gate.has_news = True
                else:
                    await errand.nap(POLL_S / 5)
        return job.is_reserved

    def _retries_after(self, error: CallError) -> int:
        if self._is_local:
            return 0
        # A host that has never answered is more likely mistyped or off than briefly away.
        is_absent = isinstance(error, Unreachable) and not self._known.has_answered
        return min(self._model.retries, 1) if is_absent else self._model.retries

    def _note_answer(self) -> None:
        self._known.has_answered = True
        self._failures_in_a_row, self._throttled_since_s = 0, None

    def _note_throttle(self, error: CallError) -> None:
        now = time.monotonic()
        self._throttled_since_s = self._throttled_since_s or now
        waited_s = now - self._throttled_since_s
        if waited_s > THROTTLED_PATIENCE_S and not self._in_flight:
            self._errand.halt(f"{error} It has taken nothing for {waited_s:,.0f} s; run again later.")

    def _give_up(self, order: Order, error: CallError) -> Reply | None:
        errand = self._errand
        if isinstance(error, Unreachable):
            errand.halt(str(error))
            return None
        # An order that failed in an earlier run says nothing about the host.
        self._failures_in_a_row += not errand.shelf.has_failed(order.key)
        if self._failures_in_a_row >= FAILURES_IN_A_ROW:
            reason = f"{FAILURES_IN_A_ROW} requests in a row failed. The last: {error}"
            errand.halt(reason, is_fatal=error.kind == "transient")
        return Reply("error", error=str(error))


def backoff_s(tries: int) -> float:
    """Doubles with each try, with jitter so that requests that failed together do not return together."""
    return min(BACKOFF_S * 2 ** min(tries - 1, 10), _LONGEST_BACKOFF_S) * random.uniform(0.75, 1.25)
