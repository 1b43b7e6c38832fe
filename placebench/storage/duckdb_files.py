"""Shows DuckDB the lake's published files, so that a query opens only those of the tables that it reads.

A view's pattern holds the transaction's id. So all tables of one query come from one reading of the
manifests, and the next query on the same connection sees what was published since.
"""

import io
import logging
import threading
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from fsspec import AbstractFileSystem

from placebench.storage.lake import Lake
from placebench.storage.manifests import Published, StepKey
from placebench.storage.merged_files import files_of
from placebench.storage.schema import Kind, Table

log = logging.getLogger(__name__)

Snapshot = Mapping[StepKey, Published]

_SCHEME = "placebench"
_SNAPSHOTS_KEPT = 16
_SQL_TYPES: dict[Kind, str] = {
    "text": "VARCHAR",
    "int": "BIGINT",
    "float": "DOUBLE",
    "bool": "BOOLEAN",
    "time": "TIMESTAMP",
    "texts": "VARCHAR[]",
    "floats": "DOUBLE[]",
}


class PublishedFiles(AbstractFileSystem):
    protocol = _SCHEME
    cachable = False

    def __init__(
        self,
        lake: Lake,
        computed: Mapping[str, Callable[[Snapshot], list[Any]]],
        pinned: Snapshot | None = None,
    ) -> None:
        """`computed` gives the rows of each table that is not stored. All queries see `pinned`, if given."""
        super().__init__()
        self.is_ready = False
        """Creating a view needs no file."""
        self._lake, self._computed, self._pinned = lake, computed, pinned
        self._snapshots: dict[str, tuple[Snapshot, dict[str, bytes]]] = {}
        self._warned: set[str] = set()
        self._lock = threading.Lock()

    def select_from(self, table: Table) -> str:
        """With the schema given, no file is opened to find it, and an older file gets the newer columns."""
        pattern = f"'{_SCHEME}://' || txid_current() || '/{table.name}/*'"
        types = {name: _SQL_TYPES[kind] for name, (kind, _) in table.columns.items()}
        if table.name in self._computed:
            return (
                f"FROM read_json({pattern}, columns = {types}, format = 'array', hive_partitioning = false)"
            )
        columns = (
            f"'{name}': {{name: '{name}', type: '{kind}', default_value: NULL}}"
            for name, kind in types.items()
        )
        return (
            f"FROM read_parquet({pattern}, schema = MAP {{{', '.join(columns)}}}, hive_partitioning = false)"
        )

    def glob(self, path: str, **_: Any) -> list[str]:
        transaction, table = self._strip_protocol(path).split("/")[:2]
        if not self.is_ready:
            return [f"{_SCHEME}://empty"]
        with self._lock:
            snapshot, computed = self._snapshot(transaction)
            if table in self._computed:
                computed[table] = computed.get(table) or orjson.dumps(self._computed[table](snapshot))
                return [f"{_SCHEME}://computed/{transaction}/{table}"]
        derived = self._lake.derived
        # DuckDB reads a disk by itself. Its own S3 reader is an extension that needs a download.
        root = derived.root if derived.folder else f"{_SCHEME}://stored"
        return [f"{root}/{name}" for name in files_of(derived, snapshot.values(), table)] or [
            f"{_SCHEME}://empty"
        ]

    def unstrip_protocol(self, name: str) -> str:
        return name

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        kind, _slash, name = self._strip_protocol(path).partition("/")
        size = self._lake.derived.info(name).size if kind == "stored" else len(self._bytes(name))
        return {"name": path, "type": "file", "size": size}

    def modified(self, path: str) -> datetime:
        """No name is ever used for other content."""
        return datetime.fromtimestamp(0, UTC)

    def _open(self, path: str, *_: Any, **__: Any) -> Any:
        kind, _slash, name = self._strip_protocol(path).partition("/")
        return self._lake.derived.open(name) if kind == "stored" else io.BytesIO(self._bytes(name))

    def _bytes(self, name: str) -> bytes:
        transaction, _, table = name.partition("/")
        return self._snapshots[transaction][1][table] if name else _empty_parquet()

    def _snapshot(self, transaction: str) -> tuple[Snapshot, dict[str, bytes]]:
        if transaction not in self._snapshots:
            published = self._lake.published() if self._pinned is None else self._pinned
            for name in {own.damaged for own in published.values() if own.damaged} - self._warned:
                log.warning("%s is damaged, so its step is left out; `placebench rescore` rebuilds it.", name)
                self._warned.add(name)
            self._snapshots = {
                **dict(list(self._snapshots.items())[-_SNAPSHOTS_KEPT:]),
                transaction: (published, {}),
            }
        return self._snapshots[transaction]


@cache
def _empty_parquet() -> bytes:
    """DuckDB refuses a pattern that matches nothing."""
    pq.ParquetWriter(file := io.BytesIO(), pa.schema([("_", pa.bool_())])).close()
    return file.getvalue()
