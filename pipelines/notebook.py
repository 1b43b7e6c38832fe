"""`placebench.run`: the `run` command for a caller in Python."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from pipelines.messages import messages_on_stderr
from pipelines.starting import start_run
from placebench.errors import ConfigError, PlacebenchError
from placebench.evaluation import views

_BOARD = "FROM leaderboard WHERE list_contains(?, dataset)"
_ESTIMATE = ["dataset", "model", "held", "requests", "input_tokens", "output_tokens", "cost_usd"]


def run(
    model: str | Sequence[str],
    dataset: str | Sequence[str] | None,
    limit: int | None,
    dry_run: bool,
    max_cost: float | None,
    batch: bool,
    home: str | Path | None,
) -> pd.DataFrame:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    if not (models := _listed(model)) or (dataset is not None and not _listed(dataset)):
        raise ConfigError("An empty list leaves nothing to run; name a model, and a dataset or None for all.")
    if limit is not None and limit < 1:
        raise ConfigError("`limit` is under 1; give a number of items, or None for all.")
    with messages_on_stderr(), warnings.catch_warnings():
        # Dagster raises this against itself inside a notebook's event loop.
        warnings.filterwarnings("ignore", ".*shutdown_asyncgens", RuntimeWarning)
        workflow, plan = start_run(
            models, _listed(dataset), limit, dry_run, max_cost, batch, Path(home) if home else None
        )
    if workflow.failures:
        raise workflow.failures[0]
    if workflow.exit_code:
        raise PlacebenchError(
            "The run is incomplete, as its warnings say; what was bought is kept for the next."
        )
    if plan:
        rows = [{"dataset": key, "model": name, **asdict(own)} for (key, name), own in plan.estimates.items()]
        return pd.DataFrame(rows, columns=_ESTIMATE)
    with views.connect(workflow.home, _BOARD) as connection:
        return connection.execute(_BOARD, [workflow.scored_keys]).df()


def _listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
