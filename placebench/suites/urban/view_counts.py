"""Finds the variants that differ only in how many street views they show."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from placebench.config.home import Home
from placebench.graph.step import Output
from placebench.suites.urban.datasets.tables import URBAN_ITEMS
from placebench.suites.urban.settings import UrbanSettings, Variant
from placebench.suites.urban.tables import VIEW_COUNTS


def count_views(home: Home) -> Output:
    urban = {name: own for name, own in home.config.datasets.items() if isinstance(own, UrbanSettings)}
    rows = [row for name, settings in urban.items() for row in _series(home, name, settings)]
    return Output({VIEW_COUNTS: pd.DataFrame(rows)})


def _series(home: Home, name: str, settings: UrbanSettings) -> Iterator[dict[str, Any]]:
    streets = home.lake.partition(name).read(URBAN_ITEMS, ["street_images"])["street_images"].dropna()
    most = max(map(len, streets), default=0)
    alike: dict[str, dict[int, str]] = {}
    for slug, variant in settings.variants.items():
        count = min(variant.street_views or most, most) if variant.shows_streets else 0
        alike.setdefault(_all_else(variant), {}).setdefault(count, f"{name}.{slug}")
    for keys in (own for own in alike.values() if len(own) > 1):
        yield from ({"dataset": key, "fullest": keys[max(keys)], "n_views": n} for n, key in keys.items())


def _all_else(variant: Variant) -> str:
    """A satellite picture alone is the same design as one with no street views."""
    return repr(
        [
            variant.shows_satellite,
            variant.images == "none",
            variant.model_dump(exclude={"street_views", "images", "indicators"}),
        ]
    )
