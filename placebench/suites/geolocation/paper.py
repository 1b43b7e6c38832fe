"""Reads an answer as IMAGEO-Bench's own code did, so that figures compare with the published ones."""

import math
import re
from typing import Any

import orjson
import pandas as pd

from placebench.geo import gazetteer
from placebench.suites.geolocation.addresses import Names
from placebench.suites.geolocation.parsing import CLUES, SCENE_FIELDS

COLUMNS = ["is_identified", "lat", "lon", *Names._fields, "confidence", *SCENE_FIELDS, "has_landmark"]

_DENIAL = re.compile(r"no(?<!\wno)(?:ne)?\b")  # A pattern that starts with letters is found far sooner.


def read_answer(value: Any, recorded: str | None) -> tuple[Any, ...]:
    """`COLUMNS`, from a log's own parse where it has one, else from the reply's `well_formed_json`."""
    answer = orjson.loads(recorded).get("location_info") if recorded else value
    scene, reasoning = (
        _block(answer, "image_information"),
        _block(answer, "reasoning") or _block(answer, CLUES),
    )
    place = _block(answer, "reverse_geocoding")
    address, coordinates = _block(place, "address"), _block(place, "coordinates")
    lat, lon = _number(coordinates.get("latitude")), _number(coordinates.get("longitude"))
    if lat is None or lon is None:
        lat = lon = None
    return (
        bool(scene and reasoning and address and lat),
        lat,
        lon,
        *map(_text, map(address.get, Names._fields)),
        _confidence(place.get("confidence")),
        *map(_text, map(scene.get, SCENE_FIELDS)),
        has_landmark(reasoning.get("landmark_recognition")),
    )


def has_landmark(note: object) -> bool:
    text = "none" if note is None else str(note).lower()
    return not _DENIAL.search(text)


def are_same(answers: pd.Series, labels: pd.Series, level: str) -> pd.Series:
    """The authors compared strings, ignoring case, after two replacements, and only where both are given."""
    is_same = (answers == labels).astype("boolean").mask(answers.isna() | labels.isna())
    unequal = is_same.index[~is_same.fillna(True)]
    pairs = zip(answers[unequal].tolist(), labels[unequal].tolist(), strict=True)
    is_same[unequal] = [_comparable(answer, level) == _comparable(label, level) for answer, label in pairs]
    return is_same


def _comparable(name: str, level: str) -> str:
    lower = name.lower()
    if level == "state" and (state := gazetteer.find_state(name, "US")) and state.name.lower() == lower:
        return state.code[3:].lower()
    return "usa" if level == "country" and lower == "united states" else lower


def _confidence(value: object) -> int | None:
    if type(value) is int:
        return value if 1 <= value <= 5 else None
    found = re.match(r"\W*([1-5])(?:\.0)?(?![\d%]|\.\d|\s*/\s*10)", str(value))
    return int(found[1]) if found else None


def _block(value: Any, name: str) -> dict[str, Any]:
    inner = value.get(name) if isinstance(value, dict) else None
    return inner if isinstance(inner, dict) else {}


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number and math.isfinite(number) else None
