"""Turns a setting that names a file or an address into a file on this disk."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from placebench.config.home import Home
from placebench.errors import InputError, listing
from placebench.graph.step import Output
from placebench.sources.download import MIRROR, Credit, Source, fetch, fetch_unpacked
from placebench.sources.unpack import ARCHIVE_SUFFIXES
from placebench.storage.hashing import digest
from placebench.suites.urban.datasets.downloads import BY_HAND, SOURCES

TIFF = (".tif", ".tiff")


def obtain(home: Home, given: str | Path, output: Output) -> Path:
    if isinstance(given, Path):
        return given
    source = _source(given)
    if given in BY_HAND and not (home.raw / source.file).is_file() and not home.secret(MIRROR):
        raise InputError(
            f"{source.credit.title} has no address to download from; get {BY_HAND[given]} from {given} and "
            f"save it as {home.raw / source.file}, or leave it out of `indicators`."
        )
    output.inputs.append(path := fetch(home, source))
    return path


def obtain_unpacked(home: Home, given: str | Path, output: Output) -> Path:
    """As `obtain`, but an archive gives the folder of its contents."""
    path = obtain(home, given, output)
    if path.is_dir() or not path.name.lower().endswith(ARCHIVE_SUFFIXES):
        return path
    if isinstance(given, str):
        return fetch_unpacked(home, _source(given))
    own = Source(
        f"own/{_safe_name(path.name, str(path))}", path.name, Credit(path.name, "not stated", path.name)
    )
    return fetch_unpacked(home, own, path)


def obtain_rasters(
    home: Home, given: str | Path, output: Output, suffixes: tuple[str, ...] = TIFF
) -> list[Path]:
    """The file itself, or the rasters in a folder or an archive."""
    path = obtain_unpacked(home, given, output)
    found = [path]
    if path.is_dir():
        below = (file for file in sorted(path.rglob("*")) if not file.name.startswith("."))
        found = [file for file in below if file.suffix.lower() in suffixes]
    if not found:
        raise InputError(f"{path} holds no GeoTIFF; name a file or a folder of .tif files in `raster`.")
    for file in found:
        output.inputs += [file.with_name(f"{file.name}.aux.xml"), file.with_suffix(".tfw")]
    return found


def obtain_raster(
    home: Home, given: str | Path, layer: str | None, output: Output
) -> tuple[Path, str | None]:
    """The file, and `layer` unless that named it among others."""
    found = obtain_rasters(home, given, output, (*TIFF, ".nc", ".nc4"))
    found = [file for file in found if file.suffix.lower() in TIFF and not layer] or found
    if named := [file for file in found if layer == file.name or (layer == file.stem and len(found) > 1)]:
        found, layer = named, None
    if len(found) > 1:
        names = listing(file.name for file in found)
        raise InputError(f"{given} holds several rasters ({names}); name one of them in `raster` or `layer`.")
    return found[0], layer


def _source(url: str) -> Source:
    parts = urlsplit(url)
    name = _safe_name(unquote(parts.path.rpartition("/")[2]), url)
    host = parts.hostname or ""
    return SOURCES.get(url) or Source(f"urban/{name}", url, Credit(host, "not stated", host))


def _safe_name(name: str, origin: str) -> str:
    return f"{digest(origin)[:12]}-{re.sub(r'[^A-Za-z0-9._-]', '_', name)[-100:]}"
