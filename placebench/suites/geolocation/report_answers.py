"""Each guess beside its truth, in words."""

from functools import lru_cache

import pandas as pd

from placebench.geo import gazetteer
from placebench.output.section import Scope

RIGHT_KM = 25

# Without coordinates in the whole dataset, an error is a count of wrong names.
ERRORS = """
SELECT model, item_id, 'all' AS task, CASE
    WHEN count(distance_km) OVER () > 0 THEN if(lat IS NULL, NULL, distance_km)
    WHEN is_identified
        THEN len(list_filter([is_city_correct, is_state_correct, is_country_correct], lambda x: NOT x))
    END AS error
FROM geolocation_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0
"""
# The distance decides, since the right name may be given for the wrong town.
_ANSWERS = f"""
SELECT guess.model, item_id, truth.continent,
    truth.city AS true_city, truth.state AS true_state, truth.country AS true_country,
    truth.country_code AS true_code, truth.lat AS true_lat, truth.lon AS true_lon,
    guess.city, guess.state, guess.country, guess.country_code AS code, guess.lat, guess.lon,
    CASE WHEN truth.image_error IS NULL THEN truth.image_id END AS image_id,
    concat_ws(', ', truth.attributes ->> 'credit', truth.attributes ->> 'licence') AS credit,
    CASE WHEN guess.lat IS NULL THEN NULL
        WHEN $is_private AND distance_km < 1 THEN 'under 1 km off'
        WHEN $is_private THEN format('about {{:,.0f}} km off', distance_km)
        WHEN distance_km < 10 THEN format('{{:,.2f}} km off', distance_km)
        ELSE format('{{:,.0f}} km off', distance_km) END AS badge,
    concat_ws('; ',
        CASE WHEN guess.status <> 'ok' THEN guess.status WHEN guess.lat IS NULL THEN
            if(miss_reason = 'ambiguous', 'no single guess', 'no location') END,
        CASE WHEN is_geocoded THEN 'placed by its ' || coalesce(point_source, 'name') END,
        CASE WHEN 'point' IN (city_source, country_source) THEN 'named by its point' END,
        CASE is_city_correct WHEN true THEN 'city right' WHEN false THEN 'city wrong' END,
        CASE is_country_correct WHEN true THEN 'country right' WHEN false THEN 'country wrong' END,
        'confidence ' || confidence || ' of 5'
    ) AS verdict,
    CASE WHEN NOT is_identified OR (guess.lat IS NULL AND distance_km IS NOT NULL) THEN 'miss'
        WHEN coalesce(distance_km <= {RIGHT_KM}, is_city_correct, is_state_correct, is_country_correct)
            THEN 'right'
        WHEN is_country_correct THEN 'partly' ELSE 'wrong' END AS outcome,
    reply.text AS reply, reply.reasoning
FROM (FROM geolocation_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0) AS guess
JOIN (FROM geolocation_items WHERE dataset = $name) AS truth USING (item_id)
JOIN (
    FROM answers WHERE dataset = $key AND stage <> 'zoom' AND coalesce(run, 0) = 0
        AND item_id IN (SELECT unnest($items)) -- Before the join, which would hold every reply.
) AS reply USING (model, item_id)
"""


def answers(scope: Scope) -> pd.DataFrame:
    rows = scope.query(_ANSWERS, items=scope.items)
    truths, digits = place_names(rows, "true_"), 0 if scope.is_private else 4
    return rows.assign(
        name=truths,
        place=place_names(rows.assign(true_city=None, true_state=None), "true_"),
        truth=_with_points(truths, rows[["true_lat", "true_lon"]], digits),
        answer=_with_points(place_names(rows), rows[["lat", "lon"]], digits),
    )


def place_names(rows: pd.DataFrame, prefix: str = "") -> list[str]:
    """From `city`, `state`, `country` and the country's `code`."""
    names = rows[[prefix + name for name in ("city", "state", "country", "code")]]
    return [_spelled_out(*own) for own in names.to_numpy(object, na_value=None)]


@lru_cache(maxsize=2**14)
def _spelled_out(city: str | None, state: str | None, country: str | None, code: str | None) -> str:
    if code and (known := gazetteer.find_country(code)):
        country = known.name
    if code and state and state.isupper() and (named := gazetteer.find_state(state, code)):
        state = named.name
    return ", ".join(dict.fromkeys(filter(None, (city, state, country))))


def _with_points(names: list[str], points: pd.DataFrame, digits: int) -> list[str]:
    return [
        name if pd.isna(lat) else f"{name} ({lat:.{digits}f}, {lon:.{digits}f})".strip()
        for name, (lat, lon) in zip(names, points.to_numpy(float, na_value=float("nan")), strict=True)
    ]
