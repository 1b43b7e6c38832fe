"""An indicator's table: the rows that it asks for, and one label for each group of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from placebench.errors import InputError
from placebench.readers.tables import MissingColumn, Sheet, scan_table
from placebench.suites.urban.datasets import ids, joins
from placebench.suites.urban.datasets.filters import Filter
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.settings_models import Indicator
from placebench.suites.urban.datasets.values import ValueReader

_LABEL_ROW_IDS = ("Geography", "id")
"""What the Census Bureau's second header row has under the ids."""


def _value_columns(indicator: Indicator) -> dict[str, list[str]]:
    if indicator.value:
        return {"top": [indicator.value]}
    return {"top": indicator.numerator or [], "bottom": indicator.denominator or []}


def read_rows(
    path: Path, indicator: Indicator, usual_ids: tuple[str, ...] | None, measured: LabelResult
) -> Sheet:
    """The rows that pass `where` and have an id. Without `usual_ids`, each is its own."""
    rule = Filter(indicator.where, path.name)
    columns = {f"value {name}": name for names in _value_columns(indicator).values() for name in names}
    named = [indicator.id] if isinstance(indicator.id, str) else indicator.id or []
    # GDAL calls a GeoJSON feature's numeric `id` its `fid`.
    spellings = [[name, *["fid"] * (name == "id")] for name in named] or [list(usual_ids or ())]
    parts = {f"id {n}" if n else "id": own for n, own in enumerate(spellings) if own}
    scan = scan_table(indicator.file(path), parts | columns | rule.columns, decimal=indicator.decimal)
    try:
        pieces = [piece.only(rule.passes(piece.frame)) for piece in scan]
    except MissingColumn as error:
        if named or error.spellings != parts.get("id"):
            raise
        cause, _, choices = str(error).partition("; name or rename ")
        raise InputError(f"{cause}; on the indicator, set `id` to {choices}") from None
    for doubt in rule.doubts():
        measured.warn("labels_are_plausible", doubt)
    frame = pd.concat([piece.frame for piece in pieces])
    if not parts:
        return replace(pieces[0], frame=frame.assign(id="feature " + frame.index.astype("str")))
    if len(parts) > 1:
        frame["id 0"] = frame["id"]
    for part in list(parts)[1:]:
        frame["id"] += frame[part]
    if len(nameless := frame.index[frame["id"].isna()]):
        message = f"Rows of {path.name} without an id were left out; fill the ids in."
        measured.warn("labels_are_complete", message, [f"row {row}" for row in nameless])
    frame = frame[frame["id"].notna() & ~frame["id"].isin(_LABEL_ROW_IDS)]
    if frame.empty:
        raise InputError(f"{path.name} has no rows with an id; give each row one, even in merged cells.")
    is_census = frame["id"].str.contains(ids.CENSUS_PREFIX)
    for column in columns:  # The Census Bureau's "250,000+" and "2,500-" are bounds, not signs.
        is_bound = is_census & frame[column].str.fullmatch(r"[\d,]+[+-]")
        frame[column] = frame[column].mask(is_bound, frame[column].str.replace(r"\D", "", regex=True))
    return replace(pieces[0], frame=frame.assign(id=ids.restored(frame["id"], path.name)))


def fit_ids(sheet: Sheet, known: pd.Index, measured: LabelResult) -> Sheet:
    """Without their leading zeros, district 10 and section 1 would read as district 1 and section 01."""
    parts = sheet.frame.filter(regex=r"^id \d$").sort_index(axis=1)
    if parts.empty or (padded := joins.with_lost_zeros(parts, known)) is None:
        return sheet
    pairs = parts.head(3).agg(" and ".join, axis=1) + " = " + padded.head(3)
    message = f"The id columns of {sheet.path.name} were given leading zeros, to fit; check a few."
    measured.warn("ids_match", message, list(pairs))
    return replace(sheet, frame=sheet.frame.assign(id=padded))


def combined(sheet: Sheet, group: pd.Series, indicator: Indicator, measured: LabelResult) -> pd.DataFrame:
    """One label for each group of rows, with a ratio's parts. Rows without a group are never judged."""
    sheet = sheet.only(sheet.frame.index.isin(group.index))
    rows = pd.DataFrame({"group": group, "id": ids.loose(sheet.frame["id"])})
    sides, reader = _value_columns(indicator), ValueReader(indicator, sheet.path)
    for side, names in sides.items():
        rows[side] = sum(reader.read(sheet, f"value {name}") for name in names)
    reader.report(measured, sheet.frame["id"])
    marked = reader.notes().groupby(group).first()
    if not indicator.stat:
        rows = rows.drop_duplicates()
    _check_repeats(sheet, rows, indicator, measured)

    is_known = rows[list(sides)].notna().all(axis=1)
    sums = rows[list(sides)].where(is_known).groupby(rows["group"]).sum(min_count=1)
    n, coverage = (is_known.groupby(rows["group"]).agg(how) for how in ("sum", "mean"))
    if "bottom" in sides:
        value, note = 100 * sums["top"] / sums["bottom"].replace(0, np.nan), "its denominator is zero"
    elif indicator.stat == "mean":
        value, note = sums["top"] / n, ""
    else:  # A sum of what is left would count the rest as zero.
        value, note = sums["top"].where(coverage == 1), "part of its sum is missing"
    notes = (
        marked.reindex(n.index)
        .astype("str")
        .fillna((n == 0).map({True: "no value in the table", False: note}))
    )
    return sums.assign(value=value, coverage=coverage, n_sources=n, note=notes)


def _check_repeats(sheet: Sheet, rows: pd.DataFrame, indicator: Indicator, measured: LabelResult) -> None:
    """Rows with one id may be parts to combine, but also other years, or areas of two levels."""
    repeats = rows[rows.duplicated(["group", "id"], keep=False)]
    if repeats.empty:
        return
    names = sheet.frame.loc[repeats.index, "id"]
    respelled = names[names != names.groupby(repeats["id"]).transform("first")]
    if not indicator.stat:
        row = repeats.duplicated(["group", "id"]).idxmax()
        remedy = "pick its rows with `where`, or set `stat` to combine them"
        if row in respelled.index:
            first = names[repeats["id"] == repeats.at[row, "id"]].iloc[0]
            remedy = f"it was taken for {first}, so if those are two areas, keep one level with `where`"
        raise sheet.error(row, f"{names[row]} comes again with another value; {remedy}.")
    # With other boundaries, `stat` is needed anyway, and so says nothing of repeats.
    doubtful = names if indicator.crosswalk or indicator.overlap else respelled
    if len(doubtful):
        message = (
            f"Several rows of {sheet.path.name} were combined for each of these ids; if they are other "
            "years, totals or another level of areas, pick the right ones with `where`."
        )
        measured.warn("labels_are_plausible", message, list(doubtful.unique()))
