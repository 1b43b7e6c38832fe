"""Reads a table of predicted places. Each row becomes a reply, and is scored as a model's would be."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from placebench.errors import InputError, listing
from placebench.evaluation.guess_columns import candidates
from placebench.evaluation.prediction_table import PredictionTable, has_json_keys
from placebench.evaluation.suite import Dataset, Log
from placebench.geo import gazetteer
from placebench.readers.files import AnyFile
from placebench.readers.tables.numerals import undress
from placebench.suites.geolocation.coordinates import read_degrees
from placebench.suites.geolocation.logs import ids_by_name, item_of
from placebench.suites.geolocation.tables import ITEMS

_IDS = (
    *("item_id", "image_id", "img_id", "photo_id", "id", "uuid", "file", "filename", "image_file", "path"),
    *("file_path", "image_path", "img_path", "image", "img", "photo", "image_name", "name"),
)
_AXES = ("lat", "lon")
_ROLES = {
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude", "lng", "long"),
    "city": ("city", "town"),
    "state": ("state", "province", "region", "admin1"),
    "country": ("country", "iso2"),
    "answer": ("", "location", "place", "coordinates", "coords", "lat_lon", "lat_lng", "lat_long"),
}
_ROUNDING_DEGREES = 0.0006
_MOST_RIGHT = 0.9
"""A column that agrees with the truth more often than this is suspected of being it."""


def read_predictions(file: AnyFile, dataset: Dataset[Any], named: Mapping[str, str]) -> Log | None:
    if not named and has_json_keys(file, "image_file", "raw_response|location_info|usage_info"):
        return None
    items = dataset.tables.read(ITEMS, ["item_id", *_AXES, "city", "state", "country_code"]).set_index(
        "item_id"
    )
    table = PredictionTable(file, named, _ROLES, _IDS, partial(_items_of, ids_by_name(dataset), items.index))
    is_truth = partial(_is_truth, table, items.loc[table.item_ids].set_axis(table.item_ids.index))
    if table.columns.keys().isdisjoint(_ROLES):
        table.columns |= _guesses(table, is_truth)
    guesses = {role: header for role, header in table.columns.items() if role in _ROLES}
    if len(guesses.keys() & _AXES) == 1:
        raise table.unsure("it has only one coordinate", dict.fromkeys(_AXES, "NAME") | guesses)
    if "answer" in guesses and len(guesses) > 1:
        raise table.unsure("`answer` is a whole reply, and goes alone", {"answer": guesses["answer"]})
    if all(is_truth(role, header) for role, header in guesses.items()):
        table.warn_of_truth(list(guesses.values()))
    texts = _replies(table, guesses)
    answers = pd.DataFrame({"item_id": table.item_ids, "text": texts}).dropna(subset="text")
    return table.log(answers.assign(task="all", stage="answer", status="ok"))


def _items_of(ids: dict[str, str], known: pd.Index, given: pd.Series) -> pd.Series:
    """By id or file. A spreadsheet may have dropped an id's leading zeros, and a data frame added `.0`."""
    found = given.map(lambda text: item_of(text, ids), na_action="ignore").astype("str")
    found = found.mask(given.str.fullmatch(r"-?\d+\.\d*[1-9]\d*") & (found != given))
    short = _shortened(known.to_series())
    by_short = pd.Series(known, short)[~short.duplicated(keep=False).to_numpy()]
    return found.where(found.isin(known), _shortened(given).map(by_short)).astype("str")


def _shortened(ids: pd.Series) -> pd.Series:
    return ids.str.replace(r"^0*(\d+)(?:\.0)?$", r"\1", regex=True).str.lower()


def _guesses(table: PredictionTable, is_truth: "partial[bool]") -> dict[str, str]:
    """Beside columns that are named as guesses, a plain `country` is the truth."""
    found = candidates((header for header in table.free_headers if table.texts(header).count()), _ROLES)
    whole = found.pop("answer").marked
    options = {role: own.marked for role, own in found.items() if own.marked}
    doubt = None
    if not options:
        unmarked = {role: own.unmarked(partial(is_truth, role)) for role, own in found.items()}
        options = {role: headers for role, (headers, _) in unmarked.items() if headers}
        # A good model may get every country right, so one wrong name speaks for all of them.
        groups = ([role for role in options if (role in _AXES) == is_axis] for is_axis in (True, False))
        doubtful = [role for roles in groups if not any(unmarked[r][1] for r in roles) for role in roles]
        if whole and len(doubtful) == len(options):
            options = {"answer": whole}
        elif doubtful:
            doubt = (
                f"{listing(h for role in doubtful for h in options[role])} may hold the truth, not guesses"
            )
    for role, headers in options.items():
        if len(headers) > 1:
            doubt = f"any of {listing(headers)} may be the predicted {role}"
            break
    if not options:
        doubt = f"none of {listing(table.sheet.frame, most=20)} is named like a predicted place"
    chosen = {role: headers[-1] for role, headers in options.items()}
    if doubt:
        raise table.unsure(doubt, chosen or dict.fromkeys(_AXES, "NAME"))
    return chosen


def _is_truth(table: PredictionTable, truth: pd.DataFrame, role: str, header: str) -> bool:
    texts = table.texts(header).dropna()
    if role == "answer":
        return False
    if role in _AXES:
        known = truth[role][texts.index].dropna()
        degrees = _degrees(texts[known.index], role)
        is_rounded = (degrees == known.round(1)) | (degrees == known.round(2))
        is_same = is_rounded | ((degrees - known).abs() <= _ROUNDING_DEGREES)
    elif role == "country":
        known = truth["country_code"][texts.index].dropna()
        codes = {name: getattr(gazetteer.find_country(name), "code", "") for name in texts.unique()}
        is_same = texts[known.index].map(codes) == known
    else:
        known = truth[role][texts.index].dropna()
        is_same = texts[known.index].str.casefold() == known.str.casefold()
    return bool(is_same.sum() > _MOST_RIGHT * len(known))


def _degrees(texts: pd.Series, role: Any) -> pd.Series:
    """A spreadsheet may write a minus as brackets, or after the number."""
    plain = (undress(text) if re.fullmatch(r"\([\d.,]+\)|[\d.,]+ ?-", text) else text for text in texts)
    return pd.Series([read_degrees(text, role) for text in plain], texts.index, float)


def _replies(table: PredictionTable, guesses: Mapping[str, str]) -> pd.Series:
    """Missing for a row that cannot be read."""
    cells = pd.DataFrame({role: table.texts(header) for role, header in guesses.items()})
    if "answer" in cells:
        return cells["answer"].fillna("").map(_labelled)
    is_faulty = pd.Series(False, cells.index)
    for axis in cells.columns.intersection(_AXES):
        degrees = _degrees(cells[axis].dropna(), axis)
        for row in degrees.index[degrees.isna()]:
            table.unread.append(
                f"{table.path.name}, row {row}: '{cells[axis][row][:40]}' in {guesses[axis]} is no possible "
                f"{_ROLES[axis][1]}; check that the coordinates are in degrees, and not swapped."
            )
            is_faulty[row] = True
        cells[axis] = degrees
    if is_faulty.all():
        raise InputError(table.unread[-1])
    rows = ({role: cell for role, cell in row.items() if pd.notna(cell)} for row in cells.to_dict("records"))
    texts = [json.dumps(row, ensure_ascii=False) if row else "" for row in rows]
    return pd.Series(texts, cells.index).mask(is_faulty)


def _labelled(text: str) -> str:
    """Two bare numbers in a reply need not be coordinates, but here they are."""
    return f"Coordinates: {text}" if re.fullmatch(r"[-+\d.,;()\[\] ]+", text) else text
