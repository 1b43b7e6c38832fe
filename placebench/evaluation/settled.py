"""Whether a result's `answers` has all that it needs, so that a run can skip reading the journal again.

The journal only grows, and a request keeps its first reply. So once every request has one, newer segments
cannot change the table. The note of that is in `state/`: without it, a run only takes longer.
"""

import contextlib
import importlib.metadata
from pathlib import Path
from typing import Any

import orjson

from placebench.evaluation.steps import ANSWERS_STEP, node_of
from placebench.evaluation.suite import Trial
from placebench.evaluation.tables import ANSWERS
from placebench.graph.manifest import StepManifest
from placebench.graph.status import status
from placebench.inference.identity import ModelIdentity
from placebench.journal.batch_store import open_batches
from placebench.journal.index import replies_store, set_aside_store
from placebench.journal.messages import RECEIVED
from placebench.storage.files import atomic
from placebench.storage.hashing import digest

JournalState = dict[str, list[str]]
"""For each model's folder, its last segment and a hash of the state of all up to that."""


def journal_state(trial: Trial[Any], up_to: JournalState | None = None) -> JournalState:
    # A later price list may know what a reply cost.
    home, state, prices = trial.home, {}, importlib.metadata.version("genai-prices")
    names = [trial.model_name] * (trial.source == "live") + trial.dataset.settings.other_models()
    for slug in (ModelIdentity(home, home.model(name)).slug for name in names):
        segments, lists = (replies_store(home) / slug).listing(), (set_aside_store(home) / slug).sizes()
        # A newer reply takes the place of one that is set aside.
        last = up_to[slug][0] if up_to and slug in up_to and not lists else max(segments, default="")
        files = [[name, info.size, info.mtime_ns] for name, info in segments.items() if name <= last]
        state[slug] = [last, digest([files, lists, prices])]
    return state


def note_if_settled(trial: Trial[Any], answers: StepManifest, read_from: JournalState) -> None:
    """`read_from` is the journal as it was before `answers` was read from it."""
    with contextlib.suppress(OSError):
        _note(trial).unlink(missing_ok=True)
        if trial.tables.read(ANSWERS, ["status"])["status"].isin(RECEIVED).all():
            with atomic(_note(trial)) as partial:
                partial.write_bytes(orjson.dumps([answers.version, read_from]))


def is_settled(trial: Trial[Any]) -> bool:
    try:
        version, read_from = orjson.loads(_note(trial).read_bytes())
    except (OSError, ValueError, TypeError):
        return False
    answers = status(node_of(trial, ANSWERS_STEP))
    if answers.why_stale or not answers.manifest or answers.manifest.version != version:
        return False
    # A batch was paid for, so a run collects it even if nothing needs it.
    is_waiting = any(batch.respondent in read_from for batch in open_batches(trial.home))
    return not is_waiting and journal_state(trial, read_from) == read_from


def _note(trial: Trial[Any]) -> Path:
    return trial.home.state / "settled" / trial.key / f"{trial.model_name}.json"
