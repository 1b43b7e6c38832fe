"""Paired comparisons between models, and the places and ranks that follow from them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from placebench.config.home import Home
from placebench.evaluation.registry import all_suites
from placebench.evaluation.results import Pair, ResultStatus
from placebench.evaluation.statistics import Bootstrap, holm
from placebench.evaluation.tables import COMPARISONS, ITEM_SCORES, METRICS, RANKS, RESULTS
from placebench.graph.step import Output

SIGNIFICANCE = 0.05
# Nobody is significantly better than a model with three answers, which would otherwise rank first.
LEAST_SHARE_OF_ITEMS = 0.5


def rank(home: Home, statuses: Mapping[Pair, ResultStatus]) -> Output:
    """Only current results take part."""
    comparisons, ranks = [], []
    for key in sorted({key for _, key in statuses}):
        entrants = home.lake.read(RESULTS, dataset=key).query("n_received > 0")
        current = {m: statuses[m, key] for m in entrants["model"] if _is_current(statuses, m, key)}
        if not current:
            continue
        suite, metric = entrants[entrants["model"].isin(current)].iloc[0][["suite", "rank_metric"]]
        scores = home.lake.read(ITEM_SCORES, ["model", "task", "item_id", "cluster", "score"], key).dropna()
        healthy = [model for model, own in current.items() if not own.facts.get("why_unranked")]
        scores_by_task = dict(list(scores[scores["model"].isin(healthy)].groupby("task")))
        metrics = home.lake.read(METRICS, dataset=key)
        metrics = metrics[(metrics["metric"] == metric) & (metrics["protocol"] == "standard")]
        for task, scored in metrics[metrics["model"].isin(current)].groupby("task"):
            task_scores = scores_by_task.get(task, scores[:0])
            counts = task_scores["model"].value_counts()
            notes = _why_unranked(counts, current)
            values = scored.set_index("model")["value"]
            ranked = values[values.index.isin(counts.index) & ~values.index.isin(notes)].dropna()
            pairs = _compare(task_scores, ranked.index)
            comparisons.append(pairs.assign(dataset=key, task=task, metric=metric))
            ranks.append(
                _standings(ranked, pairs)
                .reindex(values.index)
                .assign(
                    dataset=key,
                    task=task,
                    version=[current[model].version for model in values.index],
                    note=[notes.get(model) for model in values.index],
                    perfect_score=all_suites()[suite].perfect_scores.get(metric, 1.0),
                )
                .reset_index()
            )
    return Output({COMPARISONS: comparisons, RANKS: ranks})


def _is_current(statuses: Mapping[Pair, ResultStatus], model: str, key: str) -> bool:
    return (model, key) in statuses and statuses[model, key].is_current


def _why_unranked(counts: pd.Series, results: Mapping[str, ResultStatus]) -> dict[str, str]:
    """`counts` holds how many items each healthy result has scores for."""
    notes = {model: why for model, own in results.items() if (why := own.facts.get("why_unranked"))}
    unasked = {model: results[model].facts.get("n_unasked_items", 0) for model in counts.index}
    for model, count in counts.items():
        if unasked[model] > min(unasked.values()):
            notes[str(model)] = (
                f"Unranked: it is a sample, with {unasked[model]:,} items not asked, among fuller results; "
                "run it without a limit."
            )
        elif count < counts.max() * LEAST_SHARE_OF_ITEMS:
            notes[str(model)] = "Unranked: it has under half as many answers as another result."
    return notes


def _standings(values: pd.Series, pairs: pd.DataFrame) -> pd.DataFrame:
    """By model, for those that have `values`."""
    decided = pairs[pairs["is_significant"] & pairs[["model", "other_model"]].isin(values.index).all(axis=1)]
    losses, wins = (
        decided["model"][is_counted].value_counts().reindex(values.index, fill_value=0)
        for is_counted in (decided["value"] < 0, decided["value"] > 0)
    )
    # Equal answers must share a place, in whatever order they were summed.
    places = values.round(9).rank(method="min", ascending=False)
    return pd.DataFrame({"place": places, "rank": 1 + losses, "worst_rank": len(values) - wins})


def _compare(scores: pd.DataFrame, ranked: pd.Index) -> pd.DataFrame:
    """Every pair of models, once each way round."""
    columns = ["model", "other_model", "value", "ci_low", "ci_high", "n", "p_value"]
    pairs = pd.DataFrame(_pairs(scores), columns=columns).astype(dict.fromkeys(columns[2:], float))
    # Pairs with an unranked result are corrected apart, so that trying a sample moves nobody's rank.
    is_ranked = pairs[["model", "other_model"]].isin(ranked).all(axis=1)
    pairs["p_value"] = pairs["p_value"].groupby(is_ranked).transform(holm)
    pairs["is_significant"] = pairs["p_value"] < SIGNIFICANCE
    mirrored = pairs.assign(
        model=pairs["other_model"],
        other_model=pairs["model"],
        value=-pairs["value"],
        ci_low=-pairs["ci_high"],
        ci_high=-pairs["ci_low"],
    )
    return pd.concat([pairs, mirrored], ignore_index=True)


def _pairs(scores: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    if scores["model"].nunique() < 2:
        return
    by_model = scores.pivot(index="model", columns="item_id", values="score")
    clusters = scores.drop_duplicates("item_id").set_index("item_id")["cluster"]
    bootstrap = Bootstrap(clusters[by_model.columns])
    models, values = list(by_model.index), np.asarray(by_model, dtype=float)
    for first, model in enumerate(models[:-1]):
        tests = bootstrap.tests(values[first] - values[first + 1 :])
        for other, (estimate, p_value) in zip(models[first + 1 :], tests, strict=True):
            yield model, other, *estimate, p_value
