"""Ready-made datasets: the authors' task files, the paper's 11 tasks and its 17 cities."""

from typing import Any

from placebench.suites.urban.datasets import downloads
from placebench.suites.urban.datasets.catalogue import INDICATORS
from placebench.suites.urban.datasets.cities import CITIES

_OPEN_VIEWS = {"street_views": {"source": "mapillary"}}


def _cities_with(task: str) -> list[str]:
    """Those whose source downloads by itself; all that have one, where none does."""
    recipes = {slug: recipe for slug, city in CITIES.items() if (recipe := city.recipe(task))}
    return [slug for slug, recipe in recipes.items() if not recipe.is_by_hand] or list(recipes)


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
