"""Reads regions' cities from a boundary file, whose `city` column often holds codes or districts."""

import re
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

from placebench.geo import gazetteer
from placebench.geo.gazetteer import districts
from placebench.geo.geometry import haversine_km
from placebench.graph.step import Finding, Output
from placebench.suites.urban.datasets import shapes
from placebench.suites.urban.datasets.city_guesses import CITY_CHECK

_CITY_COLUMNS = ("city", "CityName")
_MUNICIPALITY_COLUMNS = (
    *("municipality", "municipio", "NM_MUN", "NM_MUNICIP", "NMUN", "NOM_MUN", "concelho", "NOM_COMUNA"),
    *("commune", "NOM_COM", "LIBCOM", "comune", "gemeente", "gemeentenaam", "GM_NAAM", "gemeinde"),
    *("kommunnamn", "kommunenavn", "CSDNAME"),
)
"""As statistics offices name them."""
_DISTRICT_WORD = re.compile(
    r"(?i)\b(?:arrondissement|borough|ward|bezirk|kerület)\b|[- ](?:ku|gu)$|[区區구]$"
)
_NEAR_KM, _METROPOLIS = 50, 2_000_000


def read_cities(features: gpd.GeoDataFrame, named: str | None, path: Path, output: Output) -> pd.Series:
    """Each feature's city, missing where the file gives none. `named` is the user's choice of column."""
    cities, refused = pd.Series(index=features.index, dtype="str"), list[str]()
    for column in [named] if named else _columns(features, _CITY_COLUMNS):
        texts = shapes.column_texts(features, column, path)
        wrong = [
            str(text)
            for text, own in features.geometry.groupby(texts)
            if _is_code(str(text)) or (not named and _is_district(str(text), own))
        ]
        cities, refused = texts.mask(texts.isin(wrong)), refused + wrong
        if cities.notna().any():
            break
    if cities.isna().all() and (municipality := _one_municipality(features, path)):
        return cities.fillna(municipality)
    names = pd.Series(cities.dropna().unique(), dtype="str")
    if len(alike := names[names.map(gazetteer.fold).duplicated(keep=False)]):
        message = (
            f"{path.name} spells a city in several ways, and each counts as a city of its own in folds, "
            "ratings and maps; write them alike, or set `city`."
        )
        output.findings.append(Finding(CITY_CHECK, message, list(alike)))
    if refused and cities.isna().any():
        message = (
            f"{path.name} gives these codes or districts as cities, so their cities were guessed; "
            "set `city`, or name a column of cities' names in `regions.city`."
        )
        output.findings.append(Finding(CITY_CHECK, message, refused))
    return cities


def _columns(features: gpd.GeoDataFrame, names: tuple[str, ...]) -> list[str]:
    return [column for name in names if (column := shapes.find_column(features, [name]))]


def _is_code(text: str) -> bool:
    """Such as `218`, `GM0363`, `J01000007` and `LDS`, but not `9 de Julio` or `UFA`."""
    if re.fullmatch(r"[A-Z]{1,3}", text):
        return not any(gazetteer.fold(town.name) == text.lower() for town in gazetteer.find_towns(text))
    has_word = re.search(r"[a-z]{3}|[^\W\d_A-Za-z]|[A-Z]{4}.* | .*[A-Z]{4}", text)
    return not re.search(r"[^\W\d_]", text) or bool(re.search(r"\d", text) and not has_word)


def _is_district(text: str, outlines: pd.Series) -> bool:
    """A small place's name is taken as it is given, as it would be for a village."""
    town = _town_named(text, outlines)
    if town and town.geoname_id not in districts.cities_of_districts(town.country_code):
        if gazetteer.fold(town.name) == gazetteer.fold(text) or town.population >= _METROPOLIS:
            return False  # Ward is a town, and 대구 is Daegu.
        return bool(_DISTRICT_WORD.search(text))
    return bool(_DISTRICT_WORD.search(text) or (town and town.population >= districts.LISTED_FROM))


def _one_municipality(features: gpd.GeoDataFrame, path: Path) -> str | None:
    """The gazetteer's name for the one municipality that the whole file is of."""
    for column in _columns(features, _MUNICIPALITY_COLUMNS):
        names = shapes.column_texts(features, column, path).dropna().unique()
        town = len(names) == 1 and not _is_code(names[0]) and _town_named(names[0], features.geometry)
        if town and town.geoname_id not in districts.cities_of_districts(town.country_code):
            return town.name
    return None


def _town_named(name: str, outlines: pd.Series) -> gazetteer.Town | None:
    lon, lat = shapely.get_coordinates(outlines.iloc[0])[0]
    near = (
        town for town in gazetteer.find_towns(name) if haversine_km(lat, lon, town.lat, town.lon) < _NEAR_KM
    )
    return next(near, None)
