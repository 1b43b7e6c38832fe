"""The `where` setting: which rows of a file count."""

from collections.abc import Mapping

import pandas as pd

from placebench.errors import InputError, suggest
from placebench.suites.urban.datasets.ids import loose
from placebench.suites.urban.datasets.settings_models import Condition

_MOST_REMEMBERED = 1000


class Filter:
    """Tests a file piece by piece, and remembers enough to explain a value that no row has."""

    def __init__(self, where: Mapping[str, Condition], file_name: str) -> None:
        self.where, self.file_name = where, file_name
        self.columns = {f"where {name}": name for name in where}
        """Our name for each column that it tests, with the file's."""
        self._seen: dict[str, set[str]] = {name: set() for name in where}
        self._unmet = {(name, value) for name, test in where.items() for value in test.one_of or ()}
        self._codes: dict[tuple[str, str], set[str]] = {}
        """For a column and a number, its spellings that passed."""
        self._kept = 0

    def passes(self, rows: pd.DataFrame) -> pd.Series:
        kept = pd.Series(True, rows.index)
        for ours, name in self.columns.items():
            test, cells = self.where[name], rows[ours].fillna("")
            texts = pd.Series(cells.unique(), dtype="str")
            keys = _keys(texts)
            is_wanted = ~keys.isin(_keys(test.none_of))
            if test.one_of:
                is_wanted &= keys.isin(wanted := _keys(test.one_of))
                self._unmet -= {(name, test.one_of[n]) for n in wanted.index[wanted.isin(keys)]}
            if test.contains:
                is_wanted &= texts.str.contains(test.contains, case=False, regex=False)
            for text in texts[is_wanted & texts.str.fullmatch(r"\d+")] if test.one_of else ():
                self._codes.setdefault((name, text.lstrip("0")), set()).add(text)
            if len(self._seen[name]) < _MOST_REMEMBERED:
                self._seen[name].update(texts.head(_MOST_REMEMBERED))
            kept &= cells.isin(texts[is_wanted])
        self._kept += int(kept.sum())
        return kept

    def doubts(self) -> list[str]:
        """Once all is read: a sentence for each value that no row has. Raises if no row passed."""
        doubts = [
            f"No row of {self.file_name} has '{value}' under {name}; {self._remedy(name, value)}"
            for name, value in sorted(self._unmet)
        ]
        if self.where and not self._kept:
            raise InputError(
                doubts[0] if doubts else f"No row of {self.file_name} passes `where`; loosen it."
            )
        for (name, _), codes in self._codes.items():
            if len(codes) > 1:
                short, *_, long = sorted(codes, key=len)
                doubts.append(
                    f"`where` took both {short} and {long} under {name} in {self.file_name}; if they differ, "
                    f'test another column, or use `{{contains: "{long}"}}`.'
                )
        return doubts

    def _remedy(self, name: str, value: str) -> str:
        seen = {text[:60].lower() for text in self._seen[name] if text}
        return suggest(value, seen) if seen else "that column is empty, so check the file and `where`."


def _keys(values: pd.Series | list[str] | None) -> pd.Series:
    texts = pd.Series([] if values is None else values, dtype="str")
    return loose(texts.str.replace(r"\s+", " ", regex=True).str.rstrip(". "))
