"""Writes each suite's places as GeoJSON or GeoPackage."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely
from duckdb import DuckDBPyConnection

from placebench.config.home import Home
from placebench.evaluation.registry import all_suites
from placebench.geo.map_files import write_map
from placebench.output.formatting import distinct_name
from placebench.report.selection import Selection, all_warnings, caveats, exports_of

log = logging.getLogger(__name__)

_ROUNDED = "Positions are rounded to whole degrees, and distances to two digits."


def write_places(
    home: Home,
    connection: DuckDBPyConnection,
    selection: Selection,
    results: pd.DataFrame,
    out: Path,
    forms: Sequence[str],
) -> Iterator[Path]:
    for suite in all_suites():
        exports, own = exports_of(suite), selection.of_models(results[results["suite"] == suite])
        datasets = home.config.datasets
        keys = [key for key in selection.keys(home) if datasets[key.partition(".")[0]].suite == suite]
        if not (exports.places and keys):
            continue
        rows = exports.places(connection, keys, own["model"].unique().tolist())
        if rows.empty:
            if selection.is_private and len(own):
                log.warning("A private export has no %s map, since its places cannot be hidden.", suite)
            continue
        warnings = [*all_warnings(own), *[_ROUNDED] * selection.is_private]
        features = _features(rows.assign(caveat=_caveats(rows, own)))
        for form in forms:
            write_map(
                path := out / f"{suite}.{form}",
                features,
                {"protocol": "standard", "caveat": " ".join(warnings)},
            )
            yield path


def _caveats(rows: pd.DataFrame, results: pd.DataFrame) -> list[str | None]:
    """Those of each feature's own results. They go in a column, since few look at a file's metadata."""
    owners = list(
        rows.reindex(columns=["dataset", "model"])
        .astype(object)
        .fillna("")
        .itertuples(index=False, name=None)
    )
    found = {}
    for dataset, model in set(owners):
        if model:
            own = results[(results["dataset"] == dataset) & (results["model"] == model)]
        else:
            own = results[results["dataset"].str.replace(r"\..*", "", regex=True) == dataset]
        is_truth = "model" in rows and not model
        found[dataset, model] = " ".join(caveats(own) if is_truth else all_warnings(own)) or None
    return [found[owner] for owner in owners]


def _features(rows: pd.DataFrame) -> gpd.GeoDataFrame:
    shapes = shapely.from_geojson(rows.pop("geometry").to_numpy(object, na_value=None))
    taken = {"geometry", "geom", "fid"}
    rows.columns = [distinct_name(name, taken) for name in rows.columns]
    return gpd.GeoDataFrame(rows, geometry=shapes, crs="EPSG:4326")
