"""Reads a user's own embeddings, one row a region."""

import re

import numpy as np
import pandas as pd

from placebench.errors import InputError
from placebench.readers.tables import Sheet, read_table
from placebench.suites.urban.baseline_settings import EmbeddingsParams

_USUAL_IDS = ("region_id", "item_id", "id")
_ID = " id"  # No header starts with a space.
_DIMENSION = re.compile(r"\D*\d+")


def embedded_regions(params: EmbeddingsParams, item_ids: pd.Index) -> pd.Series:
    """The region that each row of the table is about; rows about none are left out."""
    return _regions(read_table(params.file(params.path), {_ID: params.id or _USUAL_IDS}), item_ids)


def read_embeddings(params: EmbeddingsParams, item_ids: pd.Index) -> pd.DataFrame:
    """A row for each region; NaN where the table has none."""
    sheet = read_table(params.file(params.path), {_ID: params.id or _USUAL_IDS}, keep_rest=True)
    regions = _regions(sheet, item_ids)
    sheet = sheet.only(sheet.frame.index.to_series().isin(regions.index))
    return _vectors(sheet).set_axis(regions[sheet.frame.index]).reindex(item_ids)


def _regions(sheet: Sheet, item_ids: pd.Index) -> pd.Series:
    """An id may lack the leading zeros that spreadsheets drop, or the member of a combined dataset."""
    given, known = sheet.frame[_ID].dropna(), item_ids.to_series()
    short = _shortened(known.str.rpartition("/")[2])
    by_short = pd.Series(item_ids, short)[~short.duplicated(keep=False).to_numpy()]
    regions = given.where(given.isin(item_ids), _shortened(given).map(by_short)).dropna()
    for row, region in regions[regions.duplicated()].items():
        raise sheet.error(row, f"region {region} is given twice; keep one embedding for each region.")
    return regions


def _shortened(ids: pd.Series) -> pd.Series:
    return ids.str.replace(r"^0*(\d+)(?:\.0)?$", r"\1", regex=True)


def _vectors(sheet: Sheet) -> pd.DataFrame:
    """Only lists or numbered columns count, since a label kept beside them would give the answer away."""
    frame = sheet.frame.drop(columns=_ID)
    if numbered := [name for name in frame if _DIMENSION.fullmatch(name)]:
        stems = pd.Series(numbered).str.rstrip("0123456789")
        names = pd.Series(numbered)[stems == stems.mode()[0]]
        if len(names) > 1:
            return pd.concat(
                [sheet.numbers(name, is_small=True) for name in names], axis=1, ignore_index=True
            )
    lists = [name for name in frame if frame[name].str.startswith("[").any()]
    if len(lists) != 1:
        raise InputError(
            f"{sheet.path.name} shows no one embedding; give it numbered columns, such as e0 and e1, "
            "or one column of lists."
        )
    rows = {row: _parse_list(sheet, row, text) for row, text in frame[lists[0]].dropna().items()}
    width = len(next(iter(rows.values())))
    for row in (row for row, vector in rows.items() if len(vector) != width):
        raise sheet.error(
            row, f"it has {len(rows[row])} numbers, and the first has {width}; make them agree."
        )
    return pd.DataFrame(np.array(list(rows.values())), list(rows)).reindex(frame.index)


def _parse_list(sheet: Sheet, row: object, text: str) -> np.ndarray:
    try:
        vector = np.array(text.strip("[]").replace(",", " ").split(), float)
    except ValueError:
        vector = np.array([])
    if not len(vector) or np.isinf(vector).any():
        raise sheet.error(row, f"'{text[:40]}' is not a list of numbers; save it whole, as [0.1, 0.2].")
    return vector
