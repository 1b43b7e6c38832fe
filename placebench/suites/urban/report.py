"""The urban section of the report."""

import json
import math
from collections.abc import Iterator

import pandas as pd

from placebench.output import charts
from placebench.output.charts import number
from placebench.output.formatting import figure
from placebench.output.section import Column, Figure, Scope, Section
from placebench.suites.urban.paper_figures import paper_figures
from placebench.suites.urban.report_maps import REGION_NAMES, coarse, predicted_maps, scored_maps

# In standard deviations of the truth, so that indicators with different units can be sorted together.
_ERRORS = """
SELECT model, item_id, task, if(miss_reason IS NULL, abs(prediction - truth), NULL)
    / coalesce(nullif(stddev_pop(truth) OVER (PARTITION BY task), 0), 1) AS error
FROM urban_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0
"""
_ANSWERS = f"""
SELECT model, item_id, task, guess.city AS place, coalesce(nullif(region.name, ''), guess.city) AS name,
    region.outline, region.lat AS true_lat, region.lon AS true_lon, picture.image_id, picture.credit,
    replace(task, '_', ' ') AS indicator, unit, truth, if(miss_reason IS NULL, prediction, NULL) AS answer,
    if(answer IS NULL, coalesce(replace(miss_reason, '_', ' '), note), NULL) AS verdict,
    if(answer IS NULL, 'miss', NULL) AS outcome,
    coalesce(own.text, shared.text) AS reply, own.reasoning
FROM (
    FROM urban_predictions
    WHERE dataset = $key AND coalesce(repeat, 0) = 0 AND item_id IN (SELECT unnest($items))
) AS guess
LEFT JOIN ({REGION_NAMES}) AS region USING (item_id)
LEFT JOIN (
    SELECT DISTINCT ON (region_id) region_id AS item_id, image_id, credit FROM region_images
    WHERE dataset = $name AND image_id IS NOT NULL ORDER BY kind DESC, position
) AS picture USING (item_id)
LEFT JOIN (
    SELECT model, item_id, task, arg_min(text, repeat) AS text, arg_min(reasoning, repeat) AS reasoning
    FROM answers WHERE dataset = $key AND coalesce(run, 0) = 0 GROUP BY ALL
) AS own USING (model, item_id, task)
LEFT JOIN (
    SELECT model, item_id, arg_min(text, part) AS text FROM answers
    WHERE dataset = $key AND task = 'all' AND repeat = 0 GROUP BY ALL
) AS shared USING (model, item_id)
"""
_UNITS = {"0.0-9.9": "out of 9.9"}
_R2_TIPS = {"value": Column("R²"), "n": Column("Regions", "count")}


def figures(scope: Scope) -> Iterator[Figure]:
    yield _methods(scope)
    yield _by_city(scope)
    yield from scored_maps(scope)
    yield from paper_figures(scope)


def _answers(scope: Scope) -> pd.DataFrame:
    rows = scope.query(_ANSWERS, items=scope.items)
    units = [_UNITS.get(own, own) for own in rows["unit"].astype(object).fillna("")]
    truths, answers = (rows[name].to_numpy(float, na_value=math.nan) for name in ("truth", "answer"))
    outlines = {own: json.dumps(coarse(own)) for own in rows["outline"].dropna().unique()}
    return rows.assign(
        question=rows["indicator"].map(str.capitalize),
        truth=list(map(_amount, truths, units)),
        answer=list(map(_amount, answers, units)),
        badge=list(map(_how_far, answers - truths)),
        outline=rows["outline"].map(outlines),
    )


def _amount(value: float, unit: str = "") -> str:
    if math.isnan(value):
        return ""
    return f"{figure(value) if abs(value) >= 1000 else format(value, '.4g')} {unit}".strip()


def _how_far(error: float) -> str:
    return _amount(abs(error), "too high" if error > 0 else "too low") if error else "exact"


def _r2_chart(label: str, series: str | None = None) -> dict[str, object]:
    # One wild model would otherwise squeeze every other into a dot.
    r2 = number(
        "value", "R² (cut off at −1)", scale={"domain": [-1, 1], "clamp": True}, axis={"tickCount": 5}
    )
    return charts.with_zero_line(charts.intervals(label, r2, series))


def _methods(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT protocol, task, model, split_part(dataset, '.', 2) AS method, value, ci_low, ci_high, n
        FROM metrics
        LEFT JOIN (SELECT model, dataset, task, place FROM leaderboard) USING (model, dataset, task)
        WHERE split_part(dataset, '.', 1) = $name AND metric = 'r2' AND value IS NOT NULL
            AND (dataset = $key OR (method IN ('direct', 'normalized', 'features') AND place IS NOT NULL))
        ORDER BY task <> 'all', task, list_position($models, model), method, protocol""",
        models=scope.models,
    )
    caption = (
        "Each method's R², with 95% intervals. Below zero is worse than answering the mean. "
        "Another method's result is shown only if it is ranked."
    )
    rows = rows if rows["method"].nunique() > 1 else rows[:0]
    chart = _r2_chart("model", "method")
    tips = {"model": Column("Model"), "method": Column("Method"), **_R2_TIPS}
    return Figure(
        "methods", "Methods side by side", caption, chart, rows.round(3), ("protocol", "task"), tips=tips
    )


def _by_city(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT model, task, coalesce(city, 'unnamed') AS city, value, ci_low, ci_high, n FROM urban_by_city
        WHERE dataset = $key AND metric = 'r2' AND value IS NOT NULL ORDER BY task, city, model"""
    )
    caption = "R² within each city. Knowing which city it is earns nothing here."
    tips = {"city": Column("City"), **_R2_TIPS}
    return Figure(
        "cities", "Results by city", caption, _r2_chart("city"), rows.round(3), ("model", "task"), tips=tips
    )


SECTION = Section(
    "Urban",
    "What do satellite and street views say of a neighbourhood?",
    {
        "r2": Column("Mean R²", floor=-1),
        "r2_sd": Column("SD of R²", is_lower_better=True),
        "r2_within_city": Column("R² within cities"),
        "spearman": Column("Spearman"),
        "identification_rate": Column("Answered", "share"),
    },
    "Each task's column is its R². "
    "These scores are for research, not for decisions on policing, health or funding.",
    figures,
    _answers,
    credit="The urban suite follows CityLens (Liu et al., 2025).",
    errors=_ERRORS,
    filters={"indicator": "Indicator", "place": "City"},
    verdicts="Errors are sorted in standard deviations of each indicator's truth.",
    maps=predicted_maps,
    is_self_contained=True,
)
