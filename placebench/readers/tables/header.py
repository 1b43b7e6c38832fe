"""Finds the header row, below any titles, and the wanted columns in it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from placebench.errors import InputError, listing
from placebench.readers.files import DataFile
from placebench.readers.tables.cells import Row
from placebench.readers.tables.formats import Reading, quoted, readings

Spellings = Mapping[str, str | Sequence[str]]
"""Our name for each column, with the headers that it may have, best first."""

SEARCHED_ROWS = 100
_PACKED = re.compile(r"(?i)(?:\w+,)*(\w+)\\(?:time|time_period|geo)")
"""Eurostat packs several columns into the first, and names it like `unit,geo\\time`."""


class MissingColumn(InputError):
    """The file is a table, but without a wanted column."""


@dataclass(frozen=True)
class Header:
    reading: Reading
    number: int
    names: list[str]
    rows_below: list[Row]
    """The first few, as evidence of how the file writes numbers."""

    def position(self, spellings: str | Sequence[str], path: Path) -> int | None:
        for spelling in _each(spellings):
            alike = [index for index, name in enumerate(self.names) if _fold(name) == _fold(spelling)]
            exact = [index for index in alike if self.names[index] == spelling]
            if len(exact or alike) > 1:
                raise InputError(
                    f"{path.name}, row {self.number}: two columns are named '{spelling}'; rename one."
                )
            if alike:
                return (exact or alike)[0]
        return None


def find_header(file: DataFile, wanted: Spellings) -> Header:
    """The first row that has every wanted column; among separators, the one that splits it most."""
    path = file.path
    candidates: list[tuple[int, int, Header]] = []
    failures = []
    for reading in readings(file):
        rows: list[Row] = []
        try:
            rows.extend(row for row in islice(reading.rows(), SEARCHED_ROWS) if any(map(str.strip, row[1])))
        except InputError as error:  # A wrong separator makes quotes look broken.
            failures.append(error)
        if packed := next((cells[0] for _, cells in rows if _is_packed(cells[0])), None):
            unpack = partial(_unpacked, packed.count(",") + 1)
            reading = replace(reading, rows=partial(_each_of, unpack, reading.rows), blocks=None)
            rows = list(map(unpack, rows))
        if rows:
            candidates.append(_best_row(reading, rows, wanted))
    if not candidates:
        raise failures[0] if failures else InputError(f"{path.name} is empty; add a header row and data.")

    complete = [header.reading for found, _, header in candidates if wanted and found == len(wanted)]
    for setting in ("layer", "sheet"):
        if len(names := list(dict.fromkeys(getattr(reading, setting) for reading in complete))) > 1:
            remedy = file.remedy(setting, f"one of {quoted(names)}", f"keep only one of {quoted(names)}")
            raise InputError(f"{path.name} has several {setting}s with these columns; {remedy}.")
    found, _, header = max(candidates, key=lambda candidate: candidate[:2])
    if found < len(wanted):
        absent = next(spellings for spellings in wanted.values() if header.position(spellings, path) is None)
        parts = (path.name, header.reading.layer, header.reading.sheet, f"row {header.number}")
        where = ", ".join(part for part in parts if part and part != "row 0")
        raise MissingColumn(
            f"{where}: no column is named {' or '.join(_each(absent)[:4])}; "
            f"name or rename one of {listing((name[:40] for name in header.names if name), most=25)}."
        )
    return header


def _is_packed(name: str) -> bool:
    return "," in name and bool(_PACKED.fullmatch(name.strip("\ufeff ")))


def _unpacked(count: int, row: Row) -> Row:
    number, cells = row
    parts = cells[0].split(",", count - 1) if cells else []
    return number, [*parts, *[""] * (count - len(parts)), *cells[1:]]


def _each_of(change: Callable[[Row], Row], rows: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    return map(change, rows())


def _best_row(reading: Reading, rows: list[Row], wanted: Spellings) -> tuple[int, int, Header]:
    """How many wanted columns the best row has, its width, and the row."""
    folded = [{_fold(spelling) for spelling in _each(spellings)} for spellings in wanted.values()]
    widths = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    usual_width = sorted(widths)[len(widths) // 2]

    def merit(index: int) -> tuple[int, bool]:
        names = {_fold(cell) for cell in rows[index][1]}
        # A title fills few cells. A header may leave one blank, above a data frame's index.
        is_wide = widths[index] >= max(usual_width - 1, min(usual_width, 2))
        return sum(1 for spellings in folded if spellings & names), is_wide

    index = max(range(len(rows)), key=merit)
    number, cells = rows[index]
    names = [cell.strip("\ufeff\u200b \t\n\xa0") for cell in cells]
    return merit(index)[0], widths[index], Header(reading, number, names, rows[index + 1 :])


def _each(spellings: str | Sequence[str]) -> list[str]:
    return [spellings] if isinstance(spellings, str) else list(spellings)


def _fold(name: str) -> str:
    """Case, accents, spaces and punctuation do not count, nor does a spreadsheet's respelling of a date."""
    name = name.strip()[:200]
    if packed := _PACKED.fullmatch(name):
        name = packed[1]
    if date := re.fullmatch(r"(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})", name):
        month, day = sorted(map(int, date.groups()[:2]))
        year = date[3] if len(date[3]) == 4 else f"20{date[3]}"
        if day > 12 or day == month:
            return f"{year}{month:02}{day:02}"
    return "".join(letter for letter in unicodedata.normalize("NFKD", name.casefold()) if letter.isalnum())
