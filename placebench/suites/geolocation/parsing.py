"""Reads a reply tolerantly: as JSON, whole or damaged, then as labelled lines, then as prose."""

import re
from typing import Any

from placebench.geo import gazetteer
from placebench.geo.geometry import haversine_km
from placebench.readers.replies import answer_text, json_spans, json_values, well_formed_json
from placebench.readers.stance import Stance, stance_of
from placebench.suites.geolocation.addresses import Names, clean_name
from placebench.suites.geolocation.coordinates import to_point
from placebench.suites.geolocation.fields import PLACE_FIELDS, SCENE_FIELDS, in_json, in_lines
from placebench.suites.geolocation.guesses import NO_GUESS, REASONING_FIELDS, Guess, agree, best, filled
from placebench.suites.geolocation.prose import read_prose

__all__ = ["CLUES", "NO_GUESS", "REASONING_FIELDS", "SCENE_FIELDS", "Guess", "parse", "parse_with"]

CLUES = "visible_clues"
"""What the `clues` prompt calls the block that the full one calls `reasoning`."""
_NEAR_KM = 100
_MOST_VALUES = 20
_WORST_FIRST = re.compile(
    r"(?i)\bleast (?:likely |probable )?(?:to (?:the )?most|first)\b"
    r"|\b(?:ascending|increasing) (?:order of )?(?:confidence|likelihood|probability)"
)


def parse(reply: str) -> Guess:
    """The model's best guess. Prose adds only what no label gives."""
    return parse_with(reply, well_formed_json(reply))


def parse_with(reply: str, whole: Any) -> Guess:
    """For a caller that already has the reply's `well_formed_json`."""
    if (asked_for := _as_asked(whole)) and asked_for.point and asked_for.names.city:
        return asked_for
    if isinstance(whole, dict | list):
        guess = in_json(whole)
        if not PLACE_FIELDS.isdisjoint(guess.fields):
            return guess
    text = answer_text(reply)
    guess, prose = _json_and_the_rest(text)
    if not guess.point and "lat" not in guess.fields and not guess.is_ambiguous:
        labelled = in_lines(prose if guess.read_as else text)
        guess = filled(guess, labelled) if guess.read_as else labelled
        if "{" in text and not guess.point and (repaired := json_values(text)[-1:]):
            mended = in_json(repaired[0])
            guess = mended if mended.point or (mended.read_as and not guess.read_as) else guess
    if not (guess.is_ambiguous or (guess.point and guess.names.city)):
        guess = _with_prose(guess, prose)
    if guess.is_listed and not guess.rating and _WORST_FIRST.search(text):
        return NO_GUESS._replace(is_ambiguous=True)  # Its numbers may count up to the best, or down.
    return guess


def _as_asked(answer: Any) -> Guess | None:
    """A short cut for the usual reply, which has just the shape that the prompt shows."""
    try:
        place = answer["reverse_geocoding"]
        address, at = place["address"], place["coordinates"]
        fields = {**answer["image_information"], **answer["reasoning"], "confidence": place["confidence"]}
        names = Names(
            clean_name(address["city"]), clean_name(address["state"]), clean_name(address["country"])
        )
        return Guess("json", to_point(at["latitude"], at["longitude"]), names, fields)
    except (TypeError, KeyError):
        return None


def _json_and_the_rest(text: str) -> tuple[Guess, str]:
    """The best of the JSON values, each as firm as the words that bring it in; and the text around them."""
    guesses, rest, position = [], "", 0
    for start, end, value in json_spans(text)[-_MOST_VALUES:]:
        if not PLACE_FIELDS.isdisjoint((guess := in_json(value)).fields):
            before = text[position:start]
            stance = stance_of(re.split(r"[.!?]\s|\n", before.strip())[-1][-200:])
            stance = stance if stance in (Stance.RUNNER_UP, Stance.FINAL) else Stance.STATED
            guesses.append(guess._replace(stance=stance, is_listed=bool(re.search(r"\d\W+$|,\s*$", before))))
            rest, position = f"{rest}{before}\n", end
    return best(guesses), rest + text[position:]


def _with_prose(labelled: Guess, text: str) -> Guess:
    """A label that says "unknown" is an answer too, and prose does not overrule it."""
    said, prose = labelled.fields, read_prose(text)
    if not {"lat", "coordinates"}.isdisjoint(said) and "\n" in text:
        prose = prose._replace(point=None)
    if "city" in said or (labelled.point and not _goes_with(prose, labelled)):
        prose = prose._replace(names=Names())
    if not (prose.point or any(prose.names)):
        return labelled._replace(is_ambiguous=prose.is_ambiguous and not labelled.read_as)
    if not labelled.read_as:
        return prose._replace(fields=prose.fields | said)
    return filled(labelled, prose) if agree(labelled, prose) else labelled


def _goes_with(prose: Guess, located: Guess) -> bool:
    """Whether names in the text are those of the labelled point, and not of something seen on the way."""
    if prose.stance >= Stance.STATED or not located.point:
        return True
    towns = gazetteer.find_towns(prose.names.city) if prose.names.city else ()
    return any(haversine_km(town.lat, town.lon, *located.point) < _NEAR_KM for town in towns)
