"""Leaderboards as tables: a dataset's under one protocol, and the overall one."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from placebench.output import charts
from placebench.output.formatting import money, place_with_range
from placebench.output.section import Column, Figure, Scope, Section

PROTOCOLS = ("standard", "paper")

_STANDINGS = """
SELECT board.*, results.n_requests, results.n_received, results.n_items
FROM leaderboard AS board JOIN results USING (model, dataset)
WHERE task = 'all' ORDER BY suite, dataset, place NULLS LAST, value DESC NULLS LAST, model
"""
# These have no metrics, and so no row in `leaderboard`.
_UNANSWERED = """
SELECT dataset, model, note FROM results JOIN lake.statuses USING (model, dataset)
WHERE n_received = 0 AND n_requests > 0 AND NOT is_removed ORDER BY dataset, model
"""
_COST = Column("Total cost", "money", is_lower_better=True)


@dataclass(frozen=True)
class Cell:
    text: str = "–"
    interval: str = ""
    value: float | None = None
    hint: str = ""
    bar: tuple[float, float, float] | None = None
    """Where the interval starts, the value lies and the interval ends, in percent of the column's range."""
    is_best: bool = False


@dataclass(frozen=True)
class Line:
    model: str
    place: str
    flags: list[str]
    note: str
    cells: list[Cell]
    is_ranked: bool = False


@dataclass(frozen=True)
class Board:
    protocol: str
    columns: list[Column]
    lines: list[Line]


def read_standings(connection: Any) -> pd.DataFrame:
    rows = connection.sql(_STANDINGS).df()
    rows = rows.fillna({"note": "", "caveat": "", "prompt_style": "", "is_stale": False})
    return rows.assign(place=places(rows))


def read_unanswered(connection: Any) -> pd.DataFrame:
    return connection.sql(_UNANSWERED).df().fillna({"note": ""})


def read_overall(connection: Any) -> pd.DataFrame:
    """Empty where it would only repeat the one leaderboard."""
    rows = connection.sql("FROM overall WHERE suite = 'all' AND n_datasets > 1").df()
    return rows.assign(place=places(rows)).fillna({"note": "", "caveat": ""})


def overall_board(connection: Any, titles: dict[str, str], unanswered: pd.DataFrame) -> Board:
    """The standing across suites, then that in each. `titles` are the suites'."""
    rows = connection.sql("SELECT *, NULL AS n FROM overall WHERE suite <> 'all' OR n_datasets > 1").df()
    rows = rows.assign(place=places(rows)).fillna({"note": ""})
    found = {(row.model, row.suite): row for row in rows.itertuples()}
    labels = {"all": "Overall", **(titles if len(titles) > 1 else {})}
    columns = {suite: Column(label) for suite, label in labels.items()}
    flagged = connection.sql(
        """SELECT model, bool_or(uses_search) AS "uses search", bool_and(source = 'baseline') AS baseline,
            bool_or(status = 'incomplete' AND place IS NOT NULL) AS incomplete,
            bool_or(status = 'stale') AS stale, bool_and(status = 'removed') AS removed
        FROM leaderboard GROUP BY model"""
    ).df()
    flagged = flagged.set_index("model").fillna(False).astype(bool)

    def line(row: Any) -> Line:
        cells = [
            cell(found.get((row.model, suite)), column, (0, 1) if suite == "all" else None)
            for suite, column in columns.items()
        ]
        cells.append(Cell(f"{row.n_placed} of {row.n_datasets}", value=row.n_placed))
        own = list(flagged.columns[flagged.loc[row.model]])
        own += ["unranked"] * (not row.place and "stale" not in own)
        return Line(row.model, row.place, own, row.note, cells, bool(row.place))

    lines = list(map(line, rows[rows["suite"] == "all"].itertuples()))
    absent = unanswered[~unanswered["model"].isin(rows["model"])].drop_duplicates("model")
    table = Board("standard", [*columns.values(), Column("Placed on", "count")], lines)
    return _completed(table, absent.assign(note="No request has an answer.")) if lines else table


def searching_models(connection: Any) -> set[str]:
    return {model for (model,) in connection.sql("SELECT model FROM results WHERE uses_search").fetchall()}


def places(rows: pd.DataFrame) -> list[str]:
    return [place_with_range(*own) for own in rows[["place", "rank", "worst_rank"]].astype(float).to_numpy()]


def boards(scope: Scope, section: Section, standings: pd.DataFrame, unanswered: pd.DataFrame) -> list[Board]:
    """One for each protocol."""
    if standings.empty:
        return [_completed(Board(protocol, [], []), unanswered) for protocol in PROTOCOLS]
    rows = scope.query(
        """SELECT metrics.*, place, rank, worst_rank FROM metrics
        LEFT JOIN (
            SELECT model, dataset, task, metric, 'standard' AS protocol, place, rank, worst_rank
            FROM leaderboard WHERE task <> 'all' AND dataset = $key
        ) USING (model, dataset, task, protocol, metric)
        WHERE dataset = $key ORDER BY task"""
    ).fillna({"note": ""})
    rows["place"] = places(rows)
    found = (_board(rows[rows["protocol"] == own], section, standings, own) for own in PROTOCOLS)
    return [_completed(own, unanswered) if own.lines else own for own in found]


def _board(rows: pd.DataFrame, section: Section, standings: pd.DataFrame, protocol: str) -> Board:
    main, scored = standings["metric"].iloc[0], rows.dropna(subset="value")
    columns = {("all", main): (first := section.columns.get(main, Column(main)))}
    tasks = [task for task in rows["task"].unique() if task != "all"]
    columns |= {(task, main): replace(first, label=task.replace("_", " ").capitalize()) for task in tasks}
    present = set(scored["metric"][scored["task"] == "all"])
    others = {**section.columns, "repeat_sd": replace(first, label="SD over repeats", is_lower_better=True)}
    columns |= {("all", metric): column for metric, column in others.items() if metric in present}
    found = {(row.model, row.task, row.metric): row for row in rows.itertuples()}
    ends = scored.query("task == 'all' and metric == @main")[["value", "ci_low", "ci_high"]]
    span = max(min(ends.min(axis=None), 0), -1), max(ends.max(axis=None), 0.01)

    def line(entry: Any) -> Line:
        cells = [
            cell(found.get((entry.model, *place)), column, span if place == ("all", main) else None)
            for place, column in columns.items()
        ]
        cost = Cell(money(entry.cost_usd), value=None if pd.isna(entry.cost_usd) else entry.cost_usd)
        place = entry.place if protocol == "standard" else ""
        note = (
            entry.note
            if protocol == "standard"
            else getattr(found.get((entry.model, "all", main)), "note", "")
        )
        return Line(entry.model, place, flags(entry), note, [*cells, cost], bool(entry.place))

    lines = list(map(line, standings.itertuples()))
    if protocol != "standard":
        lines.sort(
            key=lambda own: (not own.is_ranked, own.cells[0].value is None, -(own.cells[0].value or 0))
        )
    return Board(protocol, [*columns.values(), _COST], lines if len(rows) else [])


def _completed(board: Board, unanswered: pd.DataFrame) -> Board:
    """With the best of each column marked, and a line for each model that has no answers."""
    lines = [replace(line, cells=list(line.cells)) for line in board.lines]
    for at, column in enumerate(board.columns):
        # A baseline costs nothing, and always answers.
        rivals = [
            line
            for line in lines
            if line.is_ranked and line.cells[at].value is not None
            if not (column is _COST and "baseline" in line.flags)
        ]
        values = [round(line.cells[at].value or 0, 9) for line in rivals]
        if len(set(values)) > 1:
            best = min(values) if column.is_lower_better else max(values)
            for line, value in zip(rivals, values, strict=True):
                line.cells[at] = replace(line.cells[at], is_best=value == best)
    empty = [Cell()] * len(board.columns)
    lines += [Line(row.model, "", ["no answers"], row.note, empty) for row in unanswered.itertuples()]
    return replace(board, lines=lines)


def flags(entry: Any) -> list[str]:
    found = {
        entry.source: entry.source != "live",
        f"{entry.prompt_style} prompt": entry.prompt_style in ("short", "clues"),
        "uses search": entry.uses_search,
        f"incomplete: {entry.n_received:,} of {entry.n_requests:,}": not entry.is_complete,
        entry.status: entry.status in ("stale", "removed"),
        "unranked": not entry.place and entry.status not in ("stale", "removed"),
    }
    return [text for text, applies in found.items() if applies]


def marks(standings: pd.DataFrame) -> dict[str, str]:
    """For each result that a chart must not pass off as the others' equal, why."""
    found = {}
    for entry in standings.itertuples():
        words = [entry.status] * (entry.status in ("stale", "removed"))
        if 2 * entry.n_received < entry.n_requests or not (entry.place or entry.is_complete):
            words.append(f"only {entry.n_received:,} of {entry.n_requests:,}")
        if words or not entry.place:
            found[entry.model] = ", ".join(words) or "unranked"
    return found


def leaderboard_figure(section: Section, standings: pd.DataFrame) -> Figure:
    """The page has the table instead; this is for exports and previews."""
    metric = standings["metric"].iloc[0]
    label = section.columns.get(metric, Column(metric)).label
    names = [
        entry.model + "".join(f" ({flag.partition(':')[0]})" for flag in flags(entry) if flag != "imported")
        for entry in standings.itertuples()
    ]
    rows = standings.assign(name=names)[["name", "value", "ci_low", "ci_high", "n"]]
    chart = charts.with_room_for_labels(charts.intervals("name", charts.number("value", label)), rows)
    return Figure("leaderboard", "Leaderboard", "Standard protocol, with 95% intervals.", chart, rows)


def cell(row: Any, column: Column, span: tuple[float, float] | None = None) -> Cell:
    if row is None or pd.isna(row.value):
        return Cell(hint=row.note if row else "")
    ends = (row.value, row.value) if pd.isna(row.ci_low) else (row.ci_low, row.ci_high)
    interval = "" if pd.isna(row.ci_low) else " to ".join(column.write(end).rstrip("%") for end in ends)
    bar = None
    if span:
        low, middle, high = (
            round(100 * min(max((x - span[0]) / (span[1] - span[0]), 0), 1), 1)
            for x in sorted([*ends, row.value])
        )
        bar = low, middle, high
    hints = ["" if pd.isna(row.n) else f"n = {row.n:,}.", row.place and f"Place {row.place}.", row.note]
    return Cell(column.write(row.value), interval, row.value, " ".join(filter(None, hints)), bar)
