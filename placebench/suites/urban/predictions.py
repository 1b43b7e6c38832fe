"""From a trial's answers to a prediction for each region and task that the model received."""

import math
import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS
from placebench.graph.step import Finding, Output
from placebench.journal.messages import RECEIVED
from placebench.readers.replies import answer_text
from placebench.storage.schema import Table
from placebench.suites.urban import contamination
from placebench.suites.urban.attributes import has_score, read_scores
from placebench.suites.urban.benchmark import Benchmark
from placebench.suites.urban.choices import options_of
from placebench.suites.urban.folds import Folds, make_folds
from placebench.suites.urban.logs import ANY_METHOD, import_findings
from placebench.suites.urban.parsing import Reading, read_bare_number, read_choice, read_number, read_rating
from placebench.suites.urban.settings import FoldRule, UrbanSettings
from placebench.suites.urban.tables import COEFFICIENTS, FOLDS, PREDICTIONS

if TYPE_CHECKING:
    from placebench.suites.urban.features import Evidence


def predict(trial: Trial[UrbanSettings]) -> Output:
    benchmark = Benchmark(trial)
    received = trial.tables.read(ANSWERS, ["item_id", "run", "task", "stage", "status", "text", "recorded"])
    received = received[received["status"].isin(RECEIVED)].fillna({"text": ""})
    output = Output()
    tables: dict[Table, list[pd.DataFrame]] = defaultdict(list)
    for run, answers in received.groupby("run"):
        own = _predict_run(benchmark, answers[answers["item_id"].isin(benchmark.asked.index)])
        output.findings += [found for found in own.findings if found not in output.findings]
        output.inputs += own.inputs
        for table, rows in own.tables.items():
            tables[table] += [
                part.assign(repeat=run) for part in ([rows] if isinstance(rows, pd.DataFrame) else rows)
            ]
    output.tables.update(tables)
    if trial.source == "imported":
        output.findings += import_findings(benchmark, received)
    contamination.mark(trial, benchmark.asked, output)
    return output


def _predict_run(benchmark: Benchmark, answers: pd.DataFrame) -> Output:
    rows = benchmark.placed_targets.copy()
    if benchmark.variant.method == "choice":
        rows["options"] = options_of(benchmark)
        rows = rows[rows["options"].map(len) > 0]
    if benchmark.is_regressed:
        rows, output = _fit(benchmark, rows, answers)
    else:
        rows, output = read_estimates(benchmark, rows, answers), Output()
    output.tables[PREDICTIONS] = _fill_misses(rows).filter(PREDICTIONS.columns).drop(columns="dataset")
    return output


def read_estimates(benchmark: Benchmark, rows: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    variant = benchmark.variant
    rows = rows.merge(answers[answers["stage"].isin([variant.method, ANY_METHOD])], on=["task", "item_id"])
    labels = benchmark.targets.dropna(subset="truth")
    is_part = labels["truth"].between(0, 100).groupby(labels["task"]).all()
    readings = [_reading(variant.method, row, is_part[row.task]) for row in rows.itertuples()]
    values = np.array([reading.value for reading in readings], float)
    # Letters and reasoning are never a bare number, so the paper's protocol only drops their misses.
    is_bare = variant.method != "choice" and not variant.chain_of_thought
    return rows.assign(
        prediction=values,
        miss_reason=[reading.miss_reason for reading in readings],
        paper_prediction=rows["text"].map(read_bare_number) if is_bare else values,
        fold=None,
    )


def is_readable(stage: str, text: str) -> bool:
    """Whatever the unit and the options are."""
    if stage == "features":
        return not all(map(math.isnan, read_scores(text)))
    if stage == "attributes":
        return has_score(text)
    said = answer_text(text)
    return stage == "caption" or bool(
        re.search(r"\d|\b[A-D]\b" if stage == "choice" else r"\d", said) or not read_number(text).miss_reason
    )


def _reading(method: str, row: Any, is_part_of_whole: bool) -> Reading:
    if row.status != "ok":
        return Reading(miss_reason=row.status)
    if method == "normalized":
        return read_rating(row.text)
    unit = row.unit if isinstance(row.unit, str) else None
    if method == "choice":
        return read_choice(row.text, row.options, unit)
    return read_number(row.text, unit, is_part_of_whole=is_part_of_whole)


def evidence_of(benchmark: Benchmark, answers: pd.DataFrame) -> "Evidence":
    from placebench.suites.urban import baselines, features

    if benchmark.trial.baseline:
        return baselines.evidence(benchmark, benchmark.regions.loc[answers["item_id"].unique()])
    read = features.from_captions if benchmark.variant.method == "captions" else features.from_scores
    return read(benchmark, answers)


def _fit(benchmark: Benchmark, rows: pd.DataFrame, answers: pd.DataFrame) -> tuple[pd.DataFrame, Output]:
    from placebench.suites.urban import regression

    given, rule = evidence_of(benchmark, answers), benchmark.fold_rule
    tasks, weights, described, too_near = [], [], [], []
    for name, task in rows.groupby("task"):
        # Folds are dealt over the whole task, so that every model has the same ones.
        folds = make_folds(rule, task)
        vectors = given.vectors.reindex(task["item_id"]).to_numpy(float)
        truth = task["truth"].to_numpy(float)
        fitted = regression.out_of_fold(given.learner, vectors, truth, folds)
        described.append(_describe(folds, rule, task).assign(task=name))
        lacks_buffer = folds.is_cut_short or (rule == "zones" and task["lat"].isna().any())
        too_near += [str(name)] if lacks_buffer and not fitted.why_not else []
        reasons = given.miss_reasons
        task = task.assign(
            fold=folds.numbers,
            prediction=fitted.predictions,
            paper_prediction=regression.held_out(given.learner, vectors, truth),
            miss_reason=reasons if isinstance(reasons, str) else task["item_id"].map(reasons),
            note=fitted.why_not,
        )
        task["miss_reason"] = task["miss_reason"].where(np.isnan(vectors).any(axis=1))
        tasks.append(task[task["item_id"].isin(given.vectors.index)])
        if fitted.coefficients and benchmark.variant.method == "features" and not benchmark.trial.baseline:
            by_fold = pd.DataFrame(fitted.coefficients, columns=given.vectors.columns.rename("attribute"))
            summary = {"coefficient": by_fold.mean(), "lowest": by_fold.min(), "highest": by_fold.max()}
            weights.append(pd.DataFrame(summary).reset_index().assign(task=name))
    given.output.tables.update({COEFFICIENTS: weights, FOLDS: described})
    if too_near:
        message = (
            "Some training regions may lie inside a fold's buffer, since too few lie outside it or they have "
            "no coordinates. The scores of these tasks may flatter; add regions farther away."
        )
        given.output.findings.append(Finding("folds_are_apart", message, too_near))
    rows = pd.concat(tasks, ignore_index=True) if tasks else rows.assign(fold=0, prediction=np.nan)
    if "options" in rows and tasks:
        for column in ("prediction", "paper_prediction"):
            rows[column] = list(map(_nearest_option, rows[column], rows["options"]))
    return rows, given.output


def _describe(folds: Folds, rule: FoldRule, task: pd.DataFrame) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "fold": folds.numbers[split.test][0],
            "n_held_out": split.test.sum(),
            "n_training": split.train.sum(),
            "buffer_km": folds.buffers_km[split.test].max(),
            **(task[split.test].iloc[0][["city", "country"]] if rule == "cities" else {}),
        }
        for split in folds.splits
    )
    return rows.assign(rule=rule)


def _nearest_option(value: float, options: list[float]) -> float:
    return value if np.isnan(value) else min(options, key=lambda option: abs(option - value))


def _fill_misses(rows: pd.DataFrame) -> pd.DataFrame:
    """A miss is the median of the model's answers: those of its own fold, whose fit never saw its truth."""
    answers = rows["prediction"]
    in_fold = answers.groupby([rows["task"], rows["fold"]], dropna=False).transform("median")
    return rows.assign(
        prediction=answers.fillna(in_fold).fillna(answers.groupby(rows["task"]).transform("median"))
    )
