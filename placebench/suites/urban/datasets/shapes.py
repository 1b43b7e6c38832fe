"""Reads GIS features' columns, and moves shapes between coordinate systems."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from placebench.errors import ConfigError, InputError, suggest
from placebench.suites.urban.datasets.filters import Filter
from placebench.suites.urban.datasets.ids import fold_name
from placebench.suites.urban.datasets.settings_models import Condition

WGS84 = pyproj.CRS("EPSG:4326")
EQUAL_AREA = pyproj.CRS("EPSG:6933")


def parse_crs(text: str) -> pyproj.CRS:
    try:
        return pyproj.CRS.from_user_input(text)
    except pyproj.exceptions.CRSError:
        raise ConfigError(
            f"'{text[:60]}' is no coordinate system; set `crs` to a code like EPSG:27700."
        ) from None


def find_column(features: pd.DataFrame, names: Sequence[str]) -> str | None:
    columns = {fold_name(column): column for column in features.columns}
    found = (name if name in features else columns.get(fold_name(name)) for name in names)
    return next(filter(None, found), None)


def column_texts(features: gpd.GeoDataFrame, name: str, path: Path) -> pd.Series:
    """A column as text, missing where blank. Whole numbers lose their `.0`."""
    if not (column := find_column(features, [name])):
        others = [str(other) for other in features.columns if other != features.geometry.name]
        raise InputError(f"{path.name} has no column '{name}'; {suggest(name, others)}")

    def text(value: object) -> str:
        return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()

    texts = features[column].map(text, na_action="ignore").astype("str")
    return texts.mask(texts == "")


def filtered(
    features: gpd.GeoDataFrame, where: Mapping[str, Condition], path: Path
) -> tuple[gpd.GeoDataFrame, list[str]]:
    """The features that pass, and the filter's doubts."""
    rule = Filter(where, path.name)
    cells = {ours: column_texts(features, name, path) for ours, name in rule.columns.items()}
    return features[rule.passes(pd.DataFrame(cells, features.index))], rule.doubts()


def in_degrees(features: gpd.GeoDataFrame, crs: str | None, path: Path) -> NDArray:
    """The features' shapes in WGS 84."""
    system = parse_crs(crs) if crs else features.crs or WGS84
    shapes = moved(shapely.force_2d(features.geometry.to_numpy()), system, WGS84)
    lon, lat = np.abs(shapely.get_coordinates(shapes)).T
    if not ((lon <= 180.001) & (lat <= 90.001)).all():
        raise InputError(
            f"{path.name} has coordinates that are no longitudes and latitudes in {system.name}; "
            "set `crs` to the system that it uses, such as EPSG:27700."
        )
    return shapes


def moved(shapes: NDArray, source: pyproj.CRS, target: pyproj.CRS) -> NDArray:
    """Shapes in another system. Long edges get more corners first, since they will bend."""
    if source.equals(target, ignore_axis_order=True):
        return shapes
    west, south, east, north = shapely.bounds(shapes).T
    longest = np.fmax(np.fmax(east - west, north - south) / 16, 0.02 if source.is_geographic else 2000)
    is_long = shapely.length(shapes) > 4 * longest
    shapes = shapes.copy()
    shapes[is_long] = shapely.segmentize(shapes[is_long], longest[is_long])
    return shapely.transform(shapes, transformer(source, target).transform, interleaved=False)


def transformer(source: pyproj.CRS, target: pyproj.CRS) -> pyproj.Transformer:
    try:
        return pyproj.Transformer.from_crs(source, target, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"'{source.name}' cannot be turned into '{target.name}'; set `crs` to a known code."
        ) from None


def repaired(shapes: NDArray) -> NDArray:
    """Valid polygons; None for what has no area."""
    shapes = shapes.copy()
    is_plain = np.isin(shapely.get_type_id(shapes), (3, 6)) & shapely.is_valid(shapes)
    for n in np.flatnonzero(~is_plain & ~shapely.is_missing(shapes)):
        parts = shapely.get_parts(shapely.make_valid(shapes[n], method="structure", keep_collapsed=False))
        shapes[n] = shapely.union_all(parts[shapely.area(parts) > 0])
    return np.where(shapely.area(shapes) > 0, shapes, np.array(None))


def locate(regions: shapely.STRtree, lon: NDArray, lat: NDArray) -> tuple[NDArray, NDArray]:
    """Positions of points, and of the regions that they lie in. A point on a border goes to one side."""
    shapes = regions.geometries
    shapely.prepare(shapes)
    point, region = regions.query(shapely.points(lon, lat))
    is_inside = shapely.contains_xy(shapes[region], lon[point], lat[point])
    is_placed = np.zeros(len(lon), bool)
    is_placed[point[is_inside]] = True
    rest = np.flatnonzero(~is_placed[point])
    rest = rest[shapely.intersects_xy(shapes[region[rest]], lon[point[rest]], lat[point[rest]])]
    rest = rest[np.argsort(region[rest], kind="stable")]
    is_inside[rest[np.unique(point[rest], return_index=True)[1]]] = True
    return point[is_inside], region[is_inside]
