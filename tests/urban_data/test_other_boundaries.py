"""Labels from other boundaries, through a crosswalk or by area."""

import geopandas as gpd
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from placebench.errors import InputError
from placebench.suites.urban.datasets.table_labels import (
    measure_by_overlap,
    measure_through_crosswalk,
)
from tests.urban_data.helpers import Measured, indicator, save, square, write_regions


@pytest.fixture
def last_step():
    return "region_labels"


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


@pytest.mark.parametrize(
    ("links", "values", "warning"),
    [
        ([("O1", "A", 250_000), ("O1", None, 750_000)], {"A": 250}, ""),
        ([("O1", "A", 0.4), ("O2", "B", 1), ("Total", None, 1.4)], {"A": 400, "B": 3000}, "less than 1"),
        ([("O1", "A", "40%"), ("O2", "B", "20%")], {"A": 400, "B": 600}, "less than 1"),
        ([("O1", "A", 40), ("O2", "B", 20)], {"A": 1000, "B": 3000}, "if they are percentages"),
        (
            [("O1", "A", 0.4), ("O2", "B", 1), ("O3", "C", 0.55), ("O3", "Z", 0.55)],
            {"A": 400, "B": 3000, "C": 1000},
            "over 1",
        ),
        ([("O1", "A", 500), ("O1", "A", 500), ("O1", "B", 500)], {"A": 500, "B": 500}, "count once"),
    ],
)
def test_weights_are_never_rescaled_in_silence(tmp_path, links, values, warning):
    measured = convert(tmp_path, links, stat="sum")
    assert measured.values == pytest.approx(values)
    assert warning in measured.warnings


def test_an_area_that_comes_twice_is_not_doubled_in_silence(tmp_path):
    assert "other years" in convert(tmp_path, [("O1", "A", 1)], OLD + OLD, stat="sum").warnings
    write_regions(path := tmp_path / "o.geojson", ["x", "y"], code=["O1", "O1"], v=[300, 300])
    measured = measure_by_overlap(path, path, indicator(path, id="code", overlap=True, stat="sum"), REGIONS)
    assert Measured(measured).values == pytest.approx({"a": 150, "b": 150})
    assert "parts of one area" in Measured(measured).warnings
