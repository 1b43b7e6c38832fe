"""The default LaTeX: each dataset's results as its paper lays them out, and three tables for an appendix."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.errors import listing
from placebench.output import latex
from placebench.output.exports import Heading, percent
from placebench.output.formatting import money
from placebench.output.latex import Cell, Row, Sheet
from placebench.report.panels import section_of
from placebench.report.selection import caveats, exports_of

_USAGE = ("avg_tokens", "avg_cost_usd")
_NUMBER = re.compile(r"(\b\d+(?:,\d{3})*(?:\.\d+)?\b)")
_MOST_LIKE_NOTES = 3
_MOST_WAITING_FLOATS = 12


def write_paper_tables(
    connection: DuckDBPyConnection, results: pd.DataFrame, out: Path, has_intervals: bool
) -> Iterator[Path]:
    files: dict[str, list[Sheet]] = {
        name: [] for name in ("leaderboard", "metrics", "comparisons", "results")
    }
    for key, own in results.groupby("dataset"):
        tables = _Tables(connection, str(key), own, has_intervals)
        for protocol in ("standard", "paper"):
            if main := tables.main(protocol):
                files[f"{key}_{protocol}"] = [main]
                files["leaderboard"] += [main] * (protocol == "standard")
            files["metrics"] += filter(None, [tables.metrics(protocol)])
        files["comparisons"] += filter(None, [tables.comparisons()])
        files["results"].append(tables.origins())
    for name, sheets in files.items():
        floats = [own for sheet in sheets for own in latex.floats(_with_fewer_notes(sheet))]
        for at in range(_MOST_WAITING_FLOATS, len(floats), _MOST_WAITING_FLOATS):  # LaTeX holds only so many.
            floats[at] = f"\\clearpage\n{floats[at]}"
        (path := out / f"{name}.tex").write_text(latex.PREAMBLE + "\n".join(floats), encoding="utf-8")
        yield path


class _Tables:
    """Of one dataset key."""

    def __init__(
        self, connection: DuckDBPyConnection, key: str, results: pd.DataFrame, has_intervals: bool
    ) -> None:
        self._connection, self._key, self._results, self._has_intervals = (
            connection,
            key,
            results,
            has_intervals,
        )
        self._suite, self._rank_metric = results.iloc[0][["suite", "rank_metric"]]
        self._exports = exports_of(self._suite)
        more = f"UNION ALL BY NAME ({self._exports.estimates})" if self._exports.estimates else ""
        self._estimates = self._rows(f"(FROM metrics {more})").fillna({"note": ""})
        placed = self._rows("leaderboard").dropna(subset="place")
        self._ranked = set(zip(placed["model"], placed["task"], strict=True))

    def main(self, protocol: str) -> Sheet | None:
        explanation = self._exports.explanations.get(protocol, "")
        caption = f"Results on {self._key}, under the {protocol} protocol. {explanation}"
        return self._scores(f"tab:{self._key}:{protocol}", caption, protocol, self._headings())

    def metrics(self, protocol: str) -> Sheet | None:
        directions = {own.metric: own.best for own in self._headings()}
        stored = self._rows("metrics")[["task", "metric"]].drop_duplicates()
        headings = [
            Heading(
                metric.replace("_", " "),
                metric,
                task.replace("_", " ") * (task != "all"),
                task,
                directions.get(metric),
            )
            for task, metric in sorted(stored.to_numpy().tolist(), key=lambda own: (own[0] != "all", own))
        ]
        caption = f"Every metric on {self._key}, under the {protocol} protocol. Shares run from 0 to 1."
        return self._scores(f"tab:{self._key}:{protocol}:metrics", caption, protocol, headings)

    def comparisons(self) -> Sheet | None:
        pairs = self._rows("comparisons").query("task == 'all'")
        results = self._results[self._results["model"].isin(pairs["model"])]
        if len(results) < 2:
            return None
        found = {(pair.model, pair.other_model): pair for pair in pairs.itertuples()}
        heading = next(
            (own for own in self._headings() if own.metric == self._rank_metric),
            Heading("", self._rank_metric),
        )
        rows = []
        for number, result in enumerate(results.itertuples(), 1):
            own = (found.get((result.model, other)) for other in results["model"])
            cells = [self._cell(pair, heading, bool(pair and pair.is_significant)) for pair in own]
            rows.append([Cell(f"{number}. {result.model}", result.warnings), *cells])
        caption = (
            f"The row's {self._rank_metric}{' (%)' * (heading.scale == 100)} less the column's on "
            f"{self._key}, under the standard protocol, on the items that both received. "
            f"Bold is significant at 0.05, after Holm's correction.{self._of_intervals}"
        )
        headings = [Cell("Model"), *(Cell(str(number + 1)) for number in range(len(rows)))]
        return Sheet(
            f"tab:{self._key}:comparisons", caption, headings, rows, self._remarks(results, "as not compared")
        )

    def origins(self) -> Sheet:
        def row(result: Any) -> Row:
            versions = result.model_versions if pd.api.types.is_list_like(result.model_versions) else ()
            texts = (
                result.source,
                listing(versions, 2) or "–",
                f"{result.n_received:,} of {result.n_requests:,}",
                money(result.cost_usd),
                "–" if pd.isna(result.last_answered_at) else f"{result.last_answered_at:%Y-%m-%d}",
            )
            return [Cell(result.model, result.warnings), *map(Cell, texts)]

        return Sheet(
            f"tab:{self._key}:results",
            f"Where the results on {self._key} come from.",
            list(map(Cell, ("Model", "Source", "Version", "Requests received", "Cost", "Last answer"))),
            list(map(row, self._results.itertuples())),
            caveats(self._results),
        )

    @property
    def _of_intervals(self) -> str:
        return " Brackets hold 95% intervals." * self._has_intervals

    def _remarks(self, shown: pd.DataFrame, why_absent: str) -> list[str]:
        absent = self._results["model"][~self._results["model"].isin(shown["model"])]
        return [f"Left out, {why_absent}: {listing(absent)}."] * bool(len(absent)) + caveats(shown)

    def _rows(self, source: str) -> pd.DataFrame:
        query = f"FROM {source} WHERE dataset = ? AND list_contains(?, model)"
        return self._connection.execute(query, [self._key, self._results["model"].tolist()]).df()

    def _headings(self) -> Sequence[Heading]:
        if self._exports.headings:
            return self._exports.headings(sorted(set(self._estimates["task"]) - {"all"}))
        # Which way is better is known only of the metric that ranks.
        headings = {self._rank_metric: Heading(self._rank_metric, self._rank_metric)}
        for metric, column in section_of(self._suite).columns.items():
            own = (
                percent(f"{column.label} (%)", metric)
                if column.form == "share"
                else Heading(column.label, metric)
            )
            headings[metric] = own if metric == self._rank_metric else replace(own, best=None)
        return list(headings.values())

    def _scores(self, label: str, caption: str, protocol: str, headings: Iterable[Heading]) -> Sheet | None:
        estimates = self._estimates[self._estimates["protocol"] == protocol]
        baselines = self._results["model"][self._results["source"] == "baseline"]
        # A baseline asks nothing, and its zeros would be the best of all.
        estimates = estimates[~(estimates["model"].isin(baselines) & estimates["metric"].isin(_USAGE))]
        scored = estimates.dropna(subset="value")
        scored = scored[scored["model"].isin(scored["model"][~scored["metric"].isin(_USAGE)])]
        present = set(zip(scored["task"], scored["metric"], strict=True))
        if not (headings := [own for own in headings if (own.task, own.metric) in present]):
            return None
        leading = scored[(scored["task"] == "all") & (scored["metric"] == self._rank_metric)].set_index(
            "model"
        )
        results = self._results[self._results["model"].isin(scored["model"])].assign(
            is_model=lambda rows: rows["source"] != "baseline",
            doubt=lambda rows: rows["place"].isna() * (1 + ~rows["is_complete"]),
            loss=lambda rows: -rows["model"].map(leading["value"]).astype(float),
        )
        results = results.sort_values(["is_model", "doubt", "loss", "model"])
        groups = ("Baselines", "Models") if results["is_model"].nunique() > 1 else ("", "")
        names = [Cell(own.model, own.warnings, group=groups[own.is_model]) for own in results.itertuples()]
        found = {(row.model, row.task, row.metric): row for row in estimates.itertuples()}
        columns = [self._column(heading, names, found) for heading in headings]
        top, *rows = zip([Cell("Model"), *names], *columns, strict=True)
        remarks = [
            "; ".join(f"{own.label.rstrip('.')}: {own.meaning}" for own in headings if own.meaning) + ".",
            *self._remarks(results, "with no score"),
        ]
        has_bold = any(cell.is_bold for row in rows for cell in row)
        bold = " Bold is a column's best among ranked results, significantly or not." * has_bold
        return Sheet(
            label, caption + bold + self._of_intervals, top, rows, [own for own in remarks if own.strip(".")]
        )

    def _column(self, heading: Heading, names: Row, found: dict[tuple[str, str, str], Any]) -> Row:
        """With its heading first. Values that read alike are tied."""
        estimates = [found.get((name.text, heading.task, heading.metric)) for name in names]
        values = {own.model: own.value for own in estimates if own and not math.isnan(own.value)}
        if heading.metric == "avg_cost_usd" and (least := min(filter(None, values.values()), default=0)):
            heading = replace(heading, decimals=max(heading.decimals, 1 - math.floor(math.log10(least))))
        rivals = {model: value for model, value in values.items() if (model, heading.task) in self._ranked}
        best = None
        if heading.best and rivals and len(values) > 1:
            best = _number((max if heading.best == "highest" else min)(rivals.values()), heading)
        notes = {own.note for own in estimates if own}
        shared = [*filter(None, notes)] if len(notes) == 1 else []
        cells = []
        for name, own in zip(names, estimates, strict=True):
            is_best = name.text in rivals and _number(rivals[name.text], heading) == best
            is_new = own and own.note and own.note not in (*shared, *name.notes)
            cells.append(
                replace(self._cell(own, heading, is_best), notes=[own.note] if own and is_new else [])
            )
        return [Cell(heading.label, shared, group=heading.group), *cells]

    def _cell(self, estimate: Any, heading: Heading, is_bold: bool) -> Cell:
        if estimate is None or pd.isna(estimate.value):
            return Cell()
        ends = (estimate.ci_low, estimate.ci_high)
        is_shown = self._has_intervals and not any(map(pd.isna, ends))
        interval = f"[{', '.join(_number(end, heading) for end in ends)}]" if is_shown else ""
        return Cell(_number(estimate.value, heading), interval=interval, is_bold=is_bold)


def _number(value: float, heading: Heading) -> str:
    value = round(value * heading.scale, heading.decimals) or 0
    return (f"{value:,.{heading.decimals}f}" if abs(value) < 1e7 else f"{value:.2e}").replace("-", "−")


def _with_fewer_notes(sheet: Sheet) -> Sheet:
    """Many notes that differ only in their numbers become one, with ranges."""
    alike = defaultdict(set)
    for note in (note for row in sheet.rows for cell in row for note in cell.notes):
        alike[_NUMBER.sub("", note)].add(note)
    merged = {
        note: _with_ranges(own) for own in alike.values() if len(own) > _MOST_LIKE_NOTES for note in own
    }
    rows = [
        [replace(cell, notes=[merged.get(own, own) for own in cell.notes]) for cell in row]
        for row in sheet.rows
    ]
    return replace(sheet, rows=rows)


def _with_ranges(notes: Iterable[str]) -> str:
    def spanned(parts: Sequence[str]) -> str:
        if len(set(parts)) == 1:
            return parts[0]
        least, *_, most = sorted(parts, key=lambda own: float(own.replace(",", "")))
        return f"{least}–{most}"

    return "".join(map(spanned, zip(*map(_NUMBER.split, notes), strict=True)))
