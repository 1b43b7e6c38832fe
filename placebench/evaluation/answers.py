"""The `answers` table, read from the journal alone.

So a sample or an interrupted run adds to a result, and never replaces what was bought before.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from placebench.evaluation.experiments.asking import RUN_STRIDE, ask_about, runs_of, why_not_varied
from placebench.evaluation.ids import positions_of
from placebench.evaluation.imports import imported_answers
from placebench.evaluation.parallel import PIECE_ROWS, in_processes
from placebench.evaluation.registry import suite_of
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS
from placebench.evaluation.trials import imports_of
from placebench.graph.step import Output
from placebench.inference.askers import JournalAsker
from placebench.journal.messages import Question, Reply, Request
from placebench.storage.hashing import draw
from placebench.storage.parquet import frame_of

SLICE_ITEMS = 20_000
_ASKED_COLUMNS = ["item_id", "task", "part", "repeat", "run", "stage", "answered_by"]
_REPLY_COLUMNS = [name for name in ANSWERS.columns if name in Reply.__dataclass_fields__]
_of_reply = attrgetter(*_REPLY_COLUMNS)


def why_not(trial: Trial[Any]) -> str | None:
    """Why a model and a built dataset do not go together."""
    suite = suite_of(trial.dataset)
    if trial.model is None:
        is_imported = imports_of(trial.home, trial.key, trial.model_name).sizes()
        return None if is_imported else "it is not under `models`, and none of its answers were imported"
    if trial.baseline and trial.baseline not in suite.baselines:
        return f"the {suite.name} suite has no '{trial.baseline}' baseline"
    return suite.why_not(trial) or why_not_varied(trial)


def has_answers(trial: Trial[Any]) -> bool:
    """Whether there is anything to score without buying."""
    if why_not(trial):
        return False
    stages = (stage for own in map(_Recorder(trial).record, slices(trial, size=2000)) for stage in own)
    return trial.source != "live" or any((stage.rows["status"] != "unasked").any() for stage in stages)


def collect(trial: Trial[Any]) -> Output:
    output = Output(facts={"why_not": why_not(trial)})

    def from_journal() -> Iterator[pd.DataFrame]:
        wordings: set[bytes] = set()
        picture_stages = set()
        # A baseline may run a network, and an object store's client cannot be forked.
        each = in_processes if trial.source == "live" and trial.home.lake.store.folder else map
        for stage in chain.from_iterable(each(_Recorder(trial).record, slices(trial, size=PIECE_ROWS))):
            wordings |= stage.wordings
            picture_stages |= {stage.name} if stage.has_pictures else set()
            yield stage.rows
        output.facts["prompt_hash"] = (
            hashlib.sha256(b"".join(sorted(wordings))).hexdigest() if wordings else None
        )
        output.facts["picture_stages"] = sorted(picture_stages)

    if not output.facts["why_not"]:
        output.tables[ANSWERS] = (
            imported_answers(trial, output.findings) if trial.model is None else from_journal()
        )
    return output


def sample_of(items: pd.DataFrame, limit: int | None) -> list[str]:
    """The ids of all items, or of a seeded sample."""
    ids = items["item_id"].unique().tolist()
    return ids if limit is None else sorted(ids, key=draw)[:limit]


def slices(
    trial: Trial[Any], limit: int | None = None, size: int = SLICE_ITEMS
) -> Iterator[tuple[pd.DataFrame, int]]:
    """The items in pieces, so that a million requests are never in memory at once, each with its run.

    One run comes whole before the next, so a ceiling cuts off repeats first.
    """
    items = suite_of(trial.dataset).items(trial)
    ids = items["item_id"]
    order = ids.factorize()[0] if limit is None else positions_of(ids, pd.Index(sample_of(items, limit)))
    slice_of = order // size
    items, ends = items.take(slice_of.argsort(kind="stable")), np.bincount(slice_of + 1).cumsum()
    for run in runs_of(trial):
        for start, end in pairwise(ends):
            yield items.iloc[start:end].reset_index(drop=True), run


class _Stage(NamedTuple):
    name: str
    rows: pd.DataFrame
    wordings: set[bytes]
    """A hash of each prompt that the model on trial was given."""
    has_pictures: bool


class _Recorder(JournalAsker):
    """Turns a suite's questions, and the journal's replies to them, into rows."""

    def __init__(self, trial: Trial[Any]) -> None:
        super().__init__(trial.home, trial.key, trial.model_name)
        self._trial, self._run = trial, 0
        self._stages: list[_Stage] = []

    def record(self, piece: tuple[pd.DataFrame, int]) -> list[_Stage]:
        (items, self._run), self._stages = piece, []
        ask_about(self._trial, items, self._run, self, sends=False)
        return self._stages

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        requests = [q.request if isinstance(q.request, Request) else None for q in questions]
        wordings = {(own.system, own.prompt) for own in requests if own} if model == self.model else ()
        repeats = (sum(divmod(own.repeat, RUN_STRIDE)) if own else self._run for own in requests)
        values = [
            (asked.item_id, asked.task, asked.part, repeat, self._run, stage, model, *_of_reply(reply))
            for asked, repeat, reply in zip(questions, repeats, replies, strict=True)
        ]
        rows = frame_of(values, ANSWERS, [*_ASKED_COLUMNS, *_REPLY_COLUMNS])
        hashes = {hashlib.sha256(ascii(wording).encode()).digest() for wording in wordings}
        self._stages.append(_Stage(stage, rows, hashes, any(own and own.images for own in requests)))
