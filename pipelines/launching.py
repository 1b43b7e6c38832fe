"""Runs the jobs in this process, on the home's instance, so that they show in the UI."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from assets.options import BUDGET_TAG
from assets.partitions import sync_partitions, trial_key
from pipelines.definitions import build_definitions
from pipelines.jobs import BUILD, EVALUATE, SUMMARIZE
from placebench.chain.asking import Receipt
from placebench.chain.building import steps_of
from placebench.chain.keys import open_dataset
from placebench.chain.summaries import all_analyses
from placebench.errors import PlacebenchError
from placebench.home import Home
from resources.instance import open_instance

# The command prints its own messages; the run's full log is in the UI.
_QUIET = {"console": {"config": {"log_level": "CRITICAL"}}}


class Launcher:
    """All runs of one launcher share one cost ceiling."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._definitions = build_definitions(home.root)
        self._instance = open_instance(home)
        self._tags = {BUDGET_TAG: f"command-{uuid.uuid4().hex}"}

    def build(self, key: str, **options: Any) -> None:
        steps = [step.name for step in steps_of(open_dataset(self.home, key))]
        self._launch(BUILD.name, key, dict.fromkeys(steps, options), steps)

    def evaluate(self, model: str, key: str, **options: Any) -> Receipt:
        result = self._launch(EVALUATE.name, trial_key(model, key), {"answers": options})
        receipt: Any = result.asset_materializations_for_node("answers")[0].metadata["receipt"].value
        return Receipt(**receipt)

    def summarize(self) -> None:
        self._launch(SUMMARIZE.name, None, {}, [analysis.name for analysis in all_analyses()])

    def report(self, out: Path, is_private: bool) -> None:
        self._launch(SUMMARIZE.name, None, {"report": {"out": str(out), "private": is_private}})

    def _launch(
        self, job: str, partition: str | None, options: dict[str, dict[str, Any]], assets: Sequence[str] = ()
    ) -> dg.ExecuteInProcessResult:
        sync_partitions(self._instance, self.home)
        try:
            return self._definitions.resolve_job_def(job).execute_in_process(
                {"ops": {name: {"config": config} for name, config in options.items()}, "loggers": _QUIET},
                self._instance,
                partition,
                asset_selection=[dg.AssetKey(name) for name in assets] or None,
                tags=self._tags,
            )
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except dg.Failure as failure:
            raise failure.__cause__ or failure from None
        except dg.DagsterError as error:
            if "has_items" in str(error):
                raise PlacebenchError(
                    f"Dataset '{partition}' has no items; see the warnings above."
                ) from None
            raise
