"""Gathers each scored dataset for the report and the exports."""

import re
from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.config.registry import suite_module
from placebench.evaluation.trials import dataset_keys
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
        """What holds for every result, then what holds for one, such as that it was trained on the data."""
        sentences = {row.model: re.split(r"(?<=\.) ", row.caveat) for row in self.standings.itertuples()}
        first = next(iter(sentences.values()), [])
        shared = [own for own in first if all(own in others for others in sentences.values())]
        rest = {model: " ".join(s for s in own if s not in shared) for model, own in sentences.items()}
        return " ".join([*shared, *(f"{model}: {own}" for model, own in rest.items() if own)]).strip()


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
