"""Reads a table's cells as text, and a column as numbers on request."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from placebench.errors import InputError
from placebench.readers.files import AnyFile, DataFile
from placebench.readers.tables.cells import BLANKS, Number, Row
from placebench.readers.tables.delimited import NotClean
from placebench.readers.tables.header import Header, Spellings, find_header
from placebench.readers.tables.numerals import (
    AMBIGUOUS,
    MISSING,
    PLAIN,
    Mark,
    marks_shown,
    read_with,
    undress,
)

log = logging.getLogger(__name__)

PIECE_CELLS = 2_000_000


@dataclass(frozen=True)
class Sheet:
    file: DataFile
    frame: pd.DataFrame
    """Text, missing where blank, indexed by the file's row numbers."""
    headers: Mapping[str, str]
    """The file's name for each of the frame's columns."""
    separator: str | None
    decimal: Mark | None
    """The decimal mark that the user stated, or that the format fixes."""
    shown_marks: frozenset[Mark]
    """The decimal marks that the file's first rows show."""
    dotted: Mapping[str, Literal["text", "number"]]
    """How a workbook's first rows hold such cells as 1.234, for the columns that have any."""

    @property
    def path(self) -> Path:
        return self.file.path

    def error(self, row: object, cause: str) -> InputError:
        return InputError(f"{self.path.name}, row {row}: {cause}")

    def only(self, rows: pd.Series) -> "Sheet":
        """The rows where a mask is true, so that others' cells are never judged."""
        return replace(self, frame=self.frame[rows])

    def numbers(self, name: str, *, is_small: bool = False) -> pd.Series:
        """A column's values; NaN where blank or marked missing.

        `is_small` says that none reaches 1,000, as with coordinates, so that any mark is a decimal one.
        """
        texts = self.frame[name].dropna()
        if self.decimal == ",":
            is_plain = texts.str.fullmatch(r"[-+]?[0-9]+")
            if not self.separator:  # Beside numbers kept as text, real ones come with a point.
                is_real = texts.str.fullmatch(PLAIN)
                is_sure = is_real & ~texts.str.fullmatch(AMBIGUOUS)
                kind = self.dotted.get(name, "number" if (is_sure & ~is_plain).any() else "text")
                is_plain = is_real if kind == "number" else is_sure
        else:
            is_plain = texts.str.fullmatch(PLAIN)
            if self.separator and not is_small:
                is_plain &= ~texts.str.fullmatch(AMBIGUOUS)
        values = texts[is_plain].astype("float64[pyarrow]").astype(float)
        if len(others := texts[~is_plain]):
            firsts = others.drop_duplicates()
            shown = marks_shown([*firsts, *texts[is_plain & texts.str.contains(".", regex=False)].head(1)])
            read = {text: self._number(name, row, text, shown, is_small) for row, text in firsts.items()}
            values = pd.concat([values, others.map(read).astype(float)])
        return values.reindex(self.frame.index).rename(name)

    def _number(self, name: str, row: object, text: str, shown: set[Mark], is_small: bool) -> float:
        bare = undress(text)
        if not bare or bare.lower() in MISSING:
            return float("nan")
        marks: list[Mark] = [self.decimal] if self.decimal else [".", ","]
        values = {mark: value for mark in marks if (value := read_with(bare, mark)) is not None}
        where = f"'{text[:40]}' in column {self.headers[name]}"
        if not values:
            raise self.error(row, f"{where} is not a number; correct it, or leave the cell empty.")
        if len(set(values.values())) == 1 or is_small:
            return min(values.values(), key=abs)
        if mark := self._likely_mark(shown, "," if "," in bare else "."):
            return values[mark]
        remedy = self.file.remedy("decimal", "'.' or ','", "write it without a mark between thousands")
        raise self.error(row, f"{where} may be {values['.']:g} or {values[',']:g}; {remedy}.")

    def _likely_mark(self, shown: set[Mark], written: Mark) -> Mark | None:
        """The column's other cells decide, then the file's, then the custom that goes with its separator."""
        if self.separator is None:
            return "." if written == "." else next(iter(shown)) if len(shown) == 1 else None
        if not shown and (self.separator, written) == (";", ",") and "." in self.shown_marks:
            return None  # Ids, dates and coordinates have points in files of decimal commas too.
        if evidence := shown or self.shown_marks:
            return next(iter(evidence)) if len(evidence) == 1 else None
        return "." if self.separator == "," or (written == "." and self.separator != ";") else None


def headers_of(file: AnyFile, wanted: Spellings | None = None) -> list[str]:
    return [name for name in find_header(DataFile.of(file), wanted or {}).names if name]


def read_table(
    file: AnyFile,
    wanted: Spellings,
    *,
    optional: Spellings | None = None,
    keep_rest: bool = False,
    decimal: Mark | None = None,
) -> Sheet:
    """The wanted columns, the optional ones that exist and, under their own headers, perhaps the rest."""
    pieces = list(scan_table(file, wanted, optional=optional, keep_rest=keep_rest, decimal=decimal))
    return replace(pieces[0], frame=pd.concat([piece.frame for piece in pieces]))


def scan_table(
    file: AnyFile,
    wanted: Spellings,
    *,
    optional: Spellings | None = None,
    keep_rest: bool = False,
    decimal: Mark | None = None,
) -> Iterator[Sheet]:
    """As `read_table`, in pieces of bounded size. There is always at least one."""
    file = DataFile.of(file)
    header = find_header(file, wanted)
    if header.reading.notice:
        log.warning("%s", header.reading.notice)
    positions = {
        name: position
        for name, spellings in {**(optional or {}), **wanted}.items()
        if (position := header.position(spellings, file.path)) is not None
    }
    if keep_rest:
        taken = set(positions.values())
        for position, name in enumerate(header.names):
            if name and position not in taken:
                positions.setdefault(name, position)
    headers = {name: header.names[position] for name, position in positions.items()}
    shown = frozenset(marks_shown(cell for _, cells in header.rows_below for cell in cells))
    dotted = {name: kind for name, at in positions.items() if (kind := _dotted_kind(header, at))}
    for frame in _frames(header, positions, file.path):
        yield Sheet(
            file, frame, headers, header.reading.separator, decimal or header.reading.decimal, shown, dotted
        )


def _dotted_kind(header: Header, position: int) -> Literal["text", "number"] | None:
    if not header.reading.sheet:
        return None
    cells = (own[position] for _, own in header.rows_below if position < len(own))
    dotted = [cell for cell in cells if "." in cell and re.match(rf"\s*{AMBIGUOUS}(?![\d.,])", cell)]
    return None if not dotted else "number" if all(isinstance(own, Number) for own in dotted) else "text"


def _frames(header: Header, positions: Mapping[str, int], path: Path) -> Iterator[pd.DataFrame]:
    """Through Arrow for as long as the file is clean, and from there on row by row."""
    done = header.number
    with suppress(NotClean):
        for frame in _clean_frames(header, positions):
            yield frame
            done = frame.index[-1]
        if done > header.number:
            return
    rows = _data_rows(header, path, done)
    piece_rows = max(1, PIECE_CELLS // len(header.names))
    while True:
        piece = list(islice(rows, piece_rows))
        columns = {name: [cells[position] for _, cells in piece] for name, position in positions.items()}
        yield _frame([number for number, _ in piece], columns)
        if len(piece) < piece_rows:
            return


def _clean_frames(header: Header, positions: Mapping[str, int]) -> Iterator[pd.DataFrame]:
    if not header.reading.blocks or not positions:
        return
    unnamed = range(_named_width(header), len(header.names))
    read, start = sorted({*positions.values(), *unnamed}), header.number + 1
    for block in header.reading.blocks(header.number, len(header.names), read):
        numbers = np.arange(start, start := start + len(block))
        columns = _frame(numbers, dict(zip(read, block.columns, strict=True)))
        is_header = columns[read[0]] == header.names[read[0]]
        if columns.empty or is_header.any() or columns[list(unnamed)].notna().any(axis=None):
            raise NotClean
        yield pd.DataFrame({name: columns[position] for name, position in positions.items()})


def _frame(numbers: ArrayLike, columns: Mapping[Any, Any]) -> pd.DataFrame:
    index = pd.Index(numbers, dtype="int64", name="row")

    def tidied(cells: Any) -> pd.Series:
        texts = pd.Series(pd.array(cells, dtype="str"), index).str.strip(BLANKS)
        if texts.str.startswith('="').any():  # How exports shield ids from Excel.
            texts = texts.str.replace(r'^="(.*)"$', r"\1", regex=True)
        return texts.mask(texts == "")

    return pd.DataFrame({name: tidied(cells) for name, cells in columns.items()}, index)


def _named_width(header: Header) -> int:
    return max(position for position, name in enumerate(header.names) if name) + 1


def _data_rows(header: Header, path: Path, done: int) -> Iterator[Row]:
    """Rows at the header's width, without empty rows, comments, repeated headers or closing notes."""
    width, named, first_name = len(header.names), _named_width(header), header.names[0]
    is_after_gap = False
    notes: list[Row] = []
    for number, cells in header.reading.rows():
        if number <= done:
            continue
        if len(cells) > named and not header.reading.sheet and _has_text(cells[named:]):
            raise InputError(
                f"{path.name}, row {number}: it has more cells than the header has names; "
                "name every column, and put quotation marks around cells that hold the separator."
            )
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        if not (width > 1 and cells[1].strip()) and not _has_text(cells[1:]):
            lone = cells[0].strip(BLANKS)
            if not lone or re.match(r"#(\s|$)|```", lone):
                is_after_gap = True
                continue
            if is_after_gap and width > 1 and " " in lone:
                notes.append((number, cells))
                continue
        if cells[0].lstrip("\ufeff") == first_name and [cell.strip(BLANKS) for cell in cells] == header.names:
            continue
        if notes:  # Data follows, so they were not notes under the table.
            yield from notes
            notes.clear()
        is_after_gap = False
        yield number, cells
    if notes:
        log.warning("%s: the text from row %d on was taken as a note, not as data.", path.name, notes[0][0])


def _has_text(cells: Sequence[str]) -> bool:
    return bool("".join(cells).strip(BLANKS))
