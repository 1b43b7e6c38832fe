"""How often the 95% intervals cover the truth, on synthetic clustered data: python -m benchmarks.coverage

Clusters hold one item each, or 1 to about 20 that have half their variance in common.
"""

import sys
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtr

from placebench.evaluation.intervals import POSITIVE, SHARE, Floats
from placebench.evaluation.statistics import Bootstrap, Estimate
from placebench.suites.urban.metrics import Pairs, r2_sd

CLUSTERS = (6, 10, 20, 48)
Case = Callable[[np.ndarray, Floats, Floats], Estimate]
"""From each row's cluster and two standard normal values to an estimate."""


def _pairs(truth: Floats, error: Floats, blocks: np.ndarray) -> Pairs:
    rows = {"truth": truth, "prediction": truth + error, "block": blocks, "city": "a", "country": "b"}
    return Pairs(pd.DataFrame(rows))


def _urban(metric: str, truth: Floats, error: Floats, blocks: np.ndarray) -> Estimate:
    return _pairs(truth, error, blocks).estimate(metric)


def _km(x: Floats) -> Floats:
    return np.minimum(np.exp(5 + 2.5 * x), 20_015)


CASES: dict[str, Case] = {
    "Mean, normal": lambda c, x, _: Bootstrap(c).mean(x),
    "Mean, log-normal (tokens, cost)": lambda c, x, _: Bootstrap(c).mean(np.exp(x), POSITIVE),
    "Mean distance": lambda c, x, _: Bootstrap(c).mean(_km(x), (0, 20_015)),
    "Geoscore, strong model": lambda c, x, _: Bootstrap(c).mean(np.exp(-_km(x - 1) / 1492.7), SHARE),
    "Geoscore, weak model": lambda c, x, _: Bootstrap(c).mean(np.exp(-_km(x + 2.5) / 1492.7), SHARE),
    "Share of 0.02": lambda c, x, _: Bootstrap(c).mean(ndtr(x) < 0.02),
    "Share of 0.5": lambda c, x, _: Bootstrap(c).mean(x < 0),
    "Share of 0.9": lambda c, x, _: Bootstrap(c).mean(ndtr(x) < 0.9),
    "Median distance": lambda c, x, _: Bootstrap(c).median(_km(x)),
    "R² of 0.75": lambda c, x, e: _urban("r2", x, e / 2, c),
    "R² of 0": lambda c, x, e: _urban("r2", x, 0.6 * e - 0.8 * x, c),
    "R², skewed truth": lambda c, x, e: _urban("r2", np.exp(x / 2), np.exp(x / 2) * e / 3, c),
    "SD of R² 0.75 and 0.73": lambda c, x, e: r2_sd([_pairs(x, e / 2, c), _pairs(e, 0.52 * x, c)]),
    "SD of R² 0.75 and 0": lambda c, x, e: r2_sd([_pairs(x, e / 2, c), _pairs(e, x, c)]),
    "Spearman": lambda c, x, e: _urban("spearman", x, e, c),
    "Paired difference": lambda c, x, e: Bootstrap(c).tests(np.array([ndtr(x + 0.3) - ndtr(e)]))[0][0],
}


def draw(rng: np.random.Generator, clusters: int, is_clustered: bool) -> tuple[np.ndarray, Floats, Floats]:
    of_row = np.repeat(np.arange(clusters), rng.geometric(0.2, clusters) if is_clustered else 1)
    x, e = (rng.normal(size=(2, clusters))[:, of_row] + rng.normal(size=(2, len(of_row)))) / np.sqrt(2)
    return of_row, x, e


@cache
def truth_of(case: str) -> float:
    """The same statistic of 400,000 items."""
    rows, x, e = draw(np.random.default_rng(0), 400_000, False)
    return CASES[case](rows % 2, x, e).value


def coverage(case: str, clusters: int, is_clustered: bool, runs: int) -> float:
    """From 10 clusters up, an empty interval counts as a miss."""
    rng, truth = np.random.default_rng(clusters), truth_of(case)
    estimates = (CASES[case](*draw(rng, clusters, is_clustered)) for _ in range(runs))
    return (
        sum(e.ci_low <= truth <= e.ci_high or (clusters < 10 and np.isnan(e.ci_low)) for e in estimates)
        / runs
    )


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    print("| Clusters | " + " | ".join(map(str, CLUSTERS)) + " |\n" + "| --- " * (len(CLUSTERS) + 1) + "|")
    for case in (name for name in CASES if not sys.argv[2:] or any(w in name for w in sys.argv[2:])):
        cells = (
            " / ".join(f"{100 * coverage(case, k, c, runs):.1f}" for c in (False, True)) for k in CLUSTERS
        )
        print(f"| {case} | {' | '.join(cells)} |", flush=True)
