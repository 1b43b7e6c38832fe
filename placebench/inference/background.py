"""Runs asynchronous work from synchronous code, and winds it down when the caller is interrupted."""

import asyncio
import contextlib
import contextvars
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

GRACE_S = 5.0
_CLEAN_UP_S = 5.0

T = TypeVar("T")

log = logging.getLogger(__name__)


def run_to_end(work: Coroutine[Any, Any, T], wind_down: Callable[[], None] | None = None) -> T:
    """Run `work` on a thread of its own, since the caller's may have an event loop already.

    Signals reach only the main thread, so Ctrl-C never lands in the middle of the work. Whatever it raises
    there, `wind_down` is called in the work's loop. The work is cancelled after a grace or a second Ctrl-C,
    and the interruption is raised again.
    """
    loop = asyncio.new_event_loop()
    task = loop.create_task(work, context=contextvars.copy_context())
    ended: Future[None] = Future()

    def serve() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            ended.set_result(None)

    def tell(callback: Callable[[], object]) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(callback)

    try:
        threading.Thread(target=serve, name="placebench-inference", daemon=True).start()
        while not ended.done():
            wait([ended], timeout=0.1)  # A wait with no limit can miss a signal.
    except BaseException:
        try:
            if wind_down:
                tell(wind_down)
                log.warning("Stopping: keeping the replies that arrive in the next %.0f s.", GRACE_S)
                wait([ended], timeout=GRACE_S)
        finally:
            tell(task.cancel)
            wait([ended], timeout=_CLEAN_UP_S)
        raise
    return task.result()
