"""What the public sources add to the suite."""

from collections.abc import Mapping
from typing import Any

from placebench.schema import Table
from placebench.suites.base import Step

PRESETS: Mapping[str, Mapping[str, Any]] = {}
STEPS: tuple[Step[Any], ...] = ()
TABLES: tuple[Table, ...] = ()
