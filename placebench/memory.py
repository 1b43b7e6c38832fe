"""When Python collects its garbage, and when freed memory goes back to the system."""

import contextlib
import ctypes
import gc
import sys
from collections.abc import Iterator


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


def give_back_memory() -> None:
    """glibc keeps what the buying thread has freed, where the scoring that follows cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
