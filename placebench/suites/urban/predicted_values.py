"""Reads a table of predicted values: a column for each indicator, or a row for each."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from placebench.errors import InputError, listing
from placebench.evaluation.guess_columns import Candidates, candidates
from placebench.evaluation.prediction_table import COMMON_ROLES, PredictionTable, has_json_keys
from placebench.evaluation.suite import Dataset, Log
from placebench.readers.files import AnyFile
from placebench.suites.urban.benchmark import task_names
from placebench.suites.urban.datasets import ids
from placebench.suites.urban.datasets.tables import URBAN_TARGETS
from placebench.suites.urban.logs import ANY_METHOD
from placebench.suites.urban.settings import UrbanSettings

_IDS = ("item_id", *ids.USUAL_COLUMNS, "region", "area", "area_code", "zone", "tile")
_INDICATORS = ("indicator", "task", "variable", "indicator_name")
_VALUE = "value"
_MOST_RIGHT = 0.9
"""A column that equals the truth more often than this is suspected of being it."""


def read_predictions(file: AnyFile, dataset: Dataset[UrbanSettings], named: Mapping[str, str]) -> Log | None:
    if not named and has_json_keys(file, "images", "response|reference"):
        return None
    targets = dataset.tables.read(URBAN_TARGETS)
    targets = targets.assign(task=task_names(targets)).set_index(["item_id", "indicator"])
    regions, indicators = (targets.index.unique(level) for level in (0, 1))
    roles = ["indicator", _VALUE, *indicators]
    # A kept table may have indicators that the dataset has since dropped.
    dropped = [role for role in named if role not in (*COMMON_ROLES, *roles)] * any(indicators.isin(named))
    table = PredictionTable(file, named, [*roles, *dropped], _IDS, partial(_regions_of, regions, file.name))
    table.notes += [f"no indicator of the dataset, so not scored: {listing(dropped)}."] if dropped else []
    of_rows = _indicator_of_rows(table, targets)

    def keys(role: str) -> pd.MultiIndex:
        own = of_rows if role == _VALUE and of_rows is not None else [role] * len(table.item_ids)
        return pd.MultiIndex.from_arrays([table.item_ids, own], names=targets.index.names)

    def is_truth(role: str, header: str) -> bool:
        try:
            return _equals(table.numbers(header).to_numpy(), targets["value"].reindex(keys(role)).to_numpy())
        except InputError:  # Its cells are named if it is chosen.
            return False

    spellings: dict[str, tuple[str, ...]] = {name: (name,) for name in indicators}
    if of_rows is not None:  # With one indicator, its name is one more word for the value.
        spellings = {_VALUE: ("", *(indicators if "indicator" not in table.columns else ()))}
    guesses = {role: header for role, header in table.columns.items() if role in (_VALUE, *indicators)}
    if _VALUE in guesses and of_rows is None and _VALUE not in indicators:
        raise table.unsure("it does not say which indicator a value is of", {indicators[0]: guesses[_VALUE]})
    guesses = guesses or _guesses(table, candidates(table.free_headers, spellings), is_truth, indicators[0])
    if _VALUE in guesses and of_rows is not None and "indicator" not in table.columns:
        table.columns.pop(_VALUE, None)  # Under its name, it still reads after an indicator is added.
        guesses = {indicators[0]: guesses[_VALUE]}
    table.columns |= guesses
    table.warn_of_truth([header for role, header in guesses.items() if is_truth(role, header)])

    values = pd.concat(table.numbers(header).set_axis(keys(role)) for role, header in guesses.items())
    values = values[values.index.isin(targets.index)]
    rows = pd.DataFrame({"status": "ok", "text": values.map(_in_digits)})
    # A region that one task lacks must keep the result incomplete, though another task has it.
    needed = targets.index[(targets["split"] == "benchmark") & targets.index.isin(rows.index.unique(1), 1)]
    absent = pd.DataFrame(
        {"status": "error", "error": "The table has no row for it."}, needed.difference(rows.index)
    )
    rows = pd.concat([rows, absent])
    rows = rows.assign(task=targets["task"].reindex(rows.index).to_numpy(), stage=ANY_METHOD)
    return table.log(rows.reset_index().drop(columns="indicator"), "direct")


def _regions_of(known: pd.Index, file_name: str, given: pd.Series) -> pd.Series:
    """An id may lack the member of a combined dataset."""
    texts = ids.restored(given.dropna(), file_name)
    short = pd.Series(known, known.to_series().str.rpartition("/")[2])
    short = short[~short.index.duplicated(keep=False)]
    found = ids.match(texts, known).fillna(ids.match(texts, short.index).map(short).astype("str"))
    return found.reindex(given.index)


def _indicator_of_rows(table: PredictionTable, targets: pd.DataFrame) -> pd.Series | None:
    """None for a table with a column for each of several indicators."""
    indicators = targets.index.get_level_values("indicator")
    if not (header := table.find("indicator", _INDICATORS)):
        return pd.Series(indicators[0], table.item_ids.index) if indicators.nunique() == 1 else None
    pairs = {*zip(targets["task"], indicators, strict=True), *zip(indicators, indicators, strict=True)}
    known = {ids.fold_name(name): indicator for name, indicator in sorted(pairs)}
    given = table.sheet.frame[header].fillna("(blank)")
    found = given.map(ids.fold_name).map(known)
    if found.isna().all():
        raise InputError(
            f"{table.path.name}: {header} holds {listing(given.unique())}; "
            f"rename them as the dataset does ({listing(indicators.unique())})."
        )
    if len(strangers := given[found.isna()].unique()):
        table.notes.append(f"no indicator of the dataset, so not scored: {listing(strangers)}.")
    table.keep(found.dropna().index)
    return found.dropna()


def _guesses(
    table: PredictionTable,
    found: Mapping[str, Candidates],
    is_truth: Callable[[str, str], bool],
    example: str,
) -> dict[str, str]:
    """Beside columns that are named as guesses, a plain one is the truth."""
    has_marks = any(own.marked for own in found.values())
    chosen, doubts = {}, []
    for role, own in found.items():
        headers, is_sure = (own.marked, True) if has_marks else own.unmarked(partial(is_truth, role))
        if len(headers) > 1:
            doubts.append(f"any of {listing(headers)} may be the predicted {role}")
        elif headers and not is_sure:
            doubts.append(f"{headers[0]} may hold the truth, not guesses")
        if headers:
            chosen[role] = headers[-1]
    if not chosen:
        doubts.append(f"none of {listing(table.sheet.frame, most=20)} is named like a predicted indicator")
    if doubts:
        raise table.unsure(doubts[0], chosen or {_VALUE if _VALUE in found else example: "NAME"})
    return chosen


def _equals(values: np.ndarray, truth: np.ndarray) -> bool:
    """Also as a table rounds them, where that is to under a hundredth of their spread."""
    is_paired = ~np.isnan(values + truth)
    values, truth = values[is_paired], truth[is_paired]
    if not len(values):
        return False
    digits = [n for n in range(7) if 10.0**-n < truth.std() / 100]
    versions = [truth, *(truth.round(n) for n in digits)]
    return any(np.isclose(values, own, rtol=1e-5, atol=0).mean() > _MOST_RIGHT for own in versions)


def _in_digits(value: float) -> str:
    return np.format_float_positional(value, trim="-") if np.isfinite(value) else ""
