"""Lets requests through one at a time, each when the stated and the discovered limits allow."""

import asyncio
import time
from dataclasses import dataclass, field

from placebench.inference.errand import POLL_S, Errand
from placebench.inference.pace import Pace, Turn

_SHARE_OF_LIMIT = 0.99
"""Requests do not arrive quite as evenly as they leave."""
_HEAD_START_S = 0.3
_MEASURING_HEAD_START_S = 5.0


@dataclass
class Experience:
    """What a host has shown so far. It outlasts one call to buy."""

    pace: Pace = field(default_factory=Pace)
    has_answered: bool = False
    token_ratio: float = 1.0
    """Tokens counted by the host for each one estimated."""
    owed_tokens: float = 0.0
    """Used, but not yet booked against `tpm`."""


class Gate:
    def __init__(self, errand: Errand, experience: Experience) -> None:
        self._errand, self._known = errand, experience
        self._model, self._lane = errand.respondent.settings, errand.respondent.slug
        self._pacer = errand.shared.pacer
        self._queue = asyncio.Lock()
        self._next_s = 0.0
        self._has_scout = False
        self.has_news = experience.has_answered or self._model.provider == "transformers"
        """Whether the first request has come back."""

    async def scout(self) -> None:
        """The first request goes ahead alone, so that a bad key or a dead host costs one.

        Where money or tokens are counted, the others wait longer, to learn how the host counts.
        """
        if self.has_news:
            return
        if not self._has_scout:
            self._has_scout = True
            return
        is_counting = self._model.tpm or self._errand.spending.ceilings
        # Counted in naps: a first call that blocks on imports has not used its head start.
        for _ in range(round((_MEASURING_HEAD_START_S if is_counting else _HEAD_START_S) / POLL_S)):
            if not self.has_news:
                await self._errand.nap(POLL_S)
        self.has_news = True

    async def enter(self, estimated_tokens: int) -> tuple[Turn, float]:
        """Wait for a turn, and return it with the tokens booked for it. A halt ends the wait."""
        errand, known, model = self._errand, self._known, self._model
        async with self._queue:
            booked = estimated_tokens * known.token_ratio
            await self._sit_out_pauses()
            await errand.nap(self._next_s - time.monotonic())
            if model.tpm and not errand.is_halted:
                # Repaying a little at a time keeps the pace even.
                repaid = max(min(known.owed_tokens, booked), -booked / 2)
                known.owed_tokens -= repaid
                await self._book("tokens", 60 * (booked + repaid) / model.tpm)
            if model.rpm and not errand.is_halted:
                await self._book("requests", 60 / model.rpm)
            await self._sit_out_pauses()
            now = time.monotonic()
            self._next_s = max(self._next_s, now - POLL_S) + known.pace.interval_s(now)
            return known.pace.send(now), booked

    def count_tokens(self, estimated: int, booked: float, used: int) -> None:
        known = self._known
        known.owed_tokens += used - booked
        known.token_ratio += (used / estimated - known.token_ratio) * (0.1 if known.has_answered else 1)

    def throttle(self, turn: Turn, retry_after_s: float | None) -> None:
        if pause_s := self._known.pace.throttle(turn, time.monotonic(), retry_after_s):
            self._pacer.pause(self._lane, pause_s)

    async def _book(self, kind: str, seconds: float) -> None:
        await self._errand.nap(self._pacer.book(f"{self._lane}:{kind}", seconds / _SHARE_OF_LIMIT))

    async def _sit_out_pauses(self) -> None:
        while not self._errand.is_halted and (left_s := self._pacer.paused_s(self._lane)):
            await self._errand.nap(left_s)
