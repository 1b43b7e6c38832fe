"""Located rows, counted or averaged."""

import geopandas as gpd
import numpy as np
import pyproj
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from placebench.errors import InputError
from placebench.readers.tables import delimited
from placebench.suites.urban.datasets import datums
from tests.urban_data.helpers import spot, square


@pytest.fixture
def last_step():
    return "region_labels"


@pytest.fixture
def measure(build, tmp_path):
    def measure(rows, regions=("a", "b", "c"), header="Latitude,Longitude,kind", **indicator):
        (tmp_path / "p.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        return build(regions, {"points": "p.csv", **indicator})

    return measure


def test_a_region_with_no_incidents_is_zero_and_lost_rows_are_counted(measure, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 80)
    rows = [
        (*spot(0), "ROBBERY"),
        (*spot(0), "Homicide"),
        (*spot(1), "THEFT"),
        (*spot(9), "ROBBERY"),
        ("", "", "ROBBERY"),
        (0, 0, "ROBBERY"),
    ]
    built = measure(rows, stat="count", where={"kind": ["HOMICIDE", "ROBBERY", "ROBERY"]})
    assert built.values() == {"a": 2, "b": 0, "c": 0}
    built.finding("Of 5 rows of p.csv, 2 have no coordinates and 1 lie outside")
    built.finding("has 'ROBERY' under kind; did you mean 'robbery'")


@pytest.mark.parametrize("row", [("Latitude", "Longitude", "kind"), ("# a note",), (*spot(1), ' "x" ')])
def test_a_long_file_that_turns_untidy_counts_each_row_once(measure, monkeypatch, row):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 80)
    built = measure([*[(*spot(0), "x")] * 9, row], where={"kind": "x"})
    assert built.values() == {"a": 9, "b": int(row[0] == spot(1)[0]), "c": 0}


def test_an_unclosed_quotation_mark_swallows_no_rows(measure):
    with pytest.raises(InputError, match="quotation mark"):
        measure([*[(*spot(0), "x")] * 200, (*spot(0), '"open'), (*spot(1), "x")])


def test_a_point_on_a_border_counts_once(measure):
    _, south, east, north = square(0).bounds
    assert measure([((south + north) / 2, east, "x")]).values() == {"a": 1, "b": 0, "c": 0}


@pytest.mark.parametrize(
    ("stat", "expected"), [("mean", {"a": 4}), ("median", {"a": 2}), ("sum", {"a": 12, "c": 0})]
)
def test_a_region_without_values_has_no_average(measure, stat, expected):
    rows = [(*spot(0), price) for price in (1, 2, 9, "")] + [(*spot(1), "")]
    built = measure(rows, header="lat,lng,price", value="price", stat=stat)
    assert (built.values(), built.labels().at["a", "coverage"]) == (expected, 0.75)


def test_swapped_coordinates_give_no_zeros(measure):
    built = measure([(*spot(0)[::-1], "x")])
    assert built.values() == {}
    built.finding("check its `lat`, `lon` and `crs`")


def test_projected_points_need_their_system_named(measure):
    rows = [(*pyproj.Transformer.from_crs(4326, 27700).transform(*spot(1)), "x")]
    with pytest.raises(InputError, match="set `crs`"):
        measure(rows, header="Easting,Northing,kind")
    assert measure(rows, header="Easting,Northing,kind", crs="EPSG:27700").values()["b"] == 1


@pytest.mark.parametrize("name", ["p.geojson", "p.gpkg", "p.parquet"])
def test_points_come_from_gis_files_too(build, tmp_path, name):
    points = [shapely.Point(spot(1)[::-1]), shapely.Point(spot(1, 0.2)[::-1]), None]
    sales = gpd.GeoDataFrame({"price": [1.5, 2.5, 9]}, geometry=points, crs=4326).to_crs(3857)
    (sales.to_parquet if name == "p.parquet" else sales.to_file)(tmp_path / name)
    assert build(["a", "b"], {"points": name, "value": "price"}).values() == {"b": 2}


# The figures are those that wandergis/coordtransform publishes for 116.404, 39.915.
@pytest.mark.parametrize(
    ("crs", "written", "true"),
    [
        ("GCJ-02", (116.41024449916938, 39.91640428150164), (116.404, 39.915)),
        ("bd09", (116.41036949371029, 39.92133699351021), (116.39775550083061, 39.91359571849836)),
    ],
)
def test_chinese_datums_land_within_metres(measure, crs, written, true):
    regions = {"true": shapely.Point(true).buffer(3e-5), "naive": shapely.Point(written).buffer(1e-3)}
    assert measure([(*written, "x")], regions, "Lng,Lat,kind", crs=crs).values() == {"true": 1, "naive": 0}


@given(st.sampled_from(["gcj02", "bd09"]), st.floats(75, 135), st.floats(18, 53))
def test_a_datum_is_undone_to_a_centimetre(datum, lon, lat):
    there = datums.FROM_WGS84[datum](np.array([lon]), np.array([lat]))
    assert np.ravel(datums.to_wgs84(datum, *there)) == pytest.approx([lon, lat], abs=1e-7)
