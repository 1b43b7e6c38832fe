"""What some tests need beyond the package. They skip without it, except in CI."""

import importlib.util
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"


def need(is_present, reason):
    if not is_present:
        (pytest.fail if os.environ.get("PLACEBENCH_REQUIRE_ALL") else pytest.skip)(reason)


def need_local_models():
    need(importlib.util.find_spec("torch"), "real models need the `local` extra")
