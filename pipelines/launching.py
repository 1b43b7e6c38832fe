"""Runs the jobs in this process, on the home's instance, so that they show in the UI."""

import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from assets.maps import MAP
from assets.options import BUDGET_TAG, COMMAND_TAG
from assets.partitions import sync_partitions, trial_key
from assets.trials import WAITING
from assets.tuning import TUNED_MODEL
from pipelines.jobs import BUILD, EVALUATE, PREDICT, SUMMARIZE, TRAIN
from placebench.config.home import Home
from placebench.evaluation.steps import ANSWERS_STEP, ITEMS, build_nodes
from placebench.evaluation.trials import open_dataset
from placebench.graph.ensure import require_unblocked
from placebench.graph.manifest import read_manifest
from resources.instance import history_faults
from resources.liveness import process_tags

# The command prints its own messages; the run's full log is in the UI.
_QUIET = {"console": {"config": {"log_level": "CRITICAL"}}}


class Launcher:
    """All runs of one launcher share one cost ceiling."""

    def __init__(self, home: Home, definitions: dg.Definitions, instance: dg.DagsterInstance) -> None:
        self.home, self._definitions, self._instance = home, definitions, instance
        self._tags = dict.fromkeys((BUDGET_TAG, COMMAND_TAG), f"command-{uuid.uuid4().hex}") | process_tags(
            instance
        )

    def build(self, key: str, **options: Any) -> None:
        dataset = open_dataset(self.home, key)
        steps = [node.step.name for node in build_nodes(dataset)]
        try:
            self._launch(BUILD.name, key, dict.fromkeys(steps, options), steps)
        except dg.DagsterError:  # Dagster's own message for a blocking check names no cause.
            if items := read_manifest(dataset.tables, ITEMS):
                require_unblocked(items)
            raise

    def evaluate(self, model: str, key: str, tags: Mapping[str, str] | None = None, **options: Any) -> bool:
        """Returns whether requests wait in a batch. Raises `Unanswered` if the run fell short."""
        result = self._launch(EVALUATE.name, trial_key(model, key), {ANSWERS_STEP: options}, tags=tags)
        return any(WAITING in own.metadata for own in result.asset_materializations_for_node(ANSWERS_STEP))

    def map(self, model: str, key: str, **options: Any) -> None:
        self._launch(PREDICT.name, trial_key(model, key), {MAP: options})

    def train(self, key: str, **options: Any) -> None:
        self._launch(TRAIN.name, key, {TUNED_MODEL: options})

    def summarize(self, steps: Sequence[str]) -> None:
        self._launch(SUMMARIZE.name, None, {}, steps)

    def report(self, out: Path, is_private: bool, summaries: Sequence[str]) -> None:
        options = {"report": {"out": str(out), "private": is_private}}
        self._launch(SUMMARIZE.name, None, options, [*summaries, "report"])

    def _launch(
        self,
        job: str,
        partition: str | None,
        options: dict[str, dict[str, Any]],
        assets: Sequence[str] = (),
        tags: Mapping[str, str] | None = None,
    ) -> dg.ExecuteInProcessResult:
        try:
            with history_faults():
                sync_partitions(self._instance, self.home)
                return self._definitions.resolve_job_def(job).execute_in_process(
                    {
                        "ops": {name: {"config": config} for name, config in options.items()},
                        "loggers": _QUIET,
                    },
                    self._instance,
                    partition,
                    asset_selection=[dg.AssetKey(name) for name in assets] or None,
                    tags={**self._tags, **(tags or {})},
                )
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except dg.Failure as failure:
            raise failure.__cause__ or failure from None
