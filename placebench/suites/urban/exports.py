"""CityLens's main table, and one feature for each region."""

from collections.abc import Sequence

import pandas as pd
from duckdb import DuckDBPyConnection

from placebench.output.exports import ANSWERED, Exports, Heading

_PAPERS_TASKS = {
    "gdp": ("Econ.", "GDP"),
    "population": ("Econ.", "Pop."),
    "house_price": ("Econ.", "HP"),
    "violent_crime": ("Crime", "VC"),
    "transit_ratio": ("Trans.", "PT"),
    "drive_ratio": ("Trans.", "DR"),
    "building_height": ("Env.", "BH"),
    "mental_health": ("Health", "MH"),
    "healthcare_access": ("Health", "AH"),
    "life_expectancy": ("Health", "LE"),
    "bachelor_ratio": ("Edu.", "BR"),
}
_REGIONS = """
SELECT dataset, region_id, city, country, coalesce(
    outline, if(lat IS NULL, NULL, json_object('type', 'Point', 'coordinates', [lon, lat])::VARCHAR)
) AS geometry
FROM regions WHERE list_contains($names, dataset) ORDER BY dataset, region_id
"""
# A miss is scored as the median of the answers, but that is nobody's prediction.
_VALUES = """
WITH guess AS (
    SELECT split_part(dataset, '.', 1) AS name, split_part(dataset, '.', 2) AS variant, item_id AS region_id,
        task, model, truth, fold, miss_reason AS miss, if(miss IS NULL, prediction, NULL) AS prediction
    FROM urban_predictions
    WHERE list_contains($keys, dataset) AND list_contains($models, model) AND coalesce(repeat, 0) = 0
)
SELECT dataset AS name, region_id, [indicator] AS owner, value AS label, unit FROM region_labels
WHERE list_contains($names, dataset)
UNION ALL BY NAME
SELECT name, region_id, [task, variant] AS owner, any_value(truth) AS truth FROM guess GROUP BY ALL
UNION ALL BY NAME
SELECT name, region_id, [task, variant, model] AS owner, prediction, prediction - truth AS error, fold, miss
FROM guess
"""
_FIELDS = {1: ("label", "unit"), 2: ("truth",), 3: ("prediction", "error", "fold", "miss")}
"""Of an indicator, of a task under a variant, and of a model on that."""


def _headings(tasks: Sequence[str]) -> list[Heading]:
    papers = [
        Heading(
            label, "r2", domain, task, meaning=task.replace("_", " ").replace("gdp", "gross domestic product")
        )
        for task, (domain, label) in _PAPERS_TASKS.items()
        if task in tasks
    ]
    others = [
        Heading(task.replace("_", " ").capitalize(), "r2", task=task)
        for task in tasks
        if task not in _PAPERS_TASKS
    ]
    overall = [Heading("Mean", "r2", "Overall"), Heading("SD", "r2_sd", "Overall", best=None)]
    return [*papers, *others, *(overall if len(tasks) > 1 else ()), ANSWERED]


def _places(connection: DuckDBPyConnection, keys: Sequence[str], models: Sequence[str]) -> pd.DataFrame:
    names = [key.partition(".")[0] for key in keys]
    regions = connection.execute(_REGIONS, {"names": names}).df().set_index(["dataset", "region_id"])
    values = connection.execute(_VALUES, {"names": names, "keys": keys, "models": models}).df()
    values = values.assign(owner=values["owner"].map(tuple)).set_index(["name", "region_id"])
    columns = [
        own[field].rename("_".join([*owner, field])).reindex(regions.index)
        for owner, own in values.groupby("owner")
        for field in _FIELDS[len(owner)]
        if field in ("prediction", "error") or own[field].notna().any()
    ]
    return pd.concat([regions, *columns], axis=1).reset_index()


EXPORTS = Exports(
    _headings,
    {
        "standard": "Values are R². A region with no usable answer counts as the median of the answers.",
        "paper": "Values are R². As in CityLens, misses are left out, and regressors tested on a random 20%.",
    },
    places=_places,
    warning="For research only, and not for decisions on policing, health or funding.",
)
