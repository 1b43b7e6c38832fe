"""Each suite's build steps, and the items that they end in."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from assets.options import BuildOptions, commission_of
from assets.partitions import DATASETS
from assets.previews import stamp_metadata
from assets.reporting import (
    check_results,
    check_specs,
    data_version,
    reported,
    schema_metadata,
)
from placebench.chain.asking import Buyer
from placebench.chain.building import ITEMS, build, steps_of
from placebench.chain.keys import dataset_keys, open_dataset, suite_of
from placebench.chain.stamps import read_findings
from placebench.schema import Table
from placebench.suites import all_suites
from resources.home import HomeResource

HAS_ITEMS = {"has_items": "The dataset has at least one item."}


def dataset_assets() -> list[dg.AssetsDefinition]:
    suites = all_suites().values()
    steps = [(suite, step) for suite in suites for step in suite.steps]
    item_checks = {name: rule for suite in suites for name, rule in suite.checks.items()}
    needed = {name for _, step in steps for name in step.after}
    return [
        *(
            _step_asset(
                step.name, step.description, f"{suite.name}_sources", step.after, step.tables, step.checks
            )
            for suite, step in steps
        ),
        _step_asset(
            ITEMS,
            "One row for each photo, region or request that models are asked about, with its truth.",
            "evaluation",
            [step.name for _, step in steps if step.name not in needed],
            [suite.items_table for suite in suites],
            item_checks,
        ),
    ]


def _step_asset(
    name: str,
    description: str,
    group: str,
    after: Sequence[str],
    tables: Sequence[Table],
    checks: Mapping[str, str],
) -> dg.AssetsDefinition:
    is_items = name == ITEMS
    metadata = {} if is_items or not tables else schema_metadata(tables[0])

    # Subsetting lets a dataset leave out the checks of other suites.
    @dg.multi_asset(
        name=name,
        specs=[
            dg.AssetSpec(
                name,
                deps=after,
                description=description,
                group_name=group,
                metadata=metadata,
                kinds={"parquet"},
                partitions_def=DATASETS,
            )
        ],
        check_specs=[
            *check_specs(name, checks, DATASETS),
            *check_specs(name, HAS_ITEMS if is_items else {}, DATASETS, blocking=True),
        ],
        can_subset=True,
    )
    def asset(context: dg.AssetExecutionContext, config: BuildOptions, home: HomeResource) -> Iterator[Any]:
        with reported(context):
            opened = home.open()
            key = dataset_keys(opened, context.partition_key)[0]
            dataset = open_dataset(opened, key)
            if name not in {step.name for step in steps_of(dataset)}:
                yield dg.MaterializeResult(
                    asset_key=name, metadata={"note": "This dataset needs no such step."}
                )
                return
            spending = commission_of(context.run, config.max_cost).spending(opened)
            buyer = Buyer(opened, dataset.name, None, spending) if config.buy else None
            stamp = build(
                opened,
                dataset.name,
                name,
                ask=buyer,
                force=config.force,
                retry=config.retry,
                needs_images=config.images,
            )
        suite = suite_of(dataset)
        results = check_results(suite.checks if is_items else checks, read_findings(dataset.tables, name))
        if is_items:
            results.append(
                dg.AssetCheckResult(check_name="has_items", passed=stamp.counts[suite.items_table.name] > 0)
            )
        selected = {check.name for check in context.selected_asset_check_keys}
        yield dg.MaterializeResult(
            asset_key=name,
            metadata=stamp_metadata(stamp, dataset.tables, tables),
            data_version=data_version(stamp),
            check_results=[result for result in results if result.check_name in selected],
        )

    return asset
