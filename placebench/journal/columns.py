"""Reads some fields of many records by column, so that no reply's text becomes a Python object."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import Any

import pyarrow as pa
import pyarrow.json

from placebench.journal.segments import FORMAT, Lines, Place, Reader, checked_lengths

_PLACE = pa.schema(zip(Place._fields, (pa.string(), pa.int64(), pa.int64()), strict=True))
_FORMAT = pa.field("format", pa.int64())
_UNFIT = (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError)
_Read = tuple[list[Any], list[Any]]
"""The columns of `Place`, and those of the fields."""


def read_columns(reader: Reader, segments: Mapping[str, int], fields: pa.Schema) -> Iterator[pa.Table]:
    """The records of `reader.read_new`, as these fields and those of `Place`."""
    with reader.new_chunks(segments) as chunks, ThreadPoolExecutor(1) as pool:
        # Arrow parses the next chunk while the caller uses this one.
        started = ((chunk, _start(pool, chunk, fields)) for chunk in chunks)
        for (chunk, parsing), _ in pairwise(chain(started, [([], None)])):
            places, columns = (parsing and parsing.result()) or _one_by_one(reader, chunk, fields)
            yield pa.table([*places, *columns], schema=pa.schema([*_PLACE, *fields]))


def _start(pool: ThreadPoolExecutor, chunk: list[Lines], fields: pa.Schema) -> Future[_Read | None] | None:
    """None unless every line is whole."""
    names, offsets, lengths = list[str](), list[int](), list[int]()
    joined = pa.BufferOutputStream()  # Arrow's threads would need the GIL to free Python's own bytes.
    for name, offset, data in chunk:
        if not (own := checked_lengths(data)):
            return None
        names += [name] * len(own)
        offsets += accumulate([length + 1 for length in own[:-1]], initial=offset)
        lengths += own
        joined.write(data)
    return pool.submit(_at_once, [names, offsets, lengths], joined.getvalue(), fields)


def _at_once(places: list[Any], lines: pa.Buffer, fields: pa.Schema) -> _Read | None:
    """None unless every line is in today's format."""
    options = pyarrow.json.ParseOptions(fields.append(_FORMAT), unexpected_field_behavior="ignore")
    try:
        rows = pyarrow.json.read_json(pa.BufferReader(lines), parse_options=options)
    except pa.ArrowInvalid:  # A field of another type, or a line of megabytes.
        return None
    if rows["format"].to_pylist() != [FORMAT] * len(places[0]):
        return None
    return places, rows.select(fields.names).columns


def _one_by_one(reader: Reader, chunk: list[Lines], fields: pa.Schema) -> _Read:
    found = list(reader.decoded(chunk))
    places = [[getattr(place, name) for place, _ in found] for name in Place._fields]
    return places, [_column([record.get(own.name) for _, record in found], own.type) for own in fields]


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    """A value that does not fit is left empty: release 0.1.0 stored whatever count a host gave."""
    with suppress(*_UNFIT):
        return pa.array(values, kind)
    return pa.concat_arrays([_column([own], kind) for own in values]) if values[1:] else pa.nulls(1, kind)
