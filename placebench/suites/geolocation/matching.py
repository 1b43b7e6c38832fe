"""Whether an answered name is the labelled place, and why."""

import math
from dataclasses import dataclass
from functools import lru_cache

from placebench.geo import gazetteer
from placebench.geo.gazetteer import State, Town
from placebench.geo.gazetteer.facts import SOVEREIGNS
from placebench.geo.geometry import EARTH_RADIUS_KM
from placebench.suites.geolocation.addresses import Names, state_named
from placebench.suites.geolocation.coordinates import Point

_SAME_PLACE_KM = 50
"""Namesakes this close are one place to a traveller, such as a town and the township around it."""


@dataclass(slots=True)
class Truth:
    names: Names
    country_code: str | None
    state_code: str | None
    point: Point | None


@dataclass(slots=True, eq=False)
class Place:
    """What an answer's names were taken to mean. Answers share one, so it is quick to find in a cache."""

    names: Names
    country_code: str | None
    state: State | None
    town: Town | None


Verdict = tuple[bool | None, str]
_UNLABELLED: Verdict = None, "no label"
_UNANSWERED: Verdict = False, "not answered"


def resolve(names: Names, point: Point | None) -> Place:
    """Among namesakes, the one at the answer's own coordinates, else the largest."""
    places = _candidates(names)
    nearest, least_km = places[0], 2.0 * _SAME_PLACE_KM
    if point and len(places) > 1:
        for place in places:
            if place.town and (km := _km(place.town, point)) < least_km:
                nearest, least_km = place, km
    return nearest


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
    (key, meanings), (true_key, true_meanings) = _meanings(answer.names.city), _meanings(truth.names.city)
    is_same_name = key == true_key
    labelled = _labelled_town(truth) if is_same_name or not meanings.isdisjoint(true_meanings) else None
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
def _candidates(names: Names) -> tuple[Place, ...]:
    """One for each town of the name, the likeliest first; else one without a town."""
    country = gazetteer.find_country(names.country) if names.country else None
    code = country.code if country else None
    state = state_named(names.state, code, names.city) if names.state else None
    if names.city and not state and "," in names.city:  # As in "Portland, Maine".
        state = gazetteer.find_state(names.city.split(",")[1], code)
    towns = _towns(names.city, code, state.code if state else None) if names.city else ()
    if not names.country and state:
        code = state.country_code
    places = (Place(names, code if names.country or state else own.country_code, state, own) for own in towns)
    return tuple(places) or (Place(names, code, state, None),)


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
def _meanings(city: str) -> tuple[str, frozenset[int]]:
    """The name's key, and the ids of the towns that go by it."""
    return _key(city), frozenset(town.geoname_id for town in _towns(city, None, None))


def _lies_in(truth: Truth, country_code: str) -> bool:
    town = _labelled_town(truth) if truth.names.city else None
    if not town and truth.point:
        town = gazetteer.nearest_town(*truth.point)
    return town is not None and town.country_code == country_code


def _labelled_town(truth: Truth) -> Town | None:
    for town in _towns(truth.names.city, truth.country_code, None):
        if truth.point and _km(town, truth.point) <= _SAME_PLACE_KM:
            return town
    return next(iter(_towns(truth.names.city, truth.country_code, truth.state_code)), None)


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


def _km(town: Town, point: Point) -> float:
    """A flat approximation: only short distances decide anything here, and arrays would be slow."""
    east = ((town.lon - point[1] + 180) % 360 - 180) * math.cos(math.radians(town.lat))
    return EARTH_RADIUS_KM * math.radians(math.hypot(town.lat - point[0], east))
