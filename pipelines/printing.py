"""What the commands print on stdout."""

import logging
from collections.abc import Sequence
from itertools import groupby

from placebench import catalog
from placebench.chain.asking import Bill, Plan
from placebench.chain.building import ITEMS
from placebench.chain.keys import open_dataset, suite_of
from placebench.chain.stamps import read_stamp
from placebench.home import Home
from placebench.plain import figure, money
from placebench.querying import print_table

log = logging.getLogger("placebench")

_STANDINGS = """
SELECT dataset, task, metric, caveat, rank, model, value, ci_low, ci_high, n, cost_usd,
    concat_ws(', ', nullif(source, 'live'), CASE WHEN prompt_style = 'short' THEN 'short prompt' END,
        CASE WHEN NOT is_complete THEN 'incomplete' END, CASE WHEN is_stale THEN 'stale' END,
        CASE WHEN rank IS NULL AND is_complete AND NOT is_stale THEN note END)
FROM leaderboard WHERE list_contains(?, dataset)
"""


def print_leaderboard(home: Home, keys: Sequence[str]) -> None:
    if not keys:
        return
    with catalog.connect(home.lake) as connection:
        rows = connection.execute(_STANDINGS, [list(keys)]).fetchall()
    for (dataset, task, metric, caveat), standings in groupby(rows, lambda row: row[:4]):
        print(f"\n{dataset}" + ("" if task == "all" else f": {task}") + (f"\n{caveat}" if caveat else ""))
        print_table(
            ["rank", "model", metric, "95% interval", "n", "cost", ""],
            (
                [
                    rank,
                    model,
                    figure(value),
                    _interval(low, high),
                    n,
                    money(cost) if task == "all" else "",
                    remarks,
                ]
                for *_, rank, model, value, low, high, n, cost, remarks in standings
            ),
        )


def print_build(home: Home, key: str) -> None:
    dataset = open_dataset(home, key)
    if stamp := read_stamp(dataset.tables, ITEMS):
        table = suite_of(dataset).items_table.name
        print(f"{dataset.name}: {stamp.counts[table]:,} rows in {table}")


def print_plan(plan: Plan, max_cost: float | None) -> None:
    total = sum(plan.bills.values(), Bill())
    print_table(
        ["dataset", "model", "already held", "requests", "input tokens", "output tokens", "cost"],
        (
            [*names, bill.held, bill.requests, bill.input_tokens, bill.output_tokens, money(bill.cost_usd)]
            for names, bill in [*plan.bills.items(), (("total", ""), total)]
        ),
    )
    log.info("Nothing was bought. Tokens and dollars are estimates.")
    if total.cost_usd is None:
        log.warning("A price is unknown; set `price` for the model to see the cost.")
    elif max_cost is not None and total.cost_usd > max_cost:
        log.warning("That is over the ceiling of %s, so the run would stop early.", money(max_cost))


def _interval(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{figure(low)} to {figure(high)}"
