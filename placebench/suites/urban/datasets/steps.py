"""What the suite plugs in. Each step imports its GIS libraries only when it runs."""

from importlib import import_module
from typing import Any

from placebench.suites.base import Ask, Dataset, Output, Step


def _run(module: str, function: str) -> Any:
    def run(dataset: Dataset[Any], _: Ask | None = None) -> Output:
        output: Output = getattr(import_module(f"{__package__}.{module}"), function)(dataset)
        return output

    return run


STEPS: tuple[Step[Any], ...] = ()
CHECKS: dict[str, str] = {}
build = _run("items", "build_items")
