"""A regression of success on the scene, and whether the answers can support it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from placebench.suites.geolocation.analysis.scenes import LEVELS, counts

MIN_ANSWERS = 30
MIN_PLACES = 5
"""The fewest separate places behind any estimate; also the number of folds."""
FIT_METRICS = {
    "logistic": ("diagnostic_accuracy", "diagnostic_auc"),
    "ridge": ("diagnostic_mae", "diagnostic_r2"),
}


@dataclass(frozen=True)
class Problem:
    """One regression. Its frames have the same rows, and no gaps."""

    regression: str
    scenes: pd.DataFrame
    outcome: pd.Series
    clusters: pd.Series

    @cached_property
    def levels(self) -> pd.DataFrame:
        return counts(self.scenes)

    @cached_property
    def terms(self) -> list[tuple[str, str]]:
        return list(zip(self.levels["field"], self.levels["level"], strict=True))

    def only(self, rows: pd.Series) -> "Problem":
        return Problem(self.regression, self.scenes[rows], self.outcome[rows], self.clusters[rows])

    def why_not(self) -> str | None:
        """Why any figure would mislead."""
        if (n := len(self.outcome)) < MIN_ANSWERS:
            labelled = " for a photo with a labelled city" * (self.regression == "logistic")
            return f"Only {n} answers give a scene and coordinates{labelled}; {MIN_ANSWERS} are needed."
        if self.outcome.nunique() == 1:
            if self.regression == "ridge":
                return "Every error is the same, so there is nothing to explain."
            verdict = "right" if self.outcome.iloc[0] else "wrong"
            return f"Every city is {verdict}, so there is nothing to explain."
        if len(self.terms) == len(LEVELS):
            return "Every scene is described alike, so the description can explain nothing."
        if self.clusters.nunique() < MIN_PLACES:
            return f"The photos come from fewer than {MIN_PLACES} separate places."
        if self.regression == "logistic" and self.clusters.groupby(self.outcome).nunique().min() < MIN_PLACES:
            return f"The right cities, or the wrong ones, come from fewer than {MIN_PLACES} separate places."
        return None
