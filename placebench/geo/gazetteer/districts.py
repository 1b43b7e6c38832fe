"""Tells cities from their districts, by the list in `districts.txt`."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from placebench.geo.gazetteer.lookup import find_town
from placebench.geo.gazetteer.nearby import all_towns
from placebench.geo.geometry import haversine_km

LISTED_FROM = 100_000
LISTED_COUNTRIES = {
    *("AR", "AT", "BE", "BO", "BR", "CA", "CL", "CO", "DE", "ES", "FR", "GB", "GR", "GT"),
    *("IL", "IT", "JP", "KR", "MX", "NL", "PL", "PT", "PY", "RU", "SV", "TH", "US"),
}
"""In these, an entry of `LISTED_FROM` people that is not listed as a district is a town of its own."""
_FARTHEST_KM = 45


class Entry(NamedTuple):
    country_code: str
    city: str
    km: float
    separate: list[str]
    further: list[str]


def entries() -> Iterator[Entry]:
    for line in (files(__package__) / "districts.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            country, city, km, *lists = (cell.strip() for cell in line.split("|"))
            yield Entry(country, city, float(km), *(names.split("; ") if names else [] for names in lists))


@cache
def cities_of_districts(country_code: str) -> dict[int, int]:
    """Each known district's city, as GeoNames ids."""
    towns = all_towns().query("country_code == @country_code")
    found: dict[int, int] = {}
    for entry in entries():
        if entry.country_code == country_code and (city := find_town(entry.city, country_code)):
            km = haversine_km(city.lat, city.lon, towns["lat"], towns["lon"])
            is_inside = (km <= entry.km) & ~towns["name"].isin(entry.separate)
            is_named = (km <= _FARTHEST_KM) & towns["name"].isin(entry.further)
            is_same_state = towns["state_code"].fillna("") == (city.state_code or "")
            is_district = (is_inside | is_named) & is_same_state & (towns["geoname_id"] != city.geoname_id)
            found |= dict.fromkeys(towns.loc[is_district, "geoname_id"].tolist(), city.geoname_id)
    return found
