"""Ready-made datasets: the authors' task files, the paper's 11 tasks and its 17 cities."""

from typing import Any

from placebench.suites.urban.datasets import downloads
from placebench.suites.urban.datasets.catalogue import ANYWHERE, INDICATORS
from placebench.suites.urban.datasets.cities import CITIES

_GLOBAL_CITIES = [
    "new-york",
    "san-francisco",
    *(slug for slug, city in CITIES.items() if city.own_type == "tiles"),
]
"""The 13 that the paper's bias audit lists."""
_OPEN_VIEWS = {"street_views": {"source": "mapillary"}}


def _cities_with(task: str) -> list[str]:
    """The paper's cities for a task, less those whose own table must be fetched by hand."""
    if ANYWHERE in INDICATORS[task].recipes:
        return _GLOBAL_CITIES
    recipes = {slug: recipe for slug, city in CITIES.items() if (recipe := city.recipe(task))}
    return [slug for slug, recipe in recipes.items() if not recipe.is_by_hand]


PRESETS: dict[str, dict[str, Any]] = {
    "citylens": {"task_files": downloads.TASK_FILES},
    **{
        f"citylens-{task.replace('_', '-')}": {
            "cities": _cities_with(task),
            "indicators": [task],
            **_OPEN_VIEWS,
        }
        for task, entry in INDICATORS.items()
        if entry.is_task
    },
    **{f"citylens-{slug}": {"cities": [slug], **_OPEN_VIEWS} for slug in CITIES},
}
