"""The data lake: the journal of paid answers, and the Parquet tables derived from it."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from placebench.errors import InputError
from placebench.storage.hashing import hash_stream
from placebench.storage.manifests import (
    FIRST_FORMAT,
    FORMAT,
    KEPT_FOR_READERS_S,
    Published,
    StepKey,
    StoredFile,
    encode_manifest,
    list_files,
    read_published,
)
from placebench.storage.merged_files import files_of
from placebench.storage.parquet import Rows, pieces_of, to_frame, write_rows
from placebench.storage.schema import Table
from placebench.storage.store import Store

if TYPE_CHECKING:
    import pandas as pd

NONE = "_"
"""The folder name for "no dataset" and "no model"; no real name starts with an underscore."""


@dataclass(frozen=True)
class Lake:
    store: Store

    @property
    def journal(self) -> Store:
        return self.store / "journal"

    @cached_property
    def derived(self) -> Store:
        return self.store / "derived"

    @property
    def images(self) -> Store:
        return self.derived / "images"

    def partition(self, dataset: str = NONE, model: str = NONE) -> Partition:
        return Partition(self.derived, dataset, model)

    def published(self, dataset: str = "") -> dict[StepKey, Published]:
        return read_published(self.derived, list_files(self.derived, dataset))

    def read(
        self, table: Table, columns: Sequence[str] | None = None, dataset: str | None = None
    ) -> pd.DataFrame:
        """A table's rows from every partition, or from those of one dataset. Damaged steps are left out."""
        names = files_of(self.derived, self.published(dataset or "").values(), table.name)
        return _read(self.derived, names, table, columns)


@dataclass(frozen=True)
class Partition:
    """The tables of one dataset, of one model on one dataset, or of the whole lake."""

    derived: Store
    dataset: str
    model: str

    def published(self) -> dict[str, Published]:
        """By step."""
        found = read_published(self.derived, list_files(self.derived, self._folder))
        return {step: own for (_, _, step), own in found.items()}

    def read(self, table: Table, columns: Sequence[str] | None = None, step: str = "") -> pd.DataFrame:
        """A table's rows from every step, or from one."""
        return _read(self.derived, self._files(table, step), table, columns)

    def scan(
        self, table: Table, columns: Sequence[str] | None = None, rows_at_once: int = 20_000, step: str = ""
    ) -> Iterator[pd.DataFrame]:
        """A table in pieces of bounded size."""
        for name in self._files(table, step):
            with self.derived.open(name) as file:
                batches = pq.ParquetFile(file, pre_buffer=False).iter_batches(rows_at_once, columns=columns)
                yield from (to_frame([pa.Table.from_batches([batch])], table, columns) for batch in batches)

    def pieces(
        self, table: Table, columns: Sequence[str], least_rows: int
    ) -> list[Callable[[], pd.DataFrame]]:
        """As `scan`, of a table that one step makes. A forked worker can read any piece for itself."""
        [name], derived = self._files(table, ""), self.derived
        # An object store's client cannot be forked.
        file = derived.open(name) if derived.folder else pa.BufferReader(derived.read(name))
        return list(pieces_of(file, table, columns, least_rows))

    def write(self, step: str, table: Table, rows: Rows) -> StoredFile:
        """No reader sees the file until it is published. `dataset` and `model` are filled in."""
        known = {name: value for name in ("dataset", "model") if (value := getattr(self, name)) != NONE}
        name = self._new_name(step, f"{table.name}.parquet")
        with self.derived.create(name) as file:
            count = write_rows(file, table, rows, known)
        return self._describe(name, count)

    def attach(self, step: str, suffix: str, data: bytes) -> StoredFile:
        """As `write`, for a file that is no table."""
        self.derived.write(name := self._new_name(step, suffix), data)
        return self._describe(name)

    def publish(
        self, step: str, files: Mapping[str, StoredFile], record: Mapping[str, Any], replaces: Collection[str]
    ) -> Published:
        """Switch readers to these files at once, and withdraw the steps that it `replaces`. Hold the lock."""
        listing = list_files(self.derived, self._folder)
        before = {key[2]: own for key, own in read_published(self.derived, listing).items()}
        old, files = before.get(step, Published()), dict(files)
        for table, file in files.items():
            if not old.damaged and table in old.files and old.files[table].sha256 == file.sha256:
                self.derived.delete(file.name)
                files[table] = old.files[table]

        manifests = {name for name in listing if name.endswith(".json")}
        last_change_s = max((listing[name].mtime_ns for name in manifests), default=0) / 1e9
        if time.time() - last_change_s > KEPT_FOR_READERS_S:
            groups = [files, *(own.files for own in before.values())]
            for name in listing.keys() - manifests - {file.name for own in groups for file in own.values()}:
                self.derived.delete(name)

        for other in before.keys() & {*replaces}:
            self.withdraw(other)
        published = Published(files, record)
        self.derived.write(f"{FORMAT}/{self._folder}/{step}.json", encode_manifest(published))
        if (first := f"{FIRST_FORMAT}/{self._folder}/{step}.json") in listing:
            self.derived.delete(first)
        return published

    def withdraw(self, step: str) -> None:
        for version in (FIRST_FORMAT, FORMAT):
            self.derived.delete(f"{version}/{self._folder}/{step}.json")

    @property
    def _folder(self) -> str:
        return f"{self.dataset}/{self.model}"

    def _new_name(self, step: str, suffix: str) -> str:
        return f"{FORMAT}/{self._folder}/{step}.{uuid.uuid4().hex[:12]}.{suffix}"

    def _describe(self, name: str, rows: int = 0) -> StoredFile:
        info = self.derived.info(name)
        with self.derived.open(name) as file:
            return StoredFile(name, info.size, info.mtime_ns, hash_stream(file), rows)

    def _files(self, table: Table, step: str) -> list[str]:
        wanted = [own for name, own in self.published().items() if step in ("", name)]
        if damaged := next((own.damaged for own in wanted if own.damaged and table.name in own.files), None):
            raise InputError(f"{self.derived.path(damaged)} is damaged; `placebench rescore` rebuilds it.")
        return [own.files[table.name].name for own in wanted if table.name in own.files]


def _read(derived: Store, names: Sequence[str], table: Table, columns: Sequence[str] | None) -> pd.DataFrame:
    pieces = []
    for name in names:
        with derived.open(name) as file:
            pieces.append(pq.ParquetFile(file).read(columns))
    return to_frame(pieces, table, columns)
