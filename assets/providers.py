"""What the configured providers offer, and what asking them would cost."""

from itertools import product
from typing import Any

import dagster as dg
import pandas as pd
from pydantic import Field

from assets.factory import asset_of
from assets.previews import table
from assets.reporting import reported
from assets.trials import QUESTIONS
from placebench.automation.listings import LISTINGS, poll
from placebench.errors import PlacebenchError
from placebench.evaluation.buying import add_to_plan
from placebench.evaluation.checks import dataset_warnings
from placebench.evaluation.steps import ITEMS, node_of
from placebench.evaluation.summaries import WholeHome
from placebench.evaluation.trials import open_trial, require_model, wanted_keys
from placebench.graph.ensure import ensure, require_unblocked
from placebench.graph.step import Finding, Node
from placebench.inference.askers import Plan
from placebench.inference.spending import Spending
from placebench.output.formatting import money
from resources.home import HomeResource


class EstimateOptions(dg.Config):
    models: list[str] = Field([], description="Default: all.")
    datasets: list[str] = Field([], description="Default: all.")
    limit: int | None = Field(None, ge=1, description="Estimate a seeded sample of this many items.")
    batch: bool = Field(False, description="At the price of the provider's batch API.")


def provider_assets() -> list[dg.AssetsDefinition]:
    @asset_of([LISTINGS], "providers")
    def provider_models(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context) as reporter:
            opened = home.open()
            failures = [Finding("is_polled", failure) for failure in poll(opened)]
            node = Node(LISTINGS, WholeHome(opened))
            return reporter.result(node, ensure(node, force=True), findings=failures)

    return [provider_models, cost_estimate]


@dg.asset(group_name="providers", deps=[QUESTIONS])
def cost_estimate(
    context: dg.AssetExecutionContext, config: EstimateOptions, home: HomeResource
) -> dg.MaterializeResult:
    """One row for each model and dataset, with what a run or a backfill would cost. It buys no answer."""
    with reported(context) as reporter:
        opened, plan, failures = home.open(), Plan(Spending(is_batch=config.batch)), {}
        warnings: dict[str, None] = {}
        for model in config.models:
            require_model(opened, model)
        for key, model in product(
            wanted_keys(opened, config.datasets), config.models or opened.config.models
        ):
            try:
                trial = open_trial(opened, model, key)
                require_unblocked(ensure(node_of(trial, ITEMS), reporter))
                warnings |= {f"{name}: {own.text}": None for name, own in dataset_warnings(trial.dataset)}
                add_to_plan(trial, plan, config.limit)
            except PlacebenchError as error:
                failures[f"{model} on {key}"] = str(error)
    rows = [
        (model, key, money(own.cost_usd), own.requests, own.held)
        for (key, model), own in plan.estimates.items()
    ]
    metadata: dict[str, Any] = {
        "total": money(plan.total.cost_usd)
        + (f", without {len(failures):,} that failed" if failures else ""),
        "by model": ", ".join(f"{model} {money(own.cost_usd)}" for model, own in plan.by_model.items()),
        "estimate": table(pd.DataFrame(rows, columns=["model", "dataset", "cost", "requests", "held"])),
        "note": "Reasoning tokens cannot be foreseen, and may cost many times the answer.",
    }
    for warning in warnings:
        context.log.warning(warning)
    if warnings:
        metadata["warnings"] = "\n".join(warnings)
    return dg.MaterializeResult(
        metadata=metadata | {f"failed: {name}": why for name, why in failures.items()}
    )
