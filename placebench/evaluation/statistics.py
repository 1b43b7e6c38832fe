"""Estimates from clustered rows with their 95% intervals, and the test behind paired comparisons."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr

from placebench.evaluation.intervals import (
    ANY,
    SHARE,
    Floats,
    Limits,
    degrees_of_freedom,
    expanded_tail,
    share_interval,
    t_interval,
    unbounded_scale,
)

RESAMPLES = 1000
SEED = 0
# Beyond this, clusters are pooled at random for resampling. Sums of independent clusters are independent
# too, so intervals keep their width while the cost stops growing.
MAX_CLUSTERS = 1000
FEWEST_CLUSTERS = 6
"""Fewer say too little of their spread for an interval, unless the values have limits on both sides."""

Mask = NDArray[np.bool_]


class Estimate(NamedTuple):
    value: float
    ci_low: float
    ci_high: float
    n: int


class Bootstrap:
    """Treats whole clusters of rows as the independent draws. Row order does not matter.

    An interval that would have no width, or that rests on too few clusters, is left empty.
    """

    def __init__(self, clusters: ArrayLike) -> None:
        self._codes, names = pd.factorize(pd.Series(clusters), sort=True, use_na_sentinel=False)
        self._size = len(names)

    def mean(self, values: ArrayLike, limits: Limits | None = None) -> Estimate:
        """Give the `limits` of the values where they have any. Zeros and ones are known for a share."""
        column = as_floats(values)
        is_known = ~np.isnan(column)
        known = column[is_known]
        low, high = limits = limits or (SHARE if ((known == 0) | (known == 1)).all() else ANY)
        if math.isinf(high - low):
            return self.of_sums(np.divide, column, np.ones(len(column)), limits=limits)
        ends = self._share_ends((known - low) / (high - low), is_known)
        return _estimate(known.mean() if len(known) else math.nan, low + (high - low) * ends, len(known))

    def median(self, values: ArrayLike) -> Estimate:
        """Woodruff's interval: that of the share below the median, read back off the sorted values."""
        column = as_floats(values)
        is_known = ~np.isnan(column)
        known, ends = column[is_known], np.full(2, np.nan)
        if not (n := len(known)):
            return _estimate(math.nan, ends, 0)
        ordered = np.sort(known)
        middle = ordered[(n - 1) // 2]
        is_below, tied = (known < middle).astype(float), np.flatnonzero(known == middle)
        tied = tied[self._codes[is_known][tied].argsort(kind="stable")]  # So that row order does not matter.
        is_below[tied] = np.clip(n / 2 - is_below.sum() - np.arange(len(tied)), 0, 1)
        sizes, _ = _by_cluster(self._codes, is_known)
        if len(sizes) >= FEWEST_CLUSTERS:
            low, high = self._share_ends(is_below, is_known) * n
            ends = ordered[np.clip([math.ceil(low) - 1, math.floor(high)], 0, n - 1)]
        return _estimate(np.median(ordered), ends, n)

    def of_sums(
        self, statistic: Callable[..., Floats], *columns: ArrayLike, limits: Limits = ANY
    ) -> Estimate:
        """A function of the columns' sums, over the rows where none is missing.

        Each end is the farther of the jackknife's, which holds for large clusters, and the studentized
        bootstrap's, which holds for skewed ones.
        """
        table = np.array([as_floats(column) for column in columns])
        is_known = ~np.isnan(table).any(axis=0)
        sizes, sums = _by_cluster(self._pooled, is_known, *(column[is_known] for column in table))
        total, (forth, back), ends = sums.sum(axis=1, keepdims=True), unbounded_scale(limits), [np.nan] * 2
        with np.errstate(all="ignore"):
            value = statistic(*total)[0] if len(sizes) else math.nan
            if len(sizes) >= FEWEST_CLUSTERS and np.isfinite(middle := forth(value)):
                left_out = forth(statistic(*(total - sums)))
                error = np.sqrt((len(sizes) - 1) * np.var(left_out))
                by_t = t_interval(middle, error, sizes)
                by_resampling = _studentized(lambda *own: forth(statistic(*own)), sums, expanded_tail(sizes))
                ends = [back(np.fmin(by_t[0], by_resampling[0])), back(np.fmax(by_t[1], by_resampling[1]))]
                if np.isnan(error):  # It all rests on one cluster.
                    ends = [np.nan] * 2
        return _estimate(value, ends, int(is_known.sum()))

    def of_weights(self, statistic: Callable[[Floats], Floats], limits: Limits = ANY) -> Estimate:
        """Any statistic from a matrix of row weights, one sample a line, to one value a line."""
        sizes, step = np.bincount(self._pooled), max(1, 2_000_000 // max(1, len(self._codes)))
        samples = np.vstack([np.ones(len(sizes)), 1 - np.eye(len(sizes))])
        (forth, back), ends = unbounded_scale(limits), np.full(2, np.nan)
        with np.errstate(all="ignore"):
            values = np.concatenate(
                [statistic(samples[at : at + step, self._pooled]) for at in range(0, len(samples), step)]
            )
            if len(sizes) >= FEWEST_CLUSTERS:
                error = np.sqrt((len(sizes) - 1) * np.var(forth(values[1:])))
                ends = back(np.array(t_interval(forth(values[0]), error, sizes)))
        return _estimate(values[0], ends, len(self._codes))

    def tests(self, differences: Floats) -> list[tuple[Estimate, float]]:
        """For each line of paired differences, their mean and its two-sided p-value against zero.

        That is a t test on the jackknife's standard error, since counting resamples cannot give the small
        values that a correction for many pairs needs.
        """
        return [self._test(line[~np.isnan(line)], ~np.isnan(line)) for line in differences]

    def _test(self, known: Floats, is_known: Mask) -> tuple[Estimate, float]:
        sizes, [sums] = _by_cluster(self._codes, is_known, known)
        mean = known.mean() if len(known) else math.nan
        if len(sizes) < 2:
            return _estimate(mean, [np.nan] * 2, len(known)), 1.0
        left_out = (known.sum() - sums) / (len(known) - sizes)
        error = math.sqrt((len(sizes) - 1) * np.var(left_out))
        by_t = 2 * stdtr(degrees_of_freedom(sizes), -abs(mean) / max(error, 1e-100))
        # However alike the differences, so few clusters could all have fallen one way by chance.
        p_value = float(max(by_t, 2.0 ** (1 - len(sizes)))) if abs(mean) > 1e-12 else 1.0
        ends = t_interval(mean, error, sizes) if len(sizes) >= FEWEST_CLUSTERS else [np.nan] * 2
        return _estimate(mean, ends, len(known)), p_value

    @cached_property
    def _pooled(self) -> NDArray[np.intp]:
        if self._size <= MAX_CLUSTERS:
            return self._codes
        return np.random.default_rng(SEED).permutation(self._size)[self._codes] % MAX_CLUSTERS

    def _share_ends(self, known: Floats, is_known: Mask) -> Floats:
        sizes, [sums] = _by_cluster(self._codes, is_known, known)
        if len(sizes) < 2:
            return np.full(2, np.nan)
        return np.array(share_interval(sums, sizes, (sizes**2).sum() / sizes.sum()))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down correction. Importing statsmodels for it would cost every run a second."""
    raw = np.asarray(p_values, dtype=float)
    order = raw.argsort()
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)).clip(max=1)
    return adjusted


def _by_cluster(codes: NDArray[np.intp], is_known: Mask, *known: Floats) -> tuple[Floats, Floats]:
    """The size of each cluster that has a known row, and a line of their sums for each column of `known`."""
    codes = codes if is_known.all() else codes[is_known]
    has_rows = (sizes := np.bincount(codes)) > 0
    sums = [np.bincount(codes, column)[has_rows] for column in known]
    return sizes[has_rows].astype(float), np.array(sums, float)


def _studentized(statistic: Callable[..., Floats], sums: Floats, tail: float) -> Floats:
    """The ends of the bootstrap-t interval. `sums` has a line for each argument and a column a cluster."""
    counts = _draws(sums.shape[1])
    totals = sums @ counts.T
    values, slopes = statistic(*totals), np.zeros(totals.shape)
    for at, step in enumerate(1e-6 * np.abs(sums).sum(axis=1)):
        if step:
            slopes[at] = (statistic(*totals[:at], totals[at] + step, *totals[at + 1 :]) - values) / step
    influence = slopes.T @ sums
    influence -= (counts * influence).mean(axis=1, keepdims=True)
    errors = np.sqrt(np.einsum("ij,ij,ij->i", counts, influence, influence))
    t = (values[1:] - values[0]) / errors[1:]
    t = t[np.isfinite(t) & (errors[1:] > 1e-4 * errors[0])]
    return values[0] - errors[0] * np.quantile(t, [1 - tail, tail]) if len(t) else np.full(2, np.nan)


@lru_cache(maxsize=4)
def _draws(clusters: int) -> Floats:
    """How often each cluster is drawn, one resample a line. The first line is the sample itself."""
    picks = np.random.default_rng(SEED).integers(clusters, size=(RESAMPLES, clusters))
    picks += np.arange(RESAMPLES)[:, None] * clusters
    counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    return np.vstack([np.ones(clusters), counts])


def _estimate(value: float, ends: ArrayLike, n: int) -> Estimate:
    value, (low, high) = float(value) if math.isfinite(value) else math.nan, np.asarray(ends, float).tolist()
    if math.isnan(value) or not math.isfinite(high - low) or high - low <= 1e-9 * abs(value) + 1e-13:
        return Estimate(value, math.nan, math.nan, n)
    return Estimate(value, min(low, value), max(high, value), n)


def as_floats(values: ArrayLike) -> Floats:
    if isinstance(values, np.ndarray) and values.dtype == float:
        return values
    return pd.Series(values).astype("Float64").to_numpy(dtype=float, na_value=np.nan)
