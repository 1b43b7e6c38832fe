"""From coordinates to places. The gazetteer has towns' centres and no borders, so these are estimates."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from placebench.geo.gazetteer.index import connection
from placebench.geo.gazetteer.lookup import Town
from placebench.geo.geometry import haversine_km, to_xyz_km

if TYPE_CHECKING:
    import pandas as pd
    from scipy.spatial import KDTree

# People a square kilometre: a disc of the first density is a town's core, and of the second its outskirts.
_CORE_DENSITY, _OUTSKIRTS_DENSITY = 8_000, 1_000
_LARGE_CITY = 100_000
_NEAR_KM, _REMOTE_KM = 25, 150
_POINTS_AT_ONCE = 50_000


def all_towns(min_population: int = 0) -> pd.DataFrame:
    """`Town`'s fields as columns, in the order of their ids."""
    return _towns(min_population).copy(deep=False)


def nearest_towns(lats: ArrayLike, lons: ArrayLike, min_population: int = 0) -> pd.DataFrame:
    """The nearest town to each point, with its `distance_km`."""
    rows = _tree(min_population).query(to_xyz_km(lats, lons))[1]
    towns = _towns(min_population).iloc[rows].reset_index(drop=True)
    return towns.assign(distance_km=haversine_km(lats, lons, towns["lat"], towns["lon"]))


def nearest_town(lat: float, lon: float, min_population: int = 0) -> Town:
    return _town(_towns(min_population), _tree(min_population).query(to_xyz_km(lat, lon))[1][0])


def city_at(lat: float, lon: float) -> Town | None:
    """The city that a point is in, rather than its nearest district; None in open country."""
    row = _survey(to_xyz_km(lat, lon))[0, 0]
    return _town(_towns(0), row) if row >= 0 else None


def places_at(lats: ArrayLike, lons: ArrayLike) -> pd.DataFrame:
    """Each point's `city`, `state_code` and `country_code`; empty in open country, at borders and at sea."""
    import pandas as pd

    rows = _survey_all(to_xyz_km(lats, lons))
    columns = {"city": "name", "state_code": "state_code", "country_code": "country_code"}
    return pd.DataFrame(
        {name: _towns(0)[field].reindex(rows[:, i]).array for i, (name, field) in enumerate(columns.items())}
    )


def cities_at(lats: ArrayLike, lons: ArrayLike) -> NDArray:
    """The GeoNames id of each point's city, or in open country that of the nearest town."""
    points = to_xyz_km(lats, lons)
    rows = _survey_all(points)[:, 0]
    return _towns(0)["geoname_id"].to_numpy()[np.where(rows >= 0, rows, _tree(0).query(points)[1])]


def likeliest_places(lats: ArrayLike, lons: ArrayLike) -> pd.DataFrame:
    """As `places_at`, but at a border or just outside a town, the nearest town decides."""
    nearest, places = nearest_towns(lats, lons), places_at(lats, lons)
    codes = nearest[["state_code", "country_code"]].where(nearest["distance_km"] < _REMOTE_KM)
    return codes.assign(city=places["city"].fillna(nearest["name"].where(nearest["distance_km"] < _NEAR_KM)))


def _survey_all(points: NDArray) -> NDArray:
    pieces = np.array_split(points, len(points) // _POINTS_AT_ONCE + 1)
    return np.concatenate([_survey(piece) for piece in pieces])


def _survey(points: NDArray) -> NDArray:
    """For each point, the rows of the towns that give its city, state and country; -1 for none."""
    population, country, state = _traits()
    km, rows = _tree(0).query(points, k=24)
    large_km, large = _tree(_LARGE_CITY).query(points, k=6)  # Districts can crowd their city out.
    km = np.hstack([km, large_km])
    rows = np.hstack([rows, np.flatnonzero(population >= _LARGE_CITY)[large]])
    nearest = rows[:, 0]
    is_same_country = country[rows] == country[nearest, None]
    is_same_state = is_same_country & (state[rows] == state[nearest, None])

    def clear(is_same: NDArray) -> NDArray:
        is_clear = (km[:, 0] < _REMOTE_KM) & (is_same | (km > 2 * km[:, :1])).all(axis=1)
        return np.where(is_clear, nearest, -1)

    def best(merit: NDArray, is_eligible: NDArray) -> NDArray:
        choice = np.where(is_eligible & is_same_state, merit, -np.inf).argmax(axis=1)
        return np.where((is_eligible & is_same_state).any(axis=1), rows[np.arange(len(rows)), choice], -1)

    density = population[rows] / (np.pi * np.maximum(km, 0.01) ** 2)  # Of a disc that just holds the point.
    core = best(population[rows], density >= _CORE_DENSITY)
    outskirts = best(density, (density >= _OUTSKIRTS_DENSITY) | (km < 1))
    return np.column_stack(
        [np.where(core >= 0, core, outskirts), clear(is_same_state), clear(is_same_country)]
    )


def _town(towns: pd.DataFrame, row: int) -> Town:
    number = int(towns["geoname_id"].iloc[row])
    return Town(*connection().execute("SELECT * FROM towns WHERE geoname_id = ?", (number,)).fetchone())


@cache
def _towns(min_population: int) -> pd.DataFrame:
    import pandas as pd

    query = "SELECT * FROM towns WHERE population >= ? ORDER BY geoname_id"
    return pd.DataFrame(connection().execute(query, (min_population,)).fetchall(), columns=Town._fields)


@cache
def _traits() -> tuple[NDArray, NDArray, NDArray]:
    towns = _towns(0)
    return (
        towns["population"].to_numpy(),
        towns["country_code"].factorize()[0],
        towns["state_code"].factorize()[0],
    )


@cache
def _tree(min_population: int) -> KDTree:
    from scipy.spatial import KDTree

    towns = _towns(min_population)
    return KDTree(to_xyz_km(towns["lat"], towns["lon"]), balanced_tree=False)
