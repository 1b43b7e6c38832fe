"""Spreads the pieces of a large result over the cores, since reading replies is plain Python."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from placebench.errors import PlacebenchError
from placebench.memory import keep_freed_memory

P = TypeVar("P")
R = TypeVar("R")

PIECE_ROWS = 10_000
"""Larger pieces take more memory, and pass more slowly between processes."""
_MOST_WORKERS = 4
"""Each takes a few hundred megabytes, and one process writes what they all make."""
_PR_SET_PDEATHSIG = 1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_work: Callable[[Any], Any]


def in_processes(work: Callable[[P], R], pieces: Iterable[P]) -> Iterator[R]:
    """As `map`, but `work` may change nothing beyond what it returns.

    The first piece is done here. The workers are then forked, and so start with all that it loaded.
    """
    rest = iter(pieces)
    yield from map(work, islice(rest, 1))
    ahead = list(islice(rest, 2))
    count = min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1
    if min(count, len(ahead)) < 2 or multiprocessing.current_process().daemon:
        yield from map(work, chain(ahead, rest))
        return
    pending: deque[Future[R]] = deque()
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work, os.getpid()))
    try:
        for piece in chain(iter(ahead), rest):
            with _safe_to_fork():
                pending.append(pool.submit(_run, piece))
            if len(pending) > count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise PlacebenchError("A scoring process was killed; free some memory, and run again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_to_fork() -> Iterator[None]:
    """Holds signals back: with inherited handlers, a new worker would raise into its copy of the run."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        with warnings.catch_warnings():  # The workers use none of the other threads' locks.
            warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
            yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: Callable[[Any], Any], parent: int) -> None:
    global _work
    _work = work
    gc.freeze()  # Collecting would touch, and so copy, every page that it shares with the run.
    gc.disable()
    keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Dagster turns SIGTERM into an exception, which a worker survives. A broken pool then waits for good.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    # A worker that outlived a killed run would hold that run's locks for good.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:  # It was killed before that took effect.
        os._exit(1)


def _run(piece: Any) -> Any:
    gc.collect()  # Between pieces, when few objects are alive.
    gc.freeze()
    return _work(piece)
