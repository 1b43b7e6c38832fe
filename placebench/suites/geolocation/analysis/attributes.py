"""A manifest's other columns, such as the weather, which items hold as JSON."""

from collections.abc import Sequence

import orjson
import pandas as pd

MAX_LABELS = 30
_PIECE = 20_000


def columns(attributes: pd.Series, names: Sequence[str]) -> pd.DataFrame:
    """The named attributes as columns of text."""
    if not len(names) or attributes.empty:
        return pd.DataFrame(index=attributes.index, columns=list(names), dtype="str")
    pieces = (attributes.iloc[at : at + _PIECE] for at in range(0, len(attributes), _PIECE))
    return pd.concat(_parsed(piece, names) for piece in pieces)


def preview(attributes: pd.Series) -> pd.DataFrame:
    """Every attribute, for rows spread over the dataset: enough to choose those worth reading in full."""
    return _parsed(attributes.iloc[:: len(attributes) // _PIECE + 1], None)


def distribution(attributes: pd.Series) -> pd.DataFrame:
    """Counts for each attribute that sorts photos into a few kinds."""
    rows = [
        (name, label, count)
        for name, values in columns(attributes, _categorical(preview(attributes))).items()
        if values.nunique() <= MAX_LABELS
        for label, count in values.value_counts().items()
    ]
    return pd.DataFrame(rows, columns=["attribute", "label", "n"])


def _categorical(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if frame[name].nunique() <= min(MAX_LABELS, frame[name].count() / 2)]


def _parsed(attributes: pd.Series, names: Sequence[str] | None) -> pd.DataFrame:
    rows = [orjson.loads(text) for text in attributes.fillna("{}").tolist()]
    return pd.DataFrame(rows, attributes.index, names, dtype="str")
