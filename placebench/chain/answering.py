"""Buying fills the journal; the `answers` table is then read from the journal alone.

So a sample or an interrupted run adds to a result, and never replaces what was bought before.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import pandas as pd

from placebench.chain.asking import Buyer, Plan, Planner, Recaller, Receipt
from placebench.chain.building import build, steps_of
from placebench.chain.freshness import fingerprint
from placebench.chain.importing import imported_answers
from placebench.chain.keys import imports_of, suite_of
from placebench.chain.stamps import Stamp, locked, read_stamp, save
from placebench.cluster.shards import Farm, ShardingBuyer
from placebench.common_tables import ANSWERS
from placebench.hashing import draw
from placebench.inference.spending import Spending
from placebench.messages import Reply, Request
from placebench.suites.base import Output, Question, Trial

ANSWERS_STEP = "answers"
SLICE_ITEMS = 20_000
_REPLY_COLUMNS = [name for name in ANSWERS.columns if name in Reply.__dataclass_fields__]


def why_not(trial: Trial[Any]) -> str | None:
    """Why a model and a built dataset do not go together."""
    suite = suite_of(trial.dataset)
    if trial.model is None:
        is_imported = imports_of(trial.dataset.home, trial.key, trial.model_name).sizes()
        return None if is_imported else "it is not under `models`, and none of its answers were imported"
    if trial.baseline and trial.baseline not in suite.baselines:
        return f"the {suite.name} suite has no '{trial.baseline}' baseline"
    return suite.why_not(trial)


def buy(trial: Trial[Any], spending: Spending, limit: int | None = None, farm: Farm | None = None) -> Receipt:
    """Buy what the journal lacks, for all items or a seeded sample, here or on a farm of workers."""
    order = trial.dataset.home, trial.key, trial.model_name, spending
    # A batch is the provider's to work through, so workers would add nothing.
    buyer = ShardingBuyer(*order, farm) if farm and not spending.is_batch else Buyer(*order)
    if trial.source == "live" and not why_not(trial):
        for items in _slices(trial, limit):
            suite_of(trial.dataset).ask(trial, items, buyer)
    return buyer.receipt


def screen(trial: Trial[Any], spending: Spending) -> str | None:
    """Finish the build steps that need a model, since they decide what may be sent. Says why one stopped."""
    home, name = trial.dataset.home, trial.dataset.name
    buyer = Buyer(home, name, None, replace(spending, is_batch=False))
    for step in steps_of(trial.dataset):
        if step.asks_a_model and trial.source == "live" and not why_not(trial):
            build(home, name, step.name, ask=buyer)
            build(home, name, retry=False)
    return buyer.receipt.stopped


def collect_batches(trial: Trial[Any]) -> Receipt:
    """Journal the batches that have ended for this model and its judges, and ask for nothing."""
    buyer = Buyer(trial.dataset.home, trial.key, trial.model_name, Spending())
    for model in {trial.model_name, *trial.dataset.settings.other_models()}:
        buyer.fetch(model, [])
    return buyer.receipt


def add_to_plan(trial: Trial[Any], plan: Plan, limit: int | None = None) -> None:
    if trial.source == "live" and not why_not(trial):
        planner = Planner(trial.dataset.home, trial.key, trial.model_name, plan)
        for items in _slices(trial, limit):
            suite_of(trial.dataset).ask(trial, items, planner)


def has_answers(trial: Trial[Any]) -> bool:
    """Whether there is anything to score without buying."""
    if why_not(trial):
        return False
    rows = _Recorder(trial).frames(slice_items=2000)
    return trial.source != "live" or any((frame["status"] != "unasked").any() for frame in rows)


def collect(trial: Trial[Any]) -> Stamp:
    """Write the trial's `answers`. Whatever was derived from other answers is removed."""
    with locked(trial.dataset.home, trial.tables):
        before, output = read_stamp(trial.tables, ANSWERS_STEP), Output()
        facts: dict[str, Any] = {"why_not": why_not(trial)}

        def from_journal() -> Iterator[pd.DataFrame]:
            recorder = _Recorder(trial)
            yield from recorder.frames()
            facts["prompt_hash"] = recorder.prompt_hash

        if not facts["why_not"]:
            output.tables[ANSWERS] = imported_answers(trial) if trial.model is None else from_journal()
        stamp = save(trial.tables, ANSWERS_STEP, output, fingerprint(trial), facts)
        if before is None or (before.content, before.made_from) != (stamp.content, stamp.made_from):
            trial.tables.keep_only([ANSWERS_STEP])
        return stamp


def _slices(trial: Trial[Any], limit: int | None = None, size: int = SLICE_ITEMS) -> Iterator[pd.DataFrame]:
    items = suite_of(trial.dataset).items(trial)
    chosen = items["item_id"].unique().tolist()
    if limit is not None:
        chosen = sorted(chosen, key=draw)[:limit]
    slice_of = pd.Index(chosen).get_indexer(items["item_id"]) // size
    for number, rows in items.groupby(slice_of):
        if number >= 0:
            yield rows.reset_index(drop=True)


class _Recorder(Recaller):
    """Turns a suite's questions, and the journal's replies to them, into rows."""

    def __init__(self, trial: Trial[Any]) -> None:
        super().__init__(trial.dataset.home, trial.key, trial.model_name)
        self._trial = trial
        self._stages: list[pd.DataFrame] = []
        self._wordings: set[bytes] = set()

    @property
    def prompt_hash(self) -> str | None:
        return hashlib.sha256(b"".join(sorted(self._wordings))).hexdigest() if self._wordings else None

    def frames(self, slice_items: int = SLICE_ITEMS) -> Iterator[pd.DataFrame]:
        for items in _slices(self._trial, size=slice_items):
            suite_of(self._trial.dataset).ask(self._trial, items, self)
            yield from self._stages
            self._stages.clear()

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        requests = [q.request if isinstance(q.request, Request) else None for q in questions]
        if model == self.model:
            wordings = {(request.system, request.prompt) for request in requests if request}
            self._wordings.update(hashlib.sha256(ascii(wording).encode()).digest() for wording in wordings)
        rows = pd.DataFrame(map(attrgetter(*_REPLY_COLUMNS), replies), columns=_REPLY_COLUMNS, dtype=object)
        self._stages.append(
            rows.assign(
                item_id=[question.item_id for question in questions],
                task=[question.task for question in questions],
                part=[question.part for question in questions],
                repeat=[request.repeat if request else 0 for request in requests],
                stage=stage,
                answered_by=model,
            )
        )
