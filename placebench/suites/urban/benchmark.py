"""A dataset as one variant sees it: which regions, which pictures, and the truth on the variant's scale."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from placebench.evaluation.suite import Dataset, Trial
from placebench.storage.schema import Table
from placebench.suites.urban.datasets.tables import URBAN_ITEMS, URBAN_TARGETS
from placebench.suites.urban.folds import cities, spatial_blocks
from placebench.suites.urban.settings import FoldRule, UrbanSettings, Variant

SCALE_UNIT = "0.0-9.9"
FEWEST_ON_SCALE = 5


@dataclass(frozen=True)
class Benchmark:
    trial: Trial[UrbanSettings]

    @cached_property
    def variant(self) -> Variant:
        """`features` takes its dataset's attributes, and its satellite pictures if it has no others."""
        dataset = self.trial.dataset
        variant = dataset.settings.variants[self.trial.variant]
        if variant.method != "features" or self.trial.source == "imported":
            return variant
        update: dict[str, object] = {"attributes": variant.attributes or dataset.settings.attributes}
        if variant.images == "both" and not variant.street_views and _has_only_satellite(dataset):
            update["images"] = "satellite"
        return variant.model_copy(update=update)

    @property
    def is_regressed(self) -> bool:
        """Whether values are learnt from labels, and not the model's own."""
        return bool(self.trial.baseline) or self.variant.is_fitted

    @property
    def picture_sources(self) -> list[Dataset[UrbanSettings]]:
        return [self.trial.dataset]

    @property
    def known_ids(self) -> pd.Index:
        """What an id in a user's table may stand for."""
        return self.asked.index

    @property
    def fold_rule(self) -> FoldRule:
        return self.variant.folds or self.trial.dataset.settings.folds

    @cached_property
    def regions(self) -> pd.DataFrame:
        regions = read_regions(self.trial.dataset, self.variant)
        return regions[regions["is_benchmark"].astype(bool)]

    @cached_property
    def targets(self) -> pd.DataFrame:
        return read_targets(self.trial.dataset, self.variant, "benchmark")

    @cached_property
    def blocks(self) -> pd.Series:
        return spatial_blocks(self.regions)

    @cached_property
    def placed_targets(self) -> pd.DataFrame:
        """With what folds are made from."""
        places = self.regions[["city", "country", "lat", "lon", "pictures"]].assign(block=self.blocks)
        return self.targets.join(places, on="item_id")

    @cached_property
    def asked(self) -> pd.DataFrame:
        """The regions in some task, less those without the variant's pictures.

        Baselines lose the same regions, so that all are scored alike. Recorded answers need no pictures.
        """
        regions = self.regions[self.regions.index.isin(self.targets["item_id"].unique())]
        if self.trial.source == "imported" or not regions["can_be_shown"].any():
            return regions
        return regions[regions["can_be_shown"]]

    def why_not_shown(self) -> str | None:
        variant, regions = self.variant, self.asked
        if not regions["can_be_shown"].any():
            if variant.images == "none":
                return "No region has coordinates."
            kinds = {"street_views": variant.shows_streets, "satellite": variant.shows_satellite}
            settings = " or ".join(f"`{name}`" for name, is_shown in kinds.items() if is_shown)
            return (
                f"No region has the pictures that this variant shows; set {settings}, "
                "or add an ablation with `images: none`."
            )
        if (variant.street_views or 0) > (most := regions["streets"].map(len).max()):
            return f"No region has more than {most} street views; raise `street_views.per_region`."
        return None


def _has_only_satellite(dataset: Dataset[UrbanSettings]) -> bool:
    items = dataset.tables.read(URBAN_ITEMS, ["satellite_image", "street_images"])
    return bool(items["satellite_image"].notna().any()) and not any(map(len, items["street_images"].dropna()))


def read_regions(
    dataset: Dataset[UrbanSettings], variant: Variant, table: Table = URBAN_ITEMS
) -> pd.DataFrame:
    """Items by id, with `satellite` and `streets`: lists of the pictures that the variant shows."""
    regions = dataset.tables.read(table).set_index("item_id").sort_index()
    satellites = [[image] if isinstance(image, str) else [] for image in regions["satellite_image"]]
    streets = [[] if images is None else list(images) for images in regions["street_images"]]

    def column(lists: list[list[str]]) -> pd.Series:
        return pd.Series(lists, regions.index, dtype=object)

    regions["pictures"] = column([a + b for a, b in zip(satellites, streets, strict=True)])
    regions["satellite"] = column([images if variant.shows_satellite else [] for images in satellites])
    regions["streets"] = column([s[: variant.street_views] if variant.shows_streets else [] for s in streets])
    is_whole = regions["lacks"].isna() & ((regions["satellite"] + regions["streets"]).map(len) > 0)
    regions["can_be_shown"] = regions["lat"].notna() if variant.images == "none" else is_whole
    return regions


def read_targets(dataset: Dataset[UrbanSettings], variant: Variant, split: str | None) -> pd.DataFrame:
    """One row a task and region, in that order, with `truth` and `unit` as the variant asks for them."""
    targets = dataset.tables.read(URBAN_TARGETS)
    targets["task"] = task_names(targets)
    if variant.method == "normalized":  # A region's rank in its city does not depend on what was sampled.
        regions = dataset.tables.read(URBAN_ITEMS, ["item_id", "city", "country", "kind"])
        targets["rating"] = _ratings(targets, regions)
    if split:
        targets = targets[targets["split"] == split]
    if variant.indicators:
        targets = targets[targets["indicator"].isin(variant.indicators)]
    targets = targets.sort_values(["task", "item_id"], ignore_index=True)
    if variant.method != "normalized":
        return targets.assign(truth=targets["value"])
    # One task never mixes a task file's scale with ours.
    is_given = targets["reference_normalized"].notna().groupby(targets["task"]).transform("all")
    ours = targets.pop("rating")
    return targets.assign(truth=targets["reference_normalized"].where(is_given, ours), unit=SCALE_UNIT)


def _ratings(targets: pd.DataFrame, regions: pd.DataFrame) -> pd.Series:
    """The prompt names a kind of region and a city, and asks where this one stands among such areas.

    A city with too few regions to make a scale takes that of the whole task.
    """
    own = targets[["item_id"]].join(regions.set_index("item_id"), on="item_id")
    peers = targets.groupby(["task", cities(own), own["kind"].fillna("")])["value"]
    in_task = targets.groupby("task")["value"].transform(on_scale)
    return peers.transform(on_scale).where(peers.transform("size") >= FEWEST_ON_SCALE, in_task)


def on_scale(values: pd.Series) -> pd.Series:
    """Percentile ranks from 0.0 to 9.9."""
    return np.floor(100 * (values.rank() - 1) / len(values)) / 10


def task_names(targets: pd.DataFrame) -> pd.Series:
    """An indicator in several units is a task for each, since pounds and yuan cannot be pooled."""
    units = targets["unit"].fillna("no unit")
    is_mixed = units.groupby(targets["indicator"]).transform("nunique") > 1
    slugs = {unit: re.sub(r"[\s/.,()]+", "_", unit.lower()).strip("_") for unit in units.unique()}
    if len(set(slugs.values())) < len(slugs):
        slugs = {unit: unit for unit in slugs}
    return targets["indicator"].mask(is_mixed, targets["indicator"] + "_" + units.map(slugs).astype("str"))
