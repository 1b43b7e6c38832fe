"""Tables across all models and datasets, and the report."""

from typing import Any

import dagster as dg
from pydantic import Field

from assets.factory import asset_of
from assets.previews import plot, table, with_intervals
from assets.reporting import reported
from assets.staleness import mark_stale_results
from placebench.config.home import Home
from placebench.evaluation import views
from placebench.evaluation.repair import repair
from placebench.evaluation.summaries import RANKING, WholeHome, summary_steps
from placebench.graph.ensure import ensure
from placebench.graph.status import status
from placebench.graph.step import Node, Step
from placebench.output.formatting import money
from placebench.report.step import REPORT_NAME, report_node, report_step
from resources.home import HomeResource

_MOST_PLOTS = 6


class ReportOptions(dg.Config):
    out: str = Field(REPORT_NAME, description="The file to write, from the home.")
    private: bool = Field(False, description="Leave out pictures, replies and exact coordinates.")


def summary_assets() -> list[dg.AssetsDefinition]:
    return [*map(_summary_asset, summary_steps()), _report_asset()]


def _summary_asset(step: Step[WholeHome]) -> dg.AssetsDefinition:
    @asset_of([step], "leaderboard")
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context) as reporter:
            if (whole := WholeHome(home.open())).is_damaged:
                repair(whole.home, reporter)
                whole = WholeHome(whole.home)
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
            repair(opened := home.open(), reporter)
            manifest = ensure(node := report_node(opened, config.out, config.private), reporter, force=True)
            file = {"path": dg.MetadataValue.path(node.target.file), "bytes": node.target.file.stat().st_size}
            return reporter.result(node, manifest, _leaderboards(opened) | file)

    return asset


def _leaderboards(home: Home) -> dict[str, Any]:
    from placebench.report import boards, panels, pictures  # Their libraries would slow every other run.

    previews: dict[str, Any] = {}
    with views.connect(home) as connection:
        found = panels.read_panels(home, connection, is_private=True)
        overall = boards.read_overall(connection)
        searching = boards.searching_models(connection)

    def marked(rows: Any) -> Any:
        return rows.assign(model=[name + " (uses search)" * (name in searching) for name in rows["model"]])

    if len(overall):
        rows = marked(overall).assign(score=with_intervals(overall))
        previews["overall table"] = table(rows[["place", "model", "score", "note", "caveat"]])
    for position, panel in enumerate(found):
        key, rows = panel.scope.key, panel.standings
        shown = {rows["metric"].iloc[0]: with_intervals(rows), "cost": rows["cost_usd"].map(money)}
        previews[f"{key} table"] = table(marked(rows).assign(**shown)[["place", "model", *shown, "status"]])
        if position < _MOST_PLOTS:
            figure = boards.leaderboard_figure(panel.section, rows)
            previews[f"{key} plot"] = plot(
                pictures.draw(figure, figure.rows, "png", [key, figure.caption, panel.caveat])
            )
    if len(found) > _MOST_PLOTS:
        previews["plots"] = (
            f"{_MOST_PLOTS} of {len(found)} leaderboards are plotted here; the report has all."
        )
    return previews
