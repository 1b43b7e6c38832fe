"""Pictures that show nothing are warned of before any spend."""

import numpy as np
import pytest

from placebench.evaluation.checks import dataset_warnings
from placebench.evaluation.trials import open_dataset
from tests import chain
from tests.urban_data.helpers import LEEDS, SIDE, picture, spot, write_raster, write_regions

WORDS = "too few source pixels"


@pytest.fixture
def last_step():
    return "region_images"


def test_the_raster_on_top_decides(build, tmp_path):
    write_raster(tmp_path / "coarse.tif", np.full((3, 4, 4), 90), side=SIDE / 4, dtype="uint8")
    write_raster(tmp_path / "sharp.tif", np.full((3, 64, 64), 90), side=SIDE / 64, dtype="uint8")
    assert build(["a"], satellite={"raster": ["coarse.tif", "sharp.tif"]}).finding(WORDS) == ["a"]
    assert not build(satellite={"raster": ["sharp.tif", "coarse.tif"]}).checks_failed


def test_thumbnails_are_warned_of_in_any_dataset_that_shows_them(make_home, tmp_path):
    write_regions(tmp_path / "regions.geojson", ["a"])
    for name, size in (("tiny", (24, 18)), ("fine", (64, 48))):
        (tmp_path / f"{name}.jpg").write_bytes(picture(name, size))
    rows = ["{}.jpg,{},{}".format(name, *spot(0, east)) for name, east in (("tiny", 0.2), ("fine", 0.8))]
    (tmp_path / "views.csv").write_text("\n".join(["file,lat,lon", *rows]))
    views = {"path": "views.csv", "per_region": 2}
    home = make_home(
        datasets={
            "town": {
                "suite": "urban",
                **LEEDS,
                "regions": {"path": "regions.geojson"},
                "street_views": views,
            },
            "all": {"suite": "urban", "combine": ["town"]},
            "photos": {"suite": "geolocation", "path": "views.csv"},
        }
    )
    for name, owner in (("all", "town"), ("photos", "photos")):
        chain.build(home, name)
        warnings = dataset_warnings(open_dataset(home, name))
        assert [(by, list(own.ids)) for by, own in warnings if WORDS in own.message] == [
            (owner, ["tiny.jpg"])
        ]
