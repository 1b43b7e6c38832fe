"""From the journal's answers to each mapped region's values, intervals and flag."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from placebench.errors import InputError
from placebench.journal.messages import RECEIVED
from placebench.suites.urban import regression
from placebench.suites.urban.benchmark import Benchmark
from placebench.suites.urban.contamination import was_trained_on
from placebench.suites.urban.features import Evidence
from placebench.suites.urban.folds import Folds, cities, make_folds
from placebench.suites.urban.maps import intervals, likeness
from placebench.suites.urban.maps.scope import MapScope
from placebench.suites.urban.metrics import on_one_thread
from placebench.suites.urban.predictions import evidence_of, read_estimates
from placebench.suites.urban.settings import FoldRule

SUFFIXES = {"value": "", "low": "_low", "high": "_high", "truth": "_label"}
"""Of a task's columns."""
FLAG, NOTE = "is_unlike_training", "note"
_ENOUGH_CITIES = _ENOUGH_LABELS = 5


@dataclass
class Values:
    rows: pd.DataFrame
    """One for each mapped region."""
    tasks: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each one's unit, and what its intervals rest on."""
    warnings: list[str] = field(default_factory=list)


@on_one_thread
def map_values(scope: MapScope, answers: pd.DataFrame) -> Values:
    answers = answers[answers["status"].isin(RECEIVED)].fillna({"text": ""})
    if answers.empty:
        raise InputError("The model answered no request, so there is no map; see the errors above.")
    regions = scope.asked[scope.asked["is_mapped"]]
    found = Values(regions[["region_id", "city"]].copy())
    given = evidence_of(scope, answers) if scope.is_regressed else None
    found.warnings += [finding.message for finding in given.output.findings] if given else []
    labelled = scope.asked.loc[~scope.asked["is_mapped"], ["lat", "lon"]].dropna().round(6).drop_duplicates()
    if given and (n_twice := len(regions[["lat", "lon"]].round(6).merge(labelled))):
        found.warnings.append(f"{n_twice:,} regions are in both datasets, so their own labels were fitted.")
    if was_trained_on(scope.trial, Benchmark(scope.trial).regions).any():
        found.warnings.append(
            "The model was tuned on regions that calibrate the intervals, so they are too narrow."
        )
    looks = likeness.looks_of(scope, given.vectors if given else None)
    flags, notes = [], []
    for name, rows in _answered(scope, answers, given).groupby("task"):
        task = _Task(rows.set_index("item_id"), given)
        own = task.estimate().reindex(regions.index)
        for column, suffix in SUFFIXES.items():
            found.rows[f"{name}{suffix}"] = own[column].astype(float)
        flags.append(task.flags(looks))
        notes.append(f"{name}: " + own["miss_reason"].dropna().astype("str"))
        found.tasks[str(name)] = {"unit": task.unit, "calibration": task.calibration}
        found.warnings += [f"{name}: {warning}" for warning in dict.fromkeys(task.warnings)]
    found.rows[FLAG] = pd.concat(flags).groupby(level=0).any().astype("boolean")
    found.rows[NOTE] = pd.concat(notes).groupby(level=0).agg("; ".join).reindex(regions.index).astype("str")
    if found.rows[list(found.tasks)].isna().all(axis=None):
        cause = next(iter(found.rows[NOTE].dropna()), "")
        raise InputError(" ".join([f"No region got a value ({cause}), so there is no map.", *found.warnings]))
    if n_lacking := found.rows[NOTE].count():
        found.warnings.append(f"{n_lacking:,} of {len(regions):,} regions lack a value; `{NOTE}` says why.")
    return found


def _answered(scope: MapScope, answers: pd.DataFrame, given: Evidence | None) -> pd.DataFrame:
    """The targets with their `miss_reason`, and the model's own `prediction` where it gives one."""
    rows = scope.placed_targets[scope.targets["item_id"].isin(scope.asked.index)].join(
        scope.regions["is_mapped"], on="item_id"
    )
    if given:
        is_received = rows["item_id"].isin(given.vectors.index)
        reasons = pd.Series(given.miss_reasons, given.vectors.index)[given.vectors.isna().any(axis=1)]
        rows = rows.assign(miss_reason=rows["item_id"].map(reasons))
    else:
        read = read_estimates(scope, rows, answers)[["task", "item_id", "prediction", "miss_reason"]]
        rows = rows.merge(read, how="left", on=["task", "item_id"], indicator=True)
        is_received = rows.pop("_merge") == "both"
    return rows.assign(miss_reason=rows["miss_reason"].astype(object).where(is_received, "unanswered"))


class _Task:
    def __init__(self, rows: pd.DataFrame, given: Evidence | None) -> None:
        self.rows, self.given = rows, given
        self.known = rows[rows["truth"].notna() if given else rows["split"] == "benchmark"]
        self.unit = next(iter(rows["unit"].dropna()), None)
        self.limits = intervals.limits(self.known["truth"], self.unit)
        self.zones = make_folds("zones", self.known) if len(self.known) else None
        self.calibration: dict[str, dict[str, Any]] = {}
        self.warnings: list[str] = []

    def estimate(self) -> pd.DataFrame:
        """A region is as uncertain as a held-out zone or, if its city has few labels, a held-out city."""
        labelled = cities(self.known).value_counts()
        is_new = ~cities(self.rows).isin(labelled.index[labelled >= _ENOUGH_LABELS])
        if is_new.any() and len(labelled) < _ENOUGH_CITIES:
            basis = f"only {len(labelled)} labelled cities" if len(labelled) > 1 else "zones of one city"
            self.warnings.append(
                f"intervals in cities with few or no labels rest on {basis}, and may be far too narrow."
            )
        is_new &= len(labelled) > 1
        groups: dict[FoldRule, pd.DataFrame] = {"zones": self.rows[~is_new], "cities": self.rows[is_new]}
        # The labelled regions of another dataset need no value of their own.
        wanted = {rule: rows for rule, rows in groups.items() if rows["is_mapped"].any()}
        parts = [self._bounded(rule, rows) for rule, rows in wanted.items()]
        return pd.concat(parts) if parts else pd.DataFrame(columns=[*SUFFIXES, "miss_reason"])

    def flags(self, looks: pd.DataFrame) -> pd.Series:
        if not self.zones:
            return pd.Series(dtype=bool)
        others = looks.reindex(self.rows.index.difference(self.known.index))
        return likeness.is_unlike(looks.reindex(self.known.index), self.zones.splits, others)

    def _bounded(self, rule: FoldRule, rows: pd.DataFrame) -> pd.DataFrame:
        values = self._regressed(rule, rows) if self.given else self.rows["prediction"].astype(float)
        errors = values.reindex(self.known.index) - self.known["truth"]
        width = intervals.half_width(errors, cities(self.known) if rule == "cities" else None)
        values, (least, most) = values.reindex(rows.index), self.limits
        if not np.isnan(width):
            self.calibration[rule] = {"n_regions": int(errors.count()), "half_width": width}
        elif values.notna().any():
            self.warnings.append(
                f"no intervals, which need {intervals.FEWEST_ERRORS} labelled regions with values."
            )
        return rows.assign(
            value=values,
            low=np.minimum((values - width).clip(least), values),
            high=np.maximum((values + width).clip(upper=most), values),
            miss_reason=rows["miss_reason"].fillna("not_fitted").where(values.isna()),
        )

    def _regressed(self, rule: FoldRule, rows: pd.DataFrame) -> pd.Series:
        """A labelled region gets its held-out value, so that the map cannot flatter by its own labels."""
        assert self.given
        if not self.zones:
            return pd.Series(dtype=float)
        folds: Folds = self.zones if rule == "zones" else make_folds(rule, self.known)
        vectors, truth = self.given.vectors.reindex(self.known.index), self.known["truth"].to_numpy(float)
        fitted = regression.out_of_fold(self.given.learner, vectors.to_numpy(float), truth, folds)
        values = pd.Series(fitted.predictions, self.known.index)
        others = self.given.vectors.reindex(rows.index.difference(self.known.index)).dropna()
        if fitted.why_not:
            self.warnings.append(fitted.why_not)
        elif len(others):
            usable = vectors.notna().all(axis=1).to_numpy()
            fit = self.given.learner(
                vectors.to_numpy(float)[usable], truth[usable], folds.tuning.among(usable)
            )
            values = pd.concat([values, pd.Series(fit.predict(others.to_numpy(float)), others.index)])
        if folds.is_cut_short and not fitted.why_not:
            self.warnings.append(
                "the labelled regions lie too close together, so intervals may be too narrow."
            )
        return values.clip(*self.limits)
