"""China's offset datums: GCJ-02, which maps there must use, and Baidu's BD-09 on top of it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Coordinates = tuple[NDArray, NDArray]
"""Longitudes and latitudes."""

_AXIS_M, _ECCENTRICITY_SQUARED = 6378245.0, 0.00669342162296594323  # Krasovsky's ellipsoid
_BAIDU_TURNS = np.pi * 3000 / 180


def wgs84_to_gcj02(lon: NDArray, lat: NDArray) -> Coordinates:
    x, y = lon - 105, lat - 35

    def waves(t: NDArray, *terms: tuple[float, float]) -> NDArray:
        return 2 / 3 * np.sum([height * np.sin(np.pi * t * rate) for height, rate in terms], axis=0)

    ripple = waves(x, (20, 6), (20, 2))
    north_m = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * np.sqrt(np.abs(x)) + ripple
    north_m += waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    east_m = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * np.sqrt(np.abs(x)) + ripple
    east_m += waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))
    squeeze = 1 - _ECCENTRICITY_SQUARED * np.sin(np.radians(lat)) ** 2
    is_offset = (lon > 72.004) & (lon < 137.8347) & (lat > 0.8293) & (lat < 55.8271)
    return (
        lon + is_offset * np.degrees(east_m * np.sqrt(squeeze) / (_AXIS_M * np.cos(np.radians(lat)))),
        lat + is_offset * np.degrees(north_m * squeeze**1.5 / (_AXIS_M * (1 - _ECCENTRICITY_SQUARED))),
    )


def wgs84_to_bd09(lon: NDArray, lat: NDArray) -> Coordinates:
    x, y = wgs84_to_gcj02(lon, lat)
    radius = np.hypot(x, y) + 0.00002 * np.sin(y * _BAIDU_TURNS)
    angle = np.arctan2(y, x) + 0.000003 * np.cos(x * _BAIDU_TURNS)
    return radius * np.cos(angle) + 0.0065, radius * np.sin(angle) + 0.006


FROM_WGS84: dict[str, Callable[[NDArray, NDArray], Coordinates]] = {
    "gcj02": wgs84_to_gcj02,
    "bd09": wgs84_to_bd09,
}


def to_wgs84(datum: str, lon: NDArray, lat: NDArray) -> Coordinates:
    """The offsets have no closed inverse, but change so slowly that a few corrections reach a millimetre."""
    x, y = lon, lat
    for _ in range(4):
        shifted_x, shifted_y = FROM_WGS84[datum](x, y)
        x, y = x + lon - shifted_x, y + lat - shifted_y
    return x, y
