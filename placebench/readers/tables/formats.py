"""Each file format as numbered rows of text. Most are told by content, not by extension."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from placebench.errors import InputError, listing
from placebench.readers.files import DataFile
from placebench.readers.tables.cells import Row, as_text, column_as_text
from placebench.readers.tables.delimited import SEPARATORS, NotClean, text_blocks, text_rows
from placebench.readers.tables.encodings import detect_encoding, guess_notice
from placebench.readers.tables.numerals import Mark
from placebench.readers.tables.streams import GIS_SUFFIXES, Stream, is_gis
from placebench.readers.tables.workbooks import worksheets

MAX_JSON_CHARACTERS = 500_000_000
BLOCK_CELLS = 2_000_000
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl")


@dataclass(frozen=True)
class Reading:
    """One way to read a file: a separator to try, or one of its sheets or layers."""

    rows: Callable[[], Iterator[Row]]
    blocks: Callable[[int, int, Sequence[int]], Iterator[pa.Table]] | None = None
    """Given the header's row, its width and some columns, their texts below it. It may raise `NotClean`."""
    separator: str | None = None
    """None where the format has real numbers, which are written out with a decimal point."""
    sheet: str | None = None
    layer: str | None = None
    """A GIS file's layer, or a file in an archive."""
    notice: str | None = None
    """What had to be guessed."""
    decimal: Mark | None = None
    """The decimal mark, where the layout shows whose file it is."""


def readings(file: DataFile) -> list[Reading]:
    """Those that the file's `sheet` and `layer` allow."""
    found = _gis_readings(file) if is_gis(file.path) else _stream_readings(Stream(file))
    for setting, wanted in (("layer", file.layer), ("sheet", file.sheet)):
        names = [name for name in dict.fromkeys(getattr(one, setting) for one in found) if name]
        if wanted and not names:
            raise InputError(f"{file.name} has no {setting}s; drop {file.settings.get(setting, setting)}.")
        if wanted and not (chosen := _called(wanted, names)):
            remedy = file.remedy(setting, f"one of {quoted(names)}", f"it has {quoted(names)}")
            raise InputError(f"{file.name} has no {setting} '{wanted}'; {remedy}.")
        found = [one for one in found if not wanted or getattr(one, setting) in chosen]
    return found


def quoted(names: Sequence[str | None]) -> str:
    return listing((f"'{name}'" for name in names), most=25)


def _called(wanted: str, names: list[str]) -> list[str]:
    """A file in an archive may go without its folder and extension."""

    def forms(name: str) -> set[str]:
        path = PurePosixPath(name)
        short = (path.name, path.stem) if path.suffix.lower() in _TABLE_SUFFIXES else ()
        return {form.strip().casefold() for form in (name, *short)}

    return [wanted] if wanted in names else [one for one in names if wanted.strip().casefold() in forms(one)]


def _gis_readings(file: DataFile) -> list[Reading]:
    from placebench.readers.tables import gis  # GDAL takes a second to load.

    def reading(name: str | None, layer: gis.Layer | None) -> Reading:
        rows = cache(partial(gis.attribute_rows, file, layer))
        return Reading(lambda: iter(rows()), layer=name)

    return [reading(*pair) for pair in gis.layers_of(file).items()] or [reading(file.layer, None)]


def _stream_readings(stream: Stream) -> list[Reading]:
    if (sheets := worksheets(stream)) is not None:
        return [Reading(one.rows, sheet=one.title) for one in sheets if one.is_shown or stream.file.sheet]
    with stream.binary() as data:
        head = data.read(4)
        if head == b"PAR1":
            return [Reading(partial(_parquet_rows, stream), partial(_parquet_blocks, stream))]
        if head == b"PK\x03\x04" and not stream.member:
            return _archive_readings(stream.file, zipfile.ZipFile(data).namelist())
        data.seek(0)
        encoding = stream.file.encoding or detect_encoding(data)
    with stream.text(encoding) as text:
        start = text.read(4096).lstrip("\ufeff").lstrip()
    if "\0" in start.rstrip("\0"):
        raise InputError(f"{stream.name} is not a table; save it as CSV, xlsx, JSON Lines or Parquet.")
    if re.match(r"(?i)<(!doctype|html|\?xml|table|meta)", start):
        raise InputError(f"{stream.name} is a web page, not a table; download it again, or save it as CSV.")
    notice = guess_notice(stream.file, encoding)
    if re.match(r'(\[\s*)?\{\s*"', start):
        return [Reading(partial(_json_rows, stream, encoding), notice=notice)]
    return [
        Reading(
            partial(text_rows, stream, encoding, separator),
            partial(text_blocks, stream, encoding, separator),
            separator,
            notice=notice,
        )
        for separator in SEPARATORS
    ]


def _archive_readings(file: DataFile, names: list[str]) -> list[Reading]:
    """Offices pack a table with its notes. The columns that are wanted then tell them apart."""
    names = [name for name in names if not name.startswith("__MACOSX")]
    found = _gis_readings(file) if any(name.lower().endswith(GIS_SUFFIXES) for name in names) else []
    tables = [name for name in names if name.lower().endswith(_TABLE_SUFFIXES)]
    failures = []
    for name in (file.layer and _called(file.layer, tables)) or tables:
        try:
            found += [replace(one, layer=name) for one in _stream_readings(Stream(file, name))]
        except InputError as error:
            failures.append(error)
    if not found:
        raise failures[0] if failures else InputError(f"{file.name} is an archive with no table; unpack it.")
    return found


def _parquet_rows(stream: Stream) -> Iterator[Row]:
    with stream.seekable() as data, pq.ParquetFile(data) as file:
        yield 0, file.schema_arrow.names
        number = 0
        for batch in file.iter_batches(1000):
            for cells in zip(*(column_as_text(column).to_pylist() for column in batch.columns), strict=True):
                number += 1
                yield number, cells


def _parquet_blocks(stream: Stream, skipped: int, width: int, positions: Sequence[int]) -> Iterator[pa.Table]:
    with stream.seekable() as data, pq.ParquetFile(data) as file:
        names = file.schema_arrow.names
        if skipped or len(set(names)) < width:
            raise NotClean
        wanted = [names[position] for position in positions]
        read = list(dict.fromkeys([*wanted, names[0]]))
        for batch in file.iter_batches(max(1, BLOCK_CELLS // max(len(read), 10)), columns=read):
            texts = {name: column_as_text(batch[name]) for name in wanted}
            is_blank = pa.repeat(True, len(batch))
            for column in texts.values():
                is_blank = pc.and_(is_blank, pc.equal(column, ""))
            # Only its other cells could tell whether such a row is empty.
            if pc.equal(column_as_text(batch[names[0]].filter(is_blank)), "").true_count:
                raise NotClean
            yield pa.table(texts)


def _json_rows(stream: Stream, encoding: str) -> Iterator[Row]:
    names = list({name: None for _, record in _json_records(stream, encoding) for name in record})
    yield 0, names
    for number, record in _json_records(stream, encoding):
        yield number, [as_text(record.get(name)) for name in names]


def _json_records(stream: Stream, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    with stream.text(encoding) as text:
        is_list = text.read(4096).lstrip("\ufeff").lstrip().startswith("[")
        text.seek(0)
        for number, line in enumerate([text.read(MAX_JSON_CHARACTERS)] if is_list else text, 1):
            if not (line := line.strip("\ufeff\x1a\0 \t\n").removesuffix(",")):
                continue
            try:
                value = json.loads(line)
            except (ValueError, RecursionError) as error:
                row = getattr(error, "lineno", 1) + number - 1
                cause = getattr(error, "msg", "it nests too deeply")
                raise InputError(
                    f"{stream.name}, line {row}: bad JSON ({cause}); write one object a line."
                ) from None
            for row, record in enumerate(value, 1) if is_list else [(number, value)]:
                if not isinstance(record, dict):
                    raise InputError(f"{stream.name}, row {row}: not a JSON object; write one object a row.")
                yield row, record
