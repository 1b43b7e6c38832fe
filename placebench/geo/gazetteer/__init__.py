"""An offline gazetteer: GeoNames' towns of 500 people or more, and ISO 3166 countries and states."""

from placebench.geo.gazetteer.lookup import (
    Centre,
    Country,
    State,
    Town,
    centre_of,
    find_country,
    find_state,
    find_states,
    find_town,
    find_towns,
)
from placebench.geo.gazetteer.names import bare, fold
from placebench.geo.gazetteer.nearby import (
    all_towns,
    cities_at,
    city_at,
    likeliest_places,
    nearest_town,
    nearest_towns,
    places_at,
)

__all__ = [
    "Centre",
    "Country",
    "State",
    "Town",
    "all_towns",
    "bare",
    "centre_of",
    "cities_at",
    "city_at",
    "find_country",
    "find_state",
    "find_states",
    "find_town",
    "find_towns",
    "fold",
    "likeliest_places",
    "nearest_town",
    "nearest_towns",
    "places_at",
]
