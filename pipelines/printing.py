"""What the commands print on stdout."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from placebench.config.home import Home
from placebench.errors import listing
from placebench.evaluation import views
from placebench.evaluation.overview import Cell, overview
from placebench.evaluation.registry import suite_of
from placebench.evaluation.steps import ITEMS
from placebench.evaluation.summaries import WholeHome
from placebench.evaluation.trials import open_dataset
from placebench.graph.manifest import read_manifest
from placebench.inference.askers import Plan
from placebench.output.formatting import board_caveat, figure, for_terminal, interval, money, place_with_range
from placebench.output.table_output import Row, print_table

log = logging.getLogger("placebench")

_STANDINGS = """
SELECT dataset, task, metric, caveat, [place, rank, worst_rank], model, value, ci_low, ci_high, n, cost_usd,
    concat_ws(', ', nullif(source, 'live'), nullif(prompt_style, 'full') || ' prompt',
        CASE WHEN uses_search THEN 'uses search' END,
        CASE WHEN NOT is_complete THEN 'incomplete' END, CASE WHEN status = 'removed' THEN status END,
        CASE WHEN is_stale OR (rank IS NULL AND status = 'current') THEN note END)
FROM leaderboard WHERE list_contains(?, dataset)
"""
_OVERALL = """
SELECT caveat, [place, rank, worst_rank],
    model || if(model IN (SELECT model FROM results WHERE uses_search), ' (uses search)', ''),
    value, ci_low, ci_high, n_placed || ' of ' || n_datasets
FROM overall WHERE suite = 'all' AND n_datasets > 1 AND n_placed > 0
"""


def print_leaderboard(seen: WholeHome, keys: Sequence[str]) -> None:
    if not keys:
        return
    with views.connect(seen.home, _STANDINGS, _OVERALL, seen=seen) as connection:
        rows = connection.execute(_STANDINGS, [list(keys)]).fetchall()
        overall = connection.execute(_OVERALL).fetchall() if len({row[0] for row in rows}) > 1 else []
    for title, (_, task, metric), standings in _boards(rows):
        _print_heading(title, board_caveat({model: caveat for _, _, _, caveat, _, model, *_ in standings}))
        print_table(
            ["place", "model", metric, "95% interval", "n", "cost", ""],
            (
                [
                    place_with_range(*place),
                    model,
                    figure(value),
                    interval(low, high),
                    n,
                    money(cost) if task == "all" else "",
                    remarks,
                ]
                for *_, place, model, value, low, high, n, cost, remarks in standings
            ),
        )
    if overall:
        _print_heading("overall: a dataset with no place counts as 0", overall[0][0])
        print_table(
            ["place", "model", "score", "95% interval", "datasets"],
            (
                [place_with_range(*place), model, figure(value), interval(low, high), placed]
                for _, place, model, value, low, high, placed in overall
            ),
        )


def _print_heading(title: str, caveat: str | None) -> None:
    print(for_terminal(f"\n{title}" + (f"\n{caveat}" if caveat else "")))


def _boards(rows: Sequence[Row]) -> Iterator[tuple[str, Row, list[Row]]]:
    """Each board's title, heading and rows. A dataset's only task is also its mean, and stands once."""
    for dataset, group in groupby(rows, lambda row: row[0]):
        own = list(group)
        tasks = {row[1] for row in own} - {"all"}
        figures = {task: [row[4:10] for row in own if row[1] == task] for task in (*tasks, "all")}
        only = next((task for task in tasks if len(tasks) == 1 and figures[task] == figures["all"]), None)
        for heading, standings in groupby(own, lambda row: row[:3]):
            if (task := heading[1]) != only:
                name = only if task == "all" else task
                yield dataset + (f": {name}" if name else ""), heading, list(standings)


def print_build(home: Home, key: str) -> None:
    dataset = open_dataset(home, key)
    if items := read_manifest(dataset.tables, ITEMS):
        table = suite_of(dataset).items_table.name
        print(f"{dataset.name}: {items.counts[table]:,} rows in {table}")


def print_status(home: Home) -> None:
    """A grid of models by datasets, then the reason and the remedy for whatever is not current."""
    cells = overview(home)
    models, keys = (list(dict.fromkeys(pair[side] for pair in cells)) for side in (0, 1))
    if not cells:
        print("There is nothing to run yet; add a model and a dataset to placebench.yaml.")
        return
    states = {pair: cell.state for pair, cell in cells.items()}
    # The longer list goes down the page.
    if len(keys) > max(len(models), 4):
        print_table(["dataset", *models], ([key, *(states.get((m, key)) for m in models)] for key in keys))
    else:
        print_table(
            ["model", *keys], ([model, *(states.get((model, key)) for key in keys)] for model in models)
        )
    groups: dict[tuple[str, str], dict[str, Cell]] = defaultdict(dict)
    for (model, key), cell in cells.items():
        if cell.command or cell.state == "removed":
            groups[cell.state, cell.reason][f"{model} on {key}"] = cell
    for (state, reason), own in sorted(groups.items(), key=lambda group: group[0][0] == "never run"):
        commands = dict.fromkeys(cell.command for cell in own.values() if cell.command)
        lines = [f"{state.capitalize()}: {listing(own)}", reason, *(f"$ {command}" for command in commands)]
        print("\n" + for_terminal("\n  ".join(filter(None, lines))))


def print_plan(plan: Plan) -> None:
    total = plan.total
    max_cost = min((ceiling.usd for ceiling in plan.spending.ceilings), default=None)
    print_table(
        ["dataset", "model", "already held", "requests", "input tokens", "output tokens", "cost"],
        (
            [*names, own.held, own.requests, own.input_tokens, own.output_tokens, money(own.cost_usd)]
            for names, own in [*plan.estimates.items(), (("total", ""), total)]
        ),
    )
    log.info("Nothing was bought. Tokens and dollars are estimates.")
    if total.cost_usd is None:
        log.warning("A price is unknown; set `price` for the model to see the cost.")
    elif max_cost is not None and total.cost_usd > max_cost:
        log.warning("That is over the ceiling of %s, so the run would stop early.", money(max_cost))
