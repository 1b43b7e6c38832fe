"""The steps that build an urban dataset. Each imports its GIS libraries only when it runs."""

from typing import Any

from placebench.evaluation.suite import BuildStep
from placebench.suites.urban.datasets import tables

_DATASETS = "placebench.suites.urban.datasets"
_WITHOUT_PICTURES = ("regions", "city", "country", "combine", "cities", "task_files", "indicators")

STEPS: tuple[BuildStep[Any], ...] = (
    BuildStep(
        "regions",
        tables.REGIONS.description,
        f"{_DATASETS}.regions:build_regions",
        (tables.REGIONS, tables.REGION_SHAPES),
        checks={
            "regions_are_sound": "Every region came with one valid shape and an id of its own.",
            "cities_are_certain": "Every region's city was given, or could be guessed beyond doubt.",
        },
        settings=_WITHOUT_PICTURES,
    ),
    BuildStep(
        "region_labels",
        tables.REGION_LABELS.description,
        f"{_DATASETS}.labels:build_labels",
        (tables.REGION_LABELS, tables.UNMATCHED_IDS, tables.INDICATOR_CORRELATIONS),
        after=("regions",),
        checks={
            "ids_match": "Both sides of every join have the same ids.",
            "labels_are_complete": "Every region has every label, and every source row could be used.",
            "labels_are_plausible": "Values fit their unit, and no setting had to be guessed.",
            "indicators_are_distinct": "No two indicators of a domain have a correlation of 0.75 or more.",
        },
        settings=_WITHOUT_PICTURES,
    ),
    BuildStep(
        "region_images",
        tables.REGION_IMAGES.description,
        f"{_DATASETS}.imagery:build_imagery",
        (tables.REGION_IMAGES, tables.IMAGERY_GAPS),
        after=("regions", "region_labels"),
        checks={
            "pictures_are_usable": "Every picture is readable, located, listed and sharp enough.",
            "regions_have_pictures": "Every region has the pictures that the settings ask for.",
        },
    ),
)
CHECKS = {"tasks_have_regions": "Every task has regions to ask about, and none twice."}
