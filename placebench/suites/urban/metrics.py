"""The metrics of a task, with intervals from resampling spatial blocks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from placebench.evaluation.intervals import ANY, CORRELATION, POSITIVE, SHARE, UP_TO_ONE, Floats, Limits
from placebench.evaluation.statistics import Bootstrap, Estimate
from placebench.suites.urban.folds import cities

on_one_thread = threadpool_limits.wrap(limits=1, user_api="blas")
"""For work with thousands of small matrix products: on a busy machine, threads mostly wait for each other."""


def _scatter(n: Floats, total: Floats, squares: Floats) -> Floats:
    """The sum of squares about the mean; NaN where there is none but for rounding."""
    scatter = squares - total**2 / n
    return np.where(scatter > 1e-10 * squares, scatter, np.nan)


# Each metric is a function of the sums of some of `Pairs.terms`, which makes resampling one matrix product.
_FORMULAS: Mapping[str, tuple[str, Callable[..., Floats]]] = {
    "r2": ("e2 n y y2", lambda e2, *y: 1 - e2 / _scatter(*y)),
    "nrmse": ("e2 n y y2", lambda e2, *y: np.sqrt(e2 / _scatter(*y))),
    "mae": ("e1 n", np.divide),
    "rmse": ("e2 n", lambda e2, n: np.sqrt(e2 / n)),
    "bias": ("e n", np.divide),
    "r2_within_city": ("within_e2 within_y2", lambda e2, y2: 1 - e2 / y2),
    "spread_ratio": (
        "p p2 n y y2",
        lambda p, p2, n, y, y2: np.sqrt(np.nan_to_num(_scatter(n, p, p2)) / _scatter(n, y, y2)),
    ),
    "accuracy": ("hit n", np.divide),
}
_LIMITS: Mapping[str, Limits] = {
    **dict.fromkeys(("r2", "r2_within_city"), UP_TO_ONE),
    **dict.fromkeys(("nrmse", "mae", "rmse", "spread_ratio"), POSITIVE),
    **{"bias": ANY, "accuracy": SHARE, "spearman": CORRELATION},
}


@dataclass(frozen=True)
class Pairs:
    """Rows with `truth`, `prediction`, `block`, `city` and `country`; for `accuracy`, also `is_right`.

    A region's repeats share its weight.
    """

    rows: pd.DataFrame

    @cached_property
    def weights(self) -> Floats:
        if "repeat" not in self.rows or not self.rows["repeat"].any():
            return np.ones(len(self.rows))
        return 1 / self.rows.groupby("item_id")["item_id"].transform("size").to_numpy(float)

    @property
    def n_regions(self) -> int:
        return round(self.weights.sum())

    @cached_property
    def terms(self) -> dict[str, Floats]:
        truth, prediction = (self.rows[name].to_numpy(float) for name in ("truth", "prediction"))
        error, city = prediction - truth, pd.factorize(cities(self.rows))[0]
        centred = partial(_centred, self.weights)
        y, p = centred(truth), centred(prediction)
        terms = {
            "n": np.ones(len(truth)),
            **{"y": y, "y2": y**2, "p": p, "p2": p**2},
            **{"e": error, "e1": np.abs(error), "e2": error**2},
            **{"within_e2": centred(error, city) ** 2, "within_y2": centred(truth, city) ** 2},
            **({"hit": self.rows["is_right"].to_numpy(float)} if "is_right" in self.rows else {}),
        }
        return {name: term * self.weights for name, term in terms.items()}

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.rows["block"])

    def estimate(self, metric: str) -> Estimate:
        if metric == "accuracy":
            return share(self.rows, "is_right")
        if metric == "spearman":
            estimate = self._bootstrap.of_weights(self.spearman, CORRELATION)
        else:
            names, formula = _FORMULAS[metric]
            terms = (self.terms[name] for name in names.split())
            estimate = self._bootstrap.of_sums(formula, *terms, limits=_LIMITS[metric])
        return estimate._replace(n=self.n_regions)

    def losses(self) -> Floats:
        """Each row's squared error over the variance of the truth: their mean is 1 - R²."""
        return self.terms["e2"] / self.weights / (self.terms["y2"].sum() / self.n_regions)

    def spearman(self, weights: Floats) -> Floats:
        """Ranks are taken afresh in each resample."""
        weights = np.ascontiguousarray((weights * self.weights).T, np.float32)
        x, y = (_centred_ranks(self.rows[name].to_numpy(float), weights) for name in ("truth", "prediction"))
        xy, xx, yy = (
            np.einsum("ij,ij,ij->j", weights, a, b, dtype=float) for a, b in [(x, y), (x, x), (y, y)]
        )
        return xy / np.sqrt(xx * yy)


def share(rows: pd.DataFrame, column: str) -> Estimate:
    """The mean of a column of booleans, in which a region's repeats of a task count as one."""
    if "repeat" in rows and rows["repeat"].any():
        rows = (
            rows.astype({column: float})
            .groupby(["task", "item_id", "block"], as_index=False)[[column]]
            .mean()
        )
    return Bootstrap(rows["block"]).mean(rows[column], SHARE)


def across(
    parts: Sequence[Pairs], metric: str, summary: Callable[[Floats], Floats], limits: Limits | None = None
) -> Estimate:
    """A summary, such as the mean, of a metric's value in each part (one part a line).

    The parts are resampled together, since tasks share regions. By default, `limits` are the metric's.
    """
    if len(parts) == 1 and not limits:
        return parts[0].estimate(metric)
    limits = limits or _LIMITS[metric]
    bootstrap = Bootstrap(pd.concat([part.rows["block"] for part in parts]))
    ends = np.cumsum([len(part.rows) for part in parts])
    spans = [slice(end - len(part.rows), end) for part, end in zip(parts, ends, strict=True)]
    n = sum(part.n_regions for part in parts)
    if metric == "spearman":
        return bootstrap.of_weights(
            lambda weights: summary(
                np.array([p.spearman(weights[:, s]) for p, s in zip(parts, spans, strict=True)])
            ),
            limits,
        )._replace(n=n)
    names, formula = _FORMULAS[metric]
    columns = np.zeros((len(parts), len(names.split()), ends[-1]))
    for at, (part, span) in enumerate(zip(parts, spans, strict=True)):
        columns[at, :, span] = [part.terms[name] for name in names.split()]
    return bootstrap.of_sums(
        lambda *sums: summary(
            np.array([formula(*own) for own in np.reshape(sums, (*columns.shape[:2], -1))])
        ),
        *columns.reshape(-1, ends[-1]),
        limits=limits,
    )._replace(n=n)


def r2_sd(tasks: Sequence[Pairs]) -> Estimate:
    """Tasks can score alike, so its interval is not found on the log scale, where zero is out of reach."""
    estimate = across(tasks, "r2", lambda values: values.std(axis=0, ddof=1), ANY)
    return estimate._replace(ci_low=max(estimate.ci_low, 0.0))


def _centred(weights: Floats, values: Floats, groups: np.ndarray | None = None) -> Floats:
    """Less the mean of each group. Equal values give exactly zero, since one of them is taken off first."""
    groups = np.zeros(len(values), int) if groups is None else groups
    shifted = values - values[np.unique(groups, return_index=True)[1]][groups]
    return shifted - (np.bincount(groups, shifted * weights) / np.bincount(groups, weights))[groups]


def _centred_ranks(values: Floats, weights: np.ndarray) -> np.ndarray:
    """Each row's average rank less the mean rank, where a column of `weights` says how often rows occur."""
    order = values.argsort()
    below = np.zeros((len(values) + 1, weights.shape[1]), weights.dtype)
    np.cumsum(weights[order], axis=0, out=below[1:])
    first, past = (np.searchsorted(values[order], values, side) for side in ("left", "right"))  # type: ignore[call-overload]
    return (below[first] + below[past] - below[-1]) / 2
