"""Declared tables to and from Parquet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from placebench.storage.schema import Table

if TYPE_CHECKING:
    import pandas as pd

Rows: TypeAlias = "pd.DataFrame | Iterable[pd.DataFrame]"
"""A table's rows: whole, or in pieces where the whole would not fit in memory."""


def write_rows(file: pa.NativeFile, table: Table, rows: Rows, defaults: Mapping[str, str]) -> int:
    """Columns that the rows lack are empty, unless `defaults` has them. Returns the number of rows."""
    import pandas as pd

    count, keys = 0, []
    # A small limit gives up a dictionary early where values do not repeat, which saves a third of the time.
    with pq.ParquetWriter(file, table.arrow, compression="zstd", dictionary_pagesize_limit=2**15) as writer:
        for frame in [rows] if isinstance(rows, pd.DataFrame) else rows:
            piece = _to_arrow(frame, table, defaults)
            writer.write_table(piece, row_group_size=20_000)
            keys.append(piece.select(table.key))
            count += len(piece)
    if table.key and count:
        _check_key(pa.concat_tables(keys), table)
    return count


def to_frame(pieces: Iterable[pa.Table], table: Table, columns: Sequence[str] | None) -> pd.DataFrame:
    """Integers and booleans keep their kind when some are missing."""
    import pandas as pd

    schema = pa.schema([table.arrow.field(name) for name in columns or table.columns])
    rows = pa.concat_tables([schema.empty_table(), *(_conform(piece, schema) for piece in pieces)])
    return rows.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}.get)


def frame_of(rows: Sequence[Sequence[object]], table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """In the table's own types, in which rows take little memory and pass quickly between processes."""
    schema = pa.schema([table.arrow.field(name) for name in columns])
    typed = pa.array(rows, pa.struct(schema), from_pandas=True)
    return to_frame([pa.Table.from_struct_array(typed)], table, columns)


def pieces_of(
    file: pa.NativeFile, table: Table, columns: Sequence[str], least_rows: int
) -> Iterator[Callable[[], pd.DataFrame]]:
    """Each reads some whole row groups. Its frame's index is their rows' positions in the file."""
    parquet = pq.ParquetFile(file, pre_buffer=False)

    def read(groups: range, rows: range) -> pd.DataFrame:
        stored = parquet.read_row_groups(groups, columns, use_threads=False)
        return to_frame([stored], table, columns).set_axis(rows)

    first = start = end = 0
    for group in range(parquet.num_row_groups):
        end += parquet.metadata.row_group(group).num_rows
        if end - start >= least_rows or start < end == parquet.metadata.num_rows:
            yield partial(read, range(first, group + 1), range(start, end))
            first, start = group + 1, end


def _to_arrow(frame: pd.DataFrame, table: Table, defaults: Mapping[str, str]) -> pa.Table:
    if unknown := set(frame.columns) - set(table.columns):
        raise ValueError(f"{table.name} does not declare {sorted(unknown)}")

    def column(field: pa.Field) -> pa.Array:
        values = frame.get(field.name)
        if values is not None and (values.dtype == object or values.notna().any()):
            return pa.array(values, field.type, from_pandas=True)
        if field.name in defaults:
            return pa.repeat(pa.scalar(defaults[field.name], field.type), len(frame))
        return pa.nulls(len(frame), field.type)

    return pa.table([column(field) for field in table.arrow], schema=table.arrow)


def _check_key(keys: pa.Table, table: Table) -> None:
    is_repeated = len(keys.group_by(table.key).aggregate([])) < len(keys)
    if is_repeated or any(column.null_count for column in keys.columns):
        raise ValueError(f"{table.name} has an empty or repeated key {table.key}")


def _conform(stored: pa.Table, schema: pa.Schema) -> pa.Table:
    """A file from an earlier release may lack newer columns; they read as empty."""
    present = set(stored.column_names)
    return pa.table(
        [
            stored[field.name] if field.name in present else pa.nulls(len(stored), field.type)
            for field in schema
        ],
        schema=schema,
    )
