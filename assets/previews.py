"""Scores, costs, row counts and first rows, as the UI shows them beside a materialization."""

import base64
from typing import Any

import dagster as dg
import pandas as pd

from placebench.evaluation.steps import SCORES
from placebench.evaluation.tables import METRICS, RESULTS
from placebench.graph.manifest import StepManifest
from placebench.graph.step import Node
from placebench.output.formatting import figure, markdown_table, money, value_with_interval
from placebench.storage.lake import NONE, Partition
from placebench.storage.schema import Table

# So that a table fits a window of 1,280 pixels.
_ROWS, _COLUMNS, _CELL_CHARS = 12, 4, 40
_FIRST = (
    "model",
    "dataset",
    "item_id",
    "region_id",
    "metric",
    "value",
    "cost_usd",
    "status",
    "text",
    "error",
)


def step_metadata(node: Node, manifest: StepManifest) -> dict[str, Any]:
    partition, counts = node.target.tables, manifest.counts
    metadata = _score(partition) if node.step.name == SCORES else {}
    if main := next((table for table in node.step.tables if table.name in counts), None):
        if "preview" not in metadata and counts[main.name]:
            rows = next(partition.scan(main, rows_at_once=_ROWS, step=node.step.name))
            own = [name for name in ("model", "dataset") if getattr(partition, name) != NONE]
            metadata |= _first_rows(rows.drop(columns=own, errors="ignore"), counts[main.name])
        count = "dagster/partition_row_count" if partition.dataset != NONE else "dagster/row_count"
        metadata |= {**schema_metadata(main), count: counts[main.name]}
    notes = {"unfinished": manifest.unfinished, "does_not_apply": manifest.facts.get("why_not")}
    return (
        metadata | {f"rows/{name}": n for name, n in counts.items()} | {k: v for k, v in notes.items() if v}
    )


def schema_metadata(table: Table) -> dict[str, Any]:
    columns = [dg.TableColumn(name, kind, meaning) for name, (kind, meaning) in table.columns.items()]
    return {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": table.name}


def table(rows: pd.DataFrame) -> dg.MetadataValue:
    """Dagster shows it in place only if the text is nothing but a table."""
    return dg.MetadataValue.md(
        markdown_table(rows.columns, rows.to_numpy(object, na_value=None), _CELL_CHARS)
    )


def plot(png: bytes) -> dg.MetadataValue:
    return dg.MetadataValue.md(f"![plot](data:image/png;base64,{base64.b64encode(png).decode()})")


def _score(partition: Partition) -> dict[str, Any]:
    result = partition.read(RESULTS).iloc[0]
    rows = partition.read(METRICS, step=SCORES).query("protocol == 'standard' and task == 'all'")
    rows = rows.assign(is_other=rows["metric"] != result["rank_metric"])
    rows = rows.sort_values("is_other", kind="stable")
    metadata: dict[str, Any] = {}
    if not rows["is_other"].all():
        score = value_with_interval(*rows[["value", "ci_low", "ci_high"]].iloc[0])
        metadata["score"] = f"{result['rank_metric']} {score}"
    metadata["cost"] = money(result["cost_usd"])
    if len(rows):
        metadata["preview"] = table(rows[["metric"]].assign(value=rows["value"].map(figure)))
        metadata["preview shows"] = "The whole dataset, under the standard protocol"
    numbers = result[["n_requests", "n_received", "cost_usd", "note"]].dropna().to_dict()
    return metadata | numbers | ({"cost_usd": round(numbers["cost_usd"], 4)} if "cost_usd" in numbers else {})


def _first_rows(rows: pd.DataFrame, count: int) -> dict[str, Any]:
    filled = rows.dropna(axis=1, how="all")
    shown = filled[list(dict.fromkeys([*(name for name in _FIRST if name in filled), *filled]))[:_COLUMNS]]
    shown = shown.assign(**{name: shown[name].map(money) for name in shown if name.endswith("_usd")})
    remark = f"{len(shown):,} of {count:,} rows, and {shown.shape[1]} of {rows.shape[1]} columns"
    return {"preview": table(shown), "preview shows": remark}
