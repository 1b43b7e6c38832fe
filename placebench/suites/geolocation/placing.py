"""Gives an answer what it left out: names for its point, and a point for its names."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from placebench.geo import gazetteer, outlines
from placebench.geo.gazetteer.facts import SOVEREIGNS
from placebench.suites.geolocation.addresses import Names
from placebench.suites.geolocation.coordinates import Point
from placebench.suites.geolocation.guesses import Guess
from placebench.suites.geolocation.matching import Place, resolve

_Around = tuple[str | None, str | None, str | None]
"""The city, the state's code and the country's code at a point."""
_LABELLED = Names("field", "field", "field")


@dataclass(slots=True)
class Placed:
    stated: Place
    """By the reply's own names alone."""
    place: Place
    point: Point | None
    point_source: str | None
    name_sources: Names


def place_all(guesses: Iterable[Guess]) -> Iterator[tuple[int, Guess, Placed]]:
    """Each with its position. Points that need names come last, since those are best found together."""
    unnamed = []
    for position, guess in enumerate(guesses):
        stated = resolve(guess.names, guess.point)
        if guess.point and not (stated.names.city and (stated.country_code or stated.names.country)):
            unnamed.append((position, guess, stated))
        else:
            yield position, guess, _placed(guess, stated, None)
    around = _around(list({guess.point for _, guess, _ in unnamed if guess.point}))
    for position, guess, stated in unnamed:
        yield position, guess, _placed(guess, stated, around[guess.point])


def _around(points: list[Point]) -> dict[Point | None, _Around]:
    if not points:
        return {}
    places = gazetteer.likeliest_places(*zip(*points, strict=True))[["city", "state_code", "country_code"]]
    rows = places.to_numpy(object, na_value=None).tolist()
    return {
        point: (city, state, country or outlines.country_at(*point))
        for point, (city, state, country) in zip(points, rows, strict=True)
    }


def _placed(guess: Guess, stated: Place, around: _Around | None) -> Placed:
    if guess.point and all(guess.names) and not guess.from_prose:  # The usual reply, a million times over.
        return Placed(stated, stated, guess.point, "field", _LABELLED)
    place, sources = _named(stated, guess.from_prose, bool(guess.read_as), around, around and guess.point)
    point, origin = (guess.point, _source("point", guess.from_prose)) if guess.point else _centre(stated)
    return Placed(stated, place, point, origin, sources)


def _source(part: str, from_prose: frozenset[str]) -> str:
    return "prose" if part in from_prose else "field"


@lru_cache(maxsize=2**16)
def _named(
    stated: Place, from_prose: frozenset[str], is_read: bool, around: _Around | None, point: Point | None
) -> tuple[Place, Names]:
    """The place with the names that the reply left out, and where each name comes from."""
    sources = [_source(level, from_prose) if name else None for level, name in stated.names._asdict().items()]
    if all(stated.names) or not is_read:
        return stated, Names(*sources)
    added = _implied(stated, around)
    sources = [own or (name and origin) for own, (name, origin) in zip(sources, added, strict=True)]
    names = Names(*(own or name for own, (name, _) in zip(stated.names, added, strict=True)))
    place = resolve(names, point) if around else replace(stated, names=names)
    if not place.state and place.town and place.town.state_code and not stated.names.state:
        place = replace(place, state=gazetteer.find_state(place.town.state_code, place.town.country_code))
    return place, Names(*sources)


def _implied(stated: Place, around: _Around | None) -> list[tuple[str | None, str]]:
    """The city, state and country, each with where it comes from. A point never overrules a name."""
    city, state_code, country_code = around or (None, None, None)
    state = stated.state
    if (stated.country_code or stated.names.country or country_code) != country_code or (
        state and state_code and state_code not in (state.code, state.parent_code)
    ):
        city = state_code = None
    origin = "point"
    if stated.town:
        state_code, origin = stated.town.state_code, "city"
    named_state = gazetteer.find_state(state_code, state_code[:2]) if state_code else None
    country = gazetteer.find_country(code) if (code := stated.country_code or country_code) else None
    return [
        (city, "point"),
        (named_state and named_state.name, origin),
        (country and country.name, "state" if state else origin),
    ]


def _centre(place: Place) -> tuple[Point | None, str | None]:
    """That of the smallest named place that the gazetteer can put on the map."""
    if place.town:
        return (place.town.lat, place.town.lon), "city"
    state = place.state
    territory = state.code[3:] if state and SOVEREIGNS.get(state.code[3:]) == state.country_code else None
    for code, origin in (
        (state and state.code, "state"),
        (state and state.parent_code, "state"),
        (territory, "state"),
        (place.country_code, "country"),
    ):
        if code and (centre := gazetteer.centre_of(code)):
            return (centre.lat, centre.lon), origin
    return None, None
