"""A home's Dagster instance: the run history that the command line and the UI share."""

from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
from filelock import FileLock

from placebench.cluster.services import POSTGRES_URL, address
from placebench.documents import read_document
from placebench.errors import ConfigError, import_extra
from placebench.home import Home
from resources.event_log import QuickEventLog
from resources.workers import export_addresses

DEFAULTS = Path(__file__).parents[1] / "dagster.yaml"


def dagster_home(home: Home) -> Path:
    return home.root / ".dagster"


def open_instance(home: Home) -> dg.DagsterInstance:
    folder, own = dagster_home(home), home.root / "dagster.yaml"
    settings = (
        read_document(DEFAULTS)
        | _cluster_storage(home)
        | ((read_document(own) or {}) if own.is_file() else {})
    )
    # Capturing a step's output would take the terminal away from progress bars.
    in_this_process = {"compute_logs": _component(NoOpComputeLogManager)}
    if not {"storage", "event_log_storage"} & settings.keys():
        # One file, where Dagster's default would set up a new database for each run.
        history = str(folder / "history")
        settings["event_log_storage"] = _component(ConsolidatedSqliteEventLogStorage, base_dir=history)
        in_this_process["event_log_storage"] = _component(QuickEventLog, base_dir=history)
    text, file = yaml.safe_dump(settings), folder / "dagster.yaml"
    # Two first runs would otherwise both create the databases.
    with FileLock(folder / "open.lock"):
        if not file.is_file() or file.read_text() != text:
            file.write_text(text)
        return dg.DagsterInstance.local_temp(str(folder), overrides=in_this_process)


def _component(kind: type, **config: str) -> dict[str, Any]:
    return {"module": kind.__module__, "class": kind.__name__, "config": config}


def _cluster_storage(home: Home) -> dict[str, object]:
    if not home.config.cluster:
        return {}
    export_addresses(home)
    postgres = import_extra("psycopg2", "cluster")
    try:  # Dagster would try again for minutes, and then print a traceback.
        postgres.connect(address(home, POSTGRES_URL).replace("+psycopg2", "", 1), connect_timeout=10).close()
    except postgres.Error:
        raise ConfigError(f"Postgres cannot be reached; check {POSTGRES_URL}, and that it runs.") from None
    return {"storage": {"postgres": {"postgres_url": {"env": POSTGRES_URL}}}}
