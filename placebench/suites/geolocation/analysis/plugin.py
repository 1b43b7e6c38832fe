"""What the audits and analyses add to the suite."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from placebench.schema import Table
from placebench.suites.base import Analysis, Dataset, Output, Trial

if TYPE_CHECKING:
    import pandas as pd

CHECKS: Mapping[str, str] = {}
ANALYSES: tuple[Analysis, ...] = ()
TABLES: tuple[Table, ...] = ()


def audit(dataset: Dataset[Any], items: pd.DataFrame) -> Output:
    return Output()


def diagnose(trial: Trial[Any]) -> Output:
    return Output()
