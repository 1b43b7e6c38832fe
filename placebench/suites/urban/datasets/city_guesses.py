"""Guesses regions' cities from the gazetteer, which has towns' centres and no borders."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from placebench.errors import listing
from placebench.geo import gazetteer
from placebench.geo.gazetteer import districts
from placebench.geo.geometry import haversine_km, to_xyz_km
from placebench.graph.step import Finding

CITY_CHECK = "cities_are_certain"
_MAIN_CITY_SHARE, _SUBURB_KM = 0.1, 25
_AMONG_DEGREES, _BESIDE_DEGREES = 0.003, 0.01
"""A town whose centre is within the first of a region is present, and within the second is close."""
_TOWN_DENSITY, _SPRAWL_DENSITY = 2_000, 1_000
"""People a square kilometre: a disc of the first holds most of a town, and one of the second all of it."""
_MOST = 0.8
_SMALLEST_RIVAL = 15_000
_RIVALS_KM = 50


def guess_cities(regions: pd.DataFrame, is_wanted: pd.Series) -> tuple[pd.Series, list[Finding]]:
    """The names for the wanted regions. All have `shape`, `lat` and `lon`."""
    towns = gazetteer.all_towns().set_index("geoname_id")
    first = _main_towns(regions, towns["name"])[is_wanted]
    regions = regions[is_wanted]
    parents = {
        district: city
        for country in towns.loc[first.unique(), "country_code"].unique()
        for district, city in districts.cities_of_districts(country).items()
    }
    first = first.map(lambda town: parents.get(town, town))
    tree = shapely.STRtree(regions["shape"].to_numpy())
    names, doubts = pd.Series(index=regions.index, dtype="str"), []
    for town, own in regions.groupby(first):
        near = _towns_near(towns, int(town), own, tree, parents)  # type: ignore[arg-type]
        chosen = _better_town(near, set(first)) or town
        names[own.index] = towns.at[chosen, "name"]
        doubts += [towns.at[rival, "name"] for rival in ([town] if chosen != town else _rivals(near))]
    return names, list(_findings(names, doubts))


def _main_towns(regions: pd.DataFrame, names: pd.Series) -> pd.Series:
    """A dataset's cities are few. Suburbs go to the main one that they lie beside."""
    found = pd.Series(
        gazetteer.cities_at(regions["lat"].to_numpy(), regions["lon"].to_numpy()), regions.index
    )
    named = pd.Series(names[found].to_numpy(), found.index)
    is_main = named.map(named.value_counts(normalize=True)) >= _MAIN_CITY_SHARE
    if not is_main.any():
        return found
    points = to_xyz_km(regions["lat"], regions["lon"])
    km, beside = KDTree(points[is_main]).query(points)
    return found.mask(km < _SUBURB_KM, found[is_main].to_numpy()[beside])


def _towns_near(
    towns: pd.DataFrame, town: int, regions: pd.DataFrame, tree: shapely.STRtree, parents: dict[int, int]
) -> pd.DataFrame:
    """The guessed town, then its neighbours that are no known districts, with how each fits the regions."""
    guess = towns.loc[[town]]
    (lat, lon, country, state), *_ = guess[["lat", "lon", "country_code", "state_code"]].fillna("").to_numpy()
    near = towns[(towns["lat"] - lat).abs() < _RIVALS_KM / 110]
    near = near[(near["country_code"] == country) & (near["state_code"].fillna("") == state)]
    near = near.assign(km=haversine_km(lat, lon, near["lat"], near["lon"])).query("km < @_RIVALS_KM")
    centres = shapely.points(near["lon"], near["lat"])
    # The hull is for regions that are a sample, with gaps between them.
    is_among = shapely.within(centres, shapely.multipoints(regions[["lon", "lat"]].to_numpy()).convex_hull)
    is_among[tree.query(centres, "dwithin", _AMONG_DEGREES)[0]] = True
    is_rival = (near["population"] >= _SMALLEST_RIVAL) & ~near.index.isin([town, *parents])
    present = {parents.get(number, number) for number in near.index[is_among]}
    close = [*present, *near.index[tree.query(centres, "dwithin", _BESIDE_DEGREES)[0]]]
    near = near.loc[[town, *near.index[is_rival]]]
    sample = regions.iloc[:: len(regions) // 2000 + 1]
    km = haversine_km(near[["lat"]].to_numpy(), near[["lon"]].to_numpy(), sample["lat"], sample["lon"])
    # Of a disc round each town that just holds each region.
    density = near[["population"]].to_numpy() / (np.pi * np.maximum(km, 0.5) ** 2)
    return near.assign(
        is_present=near.index.isin(present),
        is_close=near.index.isin(close),
        is_listed=(near["population"] >= districts.LISTED_FROM) & (country in districts.LISTED_COUNTRIES),
        share_held=(density >= _TOWN_DENSITY).mean(axis=1),
        share_nearer=(density > density[0]).mean(axis=1),
        share_much_nearer=(density > 2 * density[0]).mean(axis=1),
    )


def _better_town(near: pd.DataFrame, guessed: set[int]) -> int | None:
    """The gazetteer gives a town's streets to a larger neighbour, even one whose centre is in no region."""
    guess, others = near.iloc[0], near.iloc[1:]
    fits = others["is_close"] | (others["share_much_nearer"] >= _MOST)
    fits |= others.index.isin(guessed) & (others["share_nearer"] >= _MOST)
    better = others[others["is_listed"] & (others["share_held"] >= _MOST) & fits]
    if guess["is_present"] or better.empty:
        return None
    return int(better.sort_values(["is_close", "share_nearer"]).index[-1])


def _rivals(near: pd.DataFrame) -> pd.Index:
    """Towns that the regions, or some of them, may lie in instead."""
    guess, others = near.iloc[0], near.iloc[1:]
    is_large = others["population"] >= districts.LISTED_FROM
    is_left_out = is_large & others["is_present"]
    is_nearer = (others["is_present"] | (others["share_nearer"] >= 0.5)) & (not guess["is_present"])
    reaches_it = others["population"] >= _SPRAWL_DENSITY * np.pi * others["km"] ** 2
    may_hold_it = (
        is_large & reaches_it & (others["population"] > guess["population"]) & (not guess["is_listed"])
    )
    return others[is_left_out | is_nearer | may_hold_it].sort_values("population", ascending=False).index


def _findings(names: pd.Series, doubts: list[str]) -> Iterator[Finding]:
    counts = names.value_counts()
    rivals = [name for name in dict.fromkeys(doubts) if name not in counts]
    remedy = "Prompts name the city; before buying answers, set `city`, or name a column in `regions.city`."
    if len(counts) > 1:
        shares = listing(f"{name} {count:,}" for name, count in counts.items())
        yield Finding(
            CITY_CHECK, f"The regions were guessed to lie in {len(counts):,} cities ({shares}). {remedy}"
        )
    elif rivals:
        message = (
            f"The regions were guessed to lie in {counts.index[0]}, but may lie in {listing(rivals[:3])}."
        )
        yield Finding(CITY_CHECK, f"{message} {remedy}")
