"""Each result's dated scores. They are kept with the journal, since old code and settings are gone."""

import contextlib
import logging
import re
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import orjson
import pandas as pd

from placebench.config.home import Home
from placebench.errors import InputError
from placebench.evaluation.steps import SCORES
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import HISTORY, METRICS, RESULTS
from placebench.evaluation.trials import history_of
from placebench.graph.step import Output
from placebench.storage.hashing import digest
from placebench.storage.schema import ESTIMATE
from placebench.storage.store import Store

log = logging.getLogger(__name__)

_ENTRY = re.compile(r"(^|/)\d{6}-\w+\.json$")
_OF_RESULT = [name for name in HISTORY.columns if name in RESULTS.columns and name not in METRICS.columns]


def record(trial: Trial[Any], result: pd.DataFrame, metrics: pd.DataFrame) -> None:
    """Call it before the new scores are published. Scoring the same result again adds nothing."""
    if not _entries(history_of(trial.home, trial.key, trial.model_name)):
        _keep_published(trial)
    _add(trial, result, metrics, datetime.now(UTC), version("placebench"))


def collect(home: Home, datasets: Collection[str]) -> Output:
    """Of the datasets with these bare names."""
    return Output({HISTORY: pd.DataFrame(_rows(home, datasets))})


def _keep_published(trial: Trial[Any]) -> None:
    """Release 0.1.0 kept no history, and its scores are about to be replaced."""
    published = trial.tables.published().get(SCORES)
    if published and not published.record and (file := published.files.get(RESULTS.name)):
        with contextlib.suppress(InputError):
            result, metrics = (trial.tables.read(table, step=SCORES) for table in (RESULTS, METRICS))
            written_at = trial.home.lake.derived.info(file.name).mtime
            _add(trial, result, metrics, written_at.astimezone(UTC), "0.1.0")


def _add(trial: Trial[Any], result: pd.DataFrame, metrics: pd.DataFrame, at: datetime, release: str) -> None:
    if metrics.empty:
        return
    (facts,) = _plain(result.reindex(columns=[*_OF_RESULT, "rank_metric"]))
    scores = _plain(metrics.reindex(columns=["task", "protocol", "metric", *ESTIMATE]))
    entry = facts | {"release": release, "metrics": scores}
    kept, checksum = history_of(trial.home, trial.key, trial.model_name), digest(entry)[:16]
    order, _, latest = max(_entries(kept), default="0").partition("-")
    if latest != f"{checksum}.json":
        entry["scored_at"] = at.replace(tzinfo=None)
        kept.write(f"{int(order) + 1:06}-{checksum}.json", orjson.dumps(entry), is_durable=True)


def _entries(kept: Store) -> list[str]:
    return list(filter(_ENTRY.search, kept.sizes()))


def _plain(rows: pd.DataFrame) -> list[dict[str, Any]]:
    return orjson.loads(rows.to_json(orient="records", date_format="iso", double_precision=12))


def _rows(home: Home, datasets: Collection[str]) -> Iterator[dict[str, Any]]:
    kept = history_of(home)
    for name in (own for own in _entries(kept) if own.partition("/")[0].partition(".")[0] in datasets):
        try:
            key, model, _ = name.split("/")
            yield from [own | {"dataset": key, "model": model} for own in _by_task(kept.read(name))]
        except (ValueError, KeyError, TypeError):
            log.warning("%s is damaged, so `history` lacks it; restore or delete it.", kept.path(name))


def _by_task(stored: bytes) -> Iterator[dict[str, Any]]:
    entry: Mapping[str, Any] = orjson.loads(stored)
    facts = {name: entry.get(name) for name in (*_OF_RESULT, "release")}
    facts |= {name: pd.Timestamp(entry[name]) for name in ("scored_at", "last_answered_at")}
    standard = [row for row in entry["metrics"] if row["protocol"] == "standard"]
    for row in standard:
        if row["metric"] == entry["rank_metric"]:
            others = {own["metric"]: own["value"] for own in standard if own["task"] == row["task"]}
            ranking = {name: row[name] for name in ("task", "metric", *ESTIMATE)}
            yield facts | ranking | {"metrics": orjson.dumps(others).decode()}
