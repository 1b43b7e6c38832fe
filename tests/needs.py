"""What some tests need beyond the package. They skip without it, except in CI."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
REQUIRE_ALL = bool(os.environ.get("PLACEBENCH_REQUIRE_ALL"))


def need(is_present, reason):
    if not is_present:
        (pytest.fail if REQUIRE_ALL else pytest.skip)(reason)
