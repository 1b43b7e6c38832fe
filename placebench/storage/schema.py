"""Table declarations. One declaration feeds the Parquet files, the views, the checks and the docs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pyarrow as pa

Kind = Literal["text", "int", "float", "bool", "time", "texts", "floats"]

_ARROW_TYPES: dict[Kind, pa.DataType] = {
    "text": pa.string(),
    "int": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "time": pa.timestamp("us"),  # UTC
    "texts": pa.list_(pa.string()),
    "floats": pa.list_(pa.float64()),
}

Columns = Mapping[str, tuple[Kind, str]]
"""Each column's kind and meaning."""

DATASET: Columns = {"dataset": ("text", "The dataset's name")}
TRIAL: Columns = {
    "model": ("text", "The model's name"),
    "dataset": ("text", "The dataset's name, with its variant if any"),
}
REPEAT: Columns = {"repeat": ("int", "Which of the dataset's `repeats` it is, from 0")}
ESTIMATE: Columns = {
    "value": ("float", "The estimate; shares run from 0 to 1"),
    "ci_low": (
        "float",
        "Lower end of the 95% interval; empty when the items are too few or too alike to give one",
    ),
    "ci_high": ("float", "Upper end of that interval"),
    "n": ("int", "How many items it rests on"),
}


def well_formed(text: str) -> str:
    """Half of a surrogate pair, as a cut-off emoji leaves, fits in neither UTF-8 nor Parquet."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    """What one row is."""
    columns: Columns = field(repr=False)
    key: tuple[str, ...] = ()
    """Columns that identify a row within one file; writing a repeated or empty key fails."""
    is_view: bool = True
    """Whether users see it under its own name. Every table is also in the private SQL schema `lake`."""

    @cached_property
    def arrow(self) -> pa.Schema:
        return pa.schema([(name, _ARROW_TYPES[kind]) for name, (kind, _) in self.columns.items()])
