"""Gathers each scored dataset for the report and the exports."""

from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.config.registry import suite_module
from placebench.evaluation.trials import dataset_keys
from placebench.output.formatting import board_caveat
from placebench.output.section import Scope, Section
from placebench.report.boards import marks, read_standings
from placebench.report.common_figures import with_common_figures

MOST_FIGURE_ROWS = 20_000
"""For one exported figure."""

# The papers' order; any other suite follows.
_FIRST = ["geolocation", "urban", "elicitation"]


@dataclass(frozen=True)
class Panel:
    suite: str
    section: Section
    scope: Scope
    standings: pd.DataFrame

    @property
    def caveat(self) -> str:
        return board_caveat({row.model: row.caveat for row in self.standings.itertuples()})


def section_of(suite: str) -> Section:
    return module.SECTION if (module := suite_module(suite, "report")) else Section(suite)


def suite_order(suite: str) -> int:
    return [*_FIRST, suite].index(suite)


def open_panel(connection: DuckDBPyConnection, standings: pd.DataFrame, is_private: bool) -> Panel:
    """Of one dataset key's standings."""
    suite, key, metric = standings.iloc[0][["suite", "dataset", "metric"]]
    models = standings["model"].tolist()
    scope = Scope(connection, key, models, MOST_FIGURE_ROWS, is_private, marks(standings))
    return Panel(suite, with_common_figures(section_of(suite), metric), scope, standings)


def read_panels(home: Home, connection: DuckDBPyConnection, is_private: bool) -> list[Panel]:
    """A dataset that has left the config is no longer published."""
    everyone = read_standings(connection)
    groups = everyone[everyone["dataset"].isin(dataset_keys(home))].groupby(["suite", "dataset"])
    panels = [open_panel(connection, standings, is_private) for _, standings in groups]
    return sorted(panels, key=lambda panel: (suite_order(panel.suite), -len(panel.standings)))
