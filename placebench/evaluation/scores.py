"""From a trial's answers to predictions, scores and diagnostics. None of this spends."""

from typing import Any

import pandas as pd

from placebench.errors import listing
from placebench.evaluation import history
from placebench.evaluation.experiments import repeats
from placebench.evaluation.experiments.leaks import leak
from placebench.evaluation.health import health_problem, why_unranked
from placebench.evaluation.ids import positions_of
from placebench.evaluation.registry import suite_of
from placebench.evaluation.steps import ANSWERS_STEP, ITEMS, PREDICTIONS, SCORES, node_of
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS, ITEM_SCORES, METRICS, RESULTS
from placebench.evaluation.unanswered import explain_unanswered
from placebench.evaluation.usage import usage_metrics
from placebench.graph.manifest import StepManifest, read_manifest
from placebench.graph.status import fingerprint
from placebench.graph.step import Finding, Output
from placebench.journal.messages import RECEIVED
from placebench.providers.paid_extras import uses_search

_FACTS = ("source", "n_requests", "n_received", "n_unasked_items", "is_complete", "note")


def predict(trial: Trial[Any]) -> Output:
    if not _is_answered(trial):
        return Output()
    output = suite_of(trial.dataset).predict(trial)
    if problem := health_problem(trial):
        output.findings.append(Finding("is_healthy", problem))
        output.facts["why_unranked"] = why_unranked(trial, problem) or output.facts.get("why_unranked")
    if found := leak(trial):
        output.findings.append(found)
        output.facts["caveat"] = f"{output.facts.get('caveat', '')} Its prompt gives the truth away.".strip()
    return output


def score(trial: Trial[Any]) -> Output:
    output = suite_of(trial.dataset).score(trial) if _is_answered(trial) else Output()
    if isinstance(metrics := output.tables.get(METRICS), pd.DataFrame) and len(metrics):
        metrics = pd.concat(
            [metrics, usage_metrics(trial, metrics), _average_repeats(trial, output)], ignore_index=True
        )
        output.tables[METRICS] = metrics
    predictions = read_manifest(trial.tables, PREDICTIONS)
    assert predictions
    result = _result(trial, output.unfinished or predictions.unfinished)
    result["caveat"] = " ".join(filter(None, [result["caveat"], predictions.facts.get("caveat")])) or None
    output.tables[RESULTS] = row = pd.DataFrame([result]).filter(RESULTS.columns)
    if isinstance(metrics, pd.DataFrame):
        history.record(trial, row, metrics)
    output.findings += _version_findings(result["model_versions"])
    output.facts = {name: result[name] for name in _FACTS} | {
        "why_unranked": predictions.facts.get("why_unranked")
    }
    return output


def diagnose(trial: Trial[Any]) -> Output:
    return suite_of(trial.dataset).diagnose(trial) if _is_answered(trial) else Output()


def _average_repeats(trial: Trial[Any], output: Output) -> pd.DataFrame:
    """In its `item_scores`. Returns the metrics of their spread."""
    suite, scores = suite_of(trial.dataset), output.tables.get(ITEM_SCORES)
    if not suite.takes_repeats or not isinstance(scores, pd.DataFrame):
        return pd.DataFrame()
    output.tables[ITEM_SCORES] = repeats.averaged(scores)
    return repeats.spread_metrics(scores, suite.rank_metric_of(trial))


def _is_answered(trial: Trial[Any]) -> bool:
    return bool(trial.tables.read(ANSWERS, ["status"])["status"].isin(RECEIVED).any())


def _result(trial: Trial[Any], unfinished: str | None) -> dict[str, Any]:
    suite, answers = suite_of(trial.dataset), read_manifest(trial.tables, ANSWERS_STEP)
    built = {name: StepManifest.of(own) for name, own in trial.dataset.tables.published().items()}
    assert answers
    why_not, item_ids = answers.facts["why_not"], pd.Index(suite.items(trial)["item_id"].unique())
    columns = ["item_id", "status", "error", "cost_usd", "answered_by", "model_version", "answered_at"]
    rows = trial.tables.read(ANSWERS, [*columns, "request_key"])
    rows = rows.assign(item=positions_of(rows["item_id"], item_ids))
    rows = rows[rows["item"] >= 0]
    received = rows[rows["status"].isin(RECEIVED)]
    paid = received[received["request_key"].isna() | ~received["request_key"].duplicated()]["cost_usd"]
    own = received[received["answered_by"] == trial.model_name]
    # A live trial has a row for every request that it needs; a log may simply leave items out.
    n_listed = rows["item"].nunique()
    unlogged = len(item_ids) - n_listed if trial.source == "imported" else 0
    needed = 0 if why_not else len(rows) + unlogged

    if trial.source != "imported" and not why_not:  # Items that failed to download were never asked about.
        unfinished = unfinished or next((m.unfinished for m in built.values() if m and m.unfinished), None)
    note = f"Does not apply: {why_not.rstrip('.')}." if why_not else unfinished
    if len(received) < needed:
        note = explain_unanswered(rows, needed)
    items = built[ITEMS]
    return {
        "suite": suite.name,
        "source": trial.source,
        "provider": trial.model and trial.model.provider,
        "model_id": trial.model and trial.model.id,
        "model_versions": sorted(own["model_version"].dropna().unique()),
        "prompt_style": trial.model.prompt_style if trial.model and not trial.baseline else None,
        "rank_metric": suite.rank_metric_of(trial),
        "n_items": len(item_ids),
        "n_requests": needed,
        "n_received": len(received),
        "n_unasked_items": n_listed - rows["item"][rows["status"] != "unasked"].nunique(),
        "is_complete": len(received) == needed and not unfinished,
        "note": note,
        "caveat": suite.caveat(trial.dataset.settings),
        "cost_usd": 0.0 if trial.baseline else paid.sum(skipna=False),
        "prompt_hash": answers.facts.get("prompt_hash"),
        "dataset_hash": items and items.content,
        "fingerprint": fingerprint(node_of(trial, SCORES)),
        "first_answered_at": own["answered_at"].min(),
        "last_answered_at": own["answered_at"].max(),
        "uses_search": uses_search(trial.model) if trial.model else None,
    }


def _version_findings(versions: list[str]) -> list[Finding]:
    message = (
        f"The model's version changed within this result ({listing(versions)}); "
        "set `id` to a dated version to keep one."
    )
    return [Finding("has_one_version", message)] if len(versions) > 1 else []
