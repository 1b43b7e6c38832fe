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
_STACKED_ROWS = 4
_PACKED = re.compile(r"(?i)(?:\w+,)*(\w+)\\(?:time|time[_ ]?period|geo)")
"""Eurostat packs several columns into the first, and names it like `unit,geo\\time`."""


class MissingColumn(InputError):
    """The file is a table, but without a wanted column."""

    def __init__(self, message: str, spellings: str | Sequence[str] = ()) -> None:
        super().__init__(message)
        self.spellings = spellings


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
                letters = " or ".join(f"'{_lettered(index)}'" for index in (exact or alike)[:3])
                raise InputError(
                    f"{path.name}, row {self.number}: two columns are named '{spelling}'; "
                    f"rename one, or name it as {letters}."
                )
            if alike:
                return (exact or alike)[0]
        place = _by_letter(spellings)
        return place if place is not None and place < len(self.names) else None


def find_header(file: DataFile, wanted: Spellings) -> Header:
    """The first row that has every wanted column; among separators, the one that splits it most."""
    path = file.path
    candidates: list[tuple[int, float, Header]] = []
    failures = []
    for reading in readings(file):
        rows: list[Row] = []
        try:
            rows.extend(row for row in islice(reading.rows(), SEARCHED_ROWS) if any(map(str.strip, row[1])))
        except InputError as error:  # A wrong separator makes quotes look broken.
            failures.append(error)
        named = ((place, name) for _, cells in rows[:10] for place, name in enumerate(cells))
        if packed := next(((place, name) for place, name in named if _is_packed(name)), None):
            unpack = partial(_unpacked, packed[0], packed[1].count(",") + 1)
            reading = replace(reading, rows=partial(_each_of, unpack, reading.rows), blocks=None, decimal=".")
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
        choices = listing((name[:40] for name in header.names if name), most=25)
        if header.rows_below and (place := _first_unnamed(header)) is not None:
            choices += f", or one with no name by its letter, such as '{_lettered(place)}'"
        raise MissingColumn(
            f"{where}: no column is named {' or '.join(_each(absent)[:4])}; name or rename one of {choices}.",
            absent,
        )
    _refuse_groups(header, wanted, path)
    return header


def _refuse_groups(header: Header, wanted: Spellings, path: Path) -> None:
    """A merged heading stands above several columns, and would be taken for the first."""
    if len(wanted) < 2 or not header.rows_below:
        return
    names = [*header.names, *[""] * len(header.rows_below[0][1])]
    below = _names(header.rows_below[0], len(names) + 1)
    first, *others = (header.position(spellings, path) or 0 for spellings in wanted.values())
    for place, spellings in zip(others, list(wanted.values())[1:], strict=True):
        parts = below[place : place + 2]
        is_merged = not below[first] and all(parts) and not names[place + 1]
        # A total and its flag are no headings.
        if is_merged and len({part[0].isdigit() for part in parts}) == 1 and _by_letter(spellings) is None:
            choices = (f"'{_lettered(n)}' for {part[:40]}" for n, part in enumerate(parts, place))
            raise InputError(
                f"{path.name}, row {header.number}: '{names[place]}' stands above several columns; name one "
                f"by its letter, such as {' or '.join(choices)}."
            )


def _first_unnamed(header: Header) -> int | None:
    cells = header.rows_below[-1][1] if len(header.rows_below) < 3 else header.rows_below[2][1]
    return next(
        (n for n, (name, cell) in enumerate(zip(header.names, cells, strict=False)) if cell and not name),
        None,
    )


def _is_packed(name: str) -> bool:
    return "," in name and bool(_PACKED.fullmatch(name.strip("\ufeff ")))


def _unpacked(place: int, count: int, row: Row) -> Row:
    number, cells = row
    parts = cells[place].split(",", count - 1) if place < len(cells) else []
    return number, [*cells[:place], *parts, *[""] * (count - len(parts)), *cells[place + 1 :]]


def _each_of(change: Callable[[Row], Row], rows: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    return map(change, rows())


def _best_row(reading: Reading, rows: list[Row], wanted: Spellings) -> tuple[int, float, Header]:
    """How many wanted columns the best row has, its width, and the row."""
    widths = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    usual_width, widest = sorted(widths)[len(widths) // 2], max(len(cells) for _, cells in rows)
    lettered = [place for own in wanted.values() if (place := _by_letter(own, rows)) is not None]
    folded = [{_fold(one) for one in _each(own)} for own in wanted.values() if _by_letter(own, rows) is None]
    n_lettered = sum(place < widest for place in lettered)
    if lettered and not folded:  # No row need be a header. Decimal commas can pass for separators.
        names = [_lettered(place) for place in range(widest)]
        return n_lettered, usual_width - (reading.separator == ",") / 2, Header(reading, 0, names, rows)

    def merit(index: int) -> tuple[int, bool]:
        names = {_fold(cell) for cell in rows[index][1]}
        # A title fills few cells. A header may leave one blank, above a data frame's index.
        is_wide = widths[index] >= max(usual_width - 1, min(usual_width, 2))
        return sum(1 for spellings in folded if spellings & names), is_wide

    index = max(range(len(rows)), key=merit)
    found, names, last = merit(index)[0], _names(rows[index], 0), index
    if 0 < found < len(folded) and (stacked := _stacked(rows, folded, widest)):
        found, (names, last) = len(folded), stacked
    for place in lettered:
        if place < widest:
            names += [""] * (place + 1 - len(names))
            names[place] = names[place] or _lettered(place)
    width = widths[index] + (len(names) > 1) / 2  # A header may name only one column of several.
    return found + n_lettered, width, Header(reading, rows[last][0], names, rows[last + 1 :])


def _stacked(rows: list[Row], folded: list[set[str]], width: int) -> tuple[list[str], int] | None:
    """A header of several rows, as merged cells make it: its names, and its last row's index.

    The first wanted column has its name in one row, and nothing in the others.
    """
    grid = [_names(row, width) for row in rows]
    keys = [[_fold(name) for name in names] for names in grid]
    start = next(((n, own.index(key)) for n, own in enumerate(keys) for key in own if key in folded[0]), None)
    if not start:
        return None
    own, stub = start
    top = bottom = own
    while top > max(0, own - _STACKED_ROWS) and not grid[top - 1][stub]:
        top -= 1
    while bottom < min(len(grid) - 1, own + _STACKED_ROWS) and not grid[bottom + 1][stub]:
        bottom += 1
    names, last = list(grid[own]), own
    for spellings in folded[1:]:
        if spellings.intersection(keys[own]):
            continue
        found = [
            (n, place)
            for n in range(top, bottom + 1)
            for place in range(width)
            if keys[n][place] in spellings
        ]
        if len(found) != 1:
            return None
        n, place = found[0]
        is_data = any(below[place] == keys[n][place] for below in keys[bottom + 1 :])
        is_group = (
            place + 1 < width
            and not grid[n][place + 1]
            and any(lower[place + 1] for lower in grid[n + 1 : bottom + 1])
        )
        if is_data or is_group or any(_fold(names[place]) in other for other in folded):
            return None
        names[place], last = grid[n][place], max(last, n)
    lowest = [
        next((grid[n][place] for n in range(last, top - 1, -1) if grid[n][place]), "")
        for place in range(width)
    ]
    return [name or other for name, other in zip(names, lowest, strict=True)], last


def _names(row: Row, width: int) -> list[str]:
    return [cell.strip("\ufeff\u200b \t\n\xa0") for cell in row[1]] + [""] * (width - len(row[1]))


def _lettered(place: int) -> str:
    """As a spreadsheet calls it."""
    letters = ""
    while place >= 0:
        letters, place = chr(ord("A") + place % 26) + letters, place // 26 - 1
    return f"column {letters}"


def _by_letter(spellings: str | Sequence[str], rows: Sequence[Row] = ()) -> int | None:
    """The position that a name such as `column C` stands for, unless some cell really says so."""
    if not (found := re.fullmatch("[Cc]olumn ([A-Z]{1,3})", name := next(iter(_each(spellings)), ""))):
        return None
    if any(_fold(cell) == _fold(name) for _, cells in rows for cell in cells):
        return None
    return sum((ord(letter) - ord("A") + 1) * 26**n for n, letter in enumerate(found[1][::-1])) - 1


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
