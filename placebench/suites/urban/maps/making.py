"""Opens a map's trial, and makes its file from the journal. Buying for it is `evaluation.buying`'s job."""

import logging
from collections import Counter
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely

from placebench.config.home import Home
from placebench.errors import ConfigError
from placebench.evaluation import answers
from placebench.evaluation.experiments.leaks import leak
from placebench.evaluation.maps import map_inputs
from placebench.evaluation.registry import suite_of
from placebench.evaluation.steps import ITEMS, node_of
from placebench.evaluation.tables import ANSWERS
from placebench.evaluation.trials import open_dataset, open_trial
from placebench.geo.map_files import write_map
from placebench.graph.ensure import OnBuilt, ensure, require_unblocked
from placebench.suites.urban.datasets.regions import read_regions
from placebench.suites.urban.maps.copies import keep_map
from placebench.suites.urban.maps.intervals import COVERAGE
from placebench.suites.urban.maps.scope import MapScope, MapTrial
from placebench.suites.urban.maps.values import FLAG, NOTE, SUFFIXES, map_values
from placebench.suites.urban.regression import FEWEST_REGIONS
from placebench.suites.urban.settings import UrbanSettings

log = logging.getLogger(__name__)

CAVEAT = (
    "For research only. These are a model's estimates, not statistics. "
    "Do not use them for decisions on policing, health or funding."
)
_OTHER_COLUMNS = ("region_id", "city", FLAG, NOTE, "geometry", "geom", "fid")


class Unmappable(ConfigError):
    """This model and this variant make no map."""


def open_map(home: Home, model: str, key: str, onto: str | None, on_built: OnBuilt | None = None) -> MapTrial:
    """Builds the datasets, and refuses what cannot be mapped before anything is bought."""
    trial, mapped = open_trial(home, model, key), open_dataset(home, onto or key)
    for dataset in (trial.dataset, mapped):
        if not isinstance(dataset.settings, UrbanSettings):
            raise Unmappable(f"'{dataset.name}' has no regions to map; name an urban dataset.")
    if trial.dataset.settings.variants[trial.variant].method == "choice":
        raise Unmappable(f"The options of '{key}' hold the truth, which a map lacks; name another method.")
    if trial.model is None:
        raise Unmappable(f"The answers of {model} on {key} were imported; name a model that can be asked.")
    for dataset in (trial.dataset, mapped):
        require_unblocked(ensure(node_of(dataset, ITEMS), on_built))
    once = replace(trial.dataset, settings=trial.dataset.settings.model_copy(update={"repeats": 1}))
    scope = MapScope(MapTrial(once, trial.variant, model, trial.model, mapped))
    if scope.labels.empty:
        raise Unmappable(
            f"'{key}' has no labels; name a dataset that has, and pass --onto {trial.dataset.name}."
        )
    if reason := answers.why_not(trial):
        raise Unmappable(f"{model} does not apply to {key}: {reason}")
    if scope.is_regressed and scope.labels["task"].value_counts().max() < FEWEST_REGIONS:
        raise Unmappable(f"'{key}' has too few labels to fit; a task needs {FEWEST_REGIONS}.")
    if leak(trial):
        raise Unmappable(f"The prompt of '{key}' holds the truth, which a map lacks; name another variant.")
    if scope.asked["is_mapped"].nunique() < 1 + bool(scope.trial.prefix):
        raise Unmappable(f"'{mapped.name}' and '{key}' have different kinds of picture; give them the same.")
    names = [task + suffix for task in scope.labels["task"].unique() for suffix in SUFFIXES.values()]
    for name, count in Counter(map(str.lower, (*names, *_OTHER_COLUMNS))).items():
        if count > 1:
            raise ConfigError(f"The map would have two columns named '{name}'; rename that indicator.")
    return scope.trial


def make_map(trial: MapTrial, file: Path) -> tuple[gpd.GeoDataFrame, dict[str, Any]]:
    """Returns what it wrote: the features and the metadata."""
    scope, inputs = MapScope(trial), map_inputs(trial.home, trial.key, trial.model_name, trial.mapped.name)
    found = map_values(scope, pd.concat(answers.collect(trial).tables[ANSWERS], ignore_index=True))
    regions = read_regions(trial.mapped)
    if n_lacking := len(regions) - len(found.rows):
        hint = "" if trial.mapped.settings.pictures_every_region else ", and set `picture_unlabelled: true`"
        found.warnings.append(
            f"{n_lacking:,} of {len(regions):,} regions lack pictures, so are left out; "
            f"see `dropped_regions`{hint}."
        )
    regions = regions.loc[found.rows["region_id"]]
    # Task files may give a region a centre and no outline.
    centres = pd.Series(shapely.points(regions[["lon", "lat"]].to_numpy(float)), regions.index)
    shapes = regions["shape"].where(regions["shape"].notna() | regions["lat"].isna(), centres)
    features = gpd.GeoDataFrame(found.rows.reset_index(drop=True), geometry=list(shapes), crs=4326)
    caveats = [CAVEAT, *(suite_of(own).caveat(own.settings) for own in (trial.dataset, trial.mapped))]
    metadata = {
        "caveat": " ".join(filter(None, dict.fromkeys(caveats))),
        "model": trial.model_name,
        "model_id": trial.model and trial.model.id,
        "labels": trial.key,
        "regions": trial.mapped.name,
        "interval": f"{COVERAGE:.0%}, from the errors in held-out labelled regions",
        "indicators": found.tasks,
        "warnings": found.warnings,
        "software": f"Placebench {version('placebench')}",
    }
    for warning in found.warnings:
        log.warning("%s on %s: %s", trial.model_name, trial.key, warning)
    write_map(file, features, metadata)
    keep_map(trial, features, metadata, inputs)
    return features, metadata
