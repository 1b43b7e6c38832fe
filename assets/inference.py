"""The one asset that spends money on a trial."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import dagster as dg

from assets.options import RESUMES_TAG, AnswerOptions, commission_of
from assets.partitions import TRIALS, model_and_dataset
from assets.previews import stamp_metadata
from assets.reporting import check_result, check_specs, data_version, reported, schema_metadata
from placebench.chain import answering
from placebench.chain.asking import Receipt
from placebench.chain.building import ITEMS, build
from placebench.chain.freshness import fingerprint
from placebench.chain.keys import open_trial
from placebench.common_tables import ANSWERS
from placebench.suites.base import Finding, Trial
from resources.home import HomeResource
from resources.workers import farm_out


@dg.asset(
    deps=[ITEMS],
    partitions_def=TRIALS,
    group_name="evaluation",
    kinds={"parquet"},
    metadata=schema_metadata(ANSWERS),
    check_specs=check_specs("answers", {"is_answered": "Every request of this run got a reply."}, TRIALS),
)
def answers(
    context: dg.AssetExecutionContext, config: AnswerOptions, home: HomeResource
) -> dg.MaterializeResult:
    """One row for each request, with its reply. It buys only what the journal lacks."""
    with reported(context):
        trial = open_trial(home.open(), *model_and_dataset(context.partition_key))
        build(
            trial.dataset.home,
            trial.dataset.name,
            retry=False,
            needs_images=config.buy and trial.source == "live",
        )
        receipt = _buy(context, config, trial) if config.buy else Receipt()
        stamp = answering.collect(trial)
    shortfall = [Finding("is_answered", receipt.shortfall)] if receipt.shortfall else []
    return dg.MaterializeResult(
        metadata={
            **stamp_metadata(stamp, trial.tables, [ANSWERS]),
            "receipt": asdict(receipt),
            **({"does_not_apply": why} if (why := stamp.facts["why_not"]) else {}),
        },
        data_version=data_version(stamp),
        check_results=[check_result("is_answered", shortfall, is_error=bool(receipt.stopped))],
    )


def _buy(context: dg.AssetExecutionContext, config: AnswerOptions, trial: Trial[Any]) -> Receipt:
    home = trial.dataset.home
    if (resumed := context.run.tags.get(RESUMES_TAG)) and resumed != fingerprint(trial):
        return answering.collect_batches(trial)
    commission = commission_of(context.run, config.max_cost, config.limit, config.batch)
    spending = commission.spending(home, trial.model_name)
    if stopped := answering.screen(trial, spending):
        return Receipt(stopped=stopped)
    replace(commission, fingerprint=fingerprint(trial)).save(home, trial.model_name, trial.key)
    farm = partial(farm_out, context.instance) if home.config.cluster else None
    return answering.buy(trial, spending, config.limit, farm)
