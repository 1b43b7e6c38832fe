"""Fits a task's truth to a vector for each region. Whatever is learnt, is learnt from training rows alone."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.model_selection import GroupKFold, train_test_split
from sklearn.preprocessing import StandardScaler

from placebench.suites.urban.folds import N_FOLDS, Split
from placebench.suites.urban.settings import Regressor

FEWEST_REGIONS = 10
SEED = 42


@dataclass(frozen=True)
class Fit:
    predict: Callable[[np.ndarray], np.ndarray]
    coefficients: np.ndarray | None = None
    """Of a linear model, in standard deviations."""


Learner = Callable[[np.ndarray, np.ndarray, np.ndarray | None], Fit]
"""Takes the training vectors and truth, and their blocks unless the paper's protocol applies."""


@dataclass(frozen=True)
class Fitted:
    predictions: np.ndarray
    """Each from a model that never saw its region; NaN where the region has no vector."""
    coefficients: list[np.ndarray] = field(default_factory=list)
    why_not: str | None = None


def regressor(name: Regressor) -> Learner:
    def learn(vectors: np.ndarray, truth: np.ndarray, blocks: np.ndarray | None) -> Fit:
        scaler = StandardScaler().fit(vectors)
        centre, spread = truth.mean(), truth.std() or 1.0
        model = _estimator(name, len(truth), blocks)
        with warnings.catch_warnings():
            # Penalties too weak to converge are tried and then not chosen; nothing is for a user to do.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model.fit(scaler.transform(vectors), (truth - centre) / spread)
        return Fit(
            lambda held_out: centre + spread * model.predict(scaler.transform(held_out)),
            getattr(model, "coef_", None),
        )

    return learn


def _estimator(name: Regressor, size: int, blocks: np.ndarray | None) -> Any:
    if name == "lasso":
        is_blocked = blocks is not None and len(set(blocks)) >= N_FOLDS
        inner = list(GroupKFold(N_FOLDS).split(blocks, groups=blocks)) if is_blocked else N_FOLDS
        # The paper keeps the default of 100 penalties. A Gram matrix would be validated anew for each
        # penalty, which takes longer than the fit.
        return LassoCV(alphas=100 if blocks is None else 30, cv=inner, max_iter=10_000, precompute=False)
    if name == "ridge":
        return RidgeCV(np.logspace(-1, 6, 29))
    if name == "mlp":
        from sklearn.neural_network import MLPRegressor

        return MLPRegressor(
            hidden_layer_sizes=(32,), alpha=3, solver="lbfgs", max_iter=200, random_state=SEED
        )
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor

    leaf = min(5, max(1, size // 20))
    if name == "random_forest":
        return RandomForestRegressor(min_samples_leaf=leaf, max_features=0.5, random_state=SEED)
    return GradientBoostingRegressor(min_samples_leaf=leaf, subsample=0.8, random_state=SEED)


def out_of_fold(
    learner: Learner, vectors: np.ndarray, truth: np.ndarray, blocks: np.ndarray, splits: Sequence[Split]
) -> Fitted:
    """The standard protocol."""
    is_usable = ~np.isnan(vectors).any(axis=1)
    predictions = np.full(len(truth), np.nan)
    if (count := is_usable.sum()) < FEWEST_REGIONS:
        return Fitted(
            predictions, why_not=f"Too few regions to fit: {count} usable, of {FEWEST_REGIONS} needed."
        )
    masks = [(split.train & is_usable, split.test & is_usable) for split in splits]
    if any(test.any() and train.sum() < N_FOLDS for train, test in masks):
        return Fitted(
            predictions,
            why_not="Too few regions to fit once a fold, and those that share its pictures, are held out.",
        )
    coefficients = []
    for train, test in masks:
        if test.any():
            fit = learner(vectors[train], truth[train], blocks[train])
            predictions[test] = fit.predict(vectors[test])
            if fit.coefficients is not None:
                coefficients.append(fit.coefficients)
    return Fitted(predictions, coefficients)


def held_out(learner: Learner, vectors: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The paper's protocol: predictions for a random fifth of the regions that have a vector."""
    usable = np.flatnonzero(~np.isnan(vectors).any(axis=1))
    predictions = np.full(len(truth), np.nan)
    if len(usable) >= FEWEST_REGIONS:
        train, test = train_test_split(usable, test_size=0.2, random_state=SEED)
        predictions[test] = learner(vectors[train], truth[train], None).predict(vectors[test])
    return predictions
