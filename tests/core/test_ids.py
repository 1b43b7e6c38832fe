"""Finding rows by id gives what pandas does."""

import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st

from placebench.evaluation.ids import with_items

IDS = st.sampled_from(["1", "01", "a", "A", "é", ""])


@given(st.lists(IDS), st.lists(IDS, unique=True))
@example(["1", "a"], ["1", "a"])
@example(["a", "1"], ["1", "a"])
def test_rows_gain_their_items_columns_as_in_an_inner_join(ids, known):
    rows = pd.DataFrame({"item_id": pd.Series(ids, dtype=str), "n": range(len(ids))})[::-1]
    items = pd.DataFrame({"place": range(len(known))}, pd.Index(known, dtype=str))
    expected = [(at, own, known.index(own)) for at, own in rows["item_id"].items() if own in known]
    assert list(with_items(rows, items)[["item_id", "place"]].itertuples(name=None)) == expected
