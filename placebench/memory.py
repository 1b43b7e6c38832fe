"""When Python collects its garbage, and when freed memory goes back to the system."""

import contextlib
import ctypes
import gc
import sys
from collections.abc import Iterator

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """A large library makes many objects and no garbage, so collecting would only slow its import."""
    was_enabled, n_modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > n_modules and not gc.get_freeze_count():
            # Together these move every object to the oldest generation, without looking at any.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def collecting_often() -> Iterator[None]:
    """A finished request can hold its pictures in a cycle, so the launcher's lazy collection is set aside."""
    before = gc.get_threshold()
    gc.set_threshold(min(before[0], 2000))
    try:
        yield
    finally:
        gc.set_threshold(*before)


def keep_freed_memory() -> None:
    """For a worker that fills and frees megabytes over and over: glibc would get fresh pages each time."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_TRIM_THRESHOLD, 128 << 20)
        set_option(_M_MMAP_THRESHOLD, 32 << 20)


def give_back_memory() -> None:
    """glibc and Arrow keep what a thread has freed, where the work that follows cannot use it."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
