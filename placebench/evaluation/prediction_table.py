"""A table of predictions, in any suite: which item each row is about, and which columns are guesses."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from placebench.errors import ConfigError, InputError, listing, suggest
from placebench.evaluation.suite import Log
from placebench.journal.messages import RECEIVED
from placebench.readers.files import AnyFile, DataFile
from placebench.readers.tables import MissingColumn, Sheet, read_table
from placebench.readers.tables.numerals import MISSING

REQUEST = ["item_id", "task", "stage", "part"]

_ABOUT_ROWS = {
    "model": ("model", "model_name", "model_id", "model_used"),
    "repeat": ("repeat", "run", "epoch", "trial", "seed"),
    "rank": ("rank", "top_k", "k"),
}
COMMON_ROLES = ("id", *_ABOUT_ROWS)
_SUMMARY = r"(?i)(?:grand )?totals?:?|sum|mean|average|median|overall|all"
_NO_ANSWER = {*MISSING, "unknown", "?"}
_HEAD_BYTES = 1_000_000


def with_repeats(answers: pd.DataFrame) -> pd.DataFrame:
    """Numbers each request's answers in order. Of errors, the last stays if no try succeeded."""
    keys = answers.filter(REQUEST).columns.tolist()
    is_received = answers["status"].isin(RECEIVED)
    is_answered = is_received.groupby([answers[key] for key in keys], dropna=False).transform("any")
    kept = answers[is_received | (~is_answered & ~answers.duplicated(keys, keep="last"))]
    return kept.assign(repeat=kept.groupby(keys, dropna=False).cumcount())


def has_json_keys(table: AnyFile, *patterns: str) -> bool:
    """Whether the file's start has a key for each pattern, in any encoding."""
    with DataFile.of(table).path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").decode("latin-1")
    return all(re.search(rf'(?<!")"(?:{pattern})"\s*:', head) for pattern in patterns)


class PredictionTable:
    """`sheet` has the rows about known items, under the file's own headers, and `item_ids` their items."""

    def __init__(
        self,
        file: AnyFile,
        named: Mapping[str, str],
        roles: Iterable[str],
        usual_ids: Sequence[str],
        items_of: Callable[[pd.Series], pd.Series],
    ) -> None:
        self.sheet = _read(file, [named["id"]] if "id" in named else usual_ids)
        self.path = path = self.sheet.path
        self.notes: list[str] = []
        self.unread: list[str] = []
        self.columns: dict[str, str] = {}
        """The header for each role, so far."""
        known = [*COMMON_ROLES, *roles]
        for role, header in named.items():
            if role not in known:
                raise ConfigError(f"--column cannot name '{role}'; {suggest(role, known)}")
            if not self.find(role, [header]):
                raise ConfigError(
                    f"{path.name} has no column '{header}'; {suggest(header, self.sheet.frame)}"
                )
        self.item_ids = self._item_ids(usual_ids, items_of)
        for role, usual in _ABOUT_ROWS.items():
            self.find(role, usual)
        self._keep_known_rows()
        self._keep_best_ranks()
        if runs := self.columns.get("repeat"):
            self.keep(self.sheet.frame[runs].str.zfill(20).sort_values(kind="stable").index)

    @property
    def free_headers(self) -> list[str]:
        return [header for header in self.sheet.frame if header not in self.columns.values()]

    def find(self, role: str, spellings: Sequence[str]) -> str | None:
        """The role's header: as named before, else the first of these that the table has."""
        if role not in self.columns and (headers := _spelled(self.free_headers, spellings)):
            self.columns[role] = headers[0]
        return self.columns.get(role)

    def keep(self, rows: pd.Index) -> None:
        self.sheet, self.item_ids = replace(self.sheet, frame=self.sheet.frame.loc[rows]), self.item_ids[rows]

    def texts(self, header: str) -> pd.Series:
        """Missing where the model gave no answer."""
        cells = self.sheet.frame[header]
        return cells.mask(cells.str.lower().isin(_NO_ANSWER))

    def numbers(self, header: str) -> pd.Series:
        sheet = self.sheet.only(self.texts(header).notna())
        return sheet.numbers(header).reindex(self.item_ids.index)

    def unsure(self, doubt: str, example: Mapping[str, str]) -> ConfigError:
        flags = " ".join(f"--column {shlex.quote(f'{role}={header}')}" for role, header in example.items())
        return ConfigError(f"{self.path.name}: {doubt}; name each column of predictions, as in {flags}.")

    def warn_of_truth(self, headers: Sequence[str]) -> None:
        if headers:
            self.notes.append(
                f"the values of {listing(headers)} equal the truth; check that they are guesses."
            )

    def log(self, answers: pd.DataFrame, variant: str = "") -> Log:
        """`answers` as a log has them, with an empty `text` where there is no prediction."""
        if n_blank := int(((answers["text"] == "") & (answers["status"] == "ok")).sum()):
            self.notes.append(f"{n_blank:,} predictions are blank, and count as misses.")
        models = self.sheet.frame[self.columns["model"]].dropna().unique() if "model" in self.columns else []
        if len(models) > 1:
            raise InputError(
                f"{self.path.name} mixes several models ({listing(sorted(models))}); "
                "split it into one file for each."
            )
        model = next(iter(models), None)
        return Log(model, with_repeats(answers), self.unread, variant, self.columns, self.notes)

    def _item_ids(self, usual: Sequence[str], items_of: Callable[[pd.Series], pd.Series]) -> pd.Series:
        """Of the usual columns, the one that names the most items. Any other must be alone in doing so."""
        frame = self.sheet.frame
        headers = [self.columns["id"]] if "id" in self.columns else _spelled(frame, usual)
        found = {header: items_of(frame[header]) for header in headers}
        if "id" not in self.columns and not any(ids.count() for ids in found.values()):
            found = {
                header: ids for header in frame if (ids := items_of(frame[header])).count() * 2 > len(ids)
            }
            if len(found) > 1:
                raise ConfigError(
                    f"{self.path.name}: any of {listing(found)} may hold the ids; "
                    f"pass one, as in --column {shlex.quote(f'id={next(iter(found))}')}."
                )
        if not any(ids.count() for ids in found.values()):
            raise InputError(
                f"{self.path.name} has no answers for this dataset, since none of {listing(frame)} holds "
                "its items' ids; check --dataset, or pass --column id=NAME."
            )
        self.columns["id"] = max(found, key=lambda header: found[header].nunique())
        return found[self.columns["id"]]

    def _keep_known_rows(self) -> None:
        """Unknown rows at the end are a footer if a blank row or a word such as `mean` starts them."""
        given, is_known = self.sheet.frame[self.columns["id"]], self.item_ids.notna()
        numbers = given.index.to_series()
        is_start = (numbers.diff() > 1) | given.isna() | given.str.fullmatch(_SUMMARY)
        is_footer = (is_start & (numbers > numbers[is_known].max())).cummax()
        if is_footer.any():
            self.notes.append(f"row {is_footer.idxmax()} and those below were taken as a footer.")
        self.unread += [
            f"{self.path.name}, row {row}: it has no id." for row in numbers[given.isna() & ~is_footer]
        ]
        if len(strangers := given[~is_known & ~is_footer].dropna().unique()):
            self.notes.append(f"not in the dataset, so not scored: {listing(strangers)}.")
        self.keep(given.index[is_known])

    def _keep_best_ranks(self) -> None:
        """A model's second choice is no second run."""
        if (header := self.columns.get("rank")) and self.item_ids.duplicated().any():
            ranks = self.numbers(header)
            if (ranks.groupby(self.item_ids).transform("min") == ranks.min()).all():
                if n_others := int((ranks > ranks.min()).sum()):
                    self.notes.append(
                        f"only the best {header} is scored, and not the {n_others:,} other rows."
                    )
                self.keep(ranks.index[~(ranks > ranks.min())])


def _read(file: AnyFile, ids: Sequence[str]) -> Sheet:
    """A column of ids shows the header's row best."""
    with suppress(MissingColumn):
        sheet = read_table(file, {" id": ids}, keep_rest=True)  # No header starts with a space.
        headers = {header: header for header in sheet.headers.values()}
        frame = sheet.frame.rename(columns=sheet.headers)
        return replace(sheet, frame=frame, headers=headers)
    return read_table(file, {}, keep_rest=True)


def _spelled(headers: Iterable[str], spellings: Sequence[str]) -> list[str]:
    """In the order of the spellings, each exact match before those in another case."""
    found = []
    for spelling in spellings:
        alike = [header for header in headers if _folded(header) == _folded(spelling)]
        found += sorted(alike, key=lambda header: header != spelling)
    return found


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
