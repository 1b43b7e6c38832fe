"""Answers that take no knowledge."""

import re

from placebench.suites.elicitation.answers import write_answer
from placebench.suites.elicitation.items import Item

_USUAL_LAYERS = (
    ("administrative boundaries", "boundaries", "polygon"),
    ("road network", "transportation", "line"),
    ("population", "society", "raster"),
    ("land cover", "imageryBaseMapsEarthCover", "raster"),
    ("digital elevation model", "elevation", "raster"),
)


def baseline_reply(baseline: str, item: Item) -> str:
    if baseline == "usual-layers":
        return write_answer(
            {"name": name, "theme": theme, "data_type": kind} for name, theme, kind in _USUAL_LAYERS
        )
    return write_answer({"name": phrase} for phrase in _phrases(item.request))


def _phrases(request: str) -> list[str]:
    """The runs of lower-case words between stop words. Capitals mostly mark places."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    tokens = re.findall(r"[\w-]+|\S", request)
    kept = (
        word if word.islower() and word not in ENGLISH_STOP_WORDS and word[1:] else "|" for word in tokens
    )
    return list(dict.fromkeys(filter(None, map(str.strip, " ".join(kept).split("|")))))
