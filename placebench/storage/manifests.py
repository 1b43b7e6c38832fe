"""Finds what each step has published. A step's manifest names its files, so replacing it replaces them all.

`derived/v2/<dataset>/<model>/<step>.json` lies beside its files. Format 1 had no such list: its files
are found by name in `derived/v1`, and are read there until their step is built again.
"""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
from pyarrow.fs import FileInfo

from placebench.storage.hashing import hash_file
from placebench.storage.store import Store

FORMAT, FIRST_FORMAT = "v2", "v1"

KEPT_FOR_READERS_S = 600
"""A replaced file stays at least this long, since a query may still be reading it."""

StepKey = tuple[str, str, str]
"""Dataset, model and step."""


@dataclass(frozen=True)
class StoredFile:
    name: str
    """From `derived/`."""
    size: int
    mtime_ns: int = 0
    sha256: str = ""
    rows: int = 0


@dataclass(frozen=True)
class Published:
    files: Mapping[str, StoredFile] = field(default_factory=dict)
    """By table."""
    record: Mapping[str, Any] | None = None
    """What the step said of itself; None in format 1."""
    damaged: str | None = None
    """The name of a file that is not as it was written."""


def list_files(derived: Store, folder: str = "") -> dict[str, FileInfo]:
    """Both formats' files below a dataset's or a partition's folder, or all of them."""
    roots = (f"{version}/{folder}".rstrip("/") for version in (FIRST_FORMAT, FORMAT))
    return {f"{root}/{name}": info for root in roots for name, info in (derived / root).listing().items()}


def read_published(derived: Store, listing: Mapping[str, FileInfo]) -> dict[StepKey, Published]:
    """Opens the manifests alone."""
    manifests: dict[StepKey, str] = {}
    first_format: dict[StepKey, dict[str, StoredFile]] = defaultdict(dict)
    for name, info in listing.items():
        if len(parts := name.split("/")) == 4:
            version, dataset, model, file = parts
            step, *rest = file.split(".")
            if step and version == FORMAT and rest == ["json"]:
                manifests[dataset, model, step] = name
            elif step and version == FIRST_FORMAT and rest[1:] == ["parquet"]:
                first_format[dataset, model, step][rest[0]] = StoredFile(name, info.size)

    def read(name: str) -> Published | None:
        return _read_manifest(derived, name, listing)

    with ThreadPoolExecutor(32) as pool:  # In an object store, each is a round trip away.
        found = zip(manifests, (map if derived.folder else pool.map)(read, manifests.values()), strict=True)
        published = {key: own for key, own in found if own}
    for key, files in first_format.items():
        if key not in published and f"{FIRST_FORMAT}/{'/'.join(key)}.json" in listing:
            empty = next((file.name for file in files.values() if not file.size), None)
            published[key] = Published(files, damaged=empty)
    return dict(sorted(published.items()))


def encode_manifest(published: Published) -> bytes:
    return orjson.dumps({"files": published.files, "record": published.record}, option=orjson.OPT_INDENT_2)


def _read_manifest(derived: Store, name: str, listing: Mapping[str, FileInfo]) -> Published | None:
    try:
        stored = orjson.loads(derived.read(name))
        files = {table: StoredFile(**file) for table, file in stored["files"].items()}
        record = dict(stored["record"])
    except FileNotFoundError:  # Withdrawn since the listing.
        return None
    except (ValueError, TypeError, KeyError, AttributeError):
        return Published(damaged=name)
    for file in files.values():
        # The manifest may be newer than the listing.
        if not _is_intact(derived, file, listing.get(file.name) or derived.info(file.name)):
            return Published(files, record, file.name)
    return Published(files, record)


def _is_intact(derived: Store, file: StoredFile, info: FileInfo) -> bool:
    """A file is hashed only if it was touched, as by a copy of the home."""
    if info.size != file.size:
        return False
    if info.mtime_ns == file.mtime_ns or not derived.folder:
        return True
    return hash_file(Path(info.path), derived.folder / "hashes") == file.sha256
