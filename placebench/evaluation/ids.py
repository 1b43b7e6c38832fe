"""Finds rows by id. pandas would first make a Python object of each id, which takes most of a join's time."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def positions_of(ids: pd.Series, among: pd.Series | pd.Index) -> NDArray[np.intp]:
    """Where each id stands among these distinct ones, or -1."""
    wanted, known = (pa.chunked_array(pa.array(own, pa.large_string())) for own in (ids, among))
    if wanted.equals(known):  # As in most complete results.
        return np.arange(len(known))
    return pc.index_in(wanted, known).fill_null(-1).to_numpy().astype(np.intp)


def with_items(rows: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `item_id` is in the index of `items`, with its columns."""
    positions = positions_of(rows["item_id"], items.index)
    known = rows[positions >= 0]
    own = items.reset_index(drop=True).take(positions[positions >= 0])
    return pd.concat([known, own.set_axis(known.index)], axis=1)
