"""Opens a GeoTIFF for reading by window."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from placebench.errors import InputError

_CACHE_BYTES = 200 * 2**20
"""GDAL would otherwise keep decoded blocks in a twentieth of the machine's memory."""


@contextlib.contextmanager
def open_raster(path: Path) -> Iterator[rasterio.DatasetReader]:
    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                raster = rasterio.open(path, driver="GTiff")
            with raster:
                if raster.transform.is_identity or raster.transform.is_degenerate:
                    raise InputError(
                        f"{path.name} does not say where on Earth it lies; export it as a GeoTIFF."
                    )
                yield raster
    except RasterioError:
        raise InputError(f"{path.name} is not a whole GeoTIFF; download or export it again.") from None
