"""The imagery step: each region's satellite picture and street views, or why it has none."""

from typing import Any

import pandas as pd

from placebench.errors import listing
from placebench.evaluation.suite import Dataset
from placebench.graph.step import Finding, Output
from placebench.readers import images
from placebench.suites.urban.datasets import pooling
from placebench.suites.urban.datasets.image_collector import PENDING, ImageCollector
from placebench.suites.urban.datasets.items import is_wanted, usable_labels
from placebench.suites.urban.datasets.regions import read_regions
from placebench.suites.urban.datasets.satellite import add_satellite
from placebench.suites.urban.datasets.street_views import add_street_views
from placebench.suites.urban.datasets.tables import IMAGERY_GAPS, REGION_IMAGES

_REMEDIES = {
    "street": "were dropped for lack of street views; add views, or lower `street_views.min_per_region`",
    "satellite": "were dropped for lack of a satellite picture; see `dropped_regions` for the reasons",
}


def build_imagery(dataset: Dataset[Any]) -> Output:
    settings = dataset.settings
    if settings.combine:
        return _of_members(dataset)
    collector = ImageCollector(
        dataset.home, may_fetch=dataset.needs_images or not settings.task_files, retry=dataset.retry
    )
    regions = read_regions(dataset)
    if settings.task_files or not settings.pictures_every_region:
        regions = regions[is_wanted(regions.index, usable_labels(dataset))]
    shapes = regions["shape"]
    if settings.task_files:
        from placebench.suites.urban.datasets.task_pictures import add_task_pictures

        add_task_pictures(collector, dataset, regions)
    else:
        if settings.street_views:
            add_street_views(collector, settings.street_views, shapes, settings.seed)
        if settings.satellite:  # A region that is dropped already needs no download.
            add_satellite(
                collector, settings.satellite, shapes.drop([region for region, _, _ in collector.gaps])
            )

    gaps = pd.DataFrame(collector.gaps, columns=["region_id", "kind", "reason"])
    for kind, lacking in gaps.groupby("kind")["region_id"] if not settings.task_files else ():
        message = f"{len(lacking):,} of {len(shapes):,} regions {_REMEDIES[str(kind)]}."
        collector.output.findings.append(Finding("regions_have_pictures", message, list(lacking)))
    collector.output.images += [row["image_id"] for row in collector.rows if row["image_id"]]
    tiny = images.too_small(dataset.home.lake.images, collector.output.images)
    collector.warn(
        f"These pictures have too few source pixels to show anything (under {images.FEWEST_PIXELS} across); "
        "before buying answers, replace them with larger copies.",
        dict.fromkeys(row["name"] for row in collector.rows if row["image_id"] in tiny),
    )
    collector.output.tables = {REGION_IMAGES: pd.DataFrame(collector.rows), IMAGERY_GAPS: gaps}
    return collector.output


def _of_members(dataset: Dataset[Any]) -> Output:
    pictures, gaps = (pooling.pooled(dataset, table) for table in (REGION_IMAGES, IMAGERY_GAPS))
    output = Output({REGION_IMAGES: pictures, IMAGERY_GAPS: gaps})
    waiting = gaps.loc[gaps["reason"].str.contains(PENDING), "region_id"]
    if members := sorted({region.partition("/")[0] for region in waiting}):
        output.unfinished = f"Some pictures {PENDING}; run `placebench build` on {listing(members)} first."
    return output
