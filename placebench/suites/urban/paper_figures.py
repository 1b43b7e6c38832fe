"""Three of CityLens's figures: method against method, score against number of views, and error cases."""

from collections.abc import Iterator
from typing import get_args

import pandas as pd

from placebench.output import charts
from placebench.output.charts import BLUE, GREY, ORANGE, mark, name, number
from placebench.output.section import Column, Figure, Scope, Spec
from placebench.suites.urban.report_maps import REGION_NAMES
from placebench.suites.urban.settings import Method

_WORST = 6
_PICTURE_PX = 64
_LOWEST_R2 = -1
_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross"]
# A result of another variant has no mark in `Scope`, so each score says whether it is whole and ranked.
_SCORES = """
SELECT protocol, model, dataset, task, metrics.value, metrics.ci_low, metrics.ci_high, metrics.n,
    place IS NOT NULL AND status = 'current' AS is_sound
FROM metrics JOIN leaderboard USING (model, dataset, task, metric)
WHERE split_part(dataset, '.', 1) = $name AND metrics.value IS NOT NULL
"""
_HOLLOW = " A hollow point rests on a stale, partial or unranked result."


def paper_figures(scope: Scope) -> Iterator[Figure]:
    scores = scope.query(_SCORES)
    figures = (_method_against_method(scope, scores), _by_number_of_views(scope, scores), _error_cases(scope))
    yield from filter(None, figures)


def _method_against_method(scope: Scope, scores: pd.DataFrame) -> Figure | None:
    method = scope.key.partition(".")[2]
    scores = scores.assign(against=scores["dataset"].str.replace(r".*\.", "", regex=True))
    scores = scores[scores["against"].isin(get_args(Method)) & (scores["task"] != "all")]
    own, others = scores[scores["against"] == method], scores[scores["against"] != method]
    rows = own.drop(columns="against").merge(
        others, on=["protocol", "model", "task"], suffixes=("", "_other")
    )
    if rows.empty:
        return None
    rows = _with_span(rows, ["value", "value_other"], ["protocol", "against"]).assign(
        task=rows["task"].str.replace("_", " "), is_sound=rows["is_sound"] & rows["is_sound_other"]
    )
    x, y = (
        _r2("value_other", {"expr": "'R², ' + data('rows')[0].against + data('rows')[0]._cut"}),
        _r2("value", {"expr": f"'R², {method}' + data('rows')[0]._cut"}),
    )
    ends = {
        "x": x | {"field": "_low"},
        "y": y | {"field": "_low"},
        "x2": {"field": "_high"},
        "y2": {"field": "_high"},
    }
    bars = [
        {"x": x, "y": y | {"field": "ci_low"}, "y2": {"field": "ci_high"}},
        {"y": y, "x": x | {"field": "ci_low_other"}, "x2": {"field": "ci_high_other"}},
    ]
    layers = [
        mark("rule", ends, color=GREY, strokeDash=[4, 3], tooltip=None),
        *(mark("rule", bar, color=GREY, opacity=0.35) for bar in bars),
        _points({"x": x, "y": y}, "task", "Indicator"),
    ]
    caption = (
        f"One model's R² on each indicator, with 95% intervals. Above the diagonal, {method} does better."
        + _HOLLOW * (not rows["is_sound"].all())
    )
    return Figure(
        "method_against_method",
        "Method against method",
        caption,
        {"layer": layers, "usermeta": {"aspect": 0.8}},
        rows.drop(columns=["dataset", "dataset_other", "is_sound_other", "n_other"]).round(3),
        ("protocol", "model", "against"),
        tips={
            "task": Column("Indicator"),
            "value": Column(f"R², {method}"),
            "value_other": Column("R², the other"),
        },
    )


def _by_number_of_views(scope: Scope, scores: pd.DataFrame) -> Figure | None:
    """It stands with the scored variant that shows the most."""
    counts = scope.query(
        """SELECT dataset, n_views FROM urban_view_counts
        WHERE fullest IN (SELECT fullest FROM urban_view_counts WHERE dataset = $key)"""
    )
    baselines = scope.query("SELECT model FROM results WHERE dataset = $key AND source = 'baseline'")["model"]
    rows = scores.merge(counts, on="dataset")
    if rows.empty or rows["dataset"][rows["n_views"].idxmax()] != scope.key:
        return None
    # Means compare only over the same indicators.
    tasks = rows.groupby("dataset")["task"].transform("nunique")
    rows = rows[(rows["task"] != "all") | (tasks == tasks.max())]
    rows = rows[rows.groupby(["protocol", "model", "task"])["n_views"].transform("size") > 1]
    drawn = sorted(set(rows["model"]), key=lambda own: (own in set(baselines), scope.models.index(own)))
    if not (models := drawn[: len(charts.COLOURS)]):
        return None
    rows = rows[rows["model"].isin(models)].drop(columns="dataset")
    order, most = rows["model"].map(models.index), rows["n_views"].max()
    rows = _with_span(rows, ["value", "ci_low", "ci_high"], ["protocol", "task"]).assign(
        _at=rows["n_views"] + (order - (len(models) - 1) / 2) * most / 120  # So that the bars stand apart.
    )
    rows = rows.assign(_order=order, _later=rows["task"] != "all").sort_values(
        ["_later", "task", "_order", "n_views"]
    )
    axis = {"values": sorted(set(rows["n_views"].tolist())), "format": "d"}
    x = number(
        "_at", "Street views shown, at most", axis=axis, scale={"zero": False, "nice": False, "padding": 16}
    )
    y = _r2("value", {"expr": "'R²' + data('rows')[0]._cut"})
    colour = name("model", legend=None)
    layers = [
        mark(
            "rule",
            {"x": x, "y": y | {"field": "ci_low"}, "y2": {"field": "ci_high"}, "stroke": colour},
            opacity=0.4,
        ),
        mark("line", {"x": x, "y": y, "stroke": colour}),
        _points({"x": x, "y": y}, "model", "Model"),
    ]
    caption = (
        "R² under variants that differ only in their number of street views, with 95% intervals."
        + f" The top {len(models)} models are shown." * (len(models) < len(drawn))
        + _HOLLOW * (not rows["is_sound"].all())
    )
    return Figure(
        "views",
        "Score against number of views",
        caption,
        {"layer": layers},
        rows.drop(columns=["_order", "_later"]).round(3),
        ("protocol", "task"),
        tips={"model": Column("Model"), "n_views": Column("Views", "count"), "value": Column("R²")},
    )


def _error_cases(scope: Scope) -> Figure | None:
    # A private report knows no positions, and gives each region a number.
    names = "SELECT NULL::VARCHAR AS item_id, '' AS name" if scope.is_private else REGION_NAMES
    rows = scope.query(
        f"""SELECT model, task, item_id,
            place || '. ' || if(name <> coalesce(city, ''), name, concat_ws(', ', city, item_id)) AS region,
            concat(replace(task, '_', ' '), ' (' || nullif(unit, task) || ')') AS _title,
            truth, prediction, error, image_id, credit
        FROM urban_worst_regions LEFT JOIN (
            SELECT DISTINCT ON (region_id) region_id AS item_id, image_id, credit FROM region_images
            WHERE dataset = $name AND image_id IS NOT NULL ORDER BY kind, position
        ) USING (item_id) LEFT JOIN (SELECT item_id, name FROM ({names})) USING (item_id)
        WHERE dataset = $key AND place <= $most ORDER BY task, model, place""",
        most=_WORST,
    )
    if rows.empty:
        return None
    x = number(
        "truth",
        None,
        axis={"title": {"expr": "data('rows')[0]._title"}, "tickCount": 6},
        scale={"zero": False, "padding": 10},
    )
    kind = name("kind", None, scale={"domain": ["Truth", "Prediction"], "range": [BLUE, ORANGE]})
    shape = kind | {"scale": {"domain": ["Truth", "Prediction"], "range": ["circle", "diamond"]}}
    both = [
        {"fold": ["truth", "prediction"], "as": ["_field", "_value"]},
        {"calculate": "datum._field == 'truth' ? 'Truth' : 'Prediction'", "as": "kind"},
    ]
    size = {"width": _PICTURE_PX - 4, "height": _PICTURE_PX - 4}
    layers = [
        mark("rule", {"x": x, "x2": {"field": "prediction"}}, color=GREY),
        {"transform": both}
        | mark(
            "point",
            {"x": x | {"field": "_value"}, "color": kind, "shape": shape},
            filled=True,
            size=110,
            opacity=1,
        ),
        # Only an exported figure has the pictures; on the page, a mark leads to its region.
        {"transform": [{"filter": "isValid(datum.picture)"}]}
        | mark(
            "image", {"url": {"field": "picture"}}, x={"expr": "width + 12"}, align="left", aria=False, **size
        ),
    ]
    return Figure(
        "error_cases",
        "Error cases",
        f"The {_WORST} answered regions where the model is furthest from the truth. Misses are left out.",
        {"height": {"step": _PICTURE_PX}, "encoding": {"y": name("region")}, "layer": layers},
        rows,
        ("model", "task"),
        tips={own: Column(own.capitalize()) for own in ("region", "truth", "prediction", "error")}
        | {"item_id": Column("Id")},
    )


def _with_span(rows: pd.DataFrame, fields: list[str], by: list[str]) -> pd.DataFrame:
    """Adds `_low` and `_high`, so that a scale holds still between models, and `_cut` for its title."""
    values, groups = rows[fields].astype(float), [rows[own] for own in by]
    low, high = (
        values.min(axis=1).groupby(groups).transform("min"),
        values.max(axis=1).groupby(groups).transform("max"),
    )
    return rows.assign(
        _low=(low - 0.05).clip(_LOWEST_R2, 0.9),
        _high=(high + 0.05).clip(_LOWEST_R2 + 0.5, 1),
        _cut=(low < _LOWEST_R2).map({True: " (cut off at −1)", False: ""}),
    )


def _r2(field: str, title: Spec) -> Spec:
    span = {"domainMin": {"expr": "data('rows')[0]._low"}, "domainMax": {"expr": "data('rows')[0]._high"}}
    return number(field, None, axis={"title": title}, scale=span | {"clamp": True, "nice": False})


def _points(place: Spec, series: str, title: str) -> Spec:
    """Colours and shapes repeat at different lengths, so that each series has a pair of its own."""
    key = name(series, title, legend={"direction": "vertical"})
    look = {"stroke": name(series, legend=None), "fill": key, "shape": key | {"scale": {"range": _SHAPES}}}
    fill = {"condition": {"test": "datum.is_sound", "value": 1}, "value": 0}
    return mark("point", place | look | {"fillOpacity": fill}, size=90, opacity=1)
