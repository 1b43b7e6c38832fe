"""The report, with previews of its leaderboards for the UI."""

from typing import Any

import dagster as dg
from pydantic import Field

from assets.previews import plot, preview
from assets.reporting import reported
from assets.summaries import WHEN_RESULTS_CHANGE
from placebench import catalog
from placebench.chain.summaries import all_analyses
from placebench.home import Home
from resources.home import HomeResource

REPORT_NAME = "report.html"
_MOST_PREVIEWS = 6


class ReportOptions(dg.Config):
    out: str = Field(REPORT_NAME, description="The file to write, from the home.")
    private: bool = Field(False, description="Leave out pictures, replies and exact coordinates.")


@dg.asset(
    deps=[analysis.name for analysis in all_analyses()],
    group_name="leaderboard",
    kinds={"html"},
    automation_condition=WHEN_RESULTS_CHANGE,
)
def report(
    context: dg.AssetExecutionContext, config: ReportOptions, home: HomeResource
) -> dg.MaterializeResult:
    """One HTML file with every leaderboard, figure and a browser of answers. It opens with no network."""
    from placebench.report.page import write_report  # Its libraries would slow every other run.

    with reported(context):
        opened = home.open()
        write_report(opened, out := opened.root / config.out, config.private or opened.config.report.private)
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(out), "bytes": out.stat().st_size, **_previews(opened)}
    )


def _previews(home: Home) -> dict[str, Any]:
    from placebench.report import boards, panels, pictures

    previews = {}
    with catalog.connect(home.lake) as connection:
        for panel in panels.read_panels(home, connection, is_private=True)[:_MOST_PREVIEWS]:
            key, figure = panel.scope.key, boards.leaderboard_figure(panel.section, panel.standings)
            columns = [
                "rank",
                "model",
                "metric",
                "value",
                "ci_low",
                "ci_high",
                "n",
                "cost_usd",
                "is_complete",
            ]
            previews[f"{key} table"] = preview(panel.standings[columns])
            previews[f"{key} plot"] = plot(pictures.draw(figure, figure.rows, [key, panel.caveat], "png"))
    return previews
