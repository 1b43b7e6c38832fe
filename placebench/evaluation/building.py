"""Runs the steps that build a dataset."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from placebench.config.settings import paths_in
from placebench.errors import ConfigError
from placebench.evaluation.registry import suite_of
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Finding, Output
from placebench.inference.askers import JournalAsker


def run_step(dataset: Dataset[Any], run: Callable[[Dataset[Any]], Output]) -> Output:
    home = dataset.home
    for path in sorted(paths_in(dataset.settings.model_dump())):
        if not path.exists():
            raise ConfigError(
                f"datasets.{dataset.name}: {path} does not exist; paths start from {home.root}."
            )
    output = run(replace(dataset, ask=dataset.ask or JournalAsker(home, dataset.name)))
    if output.unfinished and not dataset.needs_images:
        output.put_off()
    return output


def build_items(dataset: Dataset[Any]) -> Output:
    suite = suite_of(dataset)
    output = suite.build(dataset)
    rows = output.tables.get(suite.items_table, ())

    def checked() -> Iterator[pd.DataFrame]:
        count = 0
        for frame in [rows] if isinstance(rows, pd.DataFrame) else rows:
            count += len(frame)
            yield frame
        if not count:
            message = f"Dataset '{dataset.name}' has no items; its other warnings say what was left out."
            output.findings.append(Finding("has_items", message))

    output.tables[suite.items_table] = checked()
    return output
