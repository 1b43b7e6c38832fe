"""The figures that every suite has: cost, repeats, ablations and history."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from placebench.output import charts
from placebench.output.charts import BLUE, ESTIMATE_TIPS, FAINT, GREY, mark, name, number
from placebench.output.section import Column, Figure, Scope, Section

LEADERBOARD, EXPERIMENTS = "Leaderboard", "Experiments"
"""Tabs of a dataset's page."""
MOST_SCORINGS = 30

_FRONT = ["No", "Yes"]
_MODEL = {"model": Column("Model")}


def with_common_figures(section: Section, metric: str) -> Section:
    """Its own figures also get each model's mark, and room for long names."""
    column = section.columns.get(metric, Column(metric))

    def figures(scope: Scope) -> Iterator[Figure]:
        yield _cost(scope, metric, column)
        yield from finished(section.figures(scope), scope.marks)
        yield from finished([_ablations(scope, column), _repeats(scope, column)], scope.marks)

    return replace(section, figures=figures)


def finished(figures: Iterable[Figure], marks: Mapping[str, str]) -> Iterator[Figure]:
    for figure in figures:
        rows = figure.rows if "model" in figure.choose else _marked(figure.rows, marks)
        yield replace(figure, rows=rows, spec=charts.with_room_for_labels(figure.spec, rows))


def _marked(rows: pd.DataFrame, marks: Mapping[str, str]) -> pd.DataFrame:
    if "model" not in rows or not marks:
        return rows
    return rows.assign(model=rows["model"].replace({own: f"{own} ({why})" for own, why in marks.items()}))


def _cost(scope: Scope, metric: str, column: Column) -> Figure:
    rows = scope.query(
        """SELECT protocol, model, score.value, score.ci_low, score.ci_high, score.n, 1000 * cost.value AS usd
        FROM metrics AS score JOIN metrics AS cost USING (model, dataset, task, protocol)
        WHERE dataset = $key AND task = 'all' AND score.metric = $metric AND cost.metric = 'avg_cost_usd'
            AND score.value IS NOT NULL AND cost.value > 0 AND model IN (SELECT unnest($models))
        ORDER BY protocol DESC, usd, score.value DESC, model""",
        metric=metric,
        models=scope.contenders,
    )
    is_on_front = rows["value"] >= rows.groupby("protocol")["value"].cummax()
    is_on_front &= ~rows.duplicated(["protocol", "value"]) | rows.duplicated(["protocol", "value", "usd"])
    rows["front"] = np.where(is_on_front, *_FRONT)
    rows = charts.with_span(_marked(rows, scope.marks), floor=column.floor)
    scale, axis = {"type": "log", "padding": 20, "nice": False}, {"tickCount": 4, "format": "$,~r"}
    x, y = number("usd", "Dollars for 1,000 items", scale=scale, axis=axis), charts.score("value", column)
    kinds = {"domain": _FRONT, "range": [BLUE, GREY]}
    front = mark("line", {"x": x, "y": y}, color=BLUE, tooltip=None)
    layers = [
        {"transform": [{"filter": {"field": "front", "equal": kinds["domain"][0]}}], **front},
        mark("rule", {"x": x, "y": y | {"field": "ci_low"}, "y2": {"field": "ci_high"}}, color=FAINT),
        mark(
            "circle",
            {"x": x, "y": y, "fill": name("front", "Is another model both cheaper and better?", scale=kinds)},
            size=110,
            opacity=1,
        ),
    ]
    chart, rows = charts.with_names({"layer": layers}, rows, x, y, ["protocol"])
    caption = "Bars are 95% intervals. Free models, and those with no known price, are left out."
    caption += charts.left_out(scope)
    tips = _MODEL | {"value": column, "usd": Column("For 1,000 items", "money")} | ESTIMATE_TIPS
    return Figure(
        "cost", "Cost against score", caption, chart, rows, ("protocol",), True, tips=tips, tab=LEADERBOARD
    )


def _ablations(scope: Scope, column: Column) -> Figure:
    rows = scope.query(
        """SELECT dataset || ' against ' || base AS variant, task, model, value, ci_low, ci_high, n,
            base_value, variant_value, p_value
        FROM ablations WHERE $key IN (dataset, base) AND value IS NOT NULL
        ORDER BY variant, task <> 'all', task, list_position($models, model)""",
        models=scope.models,
    )
    change = replace(column, label=f"Change in {column.label}", floor=None)
    chart = charts.with_zero_line(charts.intervals("model", charts.score("value", change)))
    tips = _MODEL | {"value": change, "base_value": replace(column, label="Base")}
    tips |= {"variant_value": replace(column, label="Variant"), "p_value": Column("p")} | ESTIMATE_TIPS
    caption = (
        "A variant's score minus its base's, on the same items. "
        "Where the 95% interval crosses zero, the variant may have changed nothing."
    )
    rows = charts.with_span(rows, by=["task"], is_centred=True)
    return Figure(
        "ablations", "Ablations", caption, chart, rows, ("variant", "task"), tips=tips, tab=EXPERIMENTS
    )


def _repeats(scope: Scope, column: Column) -> Figure:
    rows = scope.query(
        """SELECT task, model, value, ci_low, ci_high, n, 0 AS _zero FROM metrics
        WHERE dataset = $key AND protocol = 'standard' AND metric = 'repeat_sd' AND value IS NOT NULL
        ORDER BY task <> 'all', task, list_position($models, model)""",
        models=scope.models,
    )
    spread = replace(column, label=f"Standard deviation of {column.label}", floor=None)
    chart = charts.intervals("model", charts.score("value", spread))
    caption = "How far a model's score moves when it is asked everything again, with 95% intervals."
    rows = charts.with_span(rows, ("_zero", "value", "ci_high"), ["task"])
    tips = _MODEL | {"value": spread} | ESTIMATE_TIPS
    return Figure("repeats", "Repeats", caption, chart, rows, ("task",), tips=tips, tab=EXPERIMENTS)


def history(scope: Scope, metric: str, column: Column) -> Figure:
    """A sample's score would set a false record, so it is left out."""
    rows = scope.query(
        """SELECT model, epoch_ms(scored_at) AS _at, strftime(scored_at, '%Y-%m-%d %H:%M UTC') AS scored,
            value, ci_low, ci_high, n,
            if(dataset_hash IS NOT DISTINCT FROM arg_max(dataset_hash, scored_at) OVER (),
                'The latest', 'An earlier one') AS version
        FROM history WHERE dataset = $key AND task = 'all' AND metric = $metric AND value IS NOT NULL
        QUALIFY 2 * n >= max(n) OVER (PARTITION BY dataset_hash)
            AND row_number() OVER (PARTITION BY model ORDER BY scored_at DESC) <= $most
        ORDER BY scored_at, model""",
        metric=metric,
        most=MOST_SCORINGS,
    )
    rows = charts.with_span(_marked(rows, scope.marks), ["value"], floor=column.floor)
    # A board that was scored in one go should not seem to span its few seconds.
    margin = max(5 * 60_000, (rows["_at"].max() - rows["_at"].min()) / 30) if len(rows) else 0
    ends = [int(rows["_at"].min() - margin), int(rows["_at"].max() + margin)] if len(rows) else [0, 1]
    scale = {"type": "utc", "domain": ends}
    x = {"field": "_at", "type": "temporal", "title": "When it was scored, UTC", "scale": scale}
    is_brief = ends[1] - ends[0] < 5 * 86_400_000
    x["axis"] = {"tickCount": 4, "format": "%d %b %H:%M" if is_brief else "%d %b %Y", "labelSeparation": 12}
    y = charts.score("value", column)
    kinds = {"domain": ["The latest", "An earlier one"], "range": [BLUE, GREY]}
    dots = {"x": x, "y": y}
    if rows["version"].nunique() > 1:
        dots["fill"] = name("version", "Version of the dataset", scale=kinds)
    layers = [
        mark("line", {"x": x, "y": y, "detail": name("model")}, color=GREY, strokeWidth=1.5, tooltip=None),
        mark("circle", dots, size=80, opacity=1, color=BLUE),
    ]
    chart, rows = charts.with_names({"layer": layers}, rows, x, y)
    caption = (
        "A dot for each time that a model's result changed. Those under half the fullest one are left out."
    )
    tips = _MODEL | {"scored": Column("Scored"), "value": column} | ESTIMATE_TIPS
    return Figure("history", "History", caption, chart, rows, is_wide=True, tips=tips)
