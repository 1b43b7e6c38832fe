"""Labels from located rows, such as crimes or sales. A table of any length is read in pieces."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from placebench.errors import InputError
from placebench.readers.files import DataFile
from placebench.readers.tables import Sheet, scan_table
from placebench.readers.tables.gis import has_shapes, read_features
from placebench.readers.tables.numerals import Mark
from placebench.suites.urban.datasets import datums, shapes
from placebench.suites.urban.datasets.filters import Filter
from placebench.suites.urban.datasets.ids import fold_name
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.settings_models import Indicator
from placebench.suites.urban.datasets.values import ValueReader

LAT_COLUMNS = ("lat", "latitude", "y", "northing")
LON_COLUMNS = ("lon", "longitude", "lng", "long", "x", "easting")

Piece = tuple[Sheet, NDArray, NDArray]
"""Rows, with their longitudes and latitudes; NaN where they have none."""


def measure_points(path: Path, indicator: Indicator, regions: pd.DataFrame) -> LabelResult:
    measured, rule, tally = LabelResult(), Filter(indicator.where, path.name), Counter[str]()
    stand_ins, events = _stand_ins(path, indicator), _Events()
    tree = shapely.STRtree(regions["shape"].to_numpy())
    counts, is_reached = np.zeros(len(regions)), np.zeros(len(regions), bool)
    values, reader = [], ValueReader(indicator, path)
    for sheet, lon, lat in _pieces(path, indicator, rule):
        is_kept, is_located = rule.passes(sheet.frame).to_numpy(), np.isfinite(lon + lat)
        is_misplaced = is_kept & np.isin(lon + 1j * lat, stand_ins)
        is_kept = is_kept & ~is_misplaced
        if indicator.distinct:
            is_kept &= ~events.are_repeats(sheet.frame["distinct"], is_kept & is_located)
        tally.update(misplaced=is_misplaced.sum())
        located = np.flatnonzero(is_located)
        point, region = shapes.locate(tree, lon[located], lat[located])
        is_reached[region] = True
        point, region = located[point][is_kept[located[point]]], region[is_kept[located[point]]]
        counts += np.bincount(region, minlength=len(regions))
        is_counted = np.bincount(point, minlength=len(lon)) > 0
        tally.update(kept=is_kept.sum(), located=(is_kept & is_located).sum(), counted=is_counted.sum())
        if indicator.value:
            numbers = reader.read(sheet.only(is_counted), "value")
            values.append(pd.Series(numbers.reindex(sheet.frame.index).to_numpy()[point], region))
    reader.report(measured)
    for doubt in rule.doubts():
        measured.warn("labels_are_plausible", doubt)

    if indicator.value:
        labels = _summarized(pd.concat(values), counts, indicator.stat or "mean")
    else:
        labels = pd.DataFrame({"value": counts, "coverage": 1.0, "n_sources": counts, "note": None})
    measured.labels = labels.set_axis(regions.index)
    if not is_reached.any():
        measured.labels = measured.labels.assign(
            value=np.nan, coverage=0.0, note="no point lies in any region"
        )
        message = f"No point of {path.name} lies in any region; check its `lat`, `lon` and `crs`."
        measured.warn("labels_are_plausible", message)
        return measured
    if tally["counted"] < tally["kept"]:
        measured.warn(
            "labels_are_complete",
            f"Of {tally['kept']:,} rows of {path.name}, {tally['kept'] - tally['located']:,} have no "
            f"coordinates and {tally['located'] - tally['counted']:,} lie outside every region; "
            "they were left out.",
        )
    if tally["misplaced"]:
        measured.warn(
            "labels_are_complete",
            f"{tally['misplaced']:,} rows of {path.name} lie at the {len(stand_ins):,} stand-in places that "
            "`unlocated` finds; they were left out.",
        )
    cities = pd.Series(is_reached, regions.index).groupby(regions["city"]).any()
    if not indicator.value and not cities.all():
        message = f"{path.name} has no point in these cities, which count zero; check that it covers them."
        measured.warn("labels_are_plausible", message, list(cities.index[~cities]))
    return measured


class _Events:
    """The ids that have been counted, in this piece of the table and in earlier ones."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def are_repeats(self, ids: pd.Series, is_usable: NDArray) -> NDArray:
        """A row with no id is an event of its own."""
        ids = ids.where(is_usable & (ids != ""))
        is_repeat = ids.notna() & (ids.duplicated() | ids.isin(self._seen))
        self._seen.update(ids.dropna())
        return is_repeat.to_numpy(bool)


def _stand_ins(path: Path, indicator: Indicator) -> NDArray:
    """The places of the `unlocated` rows, each as one complex number."""
    if not indicator.unlocated:
        return np.array([], complex)
    rule = Filter(indicator.unlocated, path.name)
    pieces = _pieces(path, indicator, rule)
    places = np.concatenate([(lon + 1j * lat)[rule.passes(sheet.frame)] for sheet, lon, lat in pieces])
    return np.unique(places[np.isfinite(places)])


def _summarized(values: pd.Series, counts: NDArray, stat: str) -> pd.DataFrame:
    groups, every = values.groupby(level=0), range(len(counts))
    n = groups.count().reindex(every, fill_value=0)
    value = groups.agg(stat).reindex(every).where(n > 0)
    coverage = n / np.maximum(counts, 1)
    if stat == "sum":  # Nothing happened there, which is known.
        value, coverage = value.mask(counts == 0, 0), coverage.mask(counts == 0, 1)
    return pd.DataFrame(
        {"value": value, "coverage": coverage, "n_sources": n, "note": "no point with a value"}
    )


def _pieces(path: Path, indicator: Indicator, rule: Filter) -> Iterator[Piece]:
    named = {"value": indicator.value, "distinct": indicator.distinct}
    columns = rule.columns | {ours: name for ours, name in named.items() if name}
    datum = fold_name(indicator.crs).removesuffix("ll")
    crs = None if datum in datums.FROM_WGS84 else indicator.crs
    is_gis = not indicator.lat and has_shapes(indicator.file(path))
    for sheet, lon, lat in (
        _features(indicator.file(path), columns, crs, indicator.decimal)
        if is_gis
        else _rows(path, columns, indicator, crs)
    ):
        yield (sheet, *datums.to_wgs84(datum, lon, lat)) if datum in datums.FROM_WGS84 else (sheet, lon, lat)


def _features(
    file: DataFile, columns: dict[str, str], crs: str | None, decimal: Mark | None
) -> Iterator[Piece]:
    features, path = read_features(file), file.path
    cells = {ours: shapes.column_texts(features, name, path) for ours, name in columns.items()}
    frame = pd.DataFrame(cells, features.index).set_axis(features.index + 1)
    centres = shapely.centroid(shapes.in_degrees(features, crs, path))
    lon, lat = shapely.bounds(centres).T[:2]
    yield Sheet(file, frame, columns, None, decimal, frozenset(), {}), lon, lat


def _rows(path: Path, columns: dict[str, str], indicator: Indicator, crs: str | None) -> Iterator[Piece]:
    system = shapes.parse_crs(crs) if crs else shapes.WGS84
    to_degrees = shapes.transformer(system, shapes.WGS84).transform
    wanted = {"lat": indicator.lat or LAT_COLUMNS, "lon": indicator.lon or LON_COLUMNS, **columns}
    for sheet in scan_table(indicator.file(path), wanted, decimal=indicator.decimal):
        x, y = (sheet.numbers(name, is_small=system.is_geographic).to_numpy() for name in ("lon", "lat"))
        lon, lat = to_degrees(x, y)
        is_on_earth = (np.abs(lon) <= 180) & (np.abs(lat) <= 90)
        if is_on_earth.sum() < np.isfinite(x + y).sum() / 2:
            raise InputError(
                f"{path.name}: {sheet.headers['lat']} and {sheet.headers['lon']} are no coordinates in "
                f"{system.name}; set `crs`, or name the right columns in `lat` and `lon`."
            )
        # Geocoders write zeros for an address that they could not find.
        yield sheet, np.where(is_on_earth & ((x != 0) | (y != 0)), lon, np.nan), lat
