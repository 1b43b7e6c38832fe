"""What the public sources add to the suite."""

from collections.abc import Mapping
from typing import Any, get_args

from placebench.evaluation.suite import BuildStep
from placebench.suites.geolocation.sources.settings import PublishedName
from placebench.suites.geolocation.sources.tables import CANDIDATES, DROPPED, FUNNEL, UNSCREENED
from placebench.suites.geolocation.tables import MANIFEST

_SOURCES = "placebench.suites.geolocation.sources"

PRESETS: Mapping[str, Mapping[str, Any]] = {name: {"published": name} for name in get_args(PublishedName)}
STEPS: tuple[BuildStep[Any], ...] = (
    BuildStep(
        "published_table",
        "One row for each photo in a benchmark's published table.",
        f"{_SOURCES}.published:run",
        (CANDIDATES,),
        settings=("published", "path", "columns", "sheet", "encoding", "layer"),
        applies=lambda settings: bool(settings.published),
    ),
    BuildStep(
        "streetscapes_filter",
        "One row for each Global Streetscapes photo that has all eight labels and a clear view.",
        f"{_SOURCES}.streetscapes:run",
        (CANDIDATES, FUNNEL, DROPPED),
        settings=("streetscapes",),
        applies=lambda settings: bool(settings.streetscapes),
    ),
    BuildStep(
        "poi_sample",
        "One row for each Google Local business that was drawn for its state and category.",
        f"{_SOURCES}.google_local:run",
        (CANDIDATES, FUNNEL, DROPPED),
        checks={"records_are_readable": "Every line of the business and review files can be read."},
        settings=("google_local",),
        applies=lambda settings: bool(settings.google_local),
    ),
    BuildStep(
        "source_photos",
        "One row for each of a source's photos that is not excluded, with its file.",
        f"{_SOURCES}.photos:run",
        (MANIFEST, UNSCREENED, FUNNEL, DROPPED),
        after=("published_table", "streetscapes_filter", "poi_sample"),
        checks={
            "exclusions_match": "Every id on the exclusion list is one of the source's photos.",
            "photos_are_obtained": "Every photo of a published set is there, unless none was asked for.",
        },
        applies=lambda settings: settings.has_source,
    ),
    BuildStep(
        "photo_screen",
        "One row for each photo that a model did not flag as an advert or as showing a face.",
        f"{_SOURCES}.screen:run",
        (MANIFEST, FUNNEL, DROPPED),
        after=("source_photos",),
        checks={"photos_are_screened": "The screening model gave a verdict on every photo."},
        settings=("screen",),
        applies=lambda settings: bool(settings.screen),
        asks_a_model=True,
    ),
)
