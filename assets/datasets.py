"""Each suite's build steps, and the items that they end in."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import dagster as dg

from assets.factory import asset_of
from assets.options import BuildOptions, spec_of
from assets.reporting import reported
from placebench.automation.policy import spending_of
from placebench.evaluation.registry import all_suites
from placebench.evaluation.steps import ITEMS, build_nodes, steps_named
from placebench.evaluation.trials import dataset_keys, open_dataset
from placebench.graph.ensure import ensure
from placebench.inference.askers import LiveAsker
from resources.home import HomeResource


def dataset_assets() -> list[dg.AssetsDefinition]:
    own = [(step, suite.name) for suite in all_suites().values() for step in suite.steps]
    needed = {name for step, _ in own for name in step.after}
    return [
        *(_build_asset(step.name, f"{suite.replace('-', '_')}_sources") for step, suite in own),
        _build_asset(ITEMS, "evaluation", [step.name for step, _ in own if step.name not in needed]),
    ]


def _build_asset(name: str, group: str, deps: list[str] | None = None) -> dg.AssetsDefinition:
    @asset_of(steps_named(name), group, deps)
    def asset(context: dg.AssetExecutionContext, config: BuildOptions, home: HomeResource) -> Iterator[Any]:
        with reported(context) as reporter:
            opened = home.open()
            dataset = open_dataset(opened, dataset_keys(opened, context.partition_key)[0], config.images)
            dataset = replace(dataset, is_forced=config.force)
            if config.buy:
                spending = spending_of(opened, spec_of(context.run, config.max_cost))
                dataset = replace(dataset, ask=LiveAsker(opened, dataset.name, None, spending))
            if node := next((node for node in build_nodes(dataset) if node.step.name == name), None):
                result = reporter.result(node, ensure(node, reporter, force=config.force, retry=config.retry))
            else:
                result = dg.MaterializeResult(
                    asset_key=name, metadata={"note": "This dataset needs no such step."}
                )
        yield result

    return asset
