"""Checks that a map can be written where it is wanted."""

import tempfile
from pathlib import Path

from placebench.config.home import Home
from placebench.config.settings import paths_in
from placebench.errors import ConfigError, InputError
from placebench.geo.map_files import WRITERS


def require_writable(home: Home, file: Path) -> None:
    """Before anything is bought."""
    if file.suffix.lower() not in WRITERS:
        raise ConfigError(f"{file.name} names no format of map; end it in .gpkg, .geojson or .parquet.")
    settings = [own.model_dump() for own in (*home.config.datasets.values(), *home.config.models.values())]
    inputs = [
        *paths_in(settings),
        *(home.root / str(own.params.get("path", "")) for own in home.config.models.values()),
    ]
    if file.is_dir() or (file.exists() and any(own.is_file() and own.samefile(file) for own in inputs)):
        raise ConfigError(f"{file} is a folder, or a file that the config reads; write the map elsewhere.")
    try:
        tempfile.TemporaryFile(dir=next(folder for folder in file.parents if folder.exists())).close()
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}); write the map elsewhere.") from None
