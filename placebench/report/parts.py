"""Builds the parts of the page. Each is a JSON value that the page only has to put in its place."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.evaluation.maps import maps_of, stale_maps
from placebench.evaluation.summaries import WholeHome
from placebench.evaluation.trials import dataset_keys
from placebench.output.formatting import money, value_with_interval
from placebench.output.section import Column, Figure, Scope
from placebench.readers import images
from placebench.report import boards, browser, common_figures, privacy
from placebench.report.markup import compressed, render
from placebench.report.model_pages import model_pages
from placebench.report.panels import Panel, open_panel, section_of, suite_order
from placebench.report.thumbnails import Thumbnails

Part = dict[str, Any]

MOST_FIGURE_ROWS, MOST_OF_ONE_FIGURE = 150_000, 30_000
"""For one kind of figure, over all datasets; and for one."""

_COMPARISONS = """
SELECT task, model, other_model, value, ci_low, ci_high, p_value, is_significant FROM comparisons
SEMI JOIN placed USING (task, model)
SEMI JOIN (SELECT task, model AS other_model FROM placed) USING (task, other_model)
WHERE dataset = $key AND model < other_model AND value IS NOT NULL
ORDER BY task <> 'all', task, model, other_model
"""
_PLACED = "SELECT task, model, place FROM leaderboard WHERE dataset = $key AND place IS NOT NULL"
# A model may be named by its folder or its address, of which only the end is published.
_PROVENANCE = r"""
SELECT dataset, model, source,
    array_to_string([
        regexp_replace(own, '^([/~.]|\w:\\|.*://).*[/\\]', '')
        FOR own IN if(len(model_versions) > 0, model_versions, [model_id])
    ], ', ') AS version,
    concat_ws(' ', prompt_style, prompt_hash[:10]) AS prompt,
    coalesce(dataset_hash[:10], '') AS data,
    concat_ws(' to ', first_answered_at::DATE, nullif(last_answered_at::DATE, first_answered_at::DATE))
FROM results WHERE n_received > 0 AND list_contains(?, dataset) ORDER BY dataset, model
"""


@dataclass
class Parts:
    """All are read from one state of the lake."""

    seen: WholeHome
    is_private: bool

    @property
    def home(self) -> Home:
        return self.seen.home

    @cached_property
    def connection(self) -> DuckDBPyConnection:
        connection = privacy.connect(self.home, self.is_private, self.seen)
        # Several queries read each of these, and would each open a file for every result.
        for view in ("lake.results", "lake.metrics", "leaderboard", "overall"):
            connection.execute(f'CREATE TABLE "{view} read" AS FROM {view}')
            connection.execute(f'CREATE OR REPLACE VIEW {view} AS FROM main."{view} read"')
        return connection

    @cached_property
    def thumbnails(self) -> Thumbnails:
        return Thumbnails(self.home.lake.images)

    def close(self) -> None:
        if "connection" in vars(self):
            self.connection.close()

    def overview(self) -> Part:
        """The overall standing, the models' pages and the provenance."""
        keys = dataset_keys(self.home)
        standings = self._standings[self._standings["dataset"].isin(keys)]
        unanswered = self._unanswered[self._unanswered["dataset"].isin(keys)]
        sections = {
            suite: section_of(suite) for suite in sorted(standings["suite"].unique(), key=suite_order)
        }
        titles = {suite: own.title for suite, own in sections.items()}
        overall = boards.overall_board(self.connection, titles, unanswered)
        rows = boards.read_overall(self.connection)
        provenance = self.connection.execute(_PROVENANCE, [keys]).fetchall()
        return {
            "board": render("board.html", board=overall) if overall.lines else "",
            "caveats": list(dict.fromkeys(filter(None, rows["caveat"]))),
            "n_models": len({*standings.query("source != 'baseline'")["model"], *unanswered["model"]}),
            "models": render(
                "models.html", pages=model_pages(self.connection, standings, unanswered, sections, overall)
            ),
            "provenance": render("provenance.html", rows=provenance),
            "credits": [own.credit for own in sections.values() if own.credit],
            "preview": self._preview(rows.assign(score=_scores(rows)), ["score", "note", "caveat"]),
        }

    def dataset(self, key: str, share: float) -> Part:
        """Its leaderboards and figures. Empty if it has nothing to show."""
        panel, unanswered = self._panel(key, share), self._unanswered.query("dataset == @key")
        section, scope, standings = panel.section, panel.scope, panel.standings
        with_maps = replace(scope, maps=maps_of(self.home, key), stale_maps=stale_maps(self.home, key))
        figures = [] if self.is_private else list(section.maps(with_maps))
        if standings.empty and unanswered.empty and not figures:
            return {}
        metric = next(iter(standings["metric"]), "")
        column = section.columns.get(metric, Column(metric))
        if scope.models:
            history = replace(common_figures.history(scope, metric, column), tab=common_figures.LEADERBOARD)
            figures = [*section.figures(scope), history, *figures]
        drawn = [own for own in figures if len(own.rows)]
        tables = boards.boards(scope, section, standings, unanswered)
        tabs = [common_figures.LEADERBOARD, *(own.tab for own in drawn)]
        shown = {
            "key": key,
            "section": section,
            "caveat": panel.caveat,
            "n_items": standings["n_items"].max() if len(standings) else 0,
            "boards": tables,
            "figures": drawn,
            "tabs": list(dict.fromkeys(tabs + ["Answers"] * bool(section.answers and scope.items))),
        }
        data: Part = {
            "models": scope.models,
            "marks": scope.marks,
            "column": vars(column),
            "places": _packed(scope.query(f"{_PLACED} ORDER BY place, model")),
            "comparisons": _packed(scope.query(f"WITH placed AS ({_PLACED}) {_COMPARISONS}")),
            "figures": {own.name: _figure(own) for own in drawn},
            "items": scope.items if section.answers else [],
        }
        return {
            "order": [suite_order(panel.suite), panel.suite],
            "suite": section.title,
            "caveat": panel.caveat,
            "has_history": "history" in data["figures"],
            "board": render("board.html", board=tables[0]),
            "page": render("dataset.html", **shown),
            "card": render("card.html", **shown),
            "data": compressed(data),
            "preview": self._board_preview(panel) if scope.models else None,
        }

    def answers(self, key: str, share: float, picture_share: float) -> Part:
        """They do not depend on the models' places, so a new rank elsewhere leaves them as they are."""
        panel = self._panel(key, share)
        scope, section = replace(panel.scope, models=sorted(panel.scope.models), marks={}), panel.section
        if not (section.answers and scope.items):
            return {"data": "", "pictures": {}, "lost": []}
        items, answers = browser.read_answers(scope, section, share)
        image_ids = items["image_id"]
        items = browser.with_pictures(items, self.thumbnails, picture_share)
        data = {
            "items": _packed(items),
            "answers": _packed(answers),
            "filters": dict(section.filters),
            "baselines": sorted(panel.standings.query("source == 'baseline'")["model"]),
            "n_items": self._choices[key].n_items,
        }
        known = self.thumbnails.known
        return {
            "data": compressed(data),
            "pictures": {name: known[name] for name in items["picture"] if name in known},
            "lost": sorted(map(images.stored_name, self.thumbnails.lost.intersection(image_ids))),
        }

    def _panel(self, key: str, share: float) -> Panel:
        standings = self._standings[self._standings["dataset"] == key]
        if standings.empty:
            suite = self.home.config.datasets[key.partition(".")[0]].suite
            panel = Panel(suite, section_of(suite), Scope(self.connection, key, [], 0), standings)
        else:
            panel = open_panel(self.connection, standings, self.is_private)
            if key not in self._choices:
                self._choices[key] = browser.choose_items(panel.scope, panel.section, share)
        items = self._choices[key].item_ids if key in self._choices else []
        most_rows = min(MOST_OF_ONE_FIGURE, int(MOST_FIGURE_ROWS * share))
        return replace(panel, scope=replace(panel.scope, most_rows=most_rows, items=items))

    def _board_preview(self, panel: Panel) -> Part:
        rows, figure = panel.standings, boards.leaderboard_figure(panel.section, panel.standings)
        shown = {rows["metric"].iloc[0]: _scores(rows), "cost": rows["cost_usd"].map(money)}
        return {
            "table": self._preview(rows.assign(**shown), [*shown, "status"]),
            "plot": {
                "spec": figure.spec,
                "rows": _records(figure.rows),
                "remarks": [figure.caption, panel.caveat],
            },
        }

    def _preview(self, rows: pd.DataFrame, columns: list[str]) -> list[Part]:
        """For Dagster's UI."""
        names = [name + " (uses search)" * (name in self._searching) for name in rows["model"]]
        return _records(rows.assign(model=names)[["place", "model", *columns]])

    @cached_property
    def _choices(self) -> dict[str, browser.Choice]:
        return {}

    @cached_property
    def _searching(self) -> set[str]:
        return boards.searching_models(self.connection)

    @cached_property
    def _standings(self) -> pd.DataFrame:
        return boards.read_standings(self.connection)

    @cached_property
    def _unanswered(self) -> pd.DataFrame:
        return boards.read_unanswered(self.connection)


def _scores(rows: pd.DataFrame) -> list[str]:
    return [
        value_with_interval(*own) for own in rows[["value", "ci_low", "ci_high"]].astype(float).to_numpy()
    ]


def _figure(figure: Figure) -> Part:
    plain = (name for name in figure.rows if name[0] != "_" and name != "shape")
    tips = figure.tips or {name: Column(name.replace("_", " ").capitalize()) for name in plain}
    return {
        "title": figure.title,
        "caption": figure.caption,
        "spec": figure.spec,
        "rows": _packed(figure.rows),
        "choose": figure.choose,
        "shapes": dict(figure.shapes),
        "tips": {name: vars(column) for name, column in tips.items()},
    }


def _records(rows: pd.DataFrame) -> list[Part]:
    return json.loads(rows.to_json(orient="records"))


def _packed(rows: pd.DataFrame) -> Part:
    """By column, with each text that repeats written once."""
    packed = {}
    for name, values in rows.items():
        if pd.api.types.is_numeric_dtype(values):
            packed[str(name)] = {"at": json.loads(values.to_json(orient="values", double_precision=6))}
        else:
            codes, texts = values.factorize()
            packed[str(name)] = {"at": codes.tolist(), "texts": texts.tolist()}
    return packed
