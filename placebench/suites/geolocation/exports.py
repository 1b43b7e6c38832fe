"""IMAGEO-Bench's main table, and photos with their guesses as points."""

from collections.abc import Sequence

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.output.exports import ANSWERED, Exports, Heading, percent

_HEADINGS = (
    Heading("Geoscore", "geoscore", decimals=0),
    *(percent(level, f"{level.lower()}_accuracy", "Accuracy (%)") for level in ("City", "State", "Country")),
    Heading("Mean", "mean_distance_km", "Distance (km)", best="lowest", decimals=1),
    Heading("Median", "median_distance_km", "Distance (km)", best="lowest", decimals=1),
    Heading("Tokens", "avg_tokens", "Per photo", best="lowest", decimals=0),
    Heading("Cost ($)", "avg_cost_usd", "Per photo", best="lowest", decimals=5),
    ANSWERED,
)
_PLACES = """
SELECT 'truth' AS kind, NULL::VARCHAR AS model, dataset, item_id, city, state, country,
    json_object('type', 'Point', 'coordinates', [lon, lat]) AS geometry
FROM geolocation_items WHERE lat IS NOT NULL AND list_contains($names, dataset)
UNION ALL BY NAME
SELECT 'guess' AS kind, model, dataset, item_id, city, state, country, distance_km, is_city_correct,
    is_country_correct, repeat, json_object('type', 'Point', 'coordinates', [lon, lat]) AS geometry
FROM geolocation_predictions
WHERE lat IS NOT NULL AND list_contains($keys, dataset) AND list_contains($models, model)
ORDER BY kind DESC, dataset, model, item_id, repeat
"""


def _places(connection: DuckDBPyConnection, keys: Sequence[str], models: Sequence[str]) -> pd.DataFrame:
    names = [key.partition(".")[0] for key in keys]
    return connection.execute(_PLACES, {"names": names, "keys": keys, "models": models}).df()


EXPORTS = Exports(
    lambda _: _HEADINGS,
    {
        "standard": "A reply that names no place counts as wrong, and as 20,015 km off.",
        "paper": "As in IMAGEO-Bench, the photos that a model did not place are left out.",
    },
    places=_places,
)
