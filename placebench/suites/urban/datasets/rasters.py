"""Opens a GeoTIFF, or a variable of a NetCDF file, for reading by window."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from placebench.errors import InputError, listing
from placebench.readers.files import AnyFile, DataFile

_CACHE_BYTES = 200 * 2**20
"""GDAL would otherwise keep decoded blocks in a twentieth of the machine's memory."""


@contextlib.contextmanager
def open_raster(file: AnyFile) -> Iterator[rasterio.DatasetReader]:
    """NetCDF only where there is a `layer` to name its variable."""
    file = DataFile.of(file)
    is_netcdf = "layer" in file.settings and _is_netcdf(file.path)
    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                raster = _variable(file) if is_netcdf else rasterio.open(file.path, driver="GTiff")
            with raster:
                if raster.transform.is_identity or raster.transform.is_degenerate:
                    cause = "is on no even grid" if is_netcdf else "does not say where on Earth it lies"
                    raise InputError(f"{file.name} {cause}; export it as a GeoTIFF.")
                if file.layer and not is_netcdf:
                    raise InputError(f"{file.name} has no layers; drop `layer`, or use `band`.")
                yield raster
    except RasterioError:
        kind = "NetCDF file" if is_netcdf else "GeoTIFF"
        raise InputError(f"{file.name} is not a whole {kind}; download or export it again.") from None


def _is_netcdf(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as data:
        return data.read(4) in (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
    return False


def _variable(file: DataFile) -> rasterio.DatasetReader:
    with rasterio.open(file.path, driver="netCDF") as whole:
        names = [name.rpartition(":")[2] for name in whole.subdatasets] or [whole.tags(1)["NETCDF_VARNAME"]]
    names = [name for name in names if not name.endswith(("_bnds", "_bounds"))] or names
    if file.layer not in names and (file.layer or len(names) > 1):
        cause = f"has no variable '{file.layer}'" if file.layer else "has several variables"
        raise InputError(f"{file.name} {cause}; {file.remedy('layer', f'one of {listing(names, 25)}', '')}.")
    return rasterio.open(f'NETCDF:"{file.path}":{file.layer or names[0]}', driver="netCDF")


def crs_of(raster: rasterio.DatasetReader) -> str | None:
    """NetCDF seldom names a system for plain longitudes and latitudes."""
    if raster.crs:
        return str(raster.crs.to_wkt())
    units = {unit.lower() for name, unit in raster.tags().items() if name.endswith("#units")}
    return "EPSG:4326" if units & {"degrees_east", "degree_east", "degrees_e", "degree_e"} else None


def transform_of(raster: rasterio.DatasetReader) -> rasterio.Affine:
    """From cells to coordinates. GDAL takes a NetCDF variable's last dimension for x, even where it is y."""
    grid, marks = raster.transform, ("degrees_east", "degree_east", "x", "projection_x_coordinate")
    eastings = [name.partition("#")[0] for name, text in raster.tags().items() if text.lower() in marks]
    if raster.driver != "netCDF" or not eastings:
        return grid
    with contextlib.suppress(RasterioError), warnings.catch_warnings(action="ignore"):
        with rasterio.open(f"{raster.name.rpartition(':')[0]}:{eastings[0]}", driver="netCDF") as axis:
            middle, count = float(axis.read(1).mean()), axis.width * axis.height
        x, y = grid @ (raster.width / 2, raster.height / 2)
        is_x = count == raster.width and abs(x - middle) <= abs(y - middle)
        if count == raster.height and not is_x:
            return rasterio.Affine(0, 1, 0, 1, 0, 0) @ grid
    return grid


def steps_of(raster: rasterio.DatasetReader) -> str:
    """What a NetCDF variable's bands run over, in words."""
    return raster.tags().get("NETCDF_DIM_EXTRA", "").strip("{}").replace(",", " and ") or "time"
