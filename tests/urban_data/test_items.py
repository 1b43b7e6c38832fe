"""Samples, splits and pooled datasets."""

import json

import pytest
import shapely

from placebench.errors import ConfigError
from tests import chain, cli
from tests.urban_data.helpers import LEEDS, SIDE, Built, picture, spot, square, write_raster, write_regions

NAMES = [f"r{n}" for n in range(12)]
TABLE = {"table": "x.csv", "value": "x"}


@pytest.fixture(autouse=True)
def _table(tmp_path):
    (tmp_path / "x.csv").write_text("id,x\n" + "".join(f"{name},{n}\n" for n, name in enumerate(NAMES)))


def test_a_larger_sample_holds_a_smaller_one_and_the_rest_trains(build):
    small = build(NAMES, TABLE, sample=4).split("benchmark")
    built = build(NAMES[::-1], TABLE, sample=8)
    assert len(small) == 4 and small < built.split("benchmark")
    assert built.split("training") == set(NAMES) - built.split("benchmark")
    assert set(built.items.index[built.items["is_benchmark"]]) == built.split("benchmark")
    assert build(NAMES, TABLE, sample=4, seed=1).split("benchmark") != small


def test_a_region_without_a_label_is_dropped_with_its_reason(build):
    built = build(["r0", "elsewhere"], TABLE)
    assert (list(built.items.index), built.dropped) == (
        ["r0"],
        {"elsewhere": "no label with enough coverage"},
    )


@pytest.fixture
def two_towns(make_home, tmp_path):
    def two_towns(**pooled):
        write_regions(tmp_path / "a.geojson", NAMES[:6])
        write_regions(tmp_path / "b.geojson", {name: square(n + 6) for n, name in enumerate(NAMES[:6])})
        write_raster(tmp_path / "air.tif", [[[20 * n for n in range(12)]]] * 3, side=SIDE, dtype="uint8")
        for n in range(12):
            (tmp_path / f"{n}.jpg").write_bytes(picture(n))
        rows = ("{}.jpg,{},{}\n".format(n, *spot(n)) for n in range(12))
        (tmp_path / "views.csv").write_text("file,lat,lon\n" + "".join(rows))
        common = {
            **{"suite": "urban", **LEEDS, "sample": 4, "indicators": {"x": TABLE}},
            **{
                "street_views": {"path": "views.csv", "per_region": 1},
                "satellite": {"raster": "air.tif", "size": 32},
            },
        }
        members = {name: {**common, "regions": {"path": f"{name}.geojson"}} for name in "ab"}
        return make_home(datasets={**members, "both": {"suite": "urban", "combine": ["a", "b"], **pooled}})

    return two_towns


def test_a_combined_dataset_asks_only_what_its_members_ask(two_towns):
    home = two_towns()
    both, a, b = (Built(home, name) for name in ("both", "a", "b"))
    asked = {f"a/{name}" for name in a.split("benchmark")} | {f"b/{name}" for name in b.split("benchmark")}
    assert both.split("benchmark") == asked and len(asked) == 8
    assert len(both.split("training")) == 4
    assert list(both.items.at["b/r2", "street_images"]) == list(b.items.at["r2", "street_images"])
    assert both.items.at["b/r2", "satellite_image"] == b.items.at["r2", "satellite_image"]
    assert (len(both.images()), both.values()["b/r2"]) == (12, 2)
    assert Built(two_towns(sample=3), "both").split("benchmark") < asked


def test_a_combined_dataset_names_an_indicator_that_no_member_has(two_towns):
    with pytest.raises(ConfigError, match="no member has the indicator 'xx'; did you mean 'x'"):
        chain.build(two_towns(indicators=["xx"]), "both")


def test_a_place_in_two_members_is_warned_of(two_towns, tmp_path):
    home = two_towns()
    write_regions(tmp_path / "b.geojson", NAMES[:1])
    assert Built(home, "both").finding("counts twice") == ["b/r0"]


def test_the_command_line_builds_labels_without_imagery_and_outlines_can_be_queried(make_home, tmp_path):
    write_regions(tmp_path / "a.geojson", ["r1", "r2", "absent"])
    town = {"suite": "urban", **LEEDS, "regions": {"path": "a.geojson"}, "indicators": {"x": TABLE}}
    home = make_home(datasets={"town": town})
    outcome = cli.run(home, "build", "town")
    assert outcome.code == 0 and "absent" in outcome.err
    rows = cli.rows(
        home, "SELECT value, outline FROM region_labels JOIN regions USING (dataset, region_id) ORDER BY 1"
    )
    assert [row["value"] for row in rows] == [1, 2, None]
    assert shapely.geometry.shape(json.loads(rows[1]["outline"])).symmetric_difference(square(1)).area < 1e-12
