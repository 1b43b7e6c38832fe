"""Each folder here with a `suite.py` is a suite; nothing else needs to know its name."""

import importlib
from functools import cache
from pathlib import Path
from typing import Any

from placebench.suites.base import Suite


@cache
def all_suites() -> dict[str, Suite[Any]]:
    folders = sorted(file.parent.name for file in Path(__file__).parent.glob("*/suite.py"))
    return {name: importlib.import_module(f"{__name__}.{name}.suite").SUITE for name in folders}
