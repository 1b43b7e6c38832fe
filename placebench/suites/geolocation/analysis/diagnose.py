"""Every analysis of one scored result."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from placebench.evaluation.ids import positions_of, with_items
from placebench.evaluation.statistics import Bootstrap, Estimate
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS, METRICS
from placebench.graph.step import Output
from placebench.suites.geolocation.analysis import attributes, bins, groups, scenes, tables, words
from placebench.suites.geolocation.analysis.problem import FIT_METRICS, MIN_ANSWERS, Problem
from placebench.suites.geolocation.metrics import SCORED
from placebench.suites.geolocation.parsing import parse
from placebench.suites.geolocation.tables import ITEMS, PAPER_PREDICTIONS, PREDICTIONS

MAX_ANSWERS = 10_000
"""Regressions and word counts take a seeded sample of a larger result. The paper's largest has 6,152."""


def diagnose(trial: Trial[Any]) -> Output:
    items, repeated = _scored(trial)
    # Regressions and word counts take each photo's first answer.
    scored = repeated.sort_values("repeat").drop_duplicates("item_id").set_index("item_id")
    sample = _sample(scored)
    with ThreadPoolExecutor(1) as pool:  # Arrow reads through all the replies while Python fits.
        texts = pool.submit(_texts, trial, sample.index[sample["is_identified"]])
        output = _analyse(trial, items, repeated, scored, sample)
    output.tables[tables.WORDS] = words.frequencies(parse(text).reasoning for text in texts.result())
    return output


def _analyse(
    trial: Trial[Any], items: pd.DataFrame, repeated: pd.DataFrame, scored: pd.DataFrame, sample: pd.DataFrame
) -> Output:
    paper = trial.tables.read(PAPER_PREDICTIONS, ["item_id", "lat", "lon", "city", *scenes.COLUMNS])
    paper = paper.drop_duplicates("item_id").set_index("item_id")
    described = {"standard": scored[scenes.is_described(scored)], "paper": paper}
    scene_counts = [
        scenes.counts(scenes.scenes(rows)).assign(protocol=name) for name, rows in described.items()
    ]

    metrics, coefficients = [_confidence_auc(sample)], []
    truth = items[["lat", "lon", "city"]].add_suffix("_true").join(items["cluster"])
    for protocol, problem in _problems(sample, _sample(paper).join(truth, how="inner")):
        estimates, table, note = _regress(protocol, problem)
        metrics += [_metric(protocol, name, estimate, note) for name, estimate in estimates.items()]
        coefficients.append(table.assign(protocol=protocol, regression=problem.regression))

    calibration = groups.scores_by(repeated, repeated["confidence"])
    return Output(
        {
            METRICS: pd.DataFrame(metrics),
            tables.ACCURACY: groups.accuracy_by_group(
                repeated, _attributes(trial, repeated["item_id"]), trial.dataset.settings.min_group_items
            ),
            tables.CALIBRATION: calibration.rename(columns={"group": "confidence"}),
            tables.COEFFICIENTS: pd.concat(coefficients),
            tables.SCENES: pd.concat(scene_counts),
        }
    )


def _scored(trial: Trial[Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The items by id, and the standard predictions with their items' groups."""
    grouping = ["cluster", "country_code", "state_code", "continent"]
    items = trial.dataset.tables.read(ITEMS, ["item_id", "lat", "lon", "city", *grouping]).set_index(
        "item_id"
    )
    items["cluster"] = pd.factorize(items["cluster"], sort=True)[0]
    predictions = trial.tables.read(
        PREDICTIONS, [*SCORED, "lat", "confidence", "confidence_share", *scenes.COLUMNS]
    )
    return items, with_items(predictions, items[grouping])


def _sample(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.sort_index()
    return rows.sample(MAX_ANSWERS, random_state=0) if len(rows) > MAX_ANSWERS else rows


def _attributes(trial: Trial[Any], item_ids: pd.Series) -> pd.DataFrame:
    """The date and the attributes, as categories. Bins are the whole dataset's, for every model."""
    labels = trial.dataset.tables.read(tables.ATTRIBUTES, ["attribute"])["attribute"].value_counts()
    items = trial.dataset.tables.read(ITEMS, ["item_id", "attributes", "taken_on"]).set_index("item_id")
    texts, min_items = items["attributes"], trial.dataset.settings.min_group_items
    sample = attributes.preview(texts)
    kinds = set(labels.index[labels > 1])
    ordered = {
        name
        for name in sample
        if sample[name].nunique() > bins.MOST_BINS and bins.in_order(sample[name]) is not None
    }
    found = {"taken_on": bins.binned(items["taken_on"].dropna().dt.strftime("%Y-%m-%d"), min_items)}
    for name, column in attributes.columns(texts, sorted(kinds | ordered)).items():
        has_own_groups = name in kinds and column.value_counts().max() >= min_items
        values = bins.in_order(column) if name in ordered and not has_own_groups else None
        in_bins = None if values is None else bins.binned(values, min_items)
        found[f"attribute:{name}"] = (
            column.astype("category") if in_bins is None and name in kinds else in_bins
        )
    columns = {name: column for name, column in found.items() if column is not None}
    return pd.DataFrame(columns, texts.index).reindex(item_ids).set_axis(item_ids.index)


def _problems(standard: pd.DataFrame, paper: pd.DataFrame) -> Iterator[tuple[str, Problem]]:
    standard = standard[standard["lat"].notna() & scenes.is_described(standard)]
    paper = paper.dropna(subset=["lat", "lon"])
    degrees = np.hypot(paper["lat"] - paper["lat_true"], paper["lon"] - paper["lon_true"])
    for protocol, rows, regression, outcome in [
        ("standard", standard, "logistic", standard["is_city_correct"]),
        ("standard", standard, "ridge", np.log1p(standard["distance_km"])),
        ("paper", paper, "logistic", paper["city"] == paper["city_true"]),
        ("paper", paper, "ridge", np.log1p(degrees)),
    ]:
        outcome = outcome.astype(float)
        problem = Problem(regression, scenes.scenes(rows), outcome, rows["cluster"])
        yield protocol, problem.only(np.isfinite(outcome) & scenes.is_described(rows).any())


def _regress(protocol: str, problem: Problem) -> tuple[dict[str, Estimate], pd.DataFrame, str | None]:
    if reason := problem.why_not():
        nothing = Estimate(np.nan, np.nan, np.nan, len(problem.outcome))
        return (
            dict.fromkeys(FIT_METRICS[problem.regression], nothing),
            problem.levels.assign(note=reason),
            reason,
        )
    # scikit-learn and statsmodels are slow to import, and short replies give nothing to fit.
    from placebench.suites.geolocation.analysis import effects, fit

    if protocol == "paper":
        estimates, table = fit.paper_fit(problem)
    else:
        estimates, table = fit.cross_validated_fit(problem), effects.effects(problem)
    if problem.regression == "logistic":
        table["odds_ratio"] = np.exp(table["coefficient"])
    return estimates, table, None


def _confidence_auc(sample: pd.DataFrame) -> dict[str, Any]:
    """How often an answer within 25 km is more confident than one that is not."""
    rows = sample.dropna(subset=["confidence", "distance_km"])
    is_near = (rows["distance_km"] <= 25).to_numpy(float)
    if len(rows) < MIN_ANSWERS or not np.ptp(is_near):
        note = f"It needs {MIN_ANSWERS} answers with a confidence, some within 25 km and some not."
        return _metric("standard", "confidence_auc", Estimate(np.nan, np.nan, np.nan, len(rows)), note)
    from placebench.suites.geolocation.analysis.fit import auc

    estimate = auc(Bootstrap(rows["cluster"]), rows["confidence_share"].to_numpy(float), is_near)
    return _metric("standard", "confidence_auc", estimate, None)


def _metric(protocol: str, name: str, estimate: Estimate, note: str | None) -> dict[str, Any]:
    return {"task": "all", "protocol": protocol, "metric": name, **estimate._asdict(), "note": note}


def _texts(trial: Trial[Any], item_ids: pd.Index) -> list[str]:
    found = []
    for piece in trial.tables.scan(ANSWERS, ["item_id", "run", "text"]):
        is_counted = (positions_of(piece["item_id"], item_ids) >= 0) & (piece["run"] == 0)
        found += piece.loc[is_counted, "text"].dropna().tolist()
    return found
