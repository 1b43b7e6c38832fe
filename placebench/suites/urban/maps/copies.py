"""A copy of each predicted map in the lake, since the report cannot know where its file went."""

import io
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import pandas as pd
import shapely

from placebench.evaluation.maps import INPUTS, ROWS, maps_of
from placebench.storage.store import Store
from placebench.suites.urban.maps.scope import MapTrial


def keep_map(
    trial: MapTrial, features: pd.DataFrame, metadata: Mapping[str, Any], inputs: str | None
) -> None:
    """One row for each region and task."""
    regions = pd.DataFrame(
        {
            **{name: features[name] for name in ("region_id", "city", "is_unlike_training")},
            "outline": shapely.to_geojson(features["geometry"].to_numpy()),
            "caveat": metadata["caveat"],
            "made_on": f"{datetime.now(UTC):%Y-%m-%d}",
        }
    )
    columns = {"value": "", "ci_low": "_low", "ci_high": "_high", "truth": "_label"}
    rows = pd.concat(
        regions.assign(
            task=task, unit=own["unit"], **{name: features[task + end] for name, end in columns.items()}
        )
        for task, own in metadata["indicators"].items()
    )
    store, name = maps_of(trial.home, trial.key), f"{trial.model_name}/{trial.mapped.name}"
    store.write(name + ROWS, rows.to_parquet(index=False))
    store.write(name + INPUTS, (inputs or "").encode())


def kept_maps(store: Store) -> Iterator[pd.DataFrame]:
    """Each with its `model`, and the dataset that it is a map `of`. A damaged copy is left out."""
    for name in (own for own in store.sizes() if own.endswith(ROWS)):
        model, _, mapped = name.removesuffix(ROWS).partition("/")
        try:
            yield pd.read_parquet(io.BytesIO(store.read(name))).assign(model=model, of=mapped)
        except (OSError, ValueError):
            continue
