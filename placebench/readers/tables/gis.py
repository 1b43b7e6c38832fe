"""GIS files and DBFs: their layers, with text in the right encoding."""

import codecs
import io
import json
import logging
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path, PurePosixPath

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from placebench.errors import InputError, listing, suggest
from placebench.readers.files import DataFile
from placebench.readers.tables.cells import Row, as_text
from placebench.readers.tables.encodings import detect_encoding, guess_notice
from placebench.readers.tables.streams import GIS_SUFFIXES, Stream, is_gis
from placebench.readers.yaml_io import encoding_of, read_text

log = logging.getLogger(__name__)

MAX_GEOJSON_BYTES = 2_000_000_000
_BYTES = "ISO-8859-1"
"""Reads each byte as one character, so nothing is lost."""
_MISREAD = re.compile(
    r"Value '(?P<text>.*)' of field (?P<field>.+) parsed incompletely to \w+ (?P<value>\S+)\."
)
_WHOLE_FILES = (".gpkg", ".geojson", ".fgb", ".gml", ".kml", ".tab", ".mif")


@dataclass(frozen=True)
class Layer:
    source: str
    """What GDAL opens."""
    name: str
    has_shapes: bool

    @property
    def is_dbf(self) -> bool:
        """Whether its columns are in a DBF, as those of a shapefile or a folder of them are."""
        return not self.source.lower().endswith((*_WHOLE_FILES, ".gdb")) and (
            pyogrio.read_info(self.source, self.name, _BYTES)["driver"] == "ESRI Shapefile"
        )


def read_features(file: DataFile) -> gpd.GeoDataFrame:
    """The features of the named layer, or of the only one, in its own coordinates."""
    if file.sheet:
        raise InputError(f"{file.name} has no sheets; drop `sheet`.")
    with _explained(file):
        if _head(file.path) == b"PAR1":
            features = gpd.read_parquet(file.path).reset_index()
        else:
            features = _read(file, _chosen(file), with_shapes=True)
    if not isinstance(features, gpd.GeoDataFrame) or features.empty:
        raise InputError(f"{file.name} holds no shapes; name a file of polygons or points.")
    return features


def has_shapes(file: DataFile) -> bool:
    """Whether it is for `read_features`, and no mere table."""
    if (head := _head(file.path)) == b"PAR1":
        with suppress(ValueError):  # The table reader explains the damage.
            return b"geo" in (pq.read_schema(file.path).metadata or {})
    is_packed = False
    if head == b"PK\x03\x04":
        with Stream(file).binary() as data:
            is_packed = any(name.lower().endswith(GIS_SUFFIXES) for name in zipfile.ZipFile(data).namelist())
    if not is_packed and not is_gis(file.path):
        return False
    layers = layers_of(file)
    named = [layer for name, layer in layers.items() if name == file.layer]
    return not layers or any(layer.has_shapes for layer in named or layers.values())


def attribute_rows(file: DataFile, layer: Layer | None) -> list[Row]:
    with _explained(file), warnings.catch_warnings(record=True) as said:
        warnings.filterwarnings("always", _MISREAD.pattern)
        frame = _read(file, layer, with_shapes=False)
    misread = [found for own in said if (found := _MISREAD.match(str(own.message)))]
    columns = (
        _as_written(_texts(column), [own for own in misread if own["field"].endswith(f".{name}")])
        for name, column in frame.items()
    )
    return list(enumerate([list(frame.columns), *zip(*columns, strict=True)]))


def _as_written(texts: list[str], misread: list[re.Match[str]]) -> list[str]:
    """GDAL makes 0 of an `X` in a numeric field, and 1 of `1,5`. Its warnings name the text, but no row."""
    written = defaultdict(list)
    for found in misread:
        written[as_text(float(found["value"]))].append(found["text"])
    counts = Counter(texts)
    cells = {
        value: iter(own) if len(own) == counts[value] else repeat(f"{own[0]} or {value}")
        for value, own in written.items()
    }
    return [next(cells[text]) if text in cells else text for text in texts]


def _texts(column: pd.Series) -> list[str]:
    if column.dtype == np.float32:  # Widening would turn 48.85 into 48.849998.
        column = column.astype(str).astype(float)
    return [as_text(value) for value in column.astype(object).where(column.notna(), None)]


def layers_of(file: DataFile) -> dict[str, Layer]:
    """By the name that `layer` takes. GeoJSON has none."""
    head = _head(file.path)
    is_json = file.path.suffix.lower() in (".json", ".geojson")
    if is_json or (encoding_of(head) and file.path.suffix.lower() not in GIS_SUFFIXES):
        return {}
    found: dict[str, Layer] = {}
    with _explained(file):
        sources = _inside_zip(file.path) if head == b"PK\x03\x04" else {"": str(file.path)}
        for inner, source in sources.items():
            for name, shape in pyogrio.list_layers(source):
                found[f"{inner}/{name}" if name in found else name] = Layer(source, name, bool(shape))
    return found


def _chosen(file: DataFile) -> Layer | None:
    if not (every := layers_of(file)):
        return None
    layers = {name: layer for name, layer in every.items() if layer.has_shapes} or every
    if file.layer:
        if file.layer not in layers:
            raise InputError(f"{file.name} has no layer '{file.layer}'; {suggest(file.layer, layers)}")
        return layers[file.layer]
    first, *others = layers.values()
    if any(other.source == first.source for other in others):
        remedy = file.remedy("layer", f"one of {listing(layers)}", "save one of them on its own")
        raise InputError(f"{file.name} has several layers; {remedy}.")
    if others:
        remedy = file.remedy("layer", f"one of {listing(layers)}", "unpack it")
        log.warning("%s has several layers, and %s was read; %s to be sure.", file.name, first.name, remedy)
    return first


@contextmanager
def _explained(file: DataFile) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # GDAL's, of what we repair.
            warnings.filterwarnings("ignore", "Could not parse column")  # It mixes numbers and marks.
            yield
    except UnicodeError:
        raise file.wrong_encoding() from None
    except (
        DataSourceError,
        DataLayerError,
        shapely.errors.GEOSException,
        pa.ArrowException,
        zipfile.BadZipFile,
        ValueError,
        OSError,
    ):
        remedy = "keep its .shx and .dbf beside it" if file.path.suffix.lower() == ".shp" else "save it again"
        raise InputError(
            f"{file.name} is not a whole GeoJSON, shapefile, GeoPackage or GeoParquet file; {remedy}."
        ) from None


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as data:
        return data.read(4)


def _inside_zip(path: Path) -> dict[str, str]:
    """Zipping a folder puts its files one level down, where GDAL does not look."""
    with zipfile.ZipFile(path) as bundle:
        names = [PurePosixPath(name) for name in bundle.namelist() if not name.startswith("__MACOSX")]
    inner = [
        name.parent for end in (".shp", ".dbf", ".gdbtable") for name in names if name.suffix.lower() == end
    ]
    inner += [name for name in names if name.suffix.lower() in _WHOLE_FILES]
    return {str(name): f"/vsizip/{{{path}}}/{name}".removesuffix(".") for name in inner or [PurePosixPath()]}


def _read(file: DataFile, layer: Layer | None, with_shapes: bool) -> pd.DataFrame:
    if layer is None:
        return _read_geojson(file, with_shapes)
    if not layer.is_dbf:
        return _read_layer(layer.source, layer.name, with_shapes)
    return _decoded(_read_layer(layer.source, layer.name, with_shapes, _BYTES), file, layer)


def _read_geojson(file: DataFile, with_shapes: bool) -> pd.DataFrame:
    """GDAL reads UTF-8 only."""
    with file.path.open("rb") as data:
        encoding = file.encoding or detect_encoding(data)
    if notice := guess_notice(file, encoding):
        log.warning("%s", notice)
    is_usual = not file.encoding and not notice
    text = read_text(file if is_usual else replace(file, encoding=encoding), MAX_GEOJSON_BYTES).strip()
    features = _read_layer(io.BytesIO(text.encode()), None, with_shapes)
    # GDAL passes over a malformed feature in silence. Counting first spares most files a second parse.
    if text.count('"geometry"') > len(features) and len(json.loads(text).get("features", ())) > len(features):
        raise InputError(f'{file.name} has features that cannot be read; give each `"type": "Feature"`.')
    return features


def _read_layer(
    source: str | io.BytesIO, layer: str | None, with_shapes: bool, encoding: str | None = None
) -> pd.DataFrame:
    features = pyogrio.read_dataframe(
        source, layer, encoding, read_geometry=with_shapes, fid_as_index=True, on_invalid="fix"
    )
    # GDAL turns a GeoJSON feature's numeric `id` into the row's number.
    return features.reset_index(drop="fid" in features)


def _decoded(raw: pd.DataFrame, file: DataFile, layer: Layer) -> pd.DataFrame:
    """A DBF that names no encoding, or only the default one, gets the one that its text shows."""
    foreign = _foreign_texts(raw)
    if not foreign:
        return raw
    if not (encoding := file.encoding):
        with suppress(UnicodeError):  # Its .cpg says UTF-8, which it is not.
            declared = _read_layer(layer.source, layer.name, isinstance(raw, gpd.GeoDataFrame))
            if _foreign_texts(declared) != foreign:
                return declared
        encoding = detect_encoding(io.BytesIO("\n".join(foreign).encode(_BYTES)))
        if notice := guess_notice(file, encoding):
            log.warning("%s", notice)
    # A field's width may cut its last character in half, which this decoder drops.
    decoder = codecs.getincrementaldecoder(encoding)
    errors = "strict" if file.encoding else "replace"
    texts = {text: decoder(errors).decode(text.encode(_BYTES)) for text in foreign}
    for name in raw.select_dtypes("str"):
        raw[name] = raw[name].map(texts).fillna(raw[name]).astype("str")
    return raw.rename(columns=texts)


def _foreign_texts(frame: pd.DataFrame) -> list[str]:
    cells = (text for _, column in frame.select_dtypes("str").items() for text in column.dropna().unique())
    return [text for text in (*frame.columns, *cells) if not text.isascii()]


def sidecars(path: Path) -> list[Path]:
    """A shapefile's other parts, which hold its columns, their encoding and its coordinate system."""
    ends = {".shp": (".dbf", ".prj", ".shx", ".cpg"), ".dbf": (".cpg",)}.get(path.suffix.lower(), ())
    return [path.with_suffix(end if path.suffix.islower() else end.upper()) for end in ends]
