"""The standard protocol's coefficients: against reference levels, with cluster-robust intervals."""

import numpy as np
import pandas as pd
from scipy.optimize import linprog
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS

from placebench.evaluation.statistics import Floats
from placebench.suites.geolocation.analysis.problem import MIN_PLACES, Problem
from placebench.suites.geolocation.analysis.scenes import LEVELS, one_hot

Term = tuple[str, str]
_ESTIMATES = ["coefficient", "ci_low", "ci_high"]


def effects(problem: Problem) -> pd.DataFrame:
    """A row for each level that occurs: its coefficient, or why it has none."""
    table = problem.levels.set_index(["field", "level"]).reindex(columns=["n", *_ESTIMATES])
    problem, notes = _without_hopeless_levels(problem)
    references = {field: _reference(problem, field) for field in LEVELS if len(problem.scenes)}
    terms = _independent(problem, [term for term in problem.terms if term[1] != references[term[0]]], notes)
    design = _design(problem, terms)
    reason = (
        problem.why_not() and "Too little is left once the levels that cannot be estimated are set aside."
    )
    if not reason and problem.regression == "logistic" and _is_separable(design, problem.outcome.to_numpy()):
        reason = (
            "Together the fields tell some right cities from wrong ones perfectly, so odds are unbounded."
        )
    if not reason:
        for term, estimate in zip(terms, _estimates(problem, design)[1:], strict=True):
            table.loc[term, _ESTIMATES] = estimate
        for term in references.items():
            table.loc[term, "coefficient"], notes[term] = 0.0, "The reference level."
    lost = reason or "Its answers were all set aside with other levels."
    table["note"] = [notes.get(term, None if term in terms and not reason else lost) for term in table.index]
    return table.reset_index().assign(reference=lambda rows: rows["field"].map(references))


def _without_hopeless_levels(problem: Problem) -> tuple[Problem, dict[Term, str]]:
    """Set aside the answers of levels that are too rare, or that predict perfectly, until none is left."""
    notes: dict[Term, str] = {}
    while True:
        hopeless = {}
        for field in LEVELS:
            by_level = pd.DataFrame({"place": problem.clusters, "y": problem.outcome}).groupby(
                problem.scenes[field]
            )
            for level, places, kinds in by_level.nunique().itertuples():
                if places < MIN_PLACES:
                    hopeless[field, level] = f"It occurs at fewer than {MIN_PLACES} separate places."
                elif kinds == 1 and problem.regression == "logistic":
                    hopeless[field, level] = (
                        "Its cities are all right or all wrong, so its odds are unbounded."
                    )
        if not hopeless:
            return problem, notes
        notes |= hopeless
        problem = problem.only(~one_hot(problem.scenes, list(hopeless)).any(axis=1))


def _reference(problem: Problem, field: str) -> str:
    usual = LEVELS[field][0]
    return usual if (field, usual) in problem.terms else problem.scenes[field].mode().iloc[0]


def _independent(problem: Problem, terms: list[Term], notes: dict[Term, str]) -> list[Term]:
    """Of levels that only ever occur together, the first stands for all."""
    distinct = np.unique(_design(problem, terms), axis=0)
    kept = [0]
    for column, term in enumerate(terms, start=1):
        if np.linalg.matrix_rank(distinct[:, [*kept, column]]) > len(kept):
            kept.append(column)
        else:
            notes[term] = "It follows from other levels, whose coefficients include its effect."
    return [terms[column - 1] for column in kept[1:]]


def _design(problem: Problem, terms: list[Term]) -> Floats:
    return np.column_stack([np.ones(len(problem.scenes)), one_hot(problem.scenes, terms).to_numpy()])


def _is_separable(design: Floats, outcome: Floats) -> bool:
    """Konis's (2007) test: is there a direction in which the likelihood only ever rises?"""
    signed = np.unique(design * (2 * outcome - 1)[:, None], axis=0)
    return bool(linprog(-signed.sum(axis=0), -signed, np.zeros(len(signed)), bounds=(-1, 1)).fun < -1e-6)


def _estimates(problem: Problem, design: Floats) -> Floats:
    """Each column's coefficient and the ends of its interval."""
    outcome, groups = problem.outcome.to_numpy(), pd.factorize(problem.clusters)[0]
    if problem.regression == "logistic":
        model = GLM(outcome, design, Binomial())
    else:
        # Ridge with alpha 1 is least squares with one more row for each slope, which pulls it to zero.
        pulls = np.eye(design.shape[1])[1:]
        model = OLS(np.r_[outcome, np.zeros(len(pulls))], np.vstack([design, pulls]))
        groups = np.r_[groups, np.full(len(pulls), groups.max() + 1)]
    result = model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    return np.column_stack([result.params, result.conf_int()])
