"""When a picture counts as gone, and when it is asked for again."""

import pytest
from PIL import Image

from placebench.config.home import Home
from placebench.config.loading import Config
from placebench.sources import kartaview, mapillary
from placebench.sources.street import real_picture
from placebench.sources.web import Gone, Refused
from tests import chain, cli
from tests.sources.server import Answer, FileServer
from tests.urban_data.helpers import encoded, picture, spot
from tests.urban_data.services import DELETED_OR_FORBIDDEN, KEY, KartaView, Mapillary, placeholder

VIEWS = {"1": spot(0, 0.2), "2": spot(0, 0.8)}
TILE = {"bbox": [4.352, 50.85, 4.353, 50.851]}


@pytest.fixture(autouse=True)
def _key(monkeypatch):
    monkeypatch.setenv("IMAGERY_KEY", KEY)


@pytest.fixture
def last_step():
    return "region_images"


def fetch_one(folder, server, retry="unavailable"):
    kind = kartaview.KartaView if isinstance(server, KartaView) else mapillary.Mapillary
    return kind(Home(folder, Config()), server.url, "IMAGERY_KEY", 1e6).fetch(["1"], retry=retry)


@pytest.mark.parametrize(
    ("kind", "files", "is_final"),
    [
        (KartaView, {"cdn/1": 404}, False),
        (KartaView, {"photo/1": 404}, False),
        (KartaView, {"photo/1": {"status": {"apiCode": 600}, "result": {"data": {"id": "1"}}}}, False),
        (KartaView, {"photo/1": {"status": {"apiCode": 601}}}, True),
        (Mapillary, {"cdn/1": 404}, False),
        (Mapillary, {"1": {"id": "1"}}, False),
        (Mapillary, {"1": Answer(DELETED_OR_FORBIDDEN, 400)}, False),
        (Mapillary, {"1": {"error": {"code": 100, "message": "Tried accessing nonexisting field"}}}, False),
        (Mapillary, {"1": {"error": {"code": 100, "message": "Object does not exist"}}}, True),
    ],
)
def test_a_picture_is_gone_for_good_only_when_the_service_says_so(tmp_path, kind, files, is_final):
    with kind(VIEWS) as server:
        server.files = dict(files)
        assert bool(fetch_one(tmp_path, server).unfinished) != is_final
        server.files = {}
        assert bool(fetch_one(tmp_path, server).gone) == is_final
        assert fetch_one(tmp_path, server, "all").paths
    assert not list(tmp_path.rglob("*.gone"))


def test_kartaview_s_other_address_stands_in(tmp_path):
    with KartaView(VIEWS) as server:
        server.files = {"cdn/1": 502, "storage/1": picture(7)}
        assert fetch_one(tmp_path, server).paths["1"].read_bytes() == picture(7)


def test_a_key_that_cannot_be_sent_marks_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGERY_KEY", "“secret”")
    with Mapillary(VIEWS) as server, pytest.raises(Refused, match="IMAGERY_KEY holds"):
        fetch_one(tmp_path, server)
    assert not list(tmp_path.rglob("*.gone"))


def test_a_view_that_stays_unavailable_holds_the_build_up_only_once(build):
    with KartaView(VIEWS) as service:
        service.faults = {"1": 404}
        home = build(["a"], street_views=service.settings(per_region=2)).home
        assert chain.build(home, "town", "region_images").unfinished is None
        assert service.served.count("1") == 2
        service.faults = {}
        assert len(build(street_views=service.settings(per_region=2), seed=0, sample=3).images()) == 2


def test_a_region_keeps_its_stand_in_until_a_build_is_forced(build, tmp_path):
    with KartaView(VIEWS) as service:
        views = service.settings(per_region=1)
        (first,) = build(["a"], street_views=views).images()["name"]
        for kept in list(tmp_path.rglob(f"{first}.jpg")):
            kept.unlink()
        service.faults = {first: 404}
        (other,) = build(street_views=views, sample=2).images()["name"]
        service.faults = {}
        built = build(street_views=views, sample=3)
        assert list(built.images()["name"]) == [other] != [first]
        chain.build(built.home, "town", "region_images", is_forced=True)
        assert list(built.images()["name"]) == [first] and not list(tmp_path.rglob("*.gone"))


def test_a_mark_of_the_first_release_is_tried_again_once_pictures_are_needed(build, make_home, tmp_path):
    (folder := tmp_path / "data_lake/raw/mapillary").mkdir(parents=True)
    (folder / "1.jpg.gone").write_text("Mapillary no longer has this image")
    with Mapillary(VIEWS) as service:
        built = build(["a"])
        town = built.home.config.datasets["town"].model_dump(mode="json", exclude_unset=True)
        home = make_home(datasets={"town": town | {"street_views": service.settings(per_region=2)}})
        assert chain.build(home, "town", "region_images", needs_images=False).unfinished is None
        assert service.served == ["2"]
        assert chain.build(home, "town", "region_images").counts["region_images"] == 2


@pytest.mark.slow
def test_the_forced_command_asks_again_for_a_tile_that_was_gone(make_home):
    with FileServer(fallback=404) as server:
        satellite = {"tiles": server.url + "/{z}/{y}/{x}"}
        home = make_home(datasets={"town": {"suite": "urban", "regions": TILE, "satellite": satellite}})
        chain.build(home, "town")
        server.fallback = picture(1, (256, 256))
        assert "town: 1 rows" in cli.run(home, "build", "town", "--force").out
    assert len(server.calls) == 2


def test_open_water_is_a_picture_and_a_fill_is_not(build):
    for fill in (placeholder(), *(encoded(Image.new("RGBA", (64, 64), c)) for c in ("black", "white", 0))):
        with pytest.raises(Gone):
            real_picture(fill, may_be_water=True)
    with FileServer(fallback=encoded(Image.new("RGB", (256, 256), (14, 20, 24)), "JPEG")) as server:
        built = build(regions=TILE, satellite={"tiles": server.url + "/{z}/{y}/{x}"})
    assert len(built.images("satellite")) == 1
