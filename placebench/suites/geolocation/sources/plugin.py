"""What the public sources add to the suite."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, get_args

from placebench.schema import Table
from placebench.suites.base import Ask, Dataset, Output, Step
from placebench.suites.geolocation.sources.settings import PublishedName
from placebench.suites.geolocation.sources.tables import CANDIDATES, DROPPED, FUNNEL, UNSCREENED
from placebench.suites.geolocation.tables import MANIFEST


def _run(module: str) -> Callable[[Dataset[Any], Ask], Output]:
    """The module's `run`, imported only when it is called."""
    return lambda dataset, ask: import_module(f"{__package__}.{module}").run(dataset, ask)


PRESETS: Mapping[str, Mapping[str, Any]] = {name: {"published": name} for name in get_args(PublishedName)}
TABLES: tuple[Table, ...] = (CANDIDATES, UNSCREENED, FUNNEL, DROPPED)
STEPS: tuple[Step[Any], ...] = (
    Step(
        "published_table",
        "One row for each photo in a benchmark's published table.",
        _run("published"),
        (CANDIDATES,),
        applies=lambda settings: bool(settings.published),
    ),
    Step(
        "streetscapes_filter",
        "One row for each Global Streetscapes photo that has all eight labels and a clear view.",
        _run("streetscapes"),
        (CANDIDATES, FUNNEL, DROPPED),
        applies=lambda settings: bool(settings.streetscapes),
    ),
    Step(
        "poi_sample",
        "One row for each Google Local business that was drawn for its state and category.",
        _run("google_local"),
        (CANDIDATES, FUNNEL, DROPPED),
        checks={"records_are_readable": "Every line of the business and review files can be read."},
        applies=lambda settings: bool(settings.google_local),
    ),
    Step(
        "source_photos",
        "One row for each of a source's photos that is not excluded, with its file.",
        _run("photos"),
        (MANIFEST, UNSCREENED, FUNNEL, DROPPED),
        after=("published_table", "streetscapes_filter", "poi_sample"),
        checks={
            "exclusions_match": "Every id on the exclusion list is one of the source's photos.",
            "photos_are_obtained": "Every photo of a published set is there, unless none was asked for.",
        },
        applies=lambda settings: settings.has_source,
    ),
    Step(
        "photo_screen",
        "One row for each photo that a model did not flag as an advert or as showing a face.",
        _run("screen"),
        (MANIFEST, FUNNEL, DROPPED),
        after=("source_photos",),
        checks={"photos_are_screened": "The screening model gave a verdict on every photo."},
        applies=lambda settings: bool(settings.screen),
        asks_a_model=True,
    ),
)
