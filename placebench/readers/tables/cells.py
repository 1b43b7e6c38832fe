"""Typed values as the text that a CSV of them would hold."""

import datetime as dt
import json
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

Row = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""

BLANKS = " \t\n\r\xa0\ufeff\u200b\u202f\u3000\x1a\0"


class Number(str):
    """A workbook's real number, as against one that it keeps as text."""


def as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        case dt.datetime() if value.time() == dt.time():
            return value.date().isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def as_shown(value: Any, number_format: str | None) -> str:
    """A spreadsheet's percentages and padded ids read as they are shown."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        style = re.sub(r'"[^"]*"|\\.|_.', "", number_format or "")
        if "%" in style:
            return Number(f"{Decimal(repr(value)).scaleb(2):f}%")
        if re.fullmatch("00+", style) and value == int(value):
            return f"{int(value):0{len(style)}d}"
        return Number(as_text(value))
    return as_text(value)


def column_as_text(column: pa.Array) -> pa.Array:
    """As `as_text`, with no Python loop over the usual types."""
    if pa.types.is_dictionary(column.type):
        return column_as_text(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_floating(column.type):
        return _floats_as_text(column)
    if column.type in (pa.string(), pa.large_string(), pa.date32()) or pa.types.is_integer(column.type):
        return column.cast(pa.string()).fill_null("")
    if pa.types.is_temporal(column.type) or pa.types.is_boolean(column.type):
        distinct = column.dictionary_encode(null_encoding="encode")
        return _one_by_one(distinct.dictionary).take(distinct.indices)
    return _one_by_one(column)


def _one_by_one(column: pa.Array) -> pa.Array:
    return pa.array(map(as_text, column.to_pylist()), pa.string())


def _floats_as_text(column: pa.Array) -> pa.Array:
    if column.type != pa.float64():  # Widening would turn 48.85 into 48.849998.
        column = column.cast(pa.string()).cast(pa.float64())
    column = pc.if_else(pc.is_nan(column), None, column)
    size = pc.abs(column)
    is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(size, float(2**53)))
    wholes = pc.if_else(is_whole, column, None).cast(pa.int64()).cast(pa.string())
    texts = pc.coalesce(wholes, pc.if_else(is_whole, None, column).cast(pa.string()), "")
    # Arrow and Python start to use an exponent at different sizes.
    is_far = pc.and_not(pc.or_(pc.less(size, 1e-4), pc.greater(size, 1e9)), is_whole).fill_null(False)
    return pc.replace_with_mask(texts, is_far, _one_by_one(column.filter(is_far)))
