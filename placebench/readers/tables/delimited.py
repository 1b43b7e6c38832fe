"""CSV and its kin: in blocks through Arrow while clean, else row by row, which mends or explains it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from placebench.errors import InputError
from placebench.readers.tables.cells import BLANKS, Row
from placebench.readers.tables.streams import Stream

SEPARATORS = ",;\t|"
MAX_CELL_CHARACTERS = 10_000_000
BLOCK_CHARACTERS = 8 * 2**20

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


class NotClean(Exception):
    """The rows from here on must be read one by one."""


def text_rows(stream: Stream, encoding: str, separator: str) -> Iterator[Row]:
    number = 0
    with stream.text(encoding) as text:
        try:
            for number, cells in enumerate(_records(text, separator), 1):
                yield number, cells
        except csv.Error as error:
            raise InputError(
                f"{stream.name}, row {number + 1}: a quotation mark is not closed or not doubled ({error}); "
                "mend the row, or save the file again from a spreadsheet."
            ) from None


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # Spaces after a closing quote are harmless, but the strict reader would refuse them.
    padding = re.compile(rf'(?<!")((?:"")*") +(?={re.escape(separator)}|$)')
    lines = (padding.sub(r"\1", line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def text_blocks(
    stream: Stream, encoding: str, separator: str, skipped: int, width: int, positions: Sequence[int]
) -> Iterator[pa.Table]:
    """These columns of the rows below the first `skipped`."""
    names, wanted = [str(n) for n in range(width)], [str(n) for n in positions]
    options = (
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator),
        pyarrow.csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())),
    )
    with stream.text(encoding) as text:
        list(islice(_records(text, separator), skipped))
        following = text.read(BLOCK_CHARACTERS)
        while block := following + text.readline():
            following = text.read(BLOCK_CHARACTERS)
            data = (block.removesuffix("\n") if following else block.rstrip("\n")).encode(errors="replace")
            if not _is_clean(data, separator):
                raise NotClean
            try:
                table = pyarrow.csv.read_csv(pa.BufferReader(data), *options)
            except pa.ArrowInvalid:  # A row has another width.
                raise NotClean from None
            yield table


def _is_clean(data: bytes, separator: str) -> bool:
    """Whether each line is a row with something in it and sound quotes. Arrow would forgive an open one."""
    cut = f"\\x{ord(separator):02x}"
    blank = "".join(f"\\x{{{ord(letter):x}}}" for letter in BLANKS if letter != "\n") + '"'
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"\n{cut}]*)'
    block = pa.array([data], pa.large_binary()).view(pa.large_string())
    if pc.match_substring_regex(block, rf"(?m)^(?:[{blank}{cut}]*$|[{blank}]*(?:#|```))").true_count:
        return False
    return b'"' not in data or bool(
        pc.match_substring_regex(block, rf"\A{cell}(?:[\n{cut}]{cell})*\z").true_count
    )
