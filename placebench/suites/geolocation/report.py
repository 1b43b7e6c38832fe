"""The geolocation section of the report."""

from placebench.output.section import Column, Section
from placebench.suites.geolocation.figures import figures

# A private report keeps whole degrees, about 100 km, and no distance that would give the rest away.
_ANSWERS = """
SELECT guess.model, item_id, truth.country AS place,
    CASE WHEN truth.image_error IS NULL THEN truth.image_id END AS image_id,
    concat_ws(', ', truth.attributes ->> 'credit', truth.attributes ->> 'licence') AS credit,
    concat_ws(' ', concat_ws(', ', truth.city, truth.state, truth.country),
        '(' || round(truth.lat, digits) || ', ' || round(truth.lon, digits) || ')') AS truth,
    concat_ws(' ', nullif(concat_ws(', ', guess.city, guess.state, guess.country), ''),
        '(' || round(guess.lat, digits) || ', ' || round(guess.lon, digits) || ')') AS answer,
    concat_ws('; ',
        CASE WHEN guess.status <> 'ok' THEN guess.status WHEN guess.lat IS NULL THEN
            if(miss_reason = 'ambiguous', 'no single guess', 'no location')
            WHEN $is_private AND distance_km < 100 THEN 'under 100 km off'
            WHEN $is_private THEN format('about {:,.0f} km off', round(distance_km, -2))
            ELSE format('{:,.1f} km off', distance_km) END,
        CASE WHEN is_geocoded THEN 'placed by its ' || coalesce(point_source, 'city') END,
        CASE WHEN 'point' IN (city_source, country_source) THEN 'named by its point' END,
        'city ' || if(is_city_correct, 'right', 'wrong') || ' (' || nullif(city_match, 'no label') || ')',
        CASE is_country_correct WHEN true THEN 'country right' WHEN false THEN 'country wrong' END
    ) AS verdict,
    CASE WHEN NOT is_identified THEN 'miss' WHEN is_city_correct OR distance_km <= 25 THEN 'right'
        WHEN is_country_correct THEN 'partly' ELSE 'wrong' END AS outcome,
    reply.text AS reply
FROM (FROM geolocation_predictions WHERE dataset = $key AND coalesce(repeat, 0) = 0) AS guess
JOIN (FROM geolocation_items WHERE dataset = $name) AS truth USING (item_id)
JOIN (
    FROM answers WHERE dataset = $key AND stage <> 'zoom' AND coalesce(run, 0) = 0
) AS reply USING (model, item_id), (SELECT if($is_private, 0, 4) AS digits)
WHERE item_id IN (SELECT unnest($items))
"""

SECTION = Section(
    "Geolocation",
    "Where was this photo taken?",
    {
        "geoscore": Column("Geoscore"),
        "city_accuracy": Column("City", "share"),
        "state_accuracy": Column("State", "share"),
        "country_accuracy": Column("Country", "share"),
        "acc_25km": Column("Within 25 km", "share"),
        "median_distance_km": Column("Median error, km", is_lower_better=True),
        "identification_rate": Column("Answered", "share"),
    },
    "Geoscore is 5,000 for an exact guess, and halves every 1,035 km.",
    figures,
    _ANSWERS,
    credit="Geolocation follows IMAGEO-Bench (Li et al., 2025).",
)
