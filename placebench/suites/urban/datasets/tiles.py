"""Web Mercator map tiles. Positions on the map run from 0 to 1, eastward and southward."""

import math
import re

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from placebench.errors import ConfigError

KIND = "map tile"
ZOOM = 15
MAX_TILES = 1_000_000
TILE_ID = re.compile(r"(\d{1,7})_(\d{1,7})")
_MAX_LAT = 85.0511287798
_SLIVER = 1e-3
"""A box that was rounded from a tile's edges does not bring in the neighbours."""


def to_map(lon: ArrayLike, lat: ArrayLike) -> tuple[NDArray, NDArray]:
    radians = np.radians(np.clip(np.asarray(lat, float), -_MAX_LAT, _MAX_LAT))
    return np.asarray(lon, float) / 360 + 0.5, 0.5 - np.arcsinh(np.tan(radians)) / (2 * np.pi)


def tile_shapes(x: ArrayLike, y: ArrayLike, zoom: int) -> NDArray:
    def corner(offset: int) -> tuple[NDArray, NDArray]:
        across, down = ((np.asarray(n) + offset) / 2**zoom for n in (x, y))
        return across * 360 - 180, np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * down))))

    (west, north), (east, south) = corner(0), corner(1)
    return shapely.box(west, south, east, north)


def span(start: float, end: float) -> range:
    """The tiles that a stretch overlaps, where a tile's side is 1."""
    first = math.floor(start + _SLIVER)
    return range(first, max(first + 1, math.ceil(end - _SLIVER)))


def tiles_over(areas: ArrayLike, zoom: int) -> dict[str, shapely.Polygon]:
    """The tiles that overlap any of the areas, by `{y}_{x}`."""
    found: dict[str, shapely.Polygon] = {}
    for area in shapely.get_parts(areas):
        west, south, east, north = area.bounds
        across, down = (n * 2**zoom for n in to_map([west, east], [north, south]))
        columns, rows = span(*across), span(*down)
        if len(found) + len(columns) * len(rows) > MAX_TILES:
            raise ConfigError(
                f"The regions span over {MAX_TILES:,} tiles at zoom {zoom}; shrink the area or lower `zoom`."
            )
        x, y = (grid.ravel() for grid in np.meshgrid(columns, rows))
        shapes = tile_shapes(x, y, zoom)
        shapely.prepare(area)
        for n in np.flatnonzero(shapely.intersects(area, shapes) & ~shapely.touches(area, shapes)):
            found[f"{y[n]}_{x[n]}"] = shapes[n]
    return found
