"""What the suite plugs in. Each step imports its GIS libraries only when it runs."""

from importlib import import_module
from typing import Any

from placebench.suites.base import Ask, Dataset, Output, Step
from placebench.suites.urban.datasets import tables


def _run(module: str, function: str) -> Any:
    def run(dataset: Dataset[Any], _: Ask | None = None) -> Output:
        output: Output = getattr(import_module(f"{__package__}.{module}"), function)(dataset)
        return output

    return run


STEPS: tuple[Step[Any], ...] = (
    Step(
        "regions",
        tables.REGIONS.description,
        _run("regions", "build_regions"),
        (tables.REGIONS, tables.REGION_SHAPES),
        checks={"regions_are_sound": "Every region came with one valid shape and an id of its own."},
    ),
    Step(
        "region_labels",
        tables.REGION_LABELS.description,
        _run("labels", "build_labels"),
        (tables.REGION_LABELS, tables.UNMATCHED_IDS, tables.INDICATOR_CORRELATIONS),
        after=("regions",),
        checks={
            "ids_match": "Both sides of every join have the same ids.",
            "labels_are_complete": "Every region has every label, and every source row could be used.",
            "labels_are_plausible": "Values fit their unit, and no setting had to be guessed.",
            "indicators_are_distinct": "No two indicators of a domain have a correlation of 0.75 or more.",
        },
    ),
    Step(
        "region_images",
        tables.REGION_IMAGES.description,
        _run("imagery", "build_imagery"),
        (tables.REGION_IMAGES, tables.IMAGERY_GAPS),
        after=("regions", "region_labels"),
        checks={
            "pictures_are_usable": "Every listed picture is readable and located, and none is unlisted.",
            "regions_have_pictures": "Every labelled region has the pictures that the settings ask for.",
        },
    ),
)
CHECKS = {"tasks_have_regions": "Every task has regions to ask about, and none twice."}
build = _run("items", "build_items")
