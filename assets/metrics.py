"""From a trial's answers to its scores. These assets never spend."""

from typing import Any

import dagster as dg

from assets.partitions import TRIALS, model_and_dataset
from assets.previews import stamp_metadata
from assets.reporting import check_result, check_specs, data_version, reported
from placebench.catalog import all_tables
from placebench.chain import scoring
from placebench.chain.keys import open_trial
from placebench.chain.stamps import read_findings
from placebench.common_tables import RESULTS
from placebench.suites.base import Finding
from resources.home import HomeResource

_DESCRIPTIONS = {
    scoring.PREDICTIONS: "One row for each item that a model received: parsed, judged or regressed.",
    scoring.SCORES: "One row for each metric of a model on a dataset, under both protocols, with intervals.",
    scoring.DIAGNOSTICS: "Tables that explain one result, such as where and on what the model fails.",
}


def metric_assets() -> list[dg.AssetsDefinition]:
    return [_trial_asset(step, after) for after, step in zip(scoring.STEPS, scoring.STEPS[1:], strict=False)]


def _trial_asset(step: str, after: str) -> dg.AssetsDefinition:
    checks = {"has_no_warnings": "Nothing casts doubt on these rows."}
    if step == scoring.SCORES:
        checks["is_complete"] = "The model received every item, and every answer was scored."
        checks["is_current"] = "Its prompt, dataset, model and scoring code have not changed since."

    @dg.asset(
        name=step,
        description=_DESCRIPTIONS[step],
        deps=[after],
        partitions_def=TRIALS,
        group_name="evaluation",
        kinds={"parquet"},
        check_specs=check_specs(step, checks, TRIALS),
    )
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context):
            trial = open_trial(home.open(), *model_and_dataset(context.partition_key))
            stamp = scoring.derive(trial, step)
        metadata: dict[str, Any] = stamp_metadata(stamp, trial.tables, all_tables())
        results = [check_result("has_no_warnings", read_findings(trial.tables, step))]
        if step == scoring.SCORES:
            result = trial.tables.read(RESULTS).iloc[0]
            metadata |= result[["n_requests", "n_received", "cost_usd", "note"]].dropna().to_dict()
            lack = [] if result["is_complete"] else [Finding("is_complete", result["note"])]
            results += [check_result("is_complete", lack), check_result("is_current", [])]
        return dg.MaterializeResult(
            metadata=metadata, data_version=data_version(stamp), check_results=results
        )

    return asset
