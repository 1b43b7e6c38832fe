"""The sheets of .xlsx, .xls and .ods workbooks."""

import contextlib
import io
import re
import struct
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

from placebench.errors import InputError
from placebench.readers.tables.cells import Row, as_shown, as_text
from placebench.readers.tables.numerals import SUPERSCRIPTS
from placebench.readers.tables.streams import MAX_UNPACKED_BYTES, Stream

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576
_MOST_LOADED_BYTES = 20_000_000
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)


@dataclass(frozen=True)
class Worksheet:
    title: str
    is_shown: bool
    rows: Callable[[], Iterator[Row]]


def worksheets(stream: Stream) -> list[Worksheet] | None:
    """None if the file is no workbook."""
    with stream.binary() as data:
        head = data.read(4)
    if head == b"\xd0\xcf\x11\xe0":
        return _xls_sheets(stream)
    if head != b"PK\x03\x04":
        return None
    with stream.seekable() as data:
        parts = zipfile.ZipFile(data).infolist()
    names = {part.filename for part in parts}
    if "xl/workbook.bin" in names:
        raise InputError(f"{stream.name} is a binary workbook; save it as .xlsx.")
    if not names & {"xl/workbook.xml", "content.xml"}:
        return None
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise InputError(f"{stream.name} unpacks to over 2 GB; save it as CSV.")
    return _ods_sheets(stream) if "content.xml" in names else _xlsx_sheets(stream)


@contextlib.contextmanager
def _xlsx(stream: Stream) -> Iterator[Any]:
    import openpyxl

    with stream.seekable() as data:
        # Its streaming reader drops the formats of text that a sheet holds itself.
        is_streamed = not _has_own_superscripts(zipfile.ZipFile(data))
        book = openpyxl.load_workbook(data, read_only=is_streamed, data_only=True, rich_text=True)
        with contextlib.closing(book):
            yield book


def _has_own_superscripts(file: zipfile.ZipFile) -> bool:
    sheets = [part for part in file.infolist() if part.filename.startswith("xl/worksheets/")]
    is_small = sum(part.file_size for part in sheets) < _MOST_LOADED_BYTES
    return is_small and any(b'"superscript"' in file.read(part) for part in sheets)


def _xlsx_sheets(stream: Stream) -> list[Worksheet]:
    with _xlsx(stream) as book:
        return [
            Worksheet(sheet.title, sheet.sheet_state == "visible", partial(_xlsx_rows, stream, sheet.title))
            for sheet in book.worksheets
        ]


def _xlsx_rows(stream: Stream, title: str) -> Iterator[Row]:
    with _xlsx(stream) as book:
        sheet = book[title]
        if book.read_only:
            sheet.reset_dimensions()  # Some writers state a wrong size, which would hide rows.
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, list(map(_xlsx_text, cells))


def _xlsx_text(cell: Any) -> str:
    if not isinstance(cell.value, list):
        return as_shown(cell.value, cell.number_format)
    return _with_footnotes(
        [(str(run), not isinstance(run, str) and run.font.vertAlign == "superscript") for run in cell.value]
    )


def _with_footnotes(runs: Sequence[tuple[str, bool]]) -> str:
    """Each run has its text, and whether it is raised. A figure's footnote must not become one more digit."""
    is_figure = not re.match(r"\s*[^\W\d]{2}", "".join(text for text, is_raised in runs if not is_raised))
    return "".join(text.translate(_RAISED) if is_raised and is_figure else text for text, is_raised in runs)


def _xls_sheets(stream: Stream) -> list[Worksheet]:
    import xlrd

    with stream.seekable() as data:
        try:
            book = xlrd.open_workbook(
                file_contents=data.read(),
                formatting_info=True,
                encoding_override=stream.file.encoding,
                logfile=io.StringIO(),  # Its remarks would go to stdout.
            )
        except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, LookupError, AssertionError):
            raise InputError(
                f"{stream.name} is a damaged or password-protected workbook; save it as .xlsx or CSV."
            ) from None
    return [Worksheet(sheet.name, not sheet.visibility, partial(_xls_rows, sheet)) for sheet in book.sheets()]


def _xls_rows(sheet: Any) -> Iterator[Row]:
    import xlrd

    book = sheet.book

    def text(cell: Any, place: tuple[int, int]) -> str:
        if changes := sheet.rich_text_runlist_map.get(place):
            starts, fonts = zip((0, book.xf_list[cell.xf_index].font_index), *changes, strict=True)
            parts = (cell.value[start:end] for start, end in pairwise([*starts, None]))
            raised = (book.font_list[font].escapement == 1 for font in fonts)
            return _with_footnotes(list(zip(parts, raised, strict=True)))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return as_text(bool(cell.value))
        if cell.ctype == xlrd.XL_CELL_DATE:
            with contextlib.suppress(OverflowError):
                return as_text(xlrd.xldate_as_datetime(cell.value, book.datemode))
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return as_shown(cell.value, style and style.format_str)

    for number, cells in enumerate(sheet.get_rows(), 1):
        yield number, [text(cell, (number - 1, column)) for column, cell in enumerate(cells)]


def _ods_sheets(stream: Stream) -> list[Worksheet]:
    """Read here, since the libraries for it drop how a number is shown, and with that its leading zeros."""
    sheets: list[Worksheet] = []
    rows: list[Row] = []
    hidden, raised, number = set[str | None](), set[str | None](), 1
    with stream.seekable() as data, zipfile.ZipFile(data).open("content.xml") as content:
        try:
            for _, element in ElementTree.iterparse(content):
                if element.tag == f"{_TABLE}table-row":
                    repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                    if cells := _ods_cells(element, raised):
                        rows += [(n, cells) for n in range(number, min(number + repeats, _MOST_ROWS + 1))]
                    number += repeats
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    is_shown = element.get(f"{_TABLE}style-name") not in hidden
                    sheets.append(Worksheet(element.get(f"{_TABLE}name", ""), is_shown, rows.__iter__))
                    rows, number = [], 1
                elif element.tag == f"{_STYLE}style":
                    for part in element:
                        if part.get(f"{_TABLE}display") == "false":
                            hidden.add(element.get(f"{_STYLE}name"))
                        if re.match("super|[1-9]", part.get(f"{_STYLE}text-position", "")):
                            raised.add(element.get(f"{_STYLE}name"))
        except ValueError:
            raise stream.damaged() from None
    return sheets


def _ods_cells(row: ElementTree.Element, raised: Collection[str | None]) -> list[str]:
    """Without the blank cells at its end, which are repeated out to the sheet's edge."""
    runs = [(_ods_text(cell, raised), int(cell.get(f"{_TABLE}number-columns-repeated", 1))) for cell in row]
    while runs and not runs[-1][0]:
        runs.pop()
    return [text for text, repeats in runs for _ in range(min(repeats, _MOST_COLUMNS))]


def _ods_runs(part: ElementTree.Element, raised: Collection[str | None]) -> Iterator[tuple[str, bool]]:
    yield part.text or "", False
    for inner in part:
        yield "".join(inner.itertext()), inner.get(f"{_TEXT}style-name") in raised
        yield inner.tail or "", False


def _ods_text(cell: ElementTree.Element, raised: Collection[str | None]) -> str:
    """`raised` names the styles of superscripts."""
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    shown = "\n".join(_with_footnotes(list(_ods_runs(line, raised))) for line in cell.findall(f"{_TEXT}p"))
    match cell.get(f"{_OFFICE}value-type"):
        case "percentage":
            return as_shown(float(cell.get(f"{_OFFICE}value", "")), "%")
        case "float" | "currency":
            style = "0" * len(shown) if re.fullmatch(r"0\d+", shown) else None
            return as_shown(float(cell.get(f"{_OFFICE}value", "")), style)
        case "date":
            return as_text(datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", "")))
        case "boolean":
            return as_text(cell.get(f"{_OFFICE}boolean-value") == "true")
    return shown or cell.get(f"{_OFFICE}string-value", "")
