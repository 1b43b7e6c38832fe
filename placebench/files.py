"""Walks users' folders."""

import os
from collections.abc import Iterator
from pathlib import Path

# Photos may lie in the home itself, beside folders that every run changes.
_NOT_INPUT = ("data_lake", "__pycache__", "__MACOSX", "@eaDir")


def files_below(folder: Path) -> Iterator[Path]:
    """Every file, in name order, outside hidden folders and the lake."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_INPUT and name[0] != ".")
        yield from (Path(parent, name) for name in sorted(files))
