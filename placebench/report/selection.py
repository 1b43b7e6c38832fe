"""Which results an export holds, and what a reader must be told of each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.config.registry import suite_module
from placebench.evaluation.registry import suite_of
from placebench.evaluation.trials import dataset_keys, open_dataset
from placebench.output.exports import Exports

_RESULTS = """
SELECT results.*, board.value, board.place, board.note AS standing,
    statuses.why_stale IS NOT NULL AS is_stale, statuses.is_removed
FROM results JOIN lake.statuses USING (model, dataset)
LEFT JOIN (FROM leaderboard WHERE task = 'all') AS board USING (model, dataset)
WHERE n_requests > 0 ORDER BY dataset, board.place NULLS LAST, board.value DESC NULLS LAST, model
"""


@dataclass(frozen=True)
class Selection:
    datasets: Sequence[str] = ()
    """Keys; none means all."""
    models: Sequence[str] = ()
    is_private: bool = False

    def keys(self, home: Home) -> list[str]:
        return list(self.datasets or dataset_keys(home))

    def results(self, home: Home, connection: DuckDBPyConnection) -> pd.DataFrame:
        """Of every model, the best first, each with its own `warnings` and its dataset's `caveat`."""
        rows = connection.sql(_RESULTS).df().fillna({"standing": "", "caveat": "", "uses_search": False})
        rows = rows[rows["dataset"].isin(self.keys(home))]
        shared = [_dataset_caveat(home, key) for key in rows["dataset"]]
        warnings = [_warnings(row, caveat) for row, caveat in zip(rows.itertuples(), shared, strict=True)]
        return rows.assign(caveat=shared, warnings=warnings)

    def of_models(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["model"].isin(self.models)] if self.models else rows


def exports_of(suite: str) -> Exports:
    return module.EXPORTS if (module := suite_module(suite, "exports")) else Exports()


def caveats(results: pd.DataFrame) -> list[str]:
    """Of the datasets and suites."""
    of_suites = (exports_of(suite).warning for suite in results["suite"].unique())
    return _distinct([*results["caveat"], *of_suites])


def all_warnings(results: pd.DataFrame) -> list[str]:
    """One line for each warning, with the results that it concerns, and then the caveats."""
    concerned, has_several = defaultdict(list), results["dataset"].nunique() > 1
    for model, key, warnings in results[["model", "dataset", "warnings"]].to_numpy():
        for warning in warnings:
            concerned[warning].append(f"{model} on {key}" if has_several else model)
    return [*(f"{', '.join(names)}: {warning}" for warning, names in concerned.items()), *caveats(results)]


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(filter(None, dict.fromkeys(texts)))


def _dataset_caveat(home: Home, key: str) -> str:
    dataset = open_dataset(home, key)
    return suite_of(dataset).caveat(dataset.settings) or ""


def _warnings(result: Any, dataset_caveat: str) -> list[str]:
    received = f"{result.n_received:,} of {result.n_requests:,} requests"
    if not result.n_received:
        return [f"Not scored: none of its {result.n_requests:,} requests has an answer."]
    is_sample, is_current = "it is a sample" in result.standing, not (result.is_stale or result.is_removed)
    why_unranked = re.search(r"(Unranked|Not ranked): .*?\.(?= |$)", result.standing)
    applies = {
        "Stale and unranked: the data, settings or code changed since it was scored.": result.is_stale,
        "Unranked: the model has left the config.": result.is_removed,
        f"A sample, and so unranked: it is scored on {received}.": is_sample,
        f"Partial: it is scored on {received}.": result.n_received < result.n_requests and not is_sample,
        "Partial: some pictures or verdicts are missing.": result.n_received == result.n_requests
        and not result.is_complete,
        why_unranked[0] if why_unranked else "Unranked.": is_current
        and pd.isna(result.place)
        and not is_sample,
        "It could search the web.": result.uses_search,
        f"Asked with the {result.prompt_style} prompt.": result.prompt_style in ("short", "clues"),
    }
    own_caveat = result.caveat.replace(dataset_caveat, "").strip()  # Such as that it was tuned on the test.
    return _distinct([*(warning for warning, is_so in applies.items() if is_so), own_caveat])
