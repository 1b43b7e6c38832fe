"""Street views and satellite pictures from the user's own files."""

import datetime as dt
import io
from itertools import combinations, islice

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from placebench.geo.geometry import haversine_km
from placebench.readers import images
from placebench.sources.street import View
from placebench.suites.urban.datasets import panoramas
from placebench.suites.urban.datasets.items import pictured_regions
from placebench.suites.urban.datasets.view_sampling import spread
from tests.urban_data.helpers import SIDE, SOUTH, WEST, encoded, picture, pixels, spot, square, write_raster


@pytest.fixture
def manifest(tmp_path):
    def manifest(places, **settings):
        for name in places:
            if not name.startswith("absent") and not (tmp_path / name).exists():
                (tmp_path / name).write_bytes(picture(name))
        rows = "".join(f"{name},{lat},{lon},Ada,CC0\n" for name, (lat, lon) in places.items())
        (tmp_path / "views.csv").write_text(f"file,lat,lon,credit,licence\n{rows}")
        return {"path": "views.csv", **settings}

    return manifest


def test_a_region_with_too_few_views_is_dropped_with_its_reason(build, manifest):
    places = {"1.jpg": spot(0, 0.1), "2.jpg": spot(0, 0.9), "3.jpg": spot(1)}
    built = build(["a", "b", "c"], street_views=manifest(places, per_region=2))
    assert built.dropped == {"b": "too few street views: 1 of 2", "c": "too few street views: 0 of 2"}
    assert set(built.images()["credit"]) == {"Ada, CC0"}
    built = build(street_views=manifest(places, per_region=2, min_per_region=1))
    assert built.items["street_images"].map(len).to_dict() == {"a": 2, "b": 1}


def test_absent_unlisted_and_false_pictures_are_named_and_the_rest_are_used(build, manifest, tmp_path):
    (tmp_path / "unlisted.jpg").write_bytes(picture(0))
    (tmp_path / "scan.tif").write_bytes(picture(1, image_format="TIFF"))
    write_raster(tmp_path / "aerial.tif", np.ones((2, 2)))
    (tmp_path / "page.jpg").write_text("<html>Not found</html>")
    (tmp_path / "copy.jpg").write_bytes(picture("1.jpg"))
    places = {name: spot(0) for name in ("1.jpg", "2.jpg", "copy.jpg", "page.jpg", "absent.jpg")}
    views = manifest({**places, "lost.jpg": ("", "")}, per_region=4, min_per_region=2)
    built = build(["a"], street_views=views)
    assert len(built.items.at["a", "street_images"]) == 2
    assert built.finding("are not there") == ["absent.jpg"]
    assert built.finding("are not listed") == ["scan.tif", "unlisted.jpg"]
    assert built.finding("is not a picture") == ["page.jpg"]
    assert built.finding("valid coordinates") == ["row 7"]
    (tmp_path / "absent.jpg").write_bytes(picture(3))
    assert len(build(street_views=views).items.at["a", "street_images"]) == 3


def test_a_folder_of_photos_is_placed_by_its_gps_tags(build, tmp_path):
    (tmp_path / "walk").mkdir()
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (53.0, 48.0, 18.0), 3: "W", 4: (1.0, 35.0, 6.0)}
    Image.open(io.BytesIO(picture(1))).save(tmp_path / "walk/tagged.jpg", exif=exif)
    (tmp_path / "walk/bare.jpg").write_bytes(picture(2))
    built = build(["a", "b"], street_views={"path": "walk", "per_region": 1})
    assert (list(built.items.index), built.finding("GPS tags")) == (["b"], ["bare.jpg"])


def test_a_long_drive_does_not_crowd_out_other_views():
    drive = [View(f"frame {n}", *spot(0, n / 200), sequence="drive") for n in range(200)]
    walks = [View(f"walk {n}", *spot(0, 0.5, 0.45 + n / 100), sequence=f"walk {n}") for n in range(4)]
    chosen = list(islice(spread(drive + walks, 0), 5))
    assert len({view.sequence for view in chosen}) == 5


def test_views_spread_out_from_a_crowded_corner():
    crowd = [View(f"crowd {n}", *spot(0, n / 5000, 0)) for n in range(100)]
    corners = [View(f"corner {n}", *spot(0, *corner)) for n, corner in enumerate([(0, 1), (1, 0), (1, 1)])]
    chosen = list(islice(spread(crowd + corners, 0), 4))
    assert min(haversine_km(a.lat, a.lon, b.lat, b.lon) for a, b in combinations(chosen, 2)) > 0.6
    assert len({next(spread(crowd, seed)) for seed in range(5)}) > 1


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.sampled_from("ab")), max_size=12),
    st.randoms(),
)
def test_every_view_comes_once_whatever_the_order_of_rows(rows, random):
    views = [View(str(n), *spot(0, x / 3, y / 3), sequence=drive) for n, (x, y, drive) in enumerate(rows)]
    order = list(spread(views, 0))
    assert order == list(spread(random.sample(views, len(views)), 0))
    assert sorted(order, key=lambda view: int(view.id)) == views


def compass():
    """A panorama whose red rises from left to right, and whose green rises from top to bottom."""
    across, down = np.meshgrid(np.linspace(0, 255, 720), np.linspace(0, 255, 360))
    return Image.fromarray(np.dstack([across, down, 0 * down]).round().astype(np.uint8))


def test_a_crop_shows_a_level_quarter_turn():
    view = np.asarray(panoramas.crop(compass(), 90), float) / 255
    horizon = view[len(view) // 2]
    assert list(horizon[[0, -1], 0] * 360) == pytest.approx([225, 315], abs=2)
    assert horizon[:, 1] == pytest.approx(0.5, abs=0.01)


def test_a_panorama_is_cropped_and_a_flat_picture_is_taken_as_it_is(build, manifest, tmp_path):
    (tmp_path / "round.png").write_bytes(encoded(compass()))
    Image.new("RGB", (64, 36), "grey").save(tmp_path / "fog.png")
    built = build(["a", "b"], street_views=manifest({"round.png": spot(0), "fog.png": spot(1)}, per_region=1))
    sizes = [
        images.dimensions(images.load(built.home.lake.images, id_)) for id_ in built.images()["image_id"]
    ]
    assert sizes == [(229, 171), (64, 36)]


def test_a_satellite_picture_shows_its_own_region_north_up(build, tmp_path):
    cells = np.zeros((3, 40, 80), "uint8")
    cells[0, :20, :40], cells[2, 20:, :40], cells[:, :, 40:] = 255, 255, 128
    write_raster(tmp_path / "air.tif", cells, side=SIDE / 40, dtype="uint8")
    built = build(
        {"flag": square(0), "grey": square(1), "beyond": square(2)}, satellite={"raster": "air.tif"}
    )
    flag, grey = (pixels(built, built.items.at[name, "satellite_image"]) for name in ("flag", "grey"))
    assert flag.shape == (256, 256, 3)
    assert [*flag[60, 128], *flag[200, 128], *grey[128, 128]] == pytest.approx(
        [255, 0, 0, 0, 0, 255, 128, 128, 128], abs=4
    )
    assert built.dropped == {"beyond": "no satellite picture: air.tif covers under half of the region"}


def test_deep_numbers_get_one_stretch_for_the_whole_file(build, tmp_path):
    write_raster(tmp_path / "air.tif", [[[1000, 2000, 3000]]] * 4, dtype="uint16")
    built = build(["a", "b", "c"], satellite={"raster": "air.tif", "bands": [3, 2, 1], "size": 32})
    assert [pixels(built, id_)[16, 16, 0] for id_ in built.items["satellite_image"]] == pytest.approx(
        [0, 128, 255], abs=8
    )


def test_a_new_raster_under_the_old_name_gives_new_pictures(build, tmp_path):
    def image_id(shade):
        write_raster(
            tmp_path / "air.tif",
            [[shade]],
            dtype="uint8",
            transform=rasterio.Affine(1, 0, WEST - 0.5, 0, -1, SOUTH + 0.5),
        )
        return build(["a"], satellite={"raster": "air.tif", "size": 32}).items.at["a", "satellite_image"]

    assert image_id(10) == image_id(10) != image_id(200)


def test_own_views_are_dated_by_their_row_else_by_their_exif(build, tmp_path):
    dates = ["2019-06-30T10:00:00Z", "13/02/2019", "01/08/2019", "1561888800000", "2018", "", "soon"]
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2019:03:04 10:00:00"}
    for n, date in enumerate(dates):
        Image.open(io.BytesIO(picture(n))).save(tmp_path / f"{n}.jpg", exif=b"" if date else exif)
    rows = ("{}.jpg,{},{},{}\n".format(n, *spot(0), date) for n, date in enumerate(dates))
    (tmp_path / "views.csv").write_text("file,lat,lon,date\n" + "".join(rows))
    views = {"path": "views.csv", "min_per_region": 1, "since": 2019, "until": "2019-06-30"}
    built = build(["a"], street_views=views)
    assert set(built.images()["name"]) == {"0.jpg", "1.jpg", "3.jpg", "5.jpg"}
    assert built.finding("no certain date") == ["6.jpg"]


def write_halves(folder, west, east, **profile):
    """Two rasters that meet in the middle of the second square."""
    folder.mkdir()
    for name, shade, left in (("west.tif", west, WEST), ("east.TIF", east, WEST + 1.5 * SIDE)):
        grid = rasterio.Affine(SIDE / 40, 0, left, 0, -SIDE / 40, SOUTH + SIDE)
        write_raster(folder / name, np.full((3, 40, 60), shade), transform=grid, **profile)


@pytest.mark.parametrize("raster", ["air", ["air/west.tif", "air/east.TIF"]])
def test_a_region_across_two_rasters_is_pieced_together(build, tmp_path, raster):
    write_halves(tmp_path / "air", 50, 200, dtype="uint8")
    alone = build({"a": square(0)}, satellite={"raster": "air/west.tif"}).items.at["a", "satellite_image"]
    built = build({"a": square(0), "b": square(1), "far": square(9)}, satellite={"raster": raster})
    row = pixels(built, built.items.at["b", "satellite_image"])[128, :, 0]
    assert row[[10, 110, 146, 245]] == pytest.approx([50, 50, 200, 200], abs=4) and row.min() > 40
    assert built.items.at["a", "satellite_image"] == alone
    assert built.dropped == {"far": "no satellite picture: it lies outside every raster"}
    assert "pictures_are_usable" not in built.checks_failed


def test_several_deep_rasters_share_one_stretch(build, tmp_path):
    write_halves(tmp_path / "air", 1000, 3000, dtype="uint16")
    built = build(["a", "b", "c"], satellite={"raster": "air", "size": 32})
    shades = [pixels(built, built.items.at[name, "satellite_image"])[16, 16, 0] for name in "ac"]
    assert shades == pytest.approx([0, 255], abs=4)


def test_a_region_with_pictures_and_no_label_is_kept_apart_from_the_items(build, tmp_path):
    write_halves(tmp_path / "air", 50, 200, dtype="uint8")
    (tmp_path / "x.csv").write_text("id,x\nb,1\n")
    regions = {"a": square(0), "b": square(1), "far": square(9)}
    built = build(regions, {"table": "x.csv", "value": "x"}, satellite={"raster": "air", "size": 32})
    pictured = pictured_regions(built.dataset).set_index("item_id")["satellite_image"]
    assert (list(built.items.index), list(pictured.dropna().index)) == (["b"], ["b", "a"])
    built = build(satellite={"raster": "air", "size": 32})
    assert list(pictured_regions(built.dataset)["item_id"]) == ["a", "b"]


def test_a_month_or_a_year_must_lie_wholly_in_the_period():
    period = dt.date(2020, 1, 1), dt.date(2021, 6, 30)
    dates = ["2020", "2021-06", "2021-06-30", "2021", "2021-07", "2019-12-31", "0000-00-00", "soon", None]
    assert [own for own in dates if View("v", 0, 0, taken=own).is_from(period)] == dates[:3]
