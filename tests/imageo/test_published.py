import hashlib
import io
import json
import zipfile
from pathlib import Path

import pytest

from placebench.errors import ConfigError
from placebench.suites.geolocation.sources import imageo
from placebench.suites.geolocation.sources.businesses import CATEGORIES
from placebench.suites.geolocation.sources.tables import CANDIDATES
from tests.imageo.helpers import Built, jpeg
from tests.sources.server import FileServer, dead_address

PCW = "image_id,latitude,longitude,city\nAAA,42.28,-83.74,Ann Arbor\nBBB,42.33,-83.05,Detroit\n"


def test_a_preset_alone_takes_its_checked_table_and_its_photos_from_a_mirror(
    make_home, shared_data, monkeypatch
):
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.writestr("dataset3/GJVABEQTQLOHTEREJQUCYUMLLHNNVU.jpg.jpg", jpeg())
    checksum = f"md5:{hashlib.md5(bundle.getvalue()).hexdigest()}"
    listed = [{"key": f"dataset{n}.zip", "checksum": checksum, "links": {"self": "unused"}} for n in (1, 3)]
    files = {
        "imageo-bench/data/dataset3_info.csv": (shared_data / "imageo/dataset3_info.csv").read_bytes(),
        "imageo-bench/zenodo/record.json": {"files": listed},
        "imageo-bench/zenodo/dataset3.zip": bundle.getvalue(),
    }
    with FileServer(files) as server:
        monkeypatch.setenv("PLACEBENCH_MIRROR", server.url)
        built = Built(make_home(datasets={"set": {"preset": "imageo-pcw"}}))
    assert (len(built.ids), built.unfinished) == (270, None)
    assert [Path(file).read_bytes() for file in built.manifest["file"].dropna()] == [jpeg()]
    assert [call.path for call in server.calls] == list(files)


def test_unreachable_photos_leave_the_truth_usable(make_home, tmp_path, monkeypatch):
    monkeypatch.setenv("PLACEBENCH_MIRROR", dead_address())
    (tmp_path / "pcw.csv").write_text(PCW)
    built = Built(make_home(datasets={"set": {"preset": "imageo-pcw", "path": "pcw.csv"}}))
    assert built.ids == ["AAA", "BBB"] and "set `images`" in built.unfinished


def test_checksums_are_the_published_ones(shared_data):
    lines = map(str.split, (shared_data / "imageo/upstream.sha256").read_text().splitlines())
    ours = [*map(imageo.table, imageo.SETS), *(imageo.log("pcw", model) for model in imageo.MODELS)]
    assert {source.file: source.checksum for source in ours} == {
        f"imageo-bench/{path}": f"sha256:{digits}" for digits, path in lines
    }


def test_gss_takes_mapillary_ids_from_the_url(make_home, shared_data):
    table = str(shared_data / "imageo/dataset1_info.csv")
    home = make_home(datasets={"set": {"preset": "imageo-gss", "path": table, "images_from": "none"}})
    Built(home)
    links = home.lake.partition("set").read(CANDIDATES)["link"]
    assert links[:2].tolist() == ["mapillary/818314428814995", "kartaview/1362331837"]
    assert links.nunique() == 6152


def test_every_upc_photo_gets_one_of_the_17_categories(make_home, shared_data):
    table = str(shared_data / "imageo/dataset2_info.csv")
    built = Built(make_home(datasets={"set": {"preset": "imageo-upc", "path": table, "images_from": "none"}}))
    categories = built.manifest["attributes"].map(lambda text: json.loads(text).get("category"))
    assert len(categories) == 2928 and set(categories) == set(CATEGORIES)


@pytest.mark.parametrize(
    ("preset", "table"),
    [
        ("im2gps3k", "IMG_ID,AUTHOR,LAT,LON\n0123_a@N00.jpg,x,32.3,-64.7\n"),
        ("yfcc4k", "IMG_ID;LAT;LON\n0123_a@N00.jpg;32,3;-64,7\n"),
        ("osv5m", "id,latitude,longitude,country,region\n0123_a@N00,32.3,-64.7,BM,\n"),
    ],
)
def test_other_benchmarks_tables_find_their_photos(make_home, tmp_path, preset, table):
    (tmp_path / "table.csv").write_text(table)
    (photo := tmp_path / "photos/00/0123_a@N00.jpg").parent.mkdir(parents=True)
    photo.write_bytes(jpeg())
    built = Built(make_home(datasets={"set": {"preset": preset, "path": "table.csv", "images": "photos"}}))
    assert built.manifest.loc["0123_a@N00", ["lat", "lon", "file"]].tolist() == [32.3, -64.7, str(photo)]


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"preset": "yfcc4k"}, "set `path`"),
        ({"preset": "imageo-gss", "streetscapes": {}}, "keep only one"),
        ({"preset": "imageo-upc", "images_from": "street_services"}, "remove `images_from`"),
        ({"preset": "imageo-upc", "screen": "absent"}, "no model 'absent'"),
        ({"suite": "geolocation", "path": "photos", "exclude": "out.txt"}, "edit your own manifest"),
    ],
)
def test_settings_that_cannot_work_are_refused(make_home, settings, remedy):
    with pytest.raises(ConfigError, match=remedy):
        make_home(datasets={"set": settings})
