"""Which city a region is said to be in."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
import yaml

from placebench.geo import gazetteer
from placebench.geo.gazetteer import districts
from placebench.graph.step import Output
from placebench.suites.urban.datasets import tiles
from placebench.suites.urban.datasets.city_columns import read_cities
from placebench.suites.urban.datasets.city_guesses import guess_cities
from tests.urban_data.helpers import write_regions

DOUBT = "cities_are_certain"
UTRECHT = (52.09, 5.11)


@pytest.fixture
def last_step():
    return "regions"


def guess(lat, lon, km):
    """The cities of the tiles within some km of a point, and the warnings."""
    disc = shapely.affinity.scale(shapely.Point(lon, lat).buffer(km / 111), 1 / np.cos(np.radians(lat)), 1)
    regions = pd.DataFrame({"shape": tiles.tiles_over([disc], 15)})
    regions[["lon", "lat"]] = shapely.get_coordinates(shapely.centroid(regions["shape"].to_numpy()))
    names, findings = guess_cities(regions, pd.Series(True, regions.index))
    return set(names), " ".join(finding.message for finding in findings)


def read(place, named=None, **cells):
    """The city that a file of one small square gives, and what it was refused."""
    features = gpd.GeoDataFrame([cells], geometry=[shapely.Point(place[::-1]).buffer(0.001)])
    (city,) = read_cities(features, named, Path("r.shp"), output := Output())
    return None if pd.isna(city) else city, [text for finding in output.findings for text in finding.ids]


def test_olinda_is_one_city_and_not_its_neighbours(build, shared_data):
    case = shared_data.parent / "cases/olinda-city"
    regions = yaml.safe_load((case / "placebench.yaml").read_text())["datasets"]["d"]["regions"]
    for path, count in ((case / regions["path"], 6), (shared_data / "olinda/olinda1.shp", 470)):
        built = build(regions=regions | {"path": str(path)}, city=None, country=None)
        assert built.regions["city"].value_counts().to_dict() == {"Olinda": count}
        assert built.finding("may lie in Recife") == []


def test_several_guessed_cities_are_warned_of_and_given_ones_are_not(build, shared_data, tmp_path):
    path = shared_data / "uk/boundary_msoa.geojson"
    assert DOUBT not in build(regions={"path": str(path)}, city=None).checks_failed
    gpd.read_file(path)[["MSOACode", "geometry"]].to_file(tmp_path / "regions.geojson")
    assert build(city=None).finding("3 cities (Birmingham 135, Liverpool 72, Leeds 67)") == []


@pytest.mark.parametrize(
    ("place", "city"),
    [
        ((40.72, -73.78, 4), "New York City"),
        ((40.58, -74.15, 4), "New York City"),
        ((35.76, 139.85, 3), "Tokyo"),
        ((52.54, 13.17, 2), "Berlin"),
        ((19.25, -99.10, 3), "Mexico City"),
        ((52.09, 5.11, 3), "Utrecht"),
    ],
)
def test_a_district_gives_way_to_its_city(place, city):
    assert guess(*place) == ({city}, "")


@pytest.mark.parametrize(
    ("place", "city", "rival"),
    [
        ((-22.90, -43.08, 4), "Niterói", "Rio de Janeiro"),
        ((50.09, 8.77, 3), "Offenbach", "Frankfurt am Main"),
        ((22.59, 88.30, 3), "Kolkata", "Howrah"),
    ],
)
def test_a_town_beside_a_larger_one_is_named_or_warned_of(place, city, rival):
    names, warning = guess(*place)
    assert names == {city} and f"may lie in {rival}" in warning


@pytest.mark.parametrize("named", [None, "CITY"])
def test_a_code_is_no_city_and_a_name_is_kept(named):
    for code in ("344", "0344", "GM0344", "NL-UT-0344", "2A004", "UTC", "-"):
        assert read(UTRECHT, named, CITY=code) == (None, [code])
    for name in ("9 de Julio", "6TH OF OCTOBER", "UFA", "大東市", "Town 3", "Oog in Al"):
        assert read(UTRECHT, named, CITY=name) == (name, [])


@pytest.mark.parametrize("regions", [{}, {"city": "CITY", "zoom": 15}])
def test_regions_with_a_code_are_guessed_with_a_warning_unless_the_city_is_set(build, tmp_path, regions):
    write_regions(tmp_path / "regions.geojson", ["a"], CITY=[35.0])
    built = build(regions=(regions := {"path": "regions.geojson", **regions}), city=None)
    assert set(built.regions["city"]) == {"Leeds"} and built.finding("codes or districts") == ["35"]
    assert DOUBT not in build(regions=regions).checks_failed


def test_a_district_in_the_file_is_no_city_unless_its_column_is_chosen():
    places = {
        "Brooklyn": (40.65, -73.95),
        "新宿区": (35.69, 139.70),
        "Kita-ku": (34.70, 135.50),
        "Paris 11e Arrondissement": (48.86, 2.38),
    }
    for name, place in places.items():
        assert read(place, CITY=name) == (None, [name])
        assert read(place, "CITY", CITY=name) == (name, [])
    assert read((35.87, 128.60), CITY="대구") == ("대구", [])


def test_a_name_in_another_column_leaves_no_doubt():
    for cells in ({"CITY": 80, "CITY_NAME": "Vincennes"}, {"CITY": 80, "NOM_COM": "VINCENNES"}):
        assert read((48.847, 2.438), **cells) == ("Vincennes", [])
    assert read(UTRECHT, NOM_COM="VINCENNES") == (None, [])


def test_the_list_of_districts_names_what_the_gazetteer_has():
    names = gazetteer.all_towns().groupby("country_code")["name"].agg(set)
    for entry in districts.entries():
        assert gazetteer.find_town(entry.city, entry.country_code).name == entry.city
        assert {*entry.separate, *entry.further} <= names[entry.country_code]


def test_a_city_in_two_spellings_is_warned_of():
    names = ["São Paulo", "SAO PAULO", "Santos"]
    features = gpd.GeoDataFrame({"city": names}, geometry=[shapely.Point(-46.6, -23.5).buffer(0.001)] * 3)
    read_cities(features, "city", Path("r.shp"), output := Output())
    assert [list(finding.ids) for finding in output.findings] == [names[:2]]
