"""Writes a map as GeoPackage, GeoJSON or GeoParquet, with its metadata inside."""

import io
import json
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import geopandas as gpd
import pyarrow.parquet as pq

Metadata = Mapping[str, Any]
"""With a `caveat`."""
_LAYER = "map"
_MOST_COLUMNS = 1990
"""SQLite allows 2,000 in a table."""


def write_map(file: Path, features: gpd.GeoDataFrame, metadata: Metadata) -> None:
    """An earlier map stays until the new one is whole."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
        draft = Path(scratch, _LAYER + file.suffix.lower())  # GDAL wants the suffix.
        WRITERS[draft.suffix](draft, features, metadata)
        draft.replace(file)


def _as_texts(metadata: Metadata) -> dict[str, str]:
    return {name: own if isinstance(own, str) else json.dumps(own) for name, own in metadata.items()}


def _geopackage(file: Path, features: gpd.GeoDataFrame, metadata: Metadata) -> None:
    """Columns that do not fit go into further layers, which repeat the ids."""
    ids = [name for name in ("dataset", "region_id", "geometry") if name in features]
    others = features.columns.drop(ids)
    for number, start in enumerate(range(0, len(others) or 1, _MOST_COLUMNS), 1):
        features.loc[:, features.columns.isin([*ids, *others[start : start + _MOST_COLUMNS]])].to_file(
            file,
            layer=f"{_LAYER}_{number}" if start else _LAYER,
            layer_metadata=_as_texts(metadata),
            layer_options={"DESCRIPTION": metadata["caveat"]},
            promote_to_multi=features.geom_type.nunique() > 1,
        )


def _geojson(file: Path, features: gpd.GeoDataFrame, metadata: Metadata) -> None:
    # RFC 7946 has outer rings run anticlockwise.
    body = features.set_geometry(features.orient_polygons()).to_geo_dict(drop_id=True)
    head = {"type": body["type"], "description": metadata["caveat"], "metadata": metadata}
    file.write_text(json.dumps(head | body, ensure_ascii=False, allow_nan=False), encoding="utf-8")


def _geoparquet(file: Path, features: gpd.GeoDataFrame, metadata: Metadata) -> None:
    features.to_parquet(plain := io.BytesIO(), index=False)
    table = pq.read_table(plain)
    pq.write_table(table.replace_schema_metadata({**table.schema.metadata, **_as_texts(metadata)}), file)


WRITERS: dict[str, Callable[[Path, gpd.GeoDataFrame, Metadata], None]] = {
    ".gpkg": _geopackage,
    **dict.fromkeys((".geojson", ".json"), _geojson),
    **dict.fromkeys((".parquet", ".geoparquet"), _geoparquet),
}
