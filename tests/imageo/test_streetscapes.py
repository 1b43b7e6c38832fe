import json

import pandas as pd
import pytest

from placebench.errors import InputError
from placebench.sources import web
from placebench.sources.provenance import credits
from placebench.suites.geolocation.sources import streetscapes
from tests.imageo.helpers import CLEAR_VIEW, Built, csv_bytes, jpeg, street_photo
from tests.sources.server import FileServer, dead_address


@pytest.fixture
def gss(make_home, tmp_path):
    def build(rows=None, block=None, **settings):
        if rows:
            (tmp_path / "tables").mkdir(exist_ok=True)
            (tmp_path / "tables/labels.csv").write_bytes(csv_bytes(rows))
        given = {"suite": "geolocation", "streetscapes": {"tables": "tables", **(block or {})}}
        return Built(make_home(datasets={"set": {**given, "images_from": "none", **settings}}))

    return build


@pytest.fixture(params=["small tables", "large tables"])
def either_reader(request, monkeypatch):
    if request.param == "large tables":
        monkeypatch.setattr(streetscapes, "SMALL_BYTES", 0)
        monkeypatch.setattr(streetscapes, "BUCKET_BYTES", 300_000)


@pytest.fixture
def real_tables(shared_data):
    names = ["predicted_labels", "simplemaps.csv", "metadata_common_attributes.csv", "cities.csv"]
    return {"tables": [str(shared_data / "global_streetscapes" / name) for name in names]}


def test_46_of_the_50_labelled_rows_are_kept(gss, real_tables, either_reader):
    built = gss(block=real_tables)
    assert built.funnel["n_kept"][["labels", "quality", "sample"]].tolist() == [50, 46, 46]
    assert len(built.dropped) + 46 == built.funnel["n_kept"]["readable"] == 2319
    assert set(built.manifest["city"]) == {"Stuttgart", "Singapore"}


def test_21_of_those_are_found_in_a_folder_of_photos(gss, real_tables, shared_data):
    built = gss(block=real_tables, images=str(shared_data / "photos/streetscapes"))
    assert built.funnel.loc["photo", ["n_dropped", "n_kept"]].tolist() == [25, 21]


def test_every_dropped_row_has_its_first_fault_as_its_reason(gss, tmp_path, either_reader):
    (tmp_path / "out.txt").write_text("U6.jpeg  # only sky\nu99\n")
    faults = [
        {"weather": "", "glare": "yes"},
        {"quality": "very poor"},
        {"glare": "Yes"},
        {"reflection": "yes"},
        {"lat": 91},
        {"lon": ""},
        {},
        {"quality": " Good "},
        {"uuid": ""},
        {},
        {},
    ]
    rows = [street_photo(number, **fault) for number, fault in enumerate(faults)]
    built = gss(
        [*rows, rows[7], street_photo(9, weather="rainy"), street_photo(10, lon=11)], exclude="out.txt"
    )
    assert built.ids == ["u7"]
    assert built.reasons == {
        "u0": "no label for weather",
        "u1": "quality is very poor",
        "u2": "glare",
        "u3": "reflection",
        "u4": "no possible coordinates",
        "u5": "no possible coordinates",
        "u6": "only sky",
        "labels.csv": "a row has no uuid",
        "u9": "the tables disagree on weather",
        "u10": "the tables disagree on its coordinates",
    }
    assert built.funnel["n_kept"].tolist() == [10, 8, 5, 2, 2, 1]
    assert built.findings["exclusions_match"].ids == ["u99"]
    assert json.loads(built.manifest.loc["u7", "attributes"])["weather"] == "clear"


def test_the_sample_is_seeded_nests_and_ignores_order_and_buckets(gss, monkeypatch):
    rows = [street_photo(number) for number in range(60)]
    ten = gss(rows, {"max_items": 10}).ids
    assert set(gss(rows, {"max_items": 4}).ids) < set(ten) != set(gss(rows, {"max_items": 10, "seed": 1}).ids)
    monkeypatch.setattr(streetscapes, "BUCKET_BYTES", 2000)
    again = gss(rows[::-1], {"max_items": 10})
    assert (again.ids, again.funnel["n_dropped"]["sample"]) == (ten, 50)


def test_parquet_tables_with_typed_columns_give_the_same_rows(gss, tmp_path, either_reader):
    (tmp_path / "tables").mkdir()
    rows = pd.DataFrame([street_photo(1, pano_status=False), street_photo(2, glare="yes", pano_status=True)])
    rows.to_parquet(tmp_path / "tables/all [1].parquet")
    assert gss().ids == ["u1"]


def test_the_sixteen_manual_tables_are_downloaded_joined_and_credited(make_home, monkeypatch):
    def table(split, label):
        rows = [
            street_photo(n) for n in ((1, 2) if split == "train" else (3, 4)) if (n, label) != (2, "glare")
        ]
        return csv_bytes(
            [{k: v for k, v in row.items() if k == label or k not in CLEAR_VIEW} for row in rows]
        )

    names = {
        f"manual_labels/{s}/{label}.csv": table(s, label) for s in ("train", "test") for label in CLEAR_VIEW
    }
    with FileServer(names) as server:
        monkeypatch.setattr(streetscapes, "ADDRESS", server.url)
        home = make_home(
            datasets={"set": {"suite": "geolocation", "streetscapes": {}, "images_from": "none"}}
        )
        built = Built(home)
    assert (built.ids, built.reasons) == (["u1", "u3", "u4"], {"u2": "no label for glare"})
    assert credits(home) == [streetscapes.CREDIT]


def test_with_no_network_it_says_which_file_to_put_where(make_home, monkeypatch):
    monkeypatch.setenv("PLACEBENCH_MIRROR", dead_address())
    with pytest.raises(
        InputError, match=r"save https://.*glare.csv as .*raw/global-streetscapes/manual_labels"
    ):
        Built(make_home(datasets={"set": {"suite": "geolocation", "streetscapes": {}}}))


def test_photos_come_from_both_services_and_a_failed_one_is_fetched_next_time(gss, monkeypatch):
    monkeypatch.setenv("MAPILLARY_TOKEN", "test-token")
    monkeypatch.setattr(web, "WAITS_S", ())
    rows = [street_photo(1), street_photo(2, source="KartaView", orig_id="102.0"), street_photo(3)]
    rows += [street_photo(4), street_photo(5, orig_id="8.18314E+14")]
    with FileServer({"a.jpg": jpeg(1), "b.jpg": jpeg(2), "m/104": 503}) as server:
        server.files["m/101"] = {"thumb_2048_url": f"{server.url}/a.jpg"}
        photo = {"fileurlProc": f"{server.url}/b.jpg"}
        server.files["k/photo/102"] = {"status": {"apiCode": 600}, "result": {"data": photo}}
        hosts = {"mapillary": {"base_url": f"{server.url}/m"}, "kartaview": {"base_url": f"{server.url}/k"}}
        first = gss(rows, images_from="source", **hosts)
        assert first.ids == ["u1", "u2"] and "1 images could not" in first.unfinished
        assert first.reasons["u3"].startswith("dead link") and "no intact id" in first.reasons["u5"]

        server.files["m/104"], server.calls = server.files["m/101"], []
        second = gss(images_from="source", **hosts)
    assert (second.ids, second.unfinished) == (["u1", "u2", "u4"], None)
    assert [call.path for call in server.calls] == ["m/104", "a.jpg"]


def test_absent_columns_are_named(gss):
    with pytest.raises(InputError, match="column for lat, weather"):
        gss([{name: cell for name, cell in street_photo(1).items() if name not in ("lat", "weather")}])


@pytest.mark.parametrize("name", ["cut.parquet", "cut.csv.gz"])
def test_a_damaged_table_is_named(gss, tmp_path, name, either_reader):
    (tmp_path / "tables").mkdir()
    file, rows = tmp_path / "tables" / name, pd.DataFrame([street_photo(n) for n in range(500)])
    rows.to_parquet(file) if "parquet" in name else rows.to_csv(file, index=False)
    file.write_bytes(file.read_bytes()[:-500])
    with pytest.raises(InputError, match=name):
        gss()
