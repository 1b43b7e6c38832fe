"""What a suite gives the report. Its `report.py`, if it has one, names a `Section` as `SECTION`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from placebench.output.formatting import figure, money

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from placebench.storage.store import Store

Spec = dict[str, Any]
"""A Vega-Lite chart. It reads the data sets `rows`, and perhaps `land`."""


@dataclass(frozen=True)
class Scope:
    """One dataset key's results, as a report may show them."""

    connection: DuckDBPyConnection
    key: str
    models: list[str]
    """The best first."""
    most_rows: int
    """How many rows a figure may have; above that, it samples and says so."""
    is_private: bool = False
    marks: Mapping[str, str] = field(default_factory=dict)
    """What a chart must say beside a model's name, such as `stale` or `sample`."""
    items: Sequence[str] | None = None
    """Those that the page has answers to. A figure that samples should take these, so that it can link."""
    maps: Store | None = None
    """The predicted maps of this key."""
    stale_maps: Sequence[str] = ()

    @property
    def contenders(self) -> list[str]:
        """The models to compare where a mark would not undo a false lead: all, if each has one."""
        return [model for model in self.models if model not in self.marks] or self.models

    def query(self, sql: str, **given: object) -> pd.DataFrame:
        """`$key` is the dataset's key, `$name` its bare name, and `$is_private` as here."""
        given |= {"is_private": self.is_private, "key": self.key, "name": self.key.partition(".")[0]}
        rows = self.connection.execute(sql, {name: given[name] for name in given if f"${name}" in sql}).df()
        # A model whose run is half way has predictions, and no place on the leaderboard yet.
        return rows[rows["model"].isin(self.models)] if "model" in rows else rows


@dataclass(frozen=True)
class Column:
    label: str
    form: Literal["number", "share", "money", "count"] = "number"
    is_lower_better: bool = False
    floor: float | None = None
    """Charts cut it off here, so that one wild score does not squeeze the others into a dot."""

    def write(self, value: float) -> str:
        forms = {"money": money, "share": "{:.1%}".format, "count": "{:,.0f}".format}
        return forms.get(self.form, figure)(value)


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    spec: Spec
    rows: pd.DataFrame
    choose: tuple[str, ...] = ()
    """Columns that the reader picks one value of, such as `model`. The page's switch picks `protocol`."""
    is_wide: bool = False
    shapes: Mapping[str, Any] = field(default_factory=dict)
    """GeoJSON geometries by the rows' `shape`, for a map."""
    tips: Mapping[str, Column] = field(default_factory=dict)
    """The columns that a tooltip shows. Default: all. A mark with an `item_id` links to that item."""
    tab: str = "Figures"


@dataclass(frozen=True)
class Section:
    title: str
    question: str = ""
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The leaderboard's metrics, the ranking one among them."""
    explanation: str = ""
    figures: Callable[[Scope], Iterable[Figure]] = lambda _: ()
    answers: str | Callable[[Scope], pd.DataFrame] | None = None
    """`$key`'s answers to the items in `$items`, with the columns that `browser.py` lists."""
    credit: str = ""
    errors: str = """SELECT model, item_id, task, -score AS error FROM lake.item_scores
        WHERE dataset = $key"""
    """A query of how bad each answer is; null for a miss. It sorts the answers, and finds the extremes."""
    filters: Mapping[str, str] = field(default_factory=lambda: {"place": "Place"})
    """Columns of `answers` that a reader may filter by, with their labels."""
    verdicts: str = ""
    """What `right`, `partly` and `wrong` mean."""
    read_reply: Callable[[str], list[tuple[str, str]]] | None = None
    """A reply as labelled lines. Default: its prose, and each field of its JSON."""
    maps: Callable[[Scope], Iterable[Figure]] = lambda _: ()
    """Figures of `Scope.maps`. A key may have those, and no result."""
    is_self_contained: bool = False
    """Whether it reads only this dataset's rows, and its answers only this key's. Its part of the page is
    then kept while other datasets change."""
