"""What a suite gives the exports. Its `exports.py`, if it has one, names an `Exports` as `EXPORTS`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class Heading:
    """One column of a paper's table."""

    label: str
    metric: str
    group: str = ""
    """Stands over the neighbouring columns that share it."""
    task: str = "all"
    best: Literal["highest", "lowest"] | None = "highest"
    decimals: int = 3
    scale: float = 1
    meaning: str = ""
    """Spells out a label that is an abbreviation."""


def percent(label: str, metric: str, group: str = "", task: str = "all") -> Heading:
    return Heading(label, metric, group, task, decimals=1, scale=100)


ANSWERED = Heading("Answered (%)", "identification_rate", best=None, decimals=1, scale=100)


@dataclass(frozen=True)
class Exports:
    headings: Callable[[Sequence[str]], Sequence[Heading]] | None = None
    """The main table's columns, given the dataset's tasks. Default: those of the report's section."""
    explanations: Mapping[str, str] = field(default_factory=dict)
    """For the table's caption, by protocol."""
    estimates: str | None = None
    """A query of further rows for the table, with the columns of `metrics`."""
    places: Callable[[DuckDBPyConnection, Sequence[str], Sequence[str]], pd.DataFrame] | None = None
    """Given dataset keys and models, one row a feature, with `dataset` and a GeoJSON text as `geometry`."""
    warning: str = ""
    """Goes with every table, figure and map."""
