"""Which regions a model was tuned on, and whether a benchmark holds any of them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from placebench.errors import ConfigError
from placebench.evaluation.suite import Dataset, Trial
from placebench.graph.step import Finding, Output
from placebench.readers.images import source_hash
from placebench.suites.urban.datasets.pooling import own_id
from placebench.suites.urban.datasets.tables import REGIONS
from placebench.suites.urban.fingerprint import training_regions_file
from placebench.suites.urban.folds import cities

LEAST_SHARED_AREA = 0.1
"""Of the smaller region. Simplified outlines of neighbours overlap in slivers."""

_COLUMNS = ["dataset", "region_id", "city", "country", "lat", "lon", "outline", "pictures"]


def footprints(dataset: Dataset[Any], regions: pd.DataFrame) -> pd.DataFrame:
    """What tells a region from others in any dataset.

    Every picture counts, whichever a variant shows, since a tuned model is ranked on all variants.
    """
    outlines = dataset.tables.read(REGIONS, ["region_id", "outline"]).set_index("region_id")["outline"]
    return regions.assign(
        dataset=dataset.name,
        region_id=regions.index,
        outline=outlines.reindex(regions.index),
        pictures=[sorted(map(source_hash, own)) for own in regions["pictures"]],
    )[_COLUMNS]


def overlaps(regions: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """For each footprint, whether it shares an id, a centre, a picture or area with one of the others."""
    taken = set().union(*map(_marks, others.itertuples()))
    found = np.array([not taken.isdisjoint(_marks(region)) for region in regions.itertuples()], bool)
    own, theirs = _shapes(regions), _shapes(others)
    rows, columns = shapely.STRtree(theirs).query(own, predicate="intersects")
    shared = shapely.area(shapely.intersection(own[rows], theirs[columns]))
    smaller = np.minimum(shapely.area(own[rows]), shapely.area(theirs[columns]))
    found[rows[shared >= LEAST_SHARED_AREA * smaller]] = True
    return pd.Series(found, regions.index)


def write_footprints(regions: pd.DataFrame, file: Path) -> None:
    rows = regions.astype(object).where(regions.notna(), None).to_dict("records")
    file.write_text(json.dumps({"version": 1, "regions": rows}), encoding="utf-8")


def read_footprints(file: Path) -> pd.DataFrame:
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] == 1:
            return pd.DataFrame(stored["regions"])[_COLUMNS].astype({"lat": float, "lon": float})
    except (ValueError, KeyError, TypeError):
        pass
    raise ConfigError(f"{file} is damaged, or from a later release; restore it, or upgrade.")


def was_trained_on(trial: Trial[Any], regions: pd.DataFrame) -> pd.Series:
    if not (file := training_regions_file(trial.home, trial.model)):
        return pd.Series(False, regions.index)
    return overlaps(footprints(trial.dataset, regions), read_footprints(file))


def mark(trial: Trial[Any], regions: pd.DataFrame, output: Output) -> None:
    """A result on regions that the model was tuned on is scored, and never ranked."""
    if not (file := training_regions_file(trial.home, trial.model)):
        return
    trained = read_footprints(file)
    if len(seen := regions.index[overlaps(footprints(trial.dataset, regions), trained)]):
        fact = f"it was tuned on {len(seen):,} of this benchmark's {len(regions):,} regions"
        message = f"Contaminated: {fact}, so it is not ranked; train it again without them."
        output.findings.append(Finding("is_uncontaminated", message, list(seen)))
        output.facts |= {"why_unranked": f"Unranked: {fact}.", "caveat": "Contaminated by its training data."}
    elif cities(regions).isin(cities(trained)).any():
        output.facts["caveat"] = (
            "Tuned on other regions of these cities, with no buffer around the benchmark."
        )


def _marks(region: Any) -> set[object]:
    # Task files can give one region several satellite pictures, and so several ids: `{id}~{picture}`.
    name = region.region_id.partition("~")[0]
    if pd.isna(region.lat):
        place: object = (region.city if isinstance(region.city, str) else "", own_id(name), "unplaced")
    else:
        place = (round(region.lat, 6), round(region.lon, 6))
    return {(region.dataset, name), place, *region.pictures}


def _shapes(regions: pd.DataFrame) -> np.ndarray:
    """The outline, or failing that the centre."""
    outlines = shapely.make_valid(shapely.from_geojson(regions["outline"].to_numpy(object, na_value=None)))
    centres = shapely.points(regions[["lon", "lat"]].to_numpy(float))
    centres[regions["lat"].isna().to_numpy()] = None
    return np.where(shapely.is_missing(outlines), centres, outlines)
