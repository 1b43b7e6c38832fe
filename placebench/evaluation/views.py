"""DuckDB views over the lake: one for each table, and one for each SQL file."""

import re
from functools import partial
from graphlib import TopologicalSorter
from typing import Any

import duckdb

from placebench.config.home import Home
from placebench.evaluation.registry import all_tables, sql_files
from placebench.evaluation.results import result_statuses
from placebench.evaluation.summaries import WholeHome
from placebench.evaluation.tables import BOARDS, STATUSES
from placebench.evaluation.trials import dataset_keys
from placebench.storage.duckdb_files import PublishedFiles, Snapshot

_CATALOGUE = re.compile(r"(?i)\b(show|pragma|export|copy|query|information_schema|duckdb_|sqlite_|pg_)")


def computed_views() -> dict[str, str]:
    """Each SQL file's text, after those of the views that it reads."""
    texts = {name: file.read_text(encoding="utf-8") for name, file in sql_files().items()}
    reads = {
        name: (set(re.findall(r"(?i)\b(?:from|join)\s+(\w+)", re.sub(r"--.*", "", text))) & texts.keys())
        - {name}
        for name, text in texts.items()
    }
    return {name: texts[name] for name in TopologicalSorter(reads).static_order()}


def connect(home: Home, *queries: str, seen: WholeHome | None = None) -> duckdb.DuckDBPyConnection:
    """Each query sees the lake as it is then. Within a transaction, all see it as the first did.

    Creating every view takes half a second. Given `queries`, it creates only those that they may read.
    Given `seen`, every query sees the lake as that did, which saves looking again.
    """
    connection, views = duckdb.connect(), computed_views()
    wanted = _named_in(" ".join(queries), views)
    computed = {STATUSES.name: partial(_statuses, home, seen), BOARDS.name: partial(_boards, home, seen)}
    connection.register_filesystem(
        files := PublishedFiles(home.lake, computed, seen.published if seen else None)
    )
    connection.execute("CREATE SCHEMA lake")
    for table in (own for own in all_tables() if own.name in wanted):
        connection.execute(f'CREATE VIEW lake."{table.name}" AS {files.select_from(table)}')
        if table.is_view and table.name not in views:
            connection.execute(f'CREATE VIEW "{table.name}" AS FROM lake."{table.name}"')
    for name in (own for own in views if own in wanted):
        connection.execute(f'CREATE VIEW "{name}" AS\n{views[name]}')
    files.is_ready = True
    return connection


def _named_in(query: str, views: dict[str, str]) -> set[str]:
    """With all that those read. A query that looks at the catalogue, or names no view, gets them all."""
    known = {*views, *(table.name for table in all_tables())}

    def named(text: str) -> set[str]:
        words = set(re.findall(r"\w+", text.lower()))
        return {name for name in known if name.lower() in words or not name.isidentifier()}

    if _CATALOGUE.search(query) or not (found := named(query)):
        return known
    while more := named(" ".join(views.get(name, "") for name in found)) - found:
        found |= more
    return found


def _statuses(home: Home, seen: WholeHome | None, snapshot: Snapshot) -> list[dict[str, Any]]:
    if not snapshot:
        return []
    # A notebook's connection outlives edits to the config.
    statuses = seen.results if seen else result_statuses(Home.open(home.root), snapshot)
    return [{"model": model, "dataset": key, **vars(own)} for (model, key), own in statuses.items()]


def _boards(home: Home, seen: WholeHome | None, snapshot: Snapshot) -> list[dict[str, Any]]:
    if not snapshot:
        return []
    home = home if seen else Home.open(home.root)
    return [
        {"suite": settings.suite, "name": name, "dataset": key}
        for name, settings in home.config.datasets.items()
        for key in dataset_keys(home, name)
        if key.partition(".")[2] not in settings.ablations
    ]
