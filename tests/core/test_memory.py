"""Importing leaves the collector as it found it, since a notebook's process is the user's."""

import gc
import sys
import weakref

import pytest

from placebench.memory import importing


class Cycle:
    def __init__(self):
        self.me = self


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_failed_import_puts_the_collector_back(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        with pytest.raises(ImportError), importing():
            import no_such_library  # noqa: F401
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()


def test_garbage_stays_young_when_nothing_is_new():
    gc.collect()
    garbage = weakref.ref(Cycle())
    with importing():
        import json  # noqa: F401
    gc.collect(0)
    assert garbage() is None


def test_what_the_caller_froze_stays_frozen(monkeypatch):
    gc.freeze()
    try:
        with importing():
            monkeypatch.setitem(sys.modules, "a_new_library", sys)
        assert gc.get_freeze_count() > 0
    finally:
        gc.unfreeze()
