"""Joins one dataset's small files of a table, since opening 300 files takes longer than reading them.

A merged file is only a copy, named after its parts. As no name is ever used for other content, it cannot
go stale.
"""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from placebench.storage.files import atomic
from placebench.storage.hashing import digest
from placebench.storage.manifests import KEPT_FOR_READERS_S, Published, StoredFile
from placebench.storage.store import Store

FEWEST_MERGED = 4
_LARGEST_PART_BYTES = 256 << 10
_UNTOUCHED_NS = 10**18
"""A merged file gets this time of change, so that any later change shows."""


def files_of(derived: Store, steps: Iterable[Published], table: str) -> list[str]:
    """The names of files that hold the table's rows from these steps, in their order. None is damaged."""
    by_dataset: dict[str, list[StoredFile]] = defaultdict(list)
    for step in steps:
        if not step.damaged and (file := step.files.get(table)):
            by_dataset[file.name.split("/", 2)[1]].append(file)
    return [name for key, files in by_dataset.items() for name in _merged(derived, key, table, files)]


def _merged(derived: Store, dataset: str, table: str, files: list[StoredFile]) -> list[str]:
    names = [file.name for file in files]
    is_worth_it = len(files) >= FEWEST_MERGED and all(file.size <= _LARGEST_PART_BYTES for file in files)
    # Format 1 has no checksums, and did use names again.
    if not (derived.folder and is_worth_it and all(file.sha256 for file in files)):
        return names
    merged = f"merged/{dataset}/{table}/{digest(names)[:32]}.parquet"
    with contextlib.suppress(OSError):
        if (derived.folder / merged).stat().st_mtime_ns == _UNTOUCHED_NS:
            return [merged]
    try:
        _write(derived.folder / merged, [derived.folder / name for name in names])
    except (OSError, pa.ArrowException):  # Such as a home that cannot be written.
        return names
    return [merged]


def _write(file: Path, parts: list[Path]) -> None:
    # Reading the folder's own time tells when a file was last added, and so how long the others are unused.
    if file.parent.exists() and time.time() - file.parent.stat().st_mtime > KEPT_FOR_READERS_S:
        for unused in sorted(file.parent.iterdir(), key=lambda own: own.stat().st_ctime_ns)[:-1]:
            unused.unlink(missing_ok=True)
    tables = [pq.ParquetFile(part).read(use_threads=False) for part in parts]
    with atomic(file, is_durable=True) as partial:
        pq.write_table(pa.concat_tables(tables, promote_options="default"), partial, compression="zstd")
        os.utime(partial, ns=(_UNTOUCHED_NS, _UNTOUCHED_NS))
