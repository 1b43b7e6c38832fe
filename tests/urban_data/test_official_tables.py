"""Marks, flags, fillers, changed ids and other vintages. The tables are made up, in the offices' styles."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio.shutil
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import netcdf_file

from placebench.errors import InputError
from placebench.readers.tables.marks import OFFICES
from placebench.suites.urban.datasets.raster_labels import measure_raster
from placebench.suites.urban.datasets.settings_models import Indicator
from placebench.suites.urban.datasets.table_labels import (
    measure_by_overlap,
    measure_table,
    measure_through_crosswalk,
)
from tests.urban_data.helpers import square, write_raster, write_regions


@pytest.fixture
def last_step():
    return "region_labels"


class Measured:
    def __init__(self, result):
        self.labels, self.values = result.labels, result.labels["value"].dropna().to_dict()
        self.warnings = " ".join(finding.message for finding in result.findings)


def indicator(path, **more):
    return Indicator.model_validate(
        {"table": path, **({} if "numerator" in more else {"value": "v"}), **more}
    )


def save(path, header, rows, separator=","):
    pd.DataFrame(rows, columns=header.split()).to_csv(path, index=False, sep=separator)
    return path


@pytest.fixture
def column(tmp_path):
    """Cells, for regions named 0, 1 and so on."""

    def column(*cells, separator=",", **more):
        path = save(tmp_path / "t.csv", "id v", enumerate(cells), separator)
        regions = pd.Index(map(str, range(len(cells))), dtype="str")
        measured = Measured(measure_table(path, indicator(path, **more), regions))
        measured.values = [measured.values.get(region) for region in regions]
        return measured

    return column


@pytest.fixture
def joined(tmp_path):
    """A table with these ids and the values 0, 1 and so on."""

    def joined(theirs, ours):
        path = save(tmp_path / "t.csv", "v id", enumerate(theirs))
        return Measured(measure_table(path, indicator(path), pd.Index(ours, dtype="str")))

    return joined


def test_every_office_s_marks_for_no_figure_are_missing_and_counted(column):
    marks = {mark for own in OFFICES.values() for mark in (*own.get("missing", ()), *own.get("codes", ()))}
    marks = [
        *map(str, marks - {"-"}),
        "Ｘ",
        "…",
        "[c]",
        "[x]",
        ": c",
        ": @C",
        "..C",
        ". .",
        "<5",
        "< 10",
        "(D)",
    ]
    measured = column("7", *marks)
    assert measured.values == [7, *[None] * len(marks)]
    assert f"{len(marks) - 6} rows of t.csv hold a mark" in measured.warnings


def test_a_flag_leaves_its_figure_as_it_is(column):
    flagged = [
        "12.5 e",
        "12.5 bep",
        "12.5E",
        "12.5B",
        "12.5*",
        "**12.5",
        "r12.5",
        "12.5 [p]",
        "12.5 (r)",
        "12.5¹",
    ]
    flagged += ["12.5 1)", "12.5 [note 3]", "12.5% p", "12.5ᵖ", "12.5 @C", "[12.5]", "12.5†"]
    measured = column(*flagged)
    assert measured.values == [12.5] * len(flagged)
    assert f"{len(flagged)} rows of t.csv have a flag" in measured.warnings
    assert column("1 234,5 p", "-0,5 e", "0s", separator=";").values == [1234.5, -0.5, 0]


@pytest.mark.parametrize(
    "cell", ["12k", "1.2 m", "3bn", "1.2B", "$1.2 b", "5 Tsd", "1-4", ">95", "12 13", "many"]
)
def test_a_size_or_a_range_is_never_taken_for_a_flag(column, cell):
    with pytest.raises(InputError, match=r"set `missing` to|billions"):
        column("7", cell)
    assert column("7", cell, missing=[cell]).values == [7, None]


@pytest.mark.parametrize("mark", ["-", "–", "－", "―", "--", "[w]", "(Z)", "nil", "$ -"])
def test_a_mark_that_may_mean_zero_waits_for_the_user(column, mark):
    with pytest.raises(InputError, match=r"row 3: .* set `zero` .* or else `missing`"):
        column("7", mark)
    assert [column("7", mark, **{name: mark}).values[1] for name in ("zero", "missing")] == [0, None]


def test_the_census_bureau_s_dash_is_no_estimate(tmp_path):
    for header, name in (("GEO_ID v", "1400000US06075010100"), ("GEOID B19013_001E", "06075010100")):
        path = save(tmp_path / "t.csv", header, [(name, "-")])
        block = indicator(path, value=header.split()[1])
        assert Measured(measure_table(path, block, pd.Index(["06075010100"]))).values == {}


def test_brackets_are_a_sign_or_a_flag(column):
    with pytest.raises(InputError, match="set `brackets` to `flag`"):
        column("7", "(12.5)")
    assert [column("7", "(12.5)", brackets=kind).values[1] for kind in ("flag", "negative")] == [12.5, -12.5]
    assert column("-7.5", "(12.5)").values == [-7.5, 12.5]
    assert column("$7", "($12.5)").values == [7, -12.5]


@pytest.mark.parametrize(
    "filler", ["-1", "-6", "-9", "-99", "-998", "-8888", "-999.9", "-99998", "99999", "999.9"]
)
def test_a_number_that_looks_like_a_filler_waits_for_the_user(column, filler):
    with pytest.raises(InputError, match=rf"`missing: \[{filler}\]`"):
        column("31", filler, "45")
    assert column("31", filler, "45", missing=float(filler)).values == [31, None, 45]
    believed = column("31", filler, "45", nodata=123456)
    assert believed.values[1] == float(filler) and filler in believed.warnings


@pytest.mark.parametrize(
    "cells",
    [
        ("-1", "-3", "12"),
        ("-1", "-0.5", "40"),
        ("-997", "-1200", "300"),
        ("999", "640", "1500"),
        ("-9", "-8"),
    ],
)
def test_real_numbers_are_no_fillers(column, cells):
    measured = column(*cells)
    assert (measured.values, measured.warnings) == (list(map(float, cells)), "")


def test_a_point_between_thousands_is_not_read_as_a_decimal_one(column):
    with pytest.raises(InputError, match="set `decimal`"):
        column("1.204", "987", "2.310")
    assert column("1.204", "987", decimal=",").values == [1204, 987]
    assert column("1.204", "3", "2.5").values == [1.204, 3, 2.5]
    with pytest.raises(InputError, match="set `decimal`"):
        column("12.204", "9.870", separator="\t")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_another_column_s_decimal_point_does_not_settle_this_one(tmp_path, name):
    rows = pd.DataFrame({"id": ["a", "b"], "rate": [2.5, 3.5], "top": [140, 420], "v": ["1.400", "2.100"]})
    path, regions = tmp_path / name, pd.Index(["a", "b"], dtype="str")
    rows.to_csv(path, sep=";", index=False) if name == "t.csv" else rows.to_excel(path, index=False)

    def measured(**more):
        return Measured(measure_table(path, indicator(path, **more), regions))

    assert "'1.400' in column v may have a point between thousands" in measured().warnings
    with pytest.raises(InputError, match="set `decimal`"):
        measured(numerator="top", denominator="v")
    assert measured(numerator="top", denominator="v", decimal=",").values == {"a": 10, "b": 20}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (["5350010.1", "5350010.02", "5350011"], ["5350010.10", "5350010.02", "5350011.00"]),
        (["10,1", "10,02"], ["0010.10", "0010.02"]),
        (["5350010.10", "5350010.02"], ["5350010.1", "5350010.02"]),
        (["12000", "127", "013A"], ["12E3", "0127", "013A"]),
        (["0114 Upplands Väsby", "0115 Vallentuna", "01 Stockholms län"], ["0114", "0115"]),
        (["E02002330 : Leeds 001", "E02002331 : Leeds 002"], ["E02002330", "E02002331"]),
        (["Leeds 001 (E02002330)"], ["E02002330"]),
        (["POA2000", "POA2007"], ["2000", "2007"]),
        (["SAO JOSE", "ZÃ¼rich", "Saint Denis"], ["São José", "Zürich", "Saint-Denis"]),
        (["0001", "0002", "01"], ["0001", "0002"]),
        (["09003500100", "9001010101"], ["09110500100", "09190010101"]),
    ],
)
def test_ids_match_as_offices_and_spreadsheets_write_them(joined, theirs, ours):
    assert joined(theirs, ours).values == {name: n for n, name in enumerate(ours)}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (["10.1", "10.20"], ["10.10", "10.30"]),
        (["WK0363"], ["GM0363"]),
        (["Sao Jose", "Saõ Jose"], ["São José"]),
        (["Ward 1-12"], ["Ward 11-2"]),
        (["1 North"], ["1 South"]),
        (["09003500100"], ["09005500100"]),
    ],
)
def test_ids_that_only_look_alike_stay_apart(joined, theirs, ours):
    assert joined(theirs, ours).values == {}


@pytest.mark.parametrize(
    ("theirs", "ours", "cause"),
    [
        (["02-Jan", "03-Jan"], ["1-2", "1-3"], "ids into dates"),
        (["2609600050000010"], ["2609600050000012"], "only 15 digits"),
        (["Mitte", "Pankow"], ["11001", "11003"], "names on one side"),
        (["110010001", "110030001"], ["11001", "11003"], "smaller areas"),
        (["11001", "11003"], ["110010001", "110030001"], "larger areas"),
        (["0127", "0131"], ["0900200010127", "0900200010131"], "several columns"),
        (["¶«»ªÃÅ"], ["东华门"], "misread encoding"),
        (["12001", "12003"], ["11001", "11003"], "another place or vintage"),
    ],
)
def test_a_failed_join_shows_both_sides_and_the_likely_cause(joined, theirs, ours, cause):
    said = joined(theirs, ours).warnings
    assert f"ids like {', '.join(theirs)} and the regions have ids like {', '.join(ours)}" in said
    assert cause in said


def test_the_column_with_the_ids_is_named_and_several_can_be_joined(tmp_path):
    path = save(tmp_path / "t.csv", "id state town whole v", [("a", "09", "002", "09002", 5)])
    regions = pd.Index(["09002"])
    assert "set `id` to 'whole'" in Measured(measure_table(path, indicator(path), regions)).warnings
    assert Measured(measure_table(path, indicator(path, id=["state", "town"]), regions)).values == {
        "09002": 5
    }


OLD = [("O1", 1000, 100), ("O2", 3000, 1500), ("O3", 2000, 400)]
RATIO = {"numerator": "top", "denominator": "v"}


def convert(folder, links, rows=OLD, weight="w", meaning="x", **more):
    path, table = save(folder / "old.csv", "id v top", rows), save(folder / "x.csv", "old new w", links)
    block = indicator(path, crosswalk={"path": table, "id": "old", "region": "new", "weight": weight}, **more)
    return Measured(measure_through_crosswalk(path, table, block, pd.Index(["A", "B", "C"]), meaning))


@pytest.mark.parametrize("weights", [(1, 1, 0.25, 0.75), (100, 100, 25, 75), (7e5, 2e5, 1e5, 3e5)])
def test_weights_are_shares_percentages_or_sizes(tmp_path, weights):
    links = list(zip(["O1", "O2", "O3", "O3"], "AABC", weights, strict=True))
    assert convert(tmp_path, links, stat="sum").values == {"A": 4000, "B": 500, "C": 1500}
    assert convert(tmp_path, links, **RATIO).values == {"A": 40, "B": 20, "C": 20}


@settings(max_examples=5)
@given(st.lists(st.integers(2, 999), min_size=9, max_size=9))
def test_a_crosswalk_neither_makes_nor_loses_people(tmp_path_factory, sizes):
    links = [(f"O{n // 3 + 1}", "ABC"[n % 3], size + 100) for n, size in enumerate(sizes)]
    counts = convert(tmp_path_factory.getbasetemp(), links, stat="sum").values
    assert sum(counts.values()) == pytest.approx(6000)


def test_a_part_outside_the_regions_or_the_crosswalk_stays_outside(tmp_path):
    assert convert(tmp_path, [("O1", "A", 300), ("O1", "Z", 900)], stat="sum").values == {"A": 250}
    clipped = convert(tmp_path, [("O1", "A", 0.25), ("O2", "B", 1)], stat="sum")
    assert clipped.values == {"A": 250, "B": 3000} and "add up to less than 1" in clipped.warnings


def test_a_sum_needs_every_part_and_a_ratio_uses_those_that_it_has(tmp_path):
    links, rows = [("O1", "A", 1), ("O2", "A", 1), ("O3", "B", 1)], [("O1", "X", "X"), *OLD[1:]]
    assert convert(tmp_path, links, rows, stat="sum").values == {"B": 2000}
    ratios = convert(tmp_path, links, rows, **RATIO)
    assert (ratios.values, ratios.labels.at["A", "coverage"]) == ({"A": 50, "B": 20}, 0.5)


def test_weights_that_cannot_share_out_a_count_are_refused(tmp_path):
    links = [("O1", "A", 0.25), ("O2", "A", 0.75), ("O2", "B", 1)]
    with pytest.raises(InputError, match="are parts of each region"):
        convert(tmp_path, links, stat="sum")
    assert convert(tmp_path, links, **RATIO).values == {"A": 40, "B": 50}
    with pytest.raises(InputError, match="under `crosswalk`, set `weight`"):
        convert(tmp_path, links, weight=None, stat="sum")


def test_unchanged_areas_do_not_hide_what_the_weights_are(tmp_path):
    same = [(f"S{n}", f"T{n}", 1) for n in range(30)]
    with pytest.raises(InputError, match="are parts of each region"):
        convert(tmp_path, [*same, ("O1", "A", 0.25), ("O2", "A", 0.75)], stat="sum")
    links = [*same, ("O1", "A", 1), ("O2", "A", 1), ("O3", "B", 1), ("O3", "C", 1)]
    assert convert(tmp_path, links, **RATIO).values == {"A": 40, "B": 20, "C": 20}


def test_only_what_is_no_count_is_averaged_unasked(tmp_path):
    links = [("O1", "A", 1), ("O2", "A", 1)]
    with pytest.raises(InputError, match="set `stat` to `sum`"):
        convert(tmp_path, links)
    assert convert(tmp_path, links, meaning="median income").values == {"A": 2000}
    assert "were averaged" in convert(tmp_path, links, [("O1", 1.5, 0), ("O2", 2, 0)]).warnings


REGIONS = pd.Series({"a": square(0), "b": square(1), "c": square(5)})


def old_polygons(path, people=(100, 60)):
    """The first covers `a` and half of `b`. The second has the rest of `b`, and twice as much beyond."""
    shapes = [square(0) | square(0.5), square(1.5) | square(2)]
    columns = {"code": ["01", "02"], "v": people, "top": [10, 30]}
    gpd.GeoDataFrame(columns, geometry=shapes, crs=4326).to_crs(27700).to_file(path)
    return path


def test_labels_come_from_other_polygons_by_area(tmp_path):
    path = old_polygons(tmp_path / "old.gpkg")

    def measure(**more):
        return Measured(measure_by_overlap(path, path, indicator(path, overlap=True, **more), REGIONS))

    assert measure(stat="sum").values == pytest.approx({"a": 200 / 3, "b": 160 / 3}, rel=1e-3)
    assert measure(stat="mean").values == pytest.approx({"a": 100, "b": 80}, rel=1e-3)
    assert measure(**RATIO).values == pytest.approx({"a": 10, "b": 25}, rel=1e-3)
    assert "cover only part" in measure(stat="sum", where={"code": "01"}).warnings
    old_polygons(path, (100, -99997))
    assert measure(stat="sum").values == pytest.approx({"a": 200 / 3}, rel=1e-3)
    with pytest.raises(ValueError, match="set `stat` to `sum`"):
        measure()


def test_a_table_is_joined_to_other_polygons_and_then_shared_out(build, tmp_path):
    old_polygons(tmp_path / "old.shp")
    save(tmp_path / "t.csv", "id n", [(1, 300), (2, 30)])
    built = build(["a", "b"], {"table": "t.csv", "value": "n", "stat": "sum", "overlap": "old.shp"})
    assert built.values() == pytest.approx({"a": 200, "b": 110}, rel=1e-3)


def test_a_sliver_with_no_figure_spoils_no_sum_but_a_small_block_does(tmp_path):
    block = square(1).centroid.buffer(1e-4)
    shapes = {"a": square(0), "rest": square(0.999) - block, "block": block}
    for people, expected in (([5, None, 1], {"a": 5}), ([5, 7, None], {"a": 5.007})):
        write_regions(path := tmp_path / "old.geojson", shapes, v=people)
        found = measure_by_overlap(path, path, indicator(path, overlap=True, stat="sum"), REGIONS)
        assert Measured(found).values == pytest.approx(expected, rel=1e-3)


def test_polygons_of_two_levels_are_not_counted_twice(tmp_path):
    write_regions(
        path := tmp_path / "old.geojson", {"city": square(0) | square(1), "ward": square(0)}, v=[9, 4]
    )
    with pytest.raises(InputError, match="lie on top of each other"):
        measure_by_overlap(path, path, indicator(path, overlap=True, stat="sum"), REGIONS)


def test_the_boundary_file_is_read_for_labels_as_it_is_for_regions(build, tmp_path):
    for layer, people in (("2011", [1, 2, 3]), ("2021", [4, 5, 6])):
        columns = {"ward": ["a", "b", "a"], "town": ["x", "x", "y"], "v": people}
        gpd.GeoDataFrame(columns, geometry=list(REGIONS), crs=4326).to_file(tmp_path / "w.gpkg", layer=layer)
    regions = {"path": "w.gpkg", "layer": "2021", "id": "ward", "where": {"town": "x"}}
    assert build(x={"table": "w.gpkg", "value": "v"}, regions=regions).values() == {"a": 4, "b": 5}


@pytest.mark.parametrize("kind", ["NC", "NC4"])
def test_netcdf_is_read_with_its_packing_and_fillers(tmp_path, kind):
    write_raster(tmp_path / "t.tif", np.array([[20, -5], [7, 7]]), dtype="int16", nodata=-5)
    with rasterio.open(tmp_path / "t.tif", "r+") as raster:
        raster.scales, raster.offsets = [0.5], [100]
    rasterio.shutil.copy(tmp_path / "t.tif", path := tmp_path / "a b.nc", driver="netCDF", FORMAT=kind)
    regions = pd.DataFrame({"shape": REGIONS.map(lambda shape: shapely.buffer(shape, -1e-4))})
    assert Measured(measure_raster(path, Indicator(raster=path), regions)).values == pytest.approx({"a": 110})
    with pytest.raises(
        InputError, match="has no variable 'tas'; on the indicator, set `layer` to one of Band1"
    ):
        measure_raster(path, Indicator(raster=path, layer="tas"), regions)


@pytest.mark.parametrize("order", [("lat", "lon"), ("lon", "lat")])
@pytest.mark.parametrize("west", [-180, 0])
def test_netcdf_s_axes_may_come_in_any_order_and_from_any_meridian(tmp_path, order, west):
    axes = {"lat": np.arange(-85.0, 90, 10), "lon": np.arange(west + 5.0, west + 360, 10)}
    cells = axes["lat"][:, None] * 1000 + axes["lon"] % 360
    with netcdf_file(path := tmp_path / "t.nc", "w") as file:
        for name, unit in (("lat", "degrees_north"), ("lon", "degrees_east")):
            file.createDimension(name, len(axes[name]))
            (axis := file.createVariable(name, "d", [name]))[:], axis.units = axes[name], unit
        file.createVariable("v", "f", order)[:] = cells if order[0] == "lat" else cells.T
    regions = pd.DataFrame({"shape": [shapely.box(-4, 41, -3, 42), shapely.box(-1, 51, 1, 52)]})
    found = Measured(measure_raster(path, Indicator(raster=path), regions)).values
    assert found == pytest.approx({0: 45_355, 1: 55_180})
