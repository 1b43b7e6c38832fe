"""The suites, checked against each other."""

from functools import cache
from pathlib import Path
from typing import Any

from placebench.config.registry import load_suites, require_unique
from placebench.evaluation.suite import Dataset, Suite
from placebench.evaluation.tables import COMMON_TABLES
from placebench.storage.files import PROJECT
from placebench.storage.schema import Table

_SHARED_STEPS = (
    *("items", "questions", "answers", "predictions", "scores", "diagnostics"),
    *("comparisons", "ablations", "spend", "history", "report", "provider_models", "cost_estimate"),
    *("map", "tuned_model"),
)


@cache
def all_suites() -> dict[str, Suite[Any]]:
    suites: dict[str, Suite[Any]] = load_suites()
    shared_views = {table.name for table in COMMON_TABLES} | _sql_files(PROJECT).keys()
    steps = [(name, "Placebench") for name in _SHARED_STEPS]
    tables = [(name, "Placebench") for name in shared_views]
    for name, suite in suites.items():
        steps += [(step.name, name) for step in suite.steps] + [(own.name, name) for own in suite.analyses]
        own = [table.name for table in suite.all_tables]
        # A suite's SQL file may stand in for the plain view of its own table.
        tables += [(table, name) for table in (*own, *_sql_files(suite.folder).keys() - own)]
    require_unique("step", steps)
    require_unique("table", tables)
    return suites


def suite_of(dataset: Dataset[Any]) -> Suite[Any]:
    return all_suites()[dataset.settings.suite]


def all_tables() -> list[Table]:
    return [*COMMON_TABLES, *(table for suite in all_suites().values() for table in suite.all_tables)]


def sql_files() -> dict[str, Path]:
    """By the name of the view."""
    folders = [PROJECT, *(suite.folder for suite in all_suites().values())]
    return {name: file for folder in folders for name, file in _sql_files(folder).items()}


def _sql_files(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted((folder / "sql").glob("*.sql"))}
