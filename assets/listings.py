"""What the configured providers offer."""

import dagster as dg

from assets.previews import stamp_metadata
from assets.reporting import check_result, check_specs, reported, schema_metadata
from placebench.automation.listings import poll
from placebench.chain.summaries import LISTINGS, summarize
from placebench.suites.base import Finding
from resources.home import HomeResource


@dg.asset(
    description=LISTINGS.description,
    group_name="providers",
    kinds={"parquet"},
    metadata=schema_metadata(LISTINGS.tables[0]),
    check_specs=check_specs(LISTINGS.name, {"is_polled": "Every provider gave its list."}, None),
)
def provider_models(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
    with reported(context):
        opened = home.open()
        failures = [Finding("is_polled", failure) for failure in poll(opened)]
        stamp = summarize(opened, LISTINGS)
    return dg.MaterializeResult(
        metadata=stamp_metadata(stamp, opened.lake.partition(), LISTINGS.tables),
        check_results=[check_result("is_polled", failures)],
    )
