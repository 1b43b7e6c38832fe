"""Tables across all models and datasets. They refresh by themselves when a result changes."""

import dagster as dg

from assets.previews import stamp_metadata
from assets.reporting import reported, schema_metadata
from placebench.chain import scoring
from placebench.chain.summaries import RANKING, SPEND, all_analyses, summarize
from placebench.suites.base import Analysis
from resources.home import HomeResource

# Plain `eager()` never fires while any model has yet to run on any dataset.
WHEN_RESULTS_CHANGE = dg.AutomationCondition.eager().without(~dg.AutomationCondition.any_deps_missing())


def summary_assets() -> list[dg.AssetsDefinition]:
    return [_summary_asset(analysis) for analysis in all_analyses()]


def _summary_asset(analysis: Analysis) -> dg.AssetsDefinition:
    after = {RANKING: [scoring.SCORES], SPEND: [scoring.ANSWERS_STEP]}

    @dg.asset(
        name=analysis.name,
        description=analysis.description,
        deps=after.get(analysis, [scoring.DIAGNOSTICS, RANKING.name]),
        group_name="leaderboard",
        kinds={"parquet"},
        metadata=schema_metadata(analysis.tables[0]),
        automation_condition=WHEN_RESULTS_CHANGE,
    )
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context):
            stamp = summarize(opened := home.open(), analysis)
        return dg.MaterializeResult(metadata=stamp_metadata(stamp, opened.lake.partition(), analysis.tables))

    return asset
