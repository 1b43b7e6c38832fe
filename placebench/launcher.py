"""Starts the Dagster project. This is the library's only upward import."""

import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from placebench.errors import ConfigError
from placebench.storage.files import PROJECT


def _load(module: str) -> Any:
    # Scoring makes millions of small tuples, and few cycles; by default, collecting takes much of its time.
    gc.set_threshold(50_000)
    # The matrices are small and runs are parallel, so further threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # First on the path, or a user's own assets.py would shadow ours.
    if sys.path[0] != str(PROJECT):
        sys.path.insert(0, str(PROJECT))
    return importlib.import_module(module)


def main() -> None:
    try:
        _load("pipelines.cli").main()
    finally:
        # It saves half a second of collecting at exit, but PyTorch's bindings would print pages of "leaks".
        if "torch" not in sys.modules:
            gc.freeze()


@contextlib.contextmanager
def notebook() -> Iterator[Any]:
    """The module behind `placebench.run`. The process is the caller's, so its settings are put back."""
    for name in ("pipelines", "assets", "resources"):
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "").resolve()
        if name in sys.modules and file.parent != PROJECT.resolve() / name:
            raise ConfigError(
                f"Your module '{name}' hides one that a run needs; rename it, or use the command line."
            )
    path, threshold = sys.path[:], gc.get_threshold()
    try:
        yield _load("pipelines.notebook")
    finally:
        sys.path[:] = path
        gc.set_threshold(*threshold)


def __getattr__(name: str) -> Any:
    """dagster.yaml names the run launcher here, since Dagster's own processes cannot import `resources`."""
    if name != "MonitoredRunLauncher":
        raise AttributeError(name)
    return _load("resources.liveness").MonitoredRunLauncher


def definitions() -> Any:
    """What workspace.yaml names."""
    return _load("pipelines.definitions").build_definitions()
