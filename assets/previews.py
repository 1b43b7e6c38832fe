"""Row counts, first rows and plots, as the UI shows them beside a materialization."""

import base64
from collections.abc import Iterable
from typing import Any

import dagster as dg
import pandas as pd

from assets.reporting import schema_metadata
from placebench.chain.stamps import Stamp
from placebench.lake import NONE, Partition
from placebench.plain import markdown_table
from placebench.schema import Table

_ROWS, _COLUMNS, _CELL_CHARS = 12, 12, 80


def stamp_metadata(stamp: Stamp, partition: Partition, tables: Iterable[Table]) -> dict[str, Any]:
    """Every table's row count, and the columns and first rows of the first of these that was written."""
    metadata: dict[str, Any] = {f"rows/{name}": count for name, count in stamp.counts.items()}
    if main := next((table for table in tables if table.name in stamp.counts), None):
        count = "dagster/partition_row_count" if partition.dataset != NONE else "dagster/row_count"
        metadata |= {**schema_metadata(main), count: stamp.counts[main.name]}
        if (rows := next(partition.scan(main, rows_at_once=_ROWS), None)) is not None:
            own = [name for name in ("model", "dataset") if getattr(partition, name) != NONE]
            metadata["preview"] = preview(rows.drop(columns=own, errors="ignore"))
    return metadata | ({"unfinished": stamp.unfinished} if stamp.unfinished else {})


def preview(rows: pd.DataFrame) -> dg.MetadataValue:
    rows = rows.dropna(axis=1, how="all").iloc[:, :_COLUMNS]
    return dg.MetadataValue.md(
        markdown_table(rows.columns, rows.to_numpy(object, na_value=None), _CELL_CHARS)
    )


def plot(png: bytes) -> dg.MetadataValue:
    return dg.MetadataValue.md(f"![plot](data:image/png;base64,{base64.b64encode(png).decode()})")
