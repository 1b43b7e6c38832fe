"""Tokens and cost for each item, in every suite alike."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from placebench.evaluation.intervals import POSITIVE
from placebench.evaluation.registry import suite_of
from placebench.evaluation.statistics import Bootstrap
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS
from placebench.journal.messages import RECEIVED

_WHY_EMPTY = {
    "avg_tokens": "No tokens were recorded.",
    "avg_cost_usd": "The price, or the number of tokens, is unknown.",
}
_USAGE = list(_WHY_EMPTY)


def usage_metrics(trial: Trial[Any], metrics: pd.DataFrame) -> pd.DataFrame:
    """Rows to add to `metrics`, for each task and protocol that it has. A judge's requests are left out."""
    return pd.DataFrame(_rows(trial, metrics))


def _rows(trial: Trial[Any], metrics: pd.DataFrame) -> Iterator[dict[str, Any]]:
    suite, requests = suite_of(trial.dataset), _requests(trial)
    clusters = suite.clusters(trial)
    # Numbers group and join far more quickly than names do.
    ids = pd.concat([requests["item_id"], clusters["item_id"]]).factorize()[0]
    requests["item_id"], codes = ids[: len(requests)], clusters["cluster"].factorize(sort=True)[0]
    clusters = clusters.assign(item_id=ids[len(requests) :], cluster=np.where(codes < 0, np.nan, codes))
    for task, protocols in metrics.groupby("task")["protocol"].unique().items():
        own = requests if task == "all" else requests[requests["task"].isin([task, "all"])]
        members = clusters if task == "all" else clusters[clusters["task"].isin([task, "all"])]
        members = members.drop_duplicates("item_id").set_index("item_id")["cluster"]
        answers = _by_answer(own)
        items = _by_item(answers[answers["unreceived"] == 0]).join(members)
        standard = _means(items[items["cluster"].notna()])
        is_whole = not own["unreceived"].any() and items["cluster"].notna().all()
        for protocol in protocols:
            means = standard
            if protocol == "paper" and suite.paper_counts_failures and not is_whole:
                asked = own[own["status"] != "unasked"]
                means = _means(_by_item(_by_answer(_as_zero(asked, asked["unreceived"]))).join(members))
            yield from ({"task": task, "protocol": protocol, **row} for row in means)


def _requests(trial: Trial[Any]) -> pd.DataFrame:
    columns = ["item_id", "run", "task", "stage", "status", "input_tokens", "output_tokens", "cost_usd"]
    rows = trial.tables.read(ANSWERS, columns)
    rows = rows[rows["stage"] != "judge"]
    rows = rows[["item_id", "run", "task", "status"]].assign(
        avg_tokens=(rows["input_tokens"] + rows["output_tokens"]).astype(float),
        avg_cost_usd=rows["cost_usd"],
        unreceived=~rows["status"].isin(RECEIVED),
    )
    return rows.assign(**dict.fromkeys(_USAGE, 0.0)) if trial.baseline else rows


def _as_zero(rows: pd.DataFrame, where: pd.Series) -> pd.DataFrame:
    return rows.assign(**{metric: rows[metric].mask(where, 0.0) for metric in _USAGE})


def _by_answer(requests: pd.DataFrame) -> pd.DataFrame:
    """An item's stages and parts add up."""
    return requests.groupby(["item_id", "run"], sort=False)[[*_USAGE, "unreceived"]].sum(skipna=False)


def _by_item(answers: pd.DataFrame) -> pd.DataFrame:
    """Its repeats are averaged."""
    return answers.groupby(level="item_id", sort=False).mean()


def _means(items: pd.DataFrame) -> list[dict[str, Any]]:
    bootstrap = Bootstrap(items["cluster"])
    estimates = {metric: bootstrap.mean(items[metric], POSITIVE) for metric in _USAGE}
    return [
        {"metric": metric, **estimate._asdict(), "note": None if estimate.n else _WHY_EMPTY[metric]}
        for metric, estimate in estimates.items()
    ]
