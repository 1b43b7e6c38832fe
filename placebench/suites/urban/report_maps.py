"""The report's maps of regions: the truth, each model's errors, and predicted maps."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
import shapely

from placebench.errors import listing
from placebench.geo.outlines import to_geojson
from placebench.output import charts
from placebench.output.charts import mark
from placebench.output.section import Column, Figure, Scope, Spec

MAPS = "Maps"
"""A tab of the dataset's page."""
MOST_REGIONS = 1500
_MOST_CORNERS = 24
_MOST_ERRORS = 0.95
"""The share of errors that the colours span, so that one wild answer does not wash out the others."""
_NO_VALUE = "#7d8590"

# Regions have only ids, so each is named by where it lies in its city.
REGION_NAMES = """
WITH offsets AS (
    SELECT region_id, city, outline, lat, lon,
        111.2 * (lat - avg(lat) OVER (PARTITION BY city)) AS north_km,
        111.2 * (lon - avg(lon) OVER (PARTITION BY city)) * cos(radians(lat)) AS east_km,
        sqrt(north_km ^ 2 + east_km ^ 2) AS km
    FROM regions WHERE dataset = $name
)
SELECT region_id AS item_id, outline, lat, lon, concat_ws(', ', city, CASE WHEN km < 0.05 THEN 'centre' ELSE
    printf('%.1f km ', km) || [
        'north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'
    ][1 + (round(atan2(east_km, north_km) * 4 / pi())::INT + 8) % 8] END) AS name
FROM offsets
"""
_REGION = {"name": Column("Region"), "item_id": Column("Id")}


def scored_maps(scope: Scope) -> Iterator[Figure]:
    """Whole cities, the largest first, since a map of sampled regions would be holes."""
    cities = scope.query(
        """SELECT coalesce(city, 'unnamed') AS city, count(*) AS n_rows, count(DISTINCT item_id) AS n_regions
        FROM urban_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0
        GROUP BY 1 ORDER BY n_regions DESC, city"""
    )
    fits = (cities["n_rows"].cumsum() <= scope.most_rows) & (cities["n_regions"].cumsum() <= MOST_REGIONS)
    shown = cities[: max(1, fits.sum())]
    models = scope.models[: max(1, len(scope.models) * scope.most_rows // max(1, shown["n_rows"].sum()))]
    # The standard protocol scores a miss as the median, which is no prediction of the model's.
    rows = scope.query(
        f"""SELECT model, task, coalesce(city, 'unnamed') AS city, item_id, name, unit, truth, outline,
            if(miss_reason IS NULL, prediction, NULL) AS answer, answer - truth AS error,
            if(answer IS NULL, coalesce(replace(miss_reason, '_', ' '), 'not fitted'), NULL) AS miss
        FROM urban_predictions JOIN ({REGION_NAMES}) AS region USING (item_id)
        WHERE dataset = $key AND outline IS NOT NULL AND model IN (SELECT unnest($models))
            AND coalesce(repeat, 0) = 0 AND coalesce(city, 'unnamed') IN (SELECT unnest($cities))
        QUALIFY dense_rank() OVER (ORDER BY region.lat, item_id) <= $most
        ORDER BY task, list_position($cities, coalesce(city, 'unnamed')), item_id, model""",
        models=models,
        cities=shown["city"].tolist(),
        most=MOST_REGIONS,
    )
    rows, shapes = _shaped(rows, rows["item_id"])
    is_cut = len(rows) < cities["n_rows"].sum()
    remark = " For size, only the largest cities and the top models are mapped." if is_cut else ""
    tips = _REGION | {"truth": Column("Truth"), "unit": Column("Unit")}

    truths = rows[["task", "city", "shape", *tips]].drop_duplicates(["task", "shape"])
    by_task = truths.groupby("task")["truth"]
    truths = truths.assign(_low=by_task.transform("min"), _high=by_task.transform("max"))
    chart = _chart("truth", "Truth", {"scheme": "viridis", "reverse": True})
    caption = f"Each scored region's true value, on the scale that the method asks for.{remark}"
    choose = ("task", "city")
    yield Figure("truth", "Map of the truth", caption, chart, truths, choose, False, shapes, tips, MAPS)

    reach = rows["error"].astype(float).abs().groupby(rows["task"]).transform("quantile", _MOST_ERRORS)
    reach = reach.where(reach > 0, 1)
    chart = _chart(
        "error", "Answer minus truth", {"range": ["#2166ac", "#f7f7f7", "#c55a00"], "domainMid": 0}
    )
    tips = tips | {"answer": Column("Answer"), "error": Column("Error"), "miss": Column("No answer")}
    caption = (
        "Orange is too high, blue too low, and grey has no answer. "
        f"All models share the scale, which spans {_MOST_ERRORS:.0%} of their errors.{remark}"
    )
    errors = rows.assign(_low=-reach, _high=reach)
    yield Figure(
        "error", "Map of the error", caption, chart, errors, ("model", *choose), False, shapes, tips, MAPS
    )


def predicted_maps(scope: Scope) -> Iterator[Figure]:
    if not (scope.maps and scope.maps.sizes()):
        return
    from placebench.suites.urban.maps.copies import kept_maps  # It brings the whole suite.

    if not (copies := list(kept_maps(scope.maps))):
        return
    rows = pd.concat(copies, ignore_index=True).dropna(subset="outline")
    of_other = rows["of"] != scope.key.partition(".")[0]
    rows["city"] = rows["city"].fillna("unnamed") + (" in " + rows["of"]).where(of_other, "")
    sizes = rows["city"].value_counts()
    kept = sizes.index[: max(1, (sizes.cumsum() <= scope.most_rows).sum())]
    shown = rows[rows["city"].isin(kept)].sort_values(["task", "model"], kind="stable")[: scope.most_rows]
    caption = " ".join(["As it was last predicted. Grey has no value.", *shown["caveat"].unique()])
    if scope.stale_maps:
        names = listing(name.replace("/", " on ") for name in scope.stale_maps)
        caption = f"Stale, since the data, prompt or model has changed: {names}. {caption}"
    caption += " For size, only a part is mapped here." if len(shown) < len(rows) else ""
    shown, shapes = _shaped(shown, shown["of"] + "/" + shown["region_id"])
    by_task = shown.groupby("task")["value"]
    shown = shown.assign(
        _low=by_task.transform("min"),
        _high=by_task.transform("max"),
        warning=shown["is_unlike_training"].map({True: "Unlike the labelled regions"}),
    ).drop(columns=["caveat", "of", "is_unlike_training"])
    labels = {"city": "City", "region_id": "Id", "value": "Prediction", "truth": "Label", "unit": "Unit"}
    labels |= {"warning": "Warning", "made_on": "Made on"}
    chart = _chart("value", "Prediction", {"scheme": "viridis", "reverse": True})
    chart["usermeta"] = {"aspect": 0.5, "protocol": ""}
    figure = Figure("predicted", "Predicted map", caption, chart, shown, ("model", "task", "city"))
    tips = {name: Column(label) for name, label in labels.items()}
    yield replace(figure, is_wide=True, shapes=shapes, tips=tips, tab=MAPS)


def coarse(outline: str) -> dict[str, object]:
    shape = shapely.from_geojson(outline)
    if shapely.get_num_coordinates(shape) > _MOST_CORNERS:
        shape = shape.simplify(shape.length / 100)
    return to_geojson(shape, 5)


def _shaped(rows: pd.DataFrame, ids: pd.Series) -> tuple[pd.DataFrame, dict[str, object]]:
    outlines = dict(zip(ids, rows["outline"], strict=True))
    rows = rows.drop(columns="outline").assign(shape=ids, unit=rows["unit"].fillna("no unit"))
    return rows, {region: coarse(outline) for region, outline in outlines.items()}


def _chart(field: str, title: str, colours: Spec) -> Spec:
    scale = colours | charts.STILL | {"clamp": True}
    shade = charts.shade(field, charts.from_rows("unit", f"{title} (", ")"), scale)
    edge = {"stroke": "#9ca3af", "strokeWidth": 0.4}
    layers = [
        {
            "transform": [{"filter": f"!isValid(datum.{field})"}],
            **mark("geoshape", {}, fill=_NO_VALUE, **edge),
        },
        {"transform": [{"filter": f"isValid(datum.{field})"}], **mark("geoshape", {"fill": shade}, **edge)},
    ]
    return {"projection": {"type": "mercator"}, "usermeta": {"aspect": 0.8}, "layer": layers}
