"""How work starts, from the command line and from Python. It imports late, so that `--help` is quick."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from placebench.errors import ConfigError
from placebench.memory import importing

if TYPE_CHECKING:
    from pipelines.workflows import Workflow
    from placebench.config.home import Home
    from placebench.inference.askers import Plan


def open_home(folder: Path | None) -> Home:
    with importing():
        from placebench.config.home import Home
        from placebench.journal.run_specs import migrate_run_specs

        home = Home.open(folder)  # It imports the suites.
    with contextlib.suppress(OSError):  # A home that cannot be written can still be queried.
        migrate_run_specs(home)
    return home


def open_workflow(home: Home) -> Workflow:
    with importing():
        from pipelines.workflows import Workflow

    return Workflow(home)


def require_sum(max_cost: float | None) -> None:
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise ConfigError("--max-cost is not a sum of money; give it in dollars, such as 25.")


def start_run(
    models: Sequence[str],
    datasets: Sequence[str] | None,
    limit: int | None,
    dry_run: bool,
    max_cost: float | None,
    batch: bool,
    folder: Path | None,
) -> tuple[Workflow, Plan | None]:
    """A dry run gives its plan."""
    require_sum(max_cost)
    workflow = open_workflow(open_home(folder))

    from placebench.evaluation.trials import wanted_keys

    wanted = (models, wanted_keys(workflow.home, datasets), limit, max_cost, batch)
    if dry_run:
        return workflow, workflow.plan(*wanted)
    workflow.run(*wanted)
    return workflow, None
