"""The urban section of the report."""

from collections.abc import Iterator

import shapely

from placebench.geo.outlines import to_geojson
from placebench.output import charts
from placebench.output.charts import mark, number
from placebench.output.section import Column, Figure, Scope, Section
from placebench.suites.urban.paper_figures import paper_figures

_MOST_REGIONS = 1500
_MOST_CORNERS = 24

_ANSWERS = """
SELECT model, item_id, guess.city AS place,
    picture.image_id, picture.credit, replace(guess.task, '_', ' ') AS question,
    concat_ws(' ', printf('%.7g', truth), unit) AS truth,
    CASE WHEN miss_reason IS NULL THEN printf('%.7g', prediction) END AS answer,
    coalesce(replace(miss_reason, '_', ' '), printf('off by %+.7g', prediction - truth), note) AS verdict,
    CASE WHEN miss_reason IS NOT NULL THEN 'miss' END AS outcome,
    coalesce(own.text, shared.text) AS reply
FROM (
    FROM urban_predictions
    WHERE dataset = $key AND coalesce(repeat, 0) = 0 AND item_id IN (SELECT unnest($items))
) AS guess
LEFT JOIN (
    SELECT DISTINCT ON (region_id) region_id AS item_id, image_id, credit FROM region_images
    WHERE dataset = $name AND image_id IS NOT NULL ORDER BY kind DESC, position
) AS picture USING (item_id)
LEFT JOIN (
    SELECT model, item_id, task, arg_min(text, repeat) AS text FROM answers WHERE dataset = $key GROUP BY ALL
) AS own USING (model, item_id, task)
LEFT JOIN (
    SELECT model, item_id, arg_min(text, part) AS text FROM answers
    WHERE dataset = $key AND task = 'all' AND repeat = 0 GROUP BY ALL
) AS shared USING (model, item_id)
"""


def figures(scope: Scope) -> Iterator[Figure]:
    yield _methods(scope)
    yield _by_city(scope)
    yield from _maps(scope)
    yield from paper_figures(scope)


def _r2_chart(label: str, series: str | None = None) -> dict[str, object]:
    # One wild model would otherwise squeeze every other into a dot.
    r2 = number("value", "R² (cut off at −1)", scale={"domain": [-1, 1], "clamp": True})
    return charts.with_zero_line(charts.intervals(label, r2, series))


def _methods(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT protocol, task, model, split_part(dataset, '.', 2) AS method, value, ci_low, ci_high, n
        FROM metrics WHERE split_part(dataset, '.', 1) = $name AND metric = 'r2' AND value IS NOT NULL
            AND (dataset = $key OR method IN ('direct', 'normalized', 'features'))
        ORDER BY task <> 'all', task, list_position($models, model), method""",
        models=scope.models,
    )
    caption = "Each method's R², with 95% intervals. Below zero is worse than answering the mean."
    return Figure(
        "methods",
        "Methods side by side",
        caption,
        _r2_chart("model", "method"),
        rows.round(3),
        ("protocol", "task"),
    )


def _by_city(scope: Scope) -> Figure:
    rows = scope.query(
        """SELECT model, task, coalesce(city, 'unnamed') AS city, value, ci_low, ci_high, n FROM urban_by_city
        WHERE dataset = $key AND metric = 'r2' AND value IS NOT NULL ORDER BY task, value DESC"""
    )
    caption = "R² within each city, under the standard protocol. Knowing which city it is earns nothing here."
    return Figure("cities", "Results by city", caption, _r2_chart("city"), rows.round(3), ("model", "task"))


def _maps(scope: Scope) -> Iterator[Figure]:
    """Whole cities, the largest first, since a map of sampled regions would be holes."""
    cities = scope.query(
        """SELECT coalesce(city, 'unnamed') AS city, count(*) AS n_rows, count(DISTINCT item_id) AS n_regions
        FROM urban_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0
        GROUP BY 1 ORDER BY n_regions DESC, city"""
    )
    fits = (cities["n_rows"].cumsum() <= scope.most_rows) & (cities["n_regions"].cumsum() <= _MOST_REGIONS)
    shown = cities[: max(1, fits.sum())]
    models = scope.models[: max(1, len(scope.models) * scope.most_rows // max(1, shown["n_rows"].sum()))]
    rows = scope.query(
        """SELECT model, task, coalesce(guess.city, 'unnamed') AS city, item_id AS shape, unit, truth,
            prediction - truth AS error, outline
        FROM urban_predictions AS guess JOIN regions ON regions.dataset = $name AND region_id = item_id
        WHERE guess.dataset = $key AND outline IS NOT NULL AND model IN (SELECT unnest($models))
            AND coalesce(repeat, 0) = 0
            AND coalesce(guess.city, 'unnamed') IN (SELECT unnest($cities))
        QUALIFY dense_rank() OVER (ORDER BY guess.lat, item_id) <= $most ORDER BY task, city, item_id""",
        models=models,
        cities=shown["city"].tolist(),
        most=_MOST_REGIONS,
    )
    outlines = dict(zip(rows["shape"], rows.pop("outline"), strict=True))
    shapes = {region: _coarse(outline) for region, outline in outlines.items()}
    is_cut = len(rows) < cities["n_rows"].sum()
    remark = " For size, only the largest cities and the top models are mapped." if is_cut else ""

    def chart(colour: dict[str, object]) -> dict[str, object]:
        shaded = mark("geoshape", {"fill": colour}, stroke="#9ca3af", strokeWidth=0.3)
        return {"projection": {"type": "mercator"}, "usermeta": {"aspect": 0.7}, **shaded}

    truths = rows.drop(columns=["model", "error"]).drop_duplicates(["task", "shape"])
    shade = number("truth", None, scale={"scheme": "viridis", "reverse": True})
    caption = f"Each scored region's true value, on the scale that the method asks for.{remark}"
    yield Figure("truth", "Map of the truth", caption, chart(shade), truths, ("task", "city"), shapes=shapes)
    shade = number("error", None, scale={"scheme": "blueorange", "domainMid": 0})
    caption = f"Prediction minus truth: orange is too high, and blue too low.{remark}"
    errors = rows.dropna(subset="error")
    yield Figure(
        "error", "Map of the error", caption, chart(shade), errors, ("model", "task", "city"), shapes=shapes
    )


def _coarse(outline: str) -> dict[str, object]:
    shape = shapely.from_geojson(outline)
    if shapely.get_num_coordinates(shape) > _MOST_CORNERS:
        shape = shape.simplify(shape.length / 100)
    return to_geojson(shape, 5)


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
    _ANSWERS,
    credit="The urban suite follows CityLens (Liu et al., 2025).",
)
