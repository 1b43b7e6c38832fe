"""A home's Dagster instance: the run history that the command line and the UI share."""

from pathlib import Path

import dagster as dg
import yaml
from filelock import FileLock

from placebench.documents import read_document
from placebench.home import Home

DEFAULTS = Path(__file__).parents[1] / "dagster.yaml"

# Capturing a step's output would take the terminal away from progress bars.
_NO_CAPTURE = {
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    }
}


def dagster_home(home: Home) -> Path:
    return home.root / ".dagster"


def open_instance(home: Home) -> dg.DagsterInstance:
    folder, own = dagster_home(home), home.root / "dagster.yaml"
    settings = {**read_document(DEFAULTS), **((read_document(own) or {}) if own.is_file() else {})}
    text, file = yaml.safe_dump(settings), folder / "dagster.yaml"
    # Two first runs would otherwise both create the databases.
    with FileLock(folder / "open.lock"):
        if not file.is_file() or file.read_text() != text:
            file.write_text(text)
        return dg.DagsterInstance.local_temp(str(folder), overrides=_NO_CAPTURE)
