"""The data lake: the journal of paid answers, and the Parquet tables derived from it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from placebench.schema import Table
from placebench.store import Store

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "v1"
NONE = "_"
"""The folder name for "no dataset" and "no model"; no real name starts with an underscore."""

Rows: TypeAlias = "pd.DataFrame | Iterable[pd.DataFrame]"
"""A table's rows: whole, or in pieces where the whole would not fit in memory."""


@dataclass(frozen=True)
class Lake:
    """Tables lie at `derived/v1/<dataset>/<model>/<step>.<table>.parquet`."""

    store: Store

    @property
    def journal(self) -> Store:
        return self.store / "journal"

    @property
    def images(self) -> Store:
        return self.store / "derived/images"

    @property
    def tables(self) -> Store:
        return self.store / f"derived/{FORMAT}"

    def partition(self, dataset: str = NONE, model: str = NONE) -> Partition:
        return Partition(self.tables / dataset / model, dataset, model)

    def read(
        self, table: Table, columns: Sequence[str] | None = None, dataset: str | None = None
    ) -> pd.DataFrame:
        """A table's rows from every partition, or from those of one dataset."""
        return _read(self.tables / dataset if dataset else self.tables, table, columns)


@dataclass(frozen=True)
class Partition:
    """The tables of one dataset, of one model on one dataset, or of the whole lake."""

    store: Store
    dataset: str
    model: str

    def read(self, table: Table, columns: Sequence[str] | None = None, step: str = "") -> pd.DataFrame:
        """A table's rows from every step, or from one."""
        return _read(self.store, table, columns, step)

    def scan(
        self, table: Table, columns: Sequence[str] | None = None, rows_at_once: int = 20_000
    ) -> Iterator[pd.DataFrame]:
        """A table in pieces of bounded size."""
        for name in _files(self.store, table):
            with self.store.open(name) as file:
                for batch in pq.ParquetFile(file, pre_buffer=False).iter_batches(
                    rows_at_once, columns=columns
                ):
                    yield _to_pandas(_conform(pa.Table.from_batches([batch]), table, columns))

    def replace(self, step: str, tables: Mapping[Table, Rows]) -> dict[str, int]:
        """Replace all that a step wrote here, and count each table's rows."""
        old = {
            name for name in self.store.sizes() if name.startswith(f"{step}.") and name.endswith(".parquet")
        }
        counts = {}
        for table, rows in tables.items():
            name = f"{step}.{table.name}.parquet"
            counts[table.name] = self._write(name, table, rows)
            old.discard(name)
        for name in old:
            self.store.delete(name)
        return counts

    def keep_only(self, steps: Collection[str]) -> None:
        for name in self.store.sizes():
            if name.partition(".")[0] not in steps:
                self.store.delete(name)

    def _write(self, name: str, table: Table, rows: Rows) -> int:
        import pandas as pd

        count, keys = 0, []
        with (
            self.store.create(name) as file,
            pq.ParquetWriter(file, table.arrow, compression="zstd") as writer,
        ):
            for frame in [rows] if isinstance(rows, pd.DataFrame) else rows:
                piece = self._to_arrow(frame, table)
                writer.write_table(piece, row_group_size=20_000)
                keys.append(piece.select(table.key))
                count += len(piece)
            if table.key and count:
                _check_key(pa.concat_tables(keys), table)
        return count

    def _to_arrow(self, frame: pd.DataFrame, table: Table) -> pa.Table:
        """Columns that the frame lacks are empty, except `dataset` and `model`, which the partition knows."""
        if unknown := set(frame.columns) - set(table.columns):
            raise ValueError(f"{table.name} does not declare {sorted(unknown)}")
        known = {name: value for name in ("dataset", "model") if (value := getattr(self, name)) != NONE}

        def column(field: pa.Field) -> pa.Array:
            values = frame.get(field.name)
            if values is not None and (values.dtype == object or values.notna().any()):
                return pa.array(values, field.type, from_pandas=True)
            return pa.repeat(pa.scalar(known.get(field.name), field.type), len(frame))

        return pa.table([column(field) for field in table.arrow], schema=table.arrow)


def _check_key(keys: pa.Table, table: Table) -> None:
    if any(column.null_count for column in keys.columns) or len(keys.group_by(table.key).aggregate([])) < len(
        keys
    ):
        raise ValueError(f"{table.name} has an empty or repeated key {table.key}")


def _files(store: Store, table: Table, step: str = "") -> list[str]:
    return [name for name in store.sizes() if name.endswith(f"{step}.{table.name}.parquet")]


def _read(store: Store, table: Table, columns: Sequence[str] | None, step: str = "") -> pd.DataFrame:
    pieces = [_conform(table.arrow.empty_table(), table, columns)]
    for name in _files(store, table, step):
        with store.open(name) as file:
            pieces.append(_conform(pq.ParquetFile(file).read(columns), table, columns))
    return _to_pandas(pa.concat_tables(pieces))


def _conform(stored: pa.Table, table: Table, columns: Sequence[str] | None) -> pa.Table:
    """A file from an earlier release may lack newer columns; they read as empty."""
    schema = pa.schema([table.arrow.field(name) for name in columns or table.columns])
    present = set(stored.column_names)
    return pa.table(
        [
            stored[field.name] if field.name in present else pa.nulls(len(stored), field.type)
            for field in schema
        ],
        schema=schema,
    )


def _to_pandas(rows: pa.Table) -> pd.DataFrame:
    """Integers and booleans keep their kind when some are missing."""
    import pandas as pd

    return rows.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}.get)
