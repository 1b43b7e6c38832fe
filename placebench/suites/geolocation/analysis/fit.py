"""How well a model's own description of the scene predicts its success."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold

from placebench.evaluation.intervals import POSITIVE, SHARE, UP_TO_ONE
from placebench.evaluation.statistics import Bootstrap, Estimate, Floats
from placebench.suites.geolocation.analysis.problem import FIT_METRICS, MIN_PLACES, Problem
from placebench.suites.geolocation.analysis.scenes import LEVELS, one_hot


def paper_fit(problem: Problem) -> tuple[dict[str, Estimate], pd.DataFrame]:
    """The authors' way: every level has a column, and the fit is scored on the rows that trained it."""
    design, outcome = one_hot(problem.scenes, problem.terms).to_numpy(), problem.outcome.to_numpy()
    model = _estimator(problem).fit(design, outcome)
    table = problem.levels.assign(coefficient=model.coef_.ravel())
    if problem.regression == "logistic":
        table["coefficient"] -= table.groupby("field")["coefficient"].transform("mean")
        is_separated = (outcome @ design == 0) | (outcome @ design == table["n"])
        table.loc[is_separated, "note"] = "Its cities are all right or all wrong; only the penalty bounds it."
    return _quality(problem, _predict(model, design)), table


def cross_validated_fit(problem: Problem) -> dict[str, Estimate]:
    """Each answer is predicted by a fit that saw no photo of its place."""
    terms = [(field, level) for field, level in problem.terms if level != LEVELS[field][0]]
    design, outcome = one_hot(problem.scenes, terms).to_numpy(), problem.outcome.to_numpy()
    predicted = np.empty(len(outcome))
    for train, test in GroupKFold(MIN_PLACES, shuffle=True, random_state=0).split(
        design, None, problem.clusters
    ):
        if np.ptp(outcome[train]):
            predicted[test] = _predict(_estimator(problem).fit(design[train], outcome[train]), design[test])
        else:
            predicted[test] = outcome[train][0]
    return _quality(problem, predicted)


def auc(bootstrap: Bootstrap, scores: Floats, is_right: Floats) -> Estimate:
    """The chance that a right answer scores above a wrong one; ties count half."""
    values, ranks = np.unique(scores.round(12), return_inverse=True)
    cells = (np.arange(len(scores)), ranks + len(values) * is_right.astype(int))
    tally = csr_array((np.ones(len(scores)), cells), shape=(len(scores), 2 * len(values)))

    def statistic(weights: Floats) -> Floats:
        wrong, right = np.hsplit(weights @ tally, 2)
        return (
            (right * (wrong.cumsum(axis=1) - wrong / 2)).sum(axis=1) / right.sum(axis=1) / wrong.sum(axis=1)
        )

    return bootstrap.of_weights(statistic, SHARE)


def _estimator(problem: Problem) -> LogisticRegression | Ridge:
    return LogisticRegression(max_iter=4000) if problem.regression == "logistic" else Ridge(alpha=1)


def _predict(model: LogisticRegression | Ridge, design: Floats) -> Floats:
    return model.predict(design) if isinstance(model, Ridge) else model.predict_proba(design)[:, 1]


def _quality(problem: Problem, predicted: Floats) -> dict[str, Estimate]:
    bootstrap, outcome = Bootstrap(problem.clusters), problem.outcome.to_numpy()
    if problem.regression == "logistic":
        estimates = bootstrap.mean((predicted >= 0.5) == outcome), auc(bootstrap, predicted, outcome)
    else:
        errors = predicted - outcome
        sums = errors**2, outcome**2, outcome, np.ones(len(outcome))
        estimates = bootstrap.mean(abs(errors), POSITIVE), bootstrap.of_sums(_r2, *sums, limits=UP_TO_ONE)
    return dict(zip(FIT_METRICS[problem.regression], estimates, strict=True))


def _r2(squared_errors: Floats, squares: Floats, total: Floats, n: Floats) -> Floats:
    return 1 - squared_errors / (squares - total**2 / n)
