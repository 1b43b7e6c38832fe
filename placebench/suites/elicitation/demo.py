"""The elicitation part of `placebench demo`."""

from pathlib import Path
from typing import Any

from placebench.suites.elicitation.settings import PRESET

BASELINES = ("usual-layers", "request-words")


def write_sample(folder: Path) -> dict[str, Any]:
    """One batch of the open set's easiest requests, so there is nothing to draw."""
    only = ["r1-d1", "r3-d1", "r4-d1", "r7-d1", "s5-d1", "s7-d1", "s8-d1", "s9-d1"]
    return {"requests": {"preset": PRESET, "only": only}}
