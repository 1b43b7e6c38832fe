"""An indicator's columns as numbers, with what their marks and flags had to say."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from placebench.errors import InputError, listing
from placebench.readers.tables import Sheet
from placebench.readers.tables.marks import CENSUS_SENTINELS, find_fillers, read_figures
from placebench.readers.tables.numerals import AMBIGUOUS, marks_shown
from placebench.suites.urban.datasets.label_result import LabelResult
from placebench.suites.urban.datasets.settings_models import Indicator

SENTINEL_NOTE, MARK_NOTE = "a Census sentinel", "marked as having no figure"


class ValueReader:
    """Reads any number of columns and pieces of one file, and warns of each thing once."""

    def __init__(self, indicator: Indicator, path: Path) -> None:
        self.indicator, self.name = indicator, path.name
        self._marks: list[pd.Series] = [pd.Series(dtype="str")]
        self._flags: list[pd.Series] = [pd.Series(dtype="str")]
        self._doubts: dict[str, None] = {}

    def read(self, sheet: Sheet, column: str) -> pd.Series:
        own = self.indicator
        figures = read_figures(sheet, column, own.missing, own.zero, own.brackets)
        is_nodata = figures.values == own.nodata
        values = figures.values.mask(is_nodata)
        self._marks += [figures.marks, sheet.frame.loc[is_nodata, column]]
        self._flags.append(figures.flags)
        likely, possible = find_fillers(values)
        if doubt := filler_doubt(likely, possible, own, self.name):
            self._doubts[doubt] = None
        if not sheet.decimal:
            self._check_thousands(sheet, column, figures.texts[values.notna()], values)
        return values

    def notes(self) -> pd.Series:
        """Why each marked row has no value."""
        marks = pd.concat(self._marks)
        marks = marks[~marks.index.duplicated()]
        is_sentinel = pd.to_numeric(marks, errors="coerce").isin(CENSUS_SENTINELS)
        return is_sentinel.map({True: SENTINEL_NOTE, False: MARK_NOTE})

    def report(self, measured: LabelResult, ids: pd.Series | None = None) -> None:
        """`ids` name the rows in place of their numbers."""

        def named(rows: pd.Index) -> list[str]:
            return [f"row {row}" for row in rows] if ids is None else list(ids[rows])

        marks, flags, notes = pd.concat(self._marks), pd.concat(self._flags), self.notes()
        for note, rows in notes.groupby(notes).groups.items():
            what = note if note == SENTINEL_NOTE else f"a mark for no figure ({_commonest(marks[rows])})"
            message = f"{len(rows):,} rows of {self.name} hold {what} and count as missing."
            measured.warn("labels_are_complete", message, named(rows))
        if len(rows := flags.index.unique()):
            message = (
                f"{len(rows):,} rows of {self.name} have a flag ({_commonest(flags)}) beside their figure, "
                "which was used as it stands."
            )
            measured.warn("labels_are_plausible", message, named(rows))
        for doubt in self._doubts:
            measured.warn("labels_are_plausible", doubt)

    def _check_thousands(self, sheet: Sheet, column: str, texts: pd.Series, values: pd.Series) -> None:
        """Where no figure shows which it is, a point before three digits was read as a decimal one."""
        is_dotted = texts.str.fullmatch(AMBIGUOUS) & texts.str.contains(".", regex=False)
        dotted, others = values[texts.index[is_dotted]], values[texts.index[~is_dotted]]
        if sheet.dotted.get(column) == "number":
            return
        if dotted.empty or dotted.abs().max() >= 1000 or "." in marks_shown(texts[~is_dotted].unique()):
            return
        doubt = (
            f"'{texts[dotted.index[0]]}' in column {sheet.headers[column]} may have a point between "
            "thousands; on the indicator, set `decimal` to ',' if so, or else to '.'."
        )
        sizes = others.abs()
        # In text, a thousand with no mark shows that the file writes none.
        may_group = sizes.max() < 1000 or not sheet.separator
        is_tabbed = sheet.separator in ("\t", "|")
        if (may_group and sizes.median() > 10 * dotted.abs().median()) or (
            is_tabbed and not sheet.shown_marks
        ):
            raise sheet.error(dotted.index[0], doubt)
        # Another column's decimal point proves little here, and real numbers end in no zero.
        is_doubtful = (
            sheet.separator == ";"
            or column in sheet.dotted
            or (not sheet.separator and texts[dotted.index].str.endswith("0").any())
        )
        if is_doubtful and not self.indicator.value:  # A ratio's parts are mostly counts.
            raise sheet.error(dotted.index[0], doubt)
        if is_doubtful or is_tabbed:
            self._doubts[f"{self.name}: {doubt}"] = None


def filler_doubt(
    likely: Collection[float], possible: Collection[float], indicator: Indicator, file_name: str
) -> str | None:
    """One filler in a mean would ruin it. A user who sets `nodata` has looked, and is only warned."""
    if not (numbers := [f"{number:.10g}" for number in likely or possible]):
        return None
    listed = f"`missing: [{', '.join(numbers)}]`"
    if not likely or indicator.nodata is not None:
        return (
            f"{file_name} holds {listing(numbers)}; if that means 'unknown', set {listed} on the indicator."
        )
    alone = f"`nodata: {numbers[0]}` or " * (len(numbers) == 1)
    raise InputError(
        f"{file_name} holds {listing(numbers)}, which usually means 'unknown'; on the indicator, set {alone}"
        f"{listed}, or, if that value is real, set `nodata` to one that never occurs."
    )


def _commonest(texts: pd.Series) -> str:
    return listing((f"'{text}'" for text in texts.value_counts().index), most=5)
