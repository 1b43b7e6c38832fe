"""A trial's `metrics` and `item_scores`: each task under both protocols, and the mean across tasks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from placebench.errors import listing
from placebench.evaluation.statistics import Estimate
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ITEM_SCORES, METRICS
from placebench.graph.step import Finding, Output
from placebench.suites.urban.benchmark import Benchmark
from placebench.suites.urban.choices import options_of, rounded
from placebench.suites.urban.folds import cities
from placebench.suites.urban.metrics import Pairs, across, on_one_thread, r2_sd, share
from placebench.suites.urban.regression import FEWEST_REGIONS
from placebench.suites.urban.settings import UrbanSettings
from placebench.suites.urban.tables import PREDICTIONS

FEWEST_ANSWERED = 0.9
COLLAPSED_BELOW = 0.1

_UNITLESS = ("r2", "nrmse", "spearman", "r2_within_city", "spread_ratio")
_IN_UNITS = ("mae", "rmse")
_SAME_TRUTH = "The truth does not vary among the scored regions."
_WHY_EMPTY = {
    "spearman": "The truth or the prediction is the same in every region.",
    "r2_within_city": "The truth does not vary within any city.",
}
_NOTHING = Estimate(math.nan, math.nan, math.nan, 0)

Row = tuple[str, Estimate, str | None]
"""A metric, its estimate and its note."""


@dataclass(frozen=True)
class Result:
    """One task under one protocol."""

    task: str
    protocol: str
    received: pd.DataFrame
    """With `is_answered`, and that protocol's `prediction`."""
    counts_in_mean: bool

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.received.dropna(subset="prediction"))

    @cached_property
    def why_unscored(self) -> str | None:
        if self.received.empty:
            return "The model received no region of this task."
        if not self.received["is_answered"].any():
            return (
                f"No reply was {'usable' if self.protocol == 'standard' else 'usable under this protocol'}."
            )
        return self.received["note"].iloc[0] if self.pairs.rows.empty else None

    @cached_property
    def has_r2(self) -> bool:
        return not self.why_unscored and self.pairs.rows["truth"].nunique() > 1

    @cached_property
    def why_unranked(self) -> str | None:
        answered = self.received["is_answered"]
        if self.protocol != "standard" or answered.sum() >= FEWEST_ANSWERED * len(answered) - 1e-9:
            return None
        return (
            f"Not ranked: it answered {answered.sum():,} of {len(answered):,} regions, "
            f"under {FEWEST_ANSWERED:.0%}."
        )


@on_one_thread
def score(trial: Trial[UrbanSettings]) -> Output:
    benchmark = Benchmark(trial)
    predictions = trial.tables.read(PREDICTIONS)
    unitless: tuple[str, ...] = _UNITLESS
    if benchmark.variant.method == "choice":
        unitless += ("accuracy",)
    metrics: list[dict[str, Any]] = []
    item_scores = []
    findings = []
    for protocol in ("standard", "paper"):
        results = list(_results(benchmark, predictions, protocol))
        rows = {result.task: list(_of_task(result, (*unitless, *_IN_UNITS))) for result in results}
        rows["all"] = list(_of_all(results, unitless))
        for task, own in rows.items():
            metrics += [
                {"task": task, "protocol": protocol, "metric": metric, **estimate._asdict(), "note": note}
                for metric, estimate, note in own
            ]
        if protocol == "standard":
            item_scores = list(_item_scores(results))
            findings = [] if benchmark.is_regressed else _collapse(rows)
    scores = pd.concat(item_scores, ignore_index=True) if item_scores else []
    return Output({METRICS: pd.DataFrame(metrics), ITEM_SCORES: scores}, findings)


def _results(benchmark: Benchmark, predictions: pd.DataFrame, protocol: str) -> Iterator[Result]:
    variant, targets = benchmark.variant, benchmark.placed_targets
    rows = predictions.assign(is_answered=predictions["miss_reason"].isna())
    if protocol == "paper":
        rows["prediction"] = rows["paper_prediction"]
        rows["is_answered"] = rows["is_answered"].where(rows["fold"].notna(), rows["prediction"].notna())
    if variant.method == "choice":
        rows["is_right"] = rows["is_answered"] & (rows["prediction"] == rows["truth"].map(rounded))
        targets = targets[options_of(benchmark).map(len) > 0]
    for task, own in targets[targets["item_id"].isin(benchmark.asked.index)].groupby("task"):
        # A task that no model could score must not keep every model from a rank.
        can_fit = len(own) >= FEWEST_REGIONS and (
            benchmark.fold_rule != "cities" or cities(own).nunique() > 1
        )
        is_fair = own["truth"].nunique() > 1 and (can_fit or not variant.is_fitted)
        yield Result(task, protocol, rows[rows["task"] == task], is_fair)


def _of_task(result: Result, metrics: tuple[str, ...]) -> Iterator[Row]:
    for metric in metrics:
        if result.why_unscored:
            yield metric, _NOTHING, result.why_unscored
        elif math.isnan((estimate := result.pairs.estimate(metric)).value):
            yield metric, estimate, _WHY_EMPTY.get(metric, _SAME_TRUTH)
        else:
            yield metric, estimate, result.why_unranked
    yield _identification(result.received)


def _of_all(results: list[Result], metrics: tuple[str, ...]) -> Iterator[Row]:
    scored = [result for result in results if result.counts_in_mean and result.has_r2]
    parts = [result.pairs for result in scored]
    note = _why_not_ranked_overall(results)
    if not scored:
        note = next((result.why_unscored or _SAME_TRUTH for result in results), note)
    elif not note and len(scored) < len(results):
        note = (
            f"Leaves out {listing(r.task for r in results if not r.counts_in_mean)}, which cannot be scored."
        )
    for metric in metrics:
        estimate = across(parts, metric, lambda values: values.mean(axis=0)) if parts else _NOTHING
        is_lost = parts and math.isnan(estimate.value)
        yield metric, estimate, "Some task has no value for it." if is_lost else note
    if len(parts) > 1:
        yield "r2_sd", r2_sd(parts), note
    if results:
        yield _identification(pd.concat([result.received for result in results]))


def _why_not_ranked_overall(results: list[Result]) -> str | None:
    """Means are comparable only over the same tasks, each of them answered."""
    counted = [result for result in results if result.counts_in_mean]
    if not counted:
        return "No task can be scored."
    if lacking := [result.task for result in counted if not result.has_r2]:
        return f"Not ranked: the mean lacks {listing(lacking)}."
    if short := [result.task for result in counted if result.why_unranked]:
        return f"Not ranked: it answered under {FEWEST_ANSWERED:.0%} of the regions for {listing(short)}."
    return None


def _identification(received: pd.DataFrame) -> Row:
    rate = share(received, "is_answered") if len(received) else _NOTHING
    return "identification_rate", rate, None


def _item_scores(results: list[Result]) -> Iterator[pd.DataFrame]:
    def scores(result: Result, task: str, prefix: str, weight: float) -> pd.DataFrame:
        rows, losses = result.pairs.rows, result.pairs.losses()
        return pd.DataFrame(
            {
                "task": task,
                "item_id": prefix + rows["item_id"],
                "repeat": rows["repeat"],
                "cluster": rows["block"],
                "score": 1 - weight * losses,
            }
        )

    ranked = [result for result in results if result.has_r2 and not result.why_unranked]
    for result in ranked:
        yield scores(result, result.task, "", 1)
    if not _why_not_ranked_overall(results):
        counted = [result for result in ranked if result.counts_in_mean]
        mean_size = np.mean([result.pairs.n_regions for result in counted])
        for result in counted:  # Weighted so that every task counts alike, whatever its size.
            yield scores(result, "all", f"{result.task}/", mean_size / result.pairs.n_regions)


def _collapse(rows: dict[str, list[Row]]) -> list[Finding]:
    tasks = [
        task
        for task, own in rows.items()
        for metric, estimate, _ in own
        if task != "all" and metric == "spread_ratio" and estimate.value < COLLAPSED_BELOW
    ]
    message = (
        "The model gives nearly the same number everywhere (under a tenth of the truth's spread), "
        "so its R² says only how far off that number is; read its `answers` for these tasks."
    )
    return [Finding("predictions_vary", message, tasks)] if tasks else []
