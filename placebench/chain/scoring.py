"""From a trial's answers to predictions, scores and diagnostics. None of this spends."""

from typing import Any

import pandas as pd

from placebench.chain.answering import ANSWERS_STEP, collect
from placebench.chain.building import ITEMS, why_unfinished
from placebench.chain.freshness import fingerprint
from placebench.chain.keys import suite_of
from placebench.chain.stamps import Stamp, locked, read_stamp, save
from placebench.common_tables import ANSWERS, RESULTS
from placebench.errors import listing
from placebench.messages import RECEIVED
from placebench.suites.base import Finding, Output, Trial

PREDICTIONS, SCORES, DIAGNOSTICS = "predictions", "scores", "diagnostics"
STEPS = (ANSWERS_STEP, PREDICTIONS, SCORES, DIAGNOSTICS)


def derive(trial: Trial[Any], step: str) -> Stamp:
    """Run one step after `answers`, and first any earlier one that is missing or out of date."""
    suite, earlier_steps = suite_of(trial.dataset), STEPS[: STEPS.index(step)]
    with locked(trial.dataset.home, trial.tables):
        earlier = current(trial, earlier_steps[-1])
        is_answered = trial.tables.read(ANSWERS, ["status"])["status"].isin(RECEIVED).any()
        run = {PREDICTIONS: suite.predict, SCORES: suite.score, DIAGNOSTICS: suite.diagnose}[step]
        output = run(trial) if is_answered else Output()
        output.unfinished = output.unfinished or earlier.unfinished
        if step == SCORES:
            result = _result(trial, earlier, output.unfinished)
            output.tables[RESULTS] = pd.DataFrame([result])
            output.findings += _version_findings(result["model_versions"])
        return save(trial.tables, step, output, earlier.made_from, earlier.facts)


def current(trial: Trial[Any], step: str) -> Stamp:
    stamp = read_stamp(trial.tables, step)
    if stamp and stamp.made_from == fingerprint(trial):
        return stamp
    return collect(trial) if step == ANSWERS_STEP else derive(trial, step)


def _result(trial: Trial[Any], predictions: Stamp, unfinished: str | None) -> dict[str, Any]:
    suite, why_not = suite_of(trial.dataset), predictions.facts["why_not"]
    item_ids = pd.Index(suite.items(trial)["item_id"].unique())
    columns = [
        "item_id",
        "status",
        "error",
        "cost_usd",
        "answered_by",
        "model_version",
        "answered_at",
        "request_key",
    ]
    rows = trial.tables.read(ANSWERS, columns)
    rows = rows[item_ids.get_indexer(rows["item_id"]) >= 0]
    received = rows[rows["status"].isin(RECEIVED)]
    paid = received[received["request_key"].isna() | ~received["request_key"].duplicated()]["cost_usd"]
    own = received[received["answered_by"] == trial.model_name]
    # A live trial has a row for every request that it needs; a log may simply leave items out.
    unlogged = len(item_ids) - rows["item_id"].nunique() if trial.source == "imported" else 0
    needed = 0 if why_not else len(rows) + unlogged

    if trial.source != "imported" and not why_not:  # Items that failed to download were never asked about.
        unfinished = unfinished or why_unfinished(trial.dataset)
    note = f"Does not apply: {why_not.rstrip('.')}." if why_not else unfinished
    if len(received) < needed:
        errors = rows["error"][rows["status"] == "error"].dropna()
        example = f" The commonest error: {errors.mode().iloc[0][:300]}" if len(errors) else ""
        note = f"{needed - len(received):,} of {needed:,} requests have no answer.{example}"
    items = read_stamp(trial.dataset.tables, ITEMS)
    return {
        "suite": suite.name,
        "source": trial.source,
        "provider": trial.model and trial.model.provider,
        "model_id": trial.model and trial.model.id,
        "model_versions": sorted(own["model_version"].dropna().unique()),
        "prompt_style": trial.model.prompt_style if trial.model and not trial.baseline else None,
        "rank_metric": suite.rank_metric,
        "n_items": len(item_ids),
        "n_requests": needed,
        "n_received": len(received),
        "is_complete": len(received) == needed and not unfinished,
        "note": note,
        "caveat": suite.caveat(trial.dataset.settings),
        "cost_usd": 0.0 if trial.baseline else paid.sum(skipna=False),
        "prompt_hash": predictions.facts.get("prompt_hash"),
        "dataset_hash": items and items.content,
        "fingerprint": predictions.made_from,
        "first_answered_at": own["answered_at"].min(),
        "last_answered_at": own["answered_at"].max(),
    }


def _version_findings(versions: list[str]) -> list[Finding]:
    message = (
        f"The model's version changed within this result ({listing(versions)}); "
        "set `id` to a dated version to keep one."
    )
    return [Finding("has_one_version", message)] if len(versions) > 1 else []
