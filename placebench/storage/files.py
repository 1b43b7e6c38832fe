"""Files on this machine's disk: walking users' folders, and writing atomically."""

import contextlib
import importlib.util
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
PROJECT = _PACKAGE / "_project" if (_PACKAGE / "_project").is_dir() else _PACKAGE.parent
"""The folder with pipelines/, assets/, resources/ and sql/: inside a wheel, or a checkout's root."""

PARTIAL = ".partial"
"""Ends the name of a file that is still being written."""

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif"),
    *(".tif", ".tiff", ".gif", ".bmp", ".avif"),
)
# Photos may lie in the home itself, beside folders that every run changes.
_NOT_INPUT = ("data_lake", "__pycache__", "__MACOSX", "@eaDir")


def files_below(folder: Path) -> Iterator[Path]:
    """Every file, in name order, outside hidden folders and the lake."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_INPUT and name[0] != ".")
        yield from (Path(parent, name) for name in sorted(files))


def module_file(module: str) -> Path | None:
    """Where a module lies, found without importing its packages."""
    package, *rest = module.split(".")
    if not (spec := importlib.util.find_spec(package)):
        return None
    if spec.submodule_search_locations is None:
        return Path(spec.origin) if spec.origin and not rest else None
    paths = [Path(folder, *rest) for folder in spec.submodule_search_locations]
    files = (file for path in paths for file in (path / "__init__.py", path.with_name(f"{path.name}.py")))
    # Listing the folder tells `Table` from table.py on a disk that ignores case.
    return next((file for file in files if file.is_file() and file in file.parent.iterdir()), None)


def has_picture_name(path: Path | os.DirEntry[str]) -> bool:
    return path.name.lower().endswith(PICTURE_SUFFIXES) and not path.name.startswith(".")


@contextlib.contextmanager
def atomic(path: Path, is_durable: bool = False) -> Iterator[Path]:
    """Yields a path to write, which then replaces `path` at once. A durable file outlasts a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}{PARTIAL}")
    try:
        yield partial
        if is_durable:
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    if is_durable:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network disks cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
