"""One model's results across datasets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.output.formatting import figure, money
from placebench.output.section import Column, Section
from placebench.report.boards import Board, Cell, Line, cell, flags

_SCORINGS = """
SELECT model, dataset, metric, max(scored_at)::DATE::VARCHAR AS last_scored,
    arg_max(value, scored_at) FILTER (abs(value - latest) > 1e-9) AS value_before
FROM (
    SELECT *, arg_max(value, scored_at) OVER (PARTITION BY model, dataset, metric) AS latest
    FROM history WHERE task = 'all'
) GROUP BY ALL
"""
_CHANGES = """
SELECT *, '' AS place, '' AS note FROM (SELECT * EXCLUDE note FROM ablations)
WHERE task = 'all' AND value IS NOT NULL ORDER BY dataset
"""


@dataclass
class ModelPage:
    model: str
    overall: Line | None
    results: list[dict[str, Any]] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)


def model_pages(
    connection: DuckDBPyConnection,
    standings: pd.DataFrame,
    unanswered: pd.DataFrame,
    sections: Mapping[str, Section],
    overall: Board,
) -> list[ModelPage]:
    lines = {line.model: line for line in overall.lines}
    names = dict.fromkeys([*lines, *standings["model"], *unanswered["model"]])
    pages = {name: ModelPage(name, lines.get(name)) for name in names}
    rows, columns = standings.merge(connection.sql(_SCORINGS).df(), how="left"), {}
    for suite, section in sections.items():
        for key, own in rows[rows["suite"] == suite].groupby("dataset"):
            metric = own["metric"].iloc[0]
            columns[key] = section.columns.get(metric, Column(metric))
            for result in _results(own, columns[key]):
                pages[result["model"]].results.append(result | {"has_answers": bool(section.answers)})
    for row in unanswered.itertuples():
        pages[row.model].results.append({"dataset": row.dataset, "flags": ["no answers"], "note": row.note})
    for row in connection.sql(_CHANGES).df().itertuples():
        if row.model in pages and row.dataset in columns:
            verdict = "No clear change" if not row.is_significant else "Better" if row.value > 0 else "Worse"
            change = {"dataset": row.dataset, "base": row.base, "verdict": verdict, "p": figure(row.p_value)}
            column = columns[row.dataset]
            pages[row.model].changes.append(change | {"metric": column.label, "change": cell(row, column)})
    return list(pages.values())


def _results(standings: pd.DataFrame, column: Column) -> Iterator[dict[str, Any]]:
    placed = standings[standings["place"] != ""]
    leader = next(placed.itertuples(), None)
    ends = standings[["value", "ci_low", "ci_high"]].astype(float)
    span = max(min(ends.min(axis=None), 0), -1), max(ends.max(axis=None), 0.01)
    for row in standings.itertuples():
        yield {
            **{"model": row.model, "dataset": row.dataset, "metric": column.label, "caveat": row.caveat},
            "place": row.place,
            "n_placed": len(placed),
            "score": cell(row, column, span),
            "record": f"{len(placed) - row.worst_rank:.0f} and {row.rank - 1:.0f}" if row.place else "–",
            "leader": leader.model if leader else "",
            "best": cell(leader, column) if leader else Cell(),
            "cost": money(row.cost_usd),
            "last_scored": row.last_scored if isinstance(row.last_scored, str) else "–",
            "before": column.write(row.value_before) if pd.notna(row.value_before) else "",
            "flags": flags(row),
            "note": row.note,
        }
