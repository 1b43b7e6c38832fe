"""Labels from a raster: each cell counts by the exact area that it shares with the region."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyproj
import rasterio
import shapely
from exactextract import exact_extract
from exactextract.feature import FeatureSource, JSONFeature
from exactextract.raster import RasterSource
from numpy.typing import NDArray
from rasterio.enums import MaskFlags
from rasterio.windows import Window

from placebench.errors import InputError
from placebench.readers.tables.marks import CODES, USUAL_NODATA, numbers_among
from placebench.suites.urban.datasets import shapes
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.rasters import crs_of, open_raster, steps_of, transform_of
from placebench.suites.urban.datasets.settings_models import Indicator
from placebench.suites.urban.datasets.values import filler_doubt

CELLS_AT_ONCE = 8_000_000
_FLAT_DEGREES = 0.02
"""Cells of equal degrees shrink toward the poles; over this much latitude, by under 0.1% below 70 degrees."""
_SPARSE = 0.01
"""Regions that fill less of their common box are read one by one, and not in one sweep."""


class _Band(RasterSource):
    """One band's stored numbers, with NaN for the unknown. A grid that is not north up is seen in cells."""

    def __init__(self, raster: rasterio.DatasetReader, indicator: Indicator) -> None:
        super().__init__()
        self.raster, self.band = raster, indicator.band
        self.type = np.dtype(raster.dtypes[self.band - 1])
        self.nodata = [n for n in (raster.nodatavals[self.band - 1], indicator.nodata) if n is not None]
        # NetCDF may declare a second one, which GDAL passes over.
        declared = raster.tags(self.band).get("missing_value", "") if raster.driver == "netCDF" else ""
        self.nodata += numbers_among([*indicator.missing, *declared.strip("{}").split(",")])
        self.has_mask = MaskFlags.per_dataset in raster.mask_flag_enums[self.band - 1]
        self.transform = grid = transform_of(raster)
        self.is_north_up = grid.is_rectilinear and grid.a > 0 > grid.e
        self.grid = grid if self.is_north_up else rasterio.Affine.scale(1, -1)

    def res(self) -> tuple[float, float]:
        return self.grid.a, -self.grid.e

    def extent(self) -> tuple[float, float, float, float]:
        (left, top), (right, bottom) = self.grid @ (0, 0), self.grid @ (self.raster.width, self.raster.height)
        return left, bottom, right, top

    def nodata_value(self) -> None:
        return None

    def srs_wkt(self) -> None:
        return None

    def read_window(self, x0: int, y0: int, nx: int, ny: int) -> NDArray:
        window = Window(x0, y0, nx, ny)
        cells = self.raster.read(self.band, window=window, out_dtype=np.promote_types(self.type, np.float32))
        for nodata in self.nodata:
            # The lowest float is written with any number of digits, so all that large are taken for it.
            cells[np.abs(cells) > 1e30 if abs(nodata) > 1e30 else cells == nodata] = np.nan
        if self.has_mask:
            cells[self.raster.read_masks(self.band, window=window) == 0] = np.nan
        return cells


class _Shape(JSONFeature):
    def geometry(self) -> bytes:
        wkb: bytes = self.feature["wkb"]
        return wkb


class _Shapes(FeatureSource):
    """Hands shapes over as WKB, which is quicker than by way of a data frame."""

    def __init__(self, outlines: NDArray) -> None:
        super().__init__()
        self.outlines = outlines

    def count(self) -> int:
        return len(self.outlines)

    def __iter__(self) -> Iterator[_Shape]:
        return (_Shape({"wkb": wkb}) for wkb in shapely.to_wkb(self.outlines))

    def srs_wkt(self) -> None:
        return None


def measure_raster(path: Path, indicator: Indicator, regions: pd.DataFrame) -> LabelResult:
    measured = LabelResult()
    with open_raster(indicator.file(path)) as raster:
        if indicator.band > raster.count:
            raise InputError(
                f"{path.name} has no band {indicator.band}; set `band` to {raster.count} or less."
            )
        if raster.driver == "netCDF" and raster.count > 1 and "band" not in indicator.model_fields_set:
            raise InputError(
                f"{path.name} has {raster.count} steps in {steps_of(raster)}; on the indicator, set `band` "
                "to the one that you want, counting from 1."
            )
        if not (system := indicator.crs or crs_of(raster)):
            raise InputError(f"{path.name} names no coordinate system; set `crs` on the indicator.")
        crs = shapes.parse_crs(system)
        band, outlines = _Band(raster, indicator), regions["shape"].to_numpy()
        if indicator.stat == "window_mean":
            stats = _window_means(band, outlines, crs)
        else:
            stats = _exact_stats(band, outlines, crs, needs_mean=indicator.stat != "sum")
        scale, offset = raster.scales[indicator.band - 1], raster.offsets[indicator.band - 1]
        if indicator.stat != "sum":
            measured.cell = _cell_size(raster, crs)
    stats = stats.set_axis(regions.index)
    if indicator.stat != "window_mean":
        _look_for_nodata(stats[["min", "max"]], band, indicator, path.name, measured)
    if indicator.stat == "sum":
        value = (stats["sum"] * scale + stats["count"] * offset).where(stats["count"] > 0)
    else:
        value = stats["mean"] * scale + offset
    measured.labels = pd.DataFrame(
        {
            "value": value,
            "coverage": stats["coverage"].round(6).clip(upper=1),
            "n_sources": stats["count"],
            "note": "no whole step of cells between its corners"
            if indicator.stat == "window_mean"
            else "outside the raster, or on nodata",
        }
    )
    return measured


def _look_for_nodata(
    extremes: pd.DataFrame, band: _Band, indicator: Indicator, name: str, measured: LabelResult
) -> None:
    """Refuses numbers that can only be a filler, and warns of those that may be one."""
    top = np.iinfo(band.type).max if band.type.kind in "iu" and not band.nodata else 0
    found = extremes.stack().dropna().drop_duplicates()
    usual = [*USUAL_NODATA, *CODES, -999.9, -9999.9, *([top] if top > 255 else [])]
    likely = found[found.round(1).isin(usual) | (found.abs() > 1e30)].map(lambda n: round(n, 1))
    if doubt := filler_doubt(sorted(set(likely)), (), indicator, name):
        measured.warn("labels_are_plausible", doubt)
    for filler in () if band.nodata else (-200, -128, -99, *([255] if top == 255 else [])):
        if len(regions := extremes.index[(extremes == filler).any(axis=1)]):
            message = f"{name} has cells of {filler}; if they mean 'unknown', set `nodata: {filler}`."
            measured.warn("labels_are_plausible", message, list(regions))


def _on_grid(band: _Band, outlines: NDArray, crs: pyproj.CRS) -> NDArray:
    outlines = shapes.moved(outlines, shapes.WGS84, crs).copy()
    left, right = sorted((band.transform @ corner)[0] for corner in ((0, 0), band.raster.shape[::-1]))
    if crs.is_geographic and right > 181:  # Longitudes from 0 to 360.
        west, _, east, _ = shapely.bounds(outlines).T
        moved = shapely.transform(outlines, lambda corners: corners + np.array([360, 0]))
        outlines[east <= left] = moved[east <= left]
        if right - left > 359.9:  # A region on the grid's edge has a part at each end.
            is_cut, world = (west < left) & (left < east), shapely.box(left, -90, left + 360, 90)
            outlines[is_cut] = shapely.intersection(shapely.union(outlines[is_cut], moved[is_cut]), world)
    if band.is_north_up:
        return outlines
    to_grid = band.grid @ ~band.transform
    return shapely.transform(outlines, lambda x, y: to_grid @ (x, y), interleaved=False)


def _exact_stats(band: _Band, outlines: NDArray, crs: pyproj.CRS, needs_mean: bool) -> pd.DataFrame:
    outlines = _on_grid(band, outlines, crs)
    bounds, (left, bottom, right, top) = shapely.bounds(outlines), band.extent()
    is_near = (bounds[:, :2] < (right, top)).all(axis=1) & (bounds[:, 2:] > (left, bottom)).all(axis=1)
    near = np.flatnonzero(is_near & np.isfinite(bounds).all(axis=1))
    stats = _extract(band, outlines, near, {name: name for name in ("sum", "count", "min", "max")})
    stats = stats.reindex(range(len(outlines)))
    stats = stats.where(stats["count"] > 1e-9).fillna({"count": 0})  # Less is rounding along a shared edge.
    stats["mean"] = stats["sum"] / stats["count"]
    if crs.is_geographic and band.is_north_up and needs_mean:
        tall = np.flatnonzero((bounds[:, 3] - bounds[:, 1] > _FLAT_DEGREES) & (stats["count"] > 0))
        stats.update(_extract(band, outlines, tall, {"mean": "mean(coverage_weight=area_spherical_m2)"}))
    return stats.assign(coverage=stats["count"] * np.prod(band.res()) / shapely.area(outlines))


def _extract(band: _Band, outlines: NDArray, positions: NDArray, operations: dict[str, str]) -> pd.DataFrame:
    rows = []
    if len(some := outlines[positions]):
        filled = shapely.area(some).sum() / shapely.box(*shapely.total_bounds(some)).area
        found = exact_extract(
            band,
            _Shapes(some),
            [f"{name}={operation}" for name, operation in operations.items()],
            strategy="feature-sequential" if filled < _SPARSE else "raster-sequential",
            max_cells_in_memory=CELLS_AT_ONCE,
        )
        rows = [feature["properties"] for feature in found]
    return pd.DataFrame(rows, positions, list(operations), dtype=float)


def _window_means(band: _Band, outlines: NDArray, crs: pyproj.CRS) -> pd.DataFrame:
    """CityLens's rule: the cells between the floored corners, with the negative and the unknown as zero."""
    west, south, east, north = shapely.bounds(outlines).T
    corners = (_on_grid(band, shapely.points(*corner), crs) for corner in ((west, north), (east, south)))
    cells = np.array([~band.grid @ tuple(shapely.get_coordinates(corner).T) for corner in corners])
    limits = np.array([[band.raster.width], [band.raster.height]])
    (lefts, tops), (rights, bottoms) = np.sort(
        np.floor(np.nan_to_num(cells)).clip(0, limits).astype(int), axis=0
    )
    rows = []
    for left, top, width, height in zip(lefts, tops, rights - lefts, bottoms - tops, strict=True):
        total = known = 0.0
        step = max(1, CELLS_AT_ONCE // max(width, 1))
        for row in range(top, top + height, step) if width else ():
            window = band.read_window(left, row, width, min(step, top + height - row))
            total += window.sum(where=window > 0, dtype=float)
            known += (window >= 0).sum()
        size = width * height
        rows.append((total / size, size, known / size) if size else (np.nan, 0, 0))
    return pd.DataFrame(rows, columns=["mean", "count", "coverage"])


def _cell_size(raster: rasterio.DatasetReader, crs: pyproj.CRS) -> str:
    if crs.is_geographic:
        rough_m = float(f"{raster.res[0] * 111_000:.1g}")
        return f"{raster.res[0] * 3600:.3g} arc-second (about {_length(rough_m)})"
    return _length(raster.res[0] * crs.axis_info[0].unit_conversion_factor)


def _length(metres: float) -> str:
    return f"{metres / 1000:.3g} km" if metres >= 999.5 else f"{metres:.3g} m"
