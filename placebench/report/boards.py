"""A dataset's leaderboard, under one protocol."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from placebench.output import charts
from placebench.output.formatting import figure, money, place_with_range
from placebench.output.section import Column, Figure, Scope, Section

PROTOCOLS = ("standard", "paper")

_STANDINGS = """
SELECT board.*, results.n_requests, results.n_received, results.n_items
FROM leaderboard AS board JOIN results USING (model, dataset)
WHERE task = 'all' ORDER BY suite, dataset, place NULLS LAST, value DESC NULLS LAST, model
"""


@dataclass(frozen=True)
class Cell:
    text: str = "–"
    interval: str = ""
    value: float | None = None
    hint: str = ""
    bar: tuple[float, float, float] | None = None
    """Where the interval starts, the value lies and the interval ends, in percent of the column's range."""


@dataclass(frozen=True)
class Line:
    model: str
    place: str
    flags: list[str]
    note: str
    cells: list[Cell]


@dataclass(frozen=True)
class Board:
    protocol: str
    headings: list[str]
    lines: list[Line]


def read_standings(connection: Any) -> pd.DataFrame:
    rows = connection.sql(_STANDINGS).df()
    rows = rows.fillna({"note": "", "caveat": "", "prompt_style": "", "is_stale": False})
    return rows.assign(place=places(rows))


def read_overall(connection: Any) -> pd.DataFrame:
    """Empty where it would only repeat the one leaderboard."""
    rows = connection.sql("FROM overall WHERE suite = 'all' AND n_datasets > 1").df()
    return rows.assign(place=places(rows)).fillna({"note": "", "caveat": ""})


def overall_board(connection: Any) -> Board:
    """The standing across suites, then that in each."""
    overall, by_suite = read_overall(connection), connection.sql("FROM overall").df()
    by_suite = by_suite.assign(n=by_suite["n_placed"], place=places(by_suite)).fillna({"note": ""})
    found = {(row.model, row.suite): row for row in by_suite.itertuples()}
    searching = searching_models(connection)
    suites = list(by_suite["suite"].unique()) if by_suite["suite"].nunique() > 2 else ["all"]
    lines = [
        Line(
            row.model,
            row.place,
            ["uses search"] * (row.model in searching),
            row.note,
            [
                *(
                    _cell(found.get((row.model, own)), Column(own), (0, 1) if own == "all" else None)
                    for own in suites
                ),
                Cell(f"{row.n_placed} of {row.n_datasets}", value=row.n_placed),
            ],
        )
        for row in overall.itertuples()
    ]
    return Board("standard", ["Overall", *(suite.capitalize() for suite in suites[1:]), "Datasets"], lines)


def searching_models(connection: Any) -> set[str]:
    return {model for (model,) in connection.sql("SELECT model FROM results WHERE uses_search").fetchall()}


def places(rows: pd.DataFrame) -> list[str]:
    return [place_with_range(*own) for own in rows[["place", "rank", "worst_rank"]].astype(float).to_numpy()]


def board(scope: Scope, section: Section, standings: pd.DataFrame, protocol: str) -> Board:
    rows = scope.query(
        """SELECT metrics.*, place, rank, worst_rank FROM metrics
        LEFT JOIN (
            SELECT model, dataset, task, 'standard' AS protocol, place, rank, worst_rank
            FROM leaderboard WHERE task <> 'all'
        ) USING (model, dataset, task, protocol)
        WHERE dataset = $key AND protocol = $protocol ORDER BY task""",
        protocol=protocol,
    ).fillna({"note": ""})
    rows["place"] = places(rows)
    main, scored = standings["metric"].iloc[0], rows.dropna(subset="value")
    columns = {("all", main): section.columns.get(main, Column(main))}
    columns |= {
        (task, main): Column(task.replace("_", " ")) for task in rows["task"].unique() if task != "all"
    }
    present = set(scored["metric"][scored["task"] == "all"])
    columns |= {("all", metric): column for metric, column in section.columns.items() if metric in present}
    found = {(row.model, row.task, row.metric): row for row in rows.itertuples()}
    ends = scored.query("task == 'all' and metric == @main")[["value", "ci_low", "ci_high"]]
    span = max(min(ends.min(axis=None), 0), -1), max(ends.max(axis=None), 0.01)

    def line(entry: Any) -> Line:
        cells = [
            _cell(found.get((entry.model, *place)), column, span if place == ("all", main) else None)
            for place, column in columns.items()
        ]
        cost = Cell(money(entry.cost_usd), value=None if pd.isna(entry.cost_usd) else entry.cost_usd)
        place = entry.place if protocol == "standard" else ""
        return Line(entry.model, place, flags(entry), entry.note, [*cells, cost])

    lines = list(map(line, standings.itertuples()))
    if protocol != "standard":
        lines = sorted(lines, key=lambda own: (own.cells[0].value is None, -(own.cells[0].value or 0)))
    headings = [*(column.label for column in columns.values()), "Total cost"]
    return Board(protocol, headings, lines if len(rows) else [])


def flags(entry: Any) -> list[str]:
    marks = {
        entry.source: entry.source != "live",
        f"{entry.prompt_style} prompt": entry.prompt_style in ("short", "clues"),
        "uses search": entry.uses_search,
        f"incomplete: {entry.n_received:,} of {entry.n_requests:,}": not entry.is_complete,
        entry.status: entry.status in ("stale", "removed"),
    }
    return [text for text, applies in marks.items() if applies]


def leaderboard_figure(section: Section, standings: pd.DataFrame) -> Figure:
    """The page has the table instead; this is for exports and previews."""
    metric = standings["metric"].iloc[0]
    label = section.columns.get(metric, Column(metric)).label
    names = [
        entry.model + "".join(f" ({flag.partition(':')[0]})" for flag in flags(entry) if flag != "imported")
        for entry in standings.itertuples()
    ]
    rows = standings.assign(name=names)[["name", "value", "ci_low", "ci_high", "n"]]
    chart = charts.intervals("name", charts.number("value", label))
    chart["encoding"]["y"]["axis"] = {"labelLimit": 400}
    return Figure("leaderboard", "Leaderboard", "Standard protocol, with 95% intervals.", chart, rows)


def _cell(row: Any, column: Column, span: tuple[float, float] | None) -> Cell:
    if row is None or pd.isna(row.value):
        return Cell(hint=row.note if row else "")
    write = {"money": money, "share": lambda share: f"{share:.1%}"}.get(column.form, figure)
    ends = (row.value, row.value) if pd.isna(row.ci_low) else (row.ci_low, row.ci_high)
    interval = "" if pd.isna(row.ci_low) else " to ".join(write(end).rstrip("%") for end in ends)
    bar = None
    if span:
        low, middle, high = (
            100 * min(max((x - span[0]) / (span[1] - span[0]), 0), 1) for x in sorted([*ends, row.value])
        )
        bar = low, middle, high
    place = row.place and f" Place {row.place}."
    return Cell(write(row.value), interval, row.value, f"n = {row.n:,}.{place} {row.note}".strip(), bar)
