"""Coordinates as people write them: signed or lettered, decimal or in minutes and seconds."""

import math
import re
from itertools import pairwise
from typing import Literal

Axis = Literal["lat", "lon"]
Point = tuple[float, float]

_LIMITS = {"lat": 90, "lon": 180}
_LETTERS = {"lat": "NS", "lon": "EW"}
_SYMBOLS = str.maketrans("−–—‐‑º˚′’‘″”“\xa0，", "-----°°'''\"\"\" ,")
_WORD = re.compile(r"\b(?:(north|south|east|west)|deg(?:rees?)?)\b|\^\{?\\circ\}?", re.I)
_ASIDE = re.compile(r" ?\(([NSEW])\)")
# O is west in Spanish and French, and east in German.
_FOREIGN_LETTER = re.compile(r"[\d°'\"] ?(?:O|(?i:oeste?|ouest|ovest|ost|su[rdl]|süd))\b")
_CUE = re.compile(r"(?:^|[(\[:=]|\b(?:at|near|around|approx\w*|coord\w*|is|are))\W{0,3}$", re.I)
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d{1,3}),(\d+)(?![.,]?\d)")

_PART = r"\d{1,2}(?:\.\d+)?"
_SIZE = rf"""(?P<sign>[-+]?)(?P<degrees>\d{{1,3}}(?:\.\d+)?|\.\d+)(?!\.?\d)
    (?:\ ?°(?:\ ?(?P<minutes>{_PART})\ ?'(?:\ ?(?P<seconds>{_PART})\ ?(?:"|'')?)?)?)?"""
_LETTER_FIRST = re.compile(rf"\b(?P<letter>[NSEW])\ ?{_SIZE}", re.X)
_LETTER_LAST = re.compile(rf"(?<![\w.]){_SIZE}(?:\ ?(?P<letter>[NSEW])(?![A-Za-z]))?", re.X)
_BETWEEN = re.compile(
    r"(?: lat(?:itude)?(?=,| and))?"
    r"[\s,;/|]{0,6}(?:and )?(?:\W{0,3}(?P<label>lon\w{0,6}|lng|lat\w{0,5})\W{0,6})?",
    re.I,
)
_LABEL_BEFORE = re.compile(r"\b(lon\w{0,6}|lng)\W{0,6}$", re.I)
_RANGE = re.compile(r"\d\s*°?\s*[NSEW]?\s*(?:-|to|and|or)\s*-?\d")
_UNIT = re.compile(r"\s?(?:%|km\b|kilomet|m\b|met[er]|mile|f(?:ee)?t\b)")


def read_degrees(value: object, axis: Axis) -> float | None:
    """One coordinate. A range, or a value that cannot lie on the axis, is none."""
    if not isinstance(value, (float, str, int)) or isinstance(value, bool):
        return None
    try:
        degrees = float(value)
    except OverflowError:
        return None
    except ValueError:
        text = _DECIMAL_COMMA.sub(r"\1.\2", _tidy(str(value)[:200])).partition("(")[0]
        found = _find_all(text)
        is_doubtful = _RANGE.search(text) or _FOREIGN_LETTER.search(text)
        if is_doubtful or len(found) != 1 or (found[0]["letter"] or "") not in _LETTERS[axis]:
            return None
        degrees = _value(found[0])
    return degrees if abs(degrees) <= _LIMITS[axis] else None


def to_point(lat: object, lon: object) -> Point | None:
    """Two zeros are how models say that they do not know."""
    north, east = read_degrees(lat, "lat"), read_degrees(lon, "lon")
    return None if north is None or east is None or not (north or east) else (north, east)


def find_point(text: str, *, is_labelled: bool = False) -> Point | None:
    """The last pair in a text. Unless it is labelled as coordinates, a pair must look like them."""
    text = _tidy(text)
    if len(_DECIMAL_COMMA.findall(text)) == 2:
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)
    found = _find_all(text)
    for first, second in reversed(list(pairwise(found))):
        between = _BETWEEN.fullmatch(text, first.end(), second.start())
        if not between or _UNIT.match(text, second.end()):
            continue
        # Prices have two decimals too.
        decimals = 2 if _CUE.search(text[max(0, first.start() - 30) : first.start()]) else 3
        if not (
            is_labelled or between["label"] or all(_is_precise(one, decimals) for one in (first, second))
        ):
            continue
        if _FOREIGN_LETTER.search(text, first.start(), second.end() + 7):
            return None
        if (first["letter"] or "N") in "EW" or _LABEL_BEFORE.search(
            text[max(0, first.start() - 20) : first.start()]
        ):
            first, second = second, first
        if (first["letter"] or "N") in "NS" and (second["letter"] or "E") in "EW":
            return to_point(_value(first), _value(second))
    return None


def _tidy(text: str) -> str:
    text = _WORD.sub(lambda word: word[1][0].upper() if word[1] else "°", text.translate(_SYMBOLS))
    return _ASIDE.sub(r" \1", text)


def _find_all(text: str) -> list[re.Match[str]]:
    """In "N 48.8 E 2.3" each letter leads its number; in "48.8 N 2.3 E" it follows."""
    last, first = list(_LETTER_LAST.finditer(text)), list(_LETTER_FIRST.finditer(text))
    return first if len(first) > sum(bool(found["letter"]) for found in last) else last


def _is_precise(found: re.Match[str], decimals: int) -> bool:
    return bool(found["letter"]) or len(found["degrees"].partition(".")[2]) >= decimals


def _value(found: re.Match[str]) -> float:
    minutes, seconds = float(found["minutes"] or 0), float(found["seconds"] or 0)
    size = (
        float(found["degrees"]) + minutes / 60 + seconds / 3600 if max(minutes, seconds) <= 60 else math.nan
    )
    return -size if found["sign"] == "-" or found["letter"] in ("S", "W") else size
