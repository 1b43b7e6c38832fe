"""Tables across all models and datasets, and the report."""

from collections.abc import Mapping
from typing import Any

import dagster as dg
from pydantic import Field

from assets.factory import asset_of
from assets.previews import plot, table
from assets.reporting import reported
from assets.staleness import mark_stale_results
from placebench.config.home import Home
from placebench.evaluation.repair import repair
from placebench.evaluation.summaries import RANKING, WholeHome, summary_steps
from placebench.graph.ensure import ensure
from placebench.graph.status import status
from placebench.graph.step import Node, Step
from placebench.report.step import REPORT_NAME, report_node, report_step
from resources.home import HomeResource

_MOST_PLOTS = 6
_seen: dict[str, WholeHome] = {}
"""By the latest run. Else each of its summaries would check every result and every photo again."""


class ReportOptions(dg.Config):
    out: str = Field(REPORT_NAME, description="The file to write, from the home.")
    private: bool = Field(False, description="Leave out pictures, replies and exact coordinates.")


def summary_assets() -> list[dg.AssetsDefinition]:
    return [*map(_summary_asset, summary_steps()), _report_asset()]


def _summary_asset(step: Step[WholeHome]) -> dg.AssetsDefinition:
    @asset_of([step], "leaderboard")
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context) as reporter:
            if (whole := WholeHome(home.open(), before=_seen.get(context.run.run_id))).is_damaged:
                repair(whole.home, reporter)
                whole = WholeHome(whole.home)
            _seen.clear()
            _seen[context.run.run_id] = whole
            node = Node(step, whole)
            if step is RANKING:
                mark_stale_results(context.instance, reporter, whole.results, bool(status(node).why_stale))
            return reporter.result(node, ensure(node, reporter))

    return asset


def _report_asset() -> dg.AssetsDefinition:
    @asset_of([report_step()], "leaderboard", kind="html")
    def asset(
        context: dg.AssetExecutionContext, config: ReportOptions, home: HomeResource
    ) -> dg.MaterializeResult:
        with reported(context) as reporter:
            if (node := report_node(opened := home.open(), config.out, config.private)).target.is_damaged:
                repair(opened, reporter)
                node = report_node(opened, config.out, config.private)
            manifest = ensure(node, reporter, force=True)
            file = {"path": dg.MetadataValue.path(node.target.file), "bytes": node.target.file.stat().st_size}
            return reporter.result(node, manifest, _leaderboards(opened, manifest.facts) | file)

    return asset


def _leaderboards(home: Home, facts: Mapping[str, Any]) -> dict[str, Any]:
    import pandas as pd

    from placebench.report.plots import leaderboard_plots  # Its libraries would slow every other run.

    boards = facts["boards"]
    previews = {"overall table": table(pd.DataFrame(facts["overall"]))} if facts["overall"] else {}
    plots = leaderboard_plots(home, dict(list(boards.items())[:_MOST_PLOTS]))
    for key, board in boards.items():
        previews[f"{key} table"] = table(pd.DataFrame(board["table"]))
        if key in plots:
            previews[f"{key} plot"] = plot(plots[key])
    remark = f"{_MOST_PLOTS} of {len(boards)} leaderboards are plotted here; the report has all."
    return previews | ({"plots": remark} if len(boards) > _MOST_PLOTS else {})
