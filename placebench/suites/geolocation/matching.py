"""Whether an answered name is the labelled place, and why."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from placebench.geo import gazetteer
from placebench.geo.gazetteer import State, Town
from placebench.geo.gazetteer.facts import SOVEREIGNS
from placebench.geo.geometry import EARTH_RADIUS_KM
from placebench.suites.geolocation.addresses import Names, state_named
from placebench.suites.geolocation.coordinates import Point

_SAME_PLACE_KM = 50
"""Namesakes this close are one place to a traveller, such as a town and the township around it."""


class Truth(NamedTuple):
    names: Names
    country_code: str | None
    state_code: str | None
    point: Point | None


class Place(NamedTuple):
    """What an answer's names were taken to mean."""

    names: Names
    country_code: str | None
    state: State | None
    town: Town | None


Verdict = tuple[bool | None, str]
_UNLABELLED: Verdict = None, "no label"
_UNANSWERED: Verdict = False, "not answered"


def resolve(names: Names, point: Point | None) -> Place:
    """Among namesakes, the one at the answer's own coordinates, else the largest."""
    country_code, state, towns = _candidates(names)
    town = towns[0] if towns else None
    if point and len(towns) > 1 and _km(nearest := _nearest(towns, point), point) < 2 * _SAME_PLACE_KM:
        town = nearest
    if not names.country:
        country_code = state.country_code if state else town.country_code if town else None
    return Place(names, country_code, state, town)


def judge(answer: Place, truth: Truth, stated: Place | None = None) -> tuple[Verdict, Verdict, Verdict]:
    """The verdicts on the city, the state and the country.

    `stated` is the answer before names were added to it. Those must not spoil a city that the model named.
    """
    return (
        _city(stated if stated and stated.names.city else answer, truth) if truth.names.city else _UNLABELLED,
        _state(answer, truth) if truth.names.state else _UNLABELLED,
        _country(answer, truth) if truth.names.country else _UNLABELLED,
    )


def _is_abroad(answer: Place, truth: Truth) -> bool:
    return bool(answer.country_code and truth.country_code and not _country(answer, truth)[0])


def _country(answer: Place, truth: Truth) -> Verdict:
    code = answer.country_code
    if not (code or answer.names.country):
        return _UNANSWERED
    if code and code == truth.country_code:
        return True, f"both are {code}" if answer.names.country else f"its other names imply {code}"
    if _is_same_name(answer.names.country, truth.names.country):
        return True, "same name"
    if code and truth.country_code:
        if SOVEREIGNS.get(truth.country_code) == code:
            return True, f"{truth.country_code} is a territory of {code}"
        if SOVEREIGNS.get(code) == truth.country_code and _lies_in(truth, code):
            return True, f"the photo is in {code}, a territory of {truth.country_code}"
    return False, "another country" if code else "unknown name"


def _state(answer: Place, truth: Truth) -> Verdict:
    if not answer.names.state:
        return _UNANSWERED
    if _is_abroad(answer, truth):
        return False, "in another country"
    if answer.state and _overlaps(answer.state, truth.state_code):
        return True, f"both are {truth.state_code}"
    if _is_same_name(answer.names.state, truth.names.state):
        return True, "same name"
    return False, "another state" if answer.state else "unknown name"


def _city(answer: Place, truth: Truth) -> Verdict:
    if not answer.names.city:
        return _UNANSWERED
    is_same_name = _is_same_name(answer.names.city, truth.names.city)
    meanings = _town_ids(answer.names.city)
    labelled = _labelled_town(truth) if is_same_name or meanings & _town_ids(truth.names.city) else None
    if not is_same_name and not (labelled and labelled.geoname_id in meanings):
        return False, "another place" if answer.town else "unknown name"
    if _is_abroad(answer, truth):
        return False, "namesake in another country"
    if is_same_name and not (truth.point or truth.state_code):  # Nothing says which namesake the label means.
        labelled = None
    states = [code for code in (truth.state_code, labelled and labelled.state_code) if code]
    if labelled and labelled.country_code != truth.country_code:
        states = []  # A territory is not among its sovereign's states.
    if answer.state and states and not any(_overlaps(answer.state, code) for code in states):
        return False, "namesake in another state"
    centre = (labelled.lat, labelled.lon) if labelled else truth.point
    if answer.town and centre and not (answer.state and states) and _km(answer.town, centre) > _SAME_PLACE_KM:
        return False, "namesake elsewhere" if is_same_name else "another place"
    return True, "same name" if is_same_name else "another name of the same place"


@lru_cache(maxsize=2**17)
def _candidates(names: Names) -> tuple[str | None, State | None, tuple[Town, ...]]:
    country = gazetteer.find_country(names.country) if names.country else None
    code = country.code if country else None
    state = state_named(names.state, code, names.city) if names.state else None
    if names.city and not state and "," in names.city:  # As in "Portland, Maine".
        state = gazetteer.find_state(names.city.split(",")[1], code)
    return code, state, _towns(names.city, code, state.code if state else None) if names.city else ()


@lru_cache(maxsize=2**17)
def _towns(city: str, country_code: str | None, state_code: str | None) -> tuple[Town, ...]:
    for name in dict.fromkeys([city, city.partition(",")[0]]):
        # Addresses put Hong Kong in China; the gazetteer does not.
        overseas = (
            t for t in gazetteer.find_towns(name) if SOVEREIGNS.get(t.country_code, "") == country_code
        )
        if towns := (*gazetteer.find_towns(name, country_code, state_code), *overseas):
            return towns
    return ()


@lru_cache(maxsize=2**17)
def _town_ids(city: str) -> frozenset[int]:
    return frozenset(town.geoname_id for town in _towns(city, None, None))


def _lies_in(truth: Truth, country_code: str) -> bool:
    town = _labelled_town(truth) if truth.names.city else None
    if not town and truth.point:
        town = gazetteer.nearest_town(*truth.point)
    return town is not None and town.country_code == country_code


def _labelled_town(truth: Truth) -> Town | None:
    towns = _towns(truth.names.city, truth.country_code, None)
    near = (town for town in towns if truth.point and _km(town, truth.point) <= _SAME_PLACE_KM)
    return next(near, None) or next(
        iter(_towns(truth.names.city, truth.country_code, truth.state_code)), None
    )


@lru_cache(maxsize=2**14)
def _overlaps(state: State, code: str | None) -> bool:
    """A county or department lies in its region, and either may be given as the state."""
    other = gazetteer.find_state(code, code[:2]) if code else None
    return other is not None and (
        state.code in (other.code, other.parent_code) or state.parent_code == other.code
    )


def _is_same_name(first: str | None, second: str | None) -> bool:
    return bool(first and second and (first == second or _key(first) == _key(second)))


@lru_cache(maxsize=2**17)
def _key(name: str) -> str:
    return gazetteer.bare(name.partition(",")[0])


def _nearest(towns: Sequence[Town], point: Point) -> Town:
    return min(towns, key=lambda town: _km(town, point))


def _km(town: Town, point: Point) -> float:
    """A flat approximation: only short distances decide anything here, and arrays would be slow."""
    east = ((town.lon - point[1] + 180) % 360 - 180) * math.cos(math.radians(town.lat))
    return EARTH_RADIUS_KM * math.radians(math.hypot(town.lat - point[0], east))
