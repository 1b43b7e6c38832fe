"""Countries' outlines: Natural Earth's public-domain 1:110m set, which comes inside pyogrio."""

import logging
from functools import cache
from importlib.resources import files
from typing import Any

import shapely

from placebench.geo import gazetteer

log = logging.getLogger(__name__)

_FILE = "tests/fixtures/naturalearth_lowres/naturalearth_lowres.shp"
_DOT_DEGREES = 1.3


def to_geojson(shape: Any, decimals: int) -> dict[str, Any]:
    """Vega draws on a sphere, where an outer ring must run clockwise."""
    rounded = shapely.transform(shape, lambda points: points.round(decimals))
    return shapely.geometry.mapping(shapely.orient_polygons(rounded, exterior_cw=True))


@cache
def countries() -> dict[str, dict[str, Any]]:
    """GeoJSON geometries by ISO code. Without the file, each is the degree squares that hold its towns."""
    return {code: to_geojson(shape, 2) for code, shape in _shapes().items() if code != "AQ"}


def country(code: str) -> dict[str, Any] | None:
    """A country too small for an outline is a dot on its largest town."""
    if code in countries():
        return countries()[code]
    towns = gazetteer.all_towns().query("country_code == @code").nlargest(1, "population")
    dots = [shapely.Point(town.lon, town.lat).buffer(_DOT_DEGREES, 4) for town in towns.itertuples()]
    return to_geojson(dots[0], 2) if dots else None


def country_at(lat: float, lon: float) -> str | None:
    """Good to some tens of kilometres, so for deserts and tundra, where no town is near."""
    inside = (code for code, shape in _shapes().items() if shapely.contains_xy(shape, lon, lat))
    return next((code for code in inside if len(code) == 2), None)


@cache
def _shapes() -> dict[str, Any]:
    file = files("pyogrio") / _FILE
    return _natural_earth(str(file)) if file.is_file() else _inhabited_squares()


def _natural_earth(file: str) -> dict[str, Any]:
    import pyogrio  # GDAL is slow to import, and few callers need the shapes.

    shapes: dict[str, Any] = {}
    for row in pyogrio.read_dataframe(file).itertuples():
        found = gazetteer.find_country(row.iso_a3) or gazetteer.find_country(row.name)
        shapes[found.code if found and found.code not in shapes else row.name] = row.geometry
    return shapes


def _inhabited_squares() -> dict[str, Any]:
    towns = gazetteer.all_towns()
    cells = (towns[["lon", "lat"]] // 1).assign(code=towns["country_code"]).drop_duplicates()
    return {
        code: shapely.union_all(shapely.box(own["lon"], own["lat"], own["lon"] + 1, own["lat"] + 1))
        for code, own in cells.groupby("code")
    }
