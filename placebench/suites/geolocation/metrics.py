"""The metrics of both protocols, with intervals."""

from typing import Any

import numpy as np
import pandas as pd

from placebench.evaluation.ids import with_items
from placebench.evaluation.intervals import SHARE
from placebench.evaluation.statistics import Bootstrap, Estimate, as_floats
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ITEM_SCORES, METRICS
from placebench.geo.geometry import FARTHEST_KM
from placebench.graph.step import Output
from placebench.storage.schema import Table
from placebench.suites.geolocation.addresses import Names
from placebench.suites.geolocation.tables import ITEMS, PAPER_PREDICTIONS, PREDICTIONS

THRESHOLDS_KM = (1, 25, 200, 750, 2500)

_VERDICTS = {f"{level}_accuracy": f"is_{level}_correct" for level in Names._fields}
SCORED = ["item_id", "repeat", "is_identified", "distance_km", *_VERDICTS.values()]
"""The columns of a prediction that the metrics read."""
_LIMITS = {"mean_distance_km": (0, FARTHEST_KM), "geoscore": (0, 5000)}
_NOTHING = Estimate(np.nan, np.nan, np.nan, 0)


def geoscore(distance_km: Any) -> Any:
    return 5000 * np.exp(-distance_km / 1492.7)


def rank_metric(trial: Trial[Any]) -> str:
    """By distance, else by the finest name: the first that half the photos have, else the commonest."""
    known = trial.dataset.tables.read(ITEMS, ["lat", *Names._fields]).notna().mean().clip(upper=0.5)
    best = known.fillna(0).idxmax()
    return "geoscore" if best == "lat" else f"{best}_accuracy"


def score(trial: Trial[Any]) -> Output:
    columns = ["item_id", "cluster", "is_labelled", "lat"]
    items = trial.dataset.tables.read(ITEMS, columns).set_index("item_id")
    standard, paper = (_predictions(trial, table, items) for table in (PREDICTIONS, PAPER_PREDICTIONS))
    estimates = {"standard": place_metrics(standard), "paper": place_metrics(paper)}
    rows = []
    for protocol, by_metric in estimates.items():
        for metric, estimate in by_metric.items():
            why_not = protocol == "paper" and _why_no_paper(trial, paper, metric, estimate)
            note = why_not or _note(protocol, metric, estimate, items)
            figures = (_NOTHING if why_not else estimate)._asdict()
            rows.append({"task": "all", "protocol": protocol, "metric": metric, **figures, "note": note})
    verdict = _VERDICTS.get(rank_metric(trial))
    scores = standard[verdict].astype(float) if verdict else geoscore(standard["distance_km"])
    shares = (
        standard[["item_id", "repeat", "cluster"]].assign(task="all", score=scores).dropna(subset="score")
    )
    return Output({METRICS: pd.DataFrame(rows), ITEM_SCORES: shares})


def _why_no_paper(trial: Trial[Any], rows: pd.DataFrame, metric: str, estimate: Estimate) -> str | None:
    """A zero would blame the model for a form of answer that nobody asked of it."""
    settings, model = trial.dataset.settings, trial.model
    if settings.published and not settings.published.startswith("imageo"):
        return f"`paper` is IMAGEO-Bench's scoring. For {settings.published}, use `standard`."
    prompt = settings.prompt or (trial.ablation and (trial.ablation.prompt or trial.ablation.prompt_template))
    is_asked = model and not (trial.baseline or prompt or model.prompt_style == "short")
    if is_asked or rows["is_identified"].any() or (estimate.n and metric != "identification_rate"):
        return None
    return "`paper` reads only IMAGEO-Bench's form of answer, which these do not have. Use `standard`."


def _note(protocol: str, metric: str, estimate: Estimate, items: pd.DataFrame) -> str | None:
    """Why a figure is empty, or rests on less than it seems to."""
    is_labelled, located = items["is_labelled"].all(), items["lat"].count()
    if metric in _VERDICTS and not is_labelled and protocol == "standard":
        return "The dataset has no labels, so the true names are the gazetteer's."
    if metric in _VERDICTS:
        return None if estimate.n else f"No answer has a labelled {metric.partition('_')[0]} to compare with."
    if metric == "identification_rate":
        return None
    if not located:
        return "The dataset has no coordinates, so there are no distances."
    if located < len(items):
        return f"Only {located:,} of {len(items):,} photos have coordinates."
    return None if estimate.n else "No answer has coordinates that the authors' code reads."


def _predictions(trial: Trial[Any], table: Table, items: pd.DataFrame) -> pd.DataFrame:
    return with_items(trial.tables.read(table, SCORED), items[["cluster"]])


def place_metrics(rows: pd.DataFrame) -> dict[str, Estimate]:
    """From predictions with their `cluster`. A photo counts once, with the mean of its repeats."""
    distance = as_floats(rows["distance_km"])
    values = {
        "identification_rate": as_floats(rows["is_identified"]),
        **{metric: as_floats(rows[column]) for metric, column in _VERDICTS.items()},
        "mean_distance_km": distance,
        **{f"acc_{km}km": np.where(np.isnan(distance), np.nan, distance <= km) for km in THRESHOLDS_KM},
        "geoscore": geoscore(distance),
    }
    bootstrap = Bootstrap(rows["cluster"])
    median = bootstrap.median(distance)
    if rows["repeat"].any():
        by_item = pd.DataFrame(values, rows.index).groupby(rows["item_id"]).mean()
        values = {metric: as_floats(by_item[metric]) for metric in values}
        bootstrap = Bootstrap(rows["cluster"].groupby(rows["item_id"]).first())
        median = median._replace(n=int(by_item["mean_distance_km"].count()))
    means = {metric: bootstrap.mean(values[metric], _LIMITS.get(metric, SHARE)) for metric in values}
    return means | {"median_distance_km": median}
