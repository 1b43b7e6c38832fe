"""A model's description of each scene, as the categories that the diagnostics use."""

import pandas as pd

LEVELS = {
    "environment": ("outdoor", "indoor"),
    "scene_type": ("street", "scenery", "building"),
    "setting": ("urban", "suburban", "rural", "natural"),
    "landmark": ("no", "yes"),
}
"""The first level of each field is its reference."""
OTHER = "mixed"
COLUMNS = ("environment", "scene_type", "setting", "has_landmark")


def scenes(predictions: pd.DataFrame) -> pd.DataFrame:
    """One column a field, with no gaps."""
    frame = pd.DataFrame(index=predictions.index)
    for field in COLUMNS[:-1]:
        codes, written = predictions[field].factorize(use_na_sentinel=False)
        words = written.str.strip().str.lower()
        frame[field] = words.where(words.isin(LEVELS[field]), OTHER).take(codes)
    frame["landmark"] = pd.Index(LEVELS["landmark"]).take(
        predictions["has_landmark"].to_numpy(int, na_value=0)
    )
    return frame


def is_described(predictions: pd.DataFrame) -> pd.Series:
    return predictions[list(COLUMNS[:-1])].notna().any(axis=1)


def counts(frame: pd.DataFrame) -> pd.DataFrame:
    """How many rows have each level."""
    rows = [
        (field, *counted) for field in frame for counted in frame[field].value_counts().sort_index().items()
    ]
    return pd.DataFrame(rows, columns=["field", "level", "n"])


def one_hot(frame: pd.DataFrame, terms: list[tuple[str, str]]) -> pd.DataFrame:
    return pd.DataFrame(
        {(field, level): frame[field] == level for field, level in terms}, frame.index, dtype=float
    )
