"""What the audits and analyses add to the suite."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from placebench.schema import Table
from placebench.suites.base import Analysis, Dataset, Output, Trial
from placebench.suites.geolocation.analysis import tables

if TYPE_CHECKING:
    import pandas as pd

    from placebench.home import Home


def audit(dataset: Dataset[Any], items: pd.DataFrame) -> Output:
    from placebench.suites.geolocation.analysis.attributes import distribution
    from placebench.suites.geolocation.analysis.audit import audit_labels

    doubts, findings = audit_labels(items)
    return Output({tables.AUDIT: doubts, tables.ATTRIBUTES: distribution(items["attributes"])}, findings)


def diagnose(trial: Trial[Any]) -> Output:
    from placebench.suites.geolocation.analysis.diagnose import diagnose

    return diagnose(trial)


def _pareto(home: Home) -> Output:
    from placebench.suites.geolocation.analysis.pareto import cost_against_accuracy

    return Output({tables.PARETO: cost_against_accuracy(home.lake)})


CHECKS: Mapping[str, str] = {
    "cities_are_near": "Every labelled city that the gazetteer knows is near its photo's coordinates.",
    "states_are_near": "Every labelled state is near its photo's coordinates.",
    "countries_are_near": "Every labelled country is near its photo's coordinates.",
    "points_are_plausible": "No photo lies over 1,000 km from every town.",
    "coordinates_are_not_swapped": "No misplaced photo would fit with its coordinates swapped or negated.",
    "labels_are_complete": "A label that most photos have, all have, and it is a name.",
    "photos_are_distinct": "No two rows share an image.",
    "places_are_distinct": "No two photos share their exact coordinates.",
    "ids_are_intact": "No id looks rounded or replaced by a spreadsheet.",
}
ANALYSES: tuple[Analysis, ...] = (
    Analysis("geolocation_pareto", tables.PARETO.description, _pareto, (tables.PARETO,)),
)
TABLES: tuple[Table, ...] = (
    tables.ATTRIBUTES,
    tables.AUDIT,
    tables.ACCURACY,
    tables.CALIBRATION,
    tables.COEFFICIENTS,
    tables.SCENES,
    tables.WORDS,
    tables.PARETO,
)
