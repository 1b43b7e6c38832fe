import pandas as pd
import pytest

from tests import chain
from tests.imageo.helpers import csv_bytes, jpeg


@pytest.fixture
def audited(make_home, shared_data):
    def build(name, number):
        table = str(shared_data / f"imageo/dataset{number}_info.csv")
        home = make_home(datasets={name: {"preset": f"imageo-{name}", "path": table, "images_from": "none"}})
        chain.build(home, name)
        truth = pd.read_csv(table).sort_values("image_id")[["image_id", "latitude", "longitude", "city"]]
        items = chain.query(home, "SELECT item_id, lat, lon, city FROM geolocation_items ORDER BY item_id")
        pd.testing.assert_frame_equal(items, truth.set_axis(items.columns, axis=1).reset_index(drop=True))
        return home, chain.query(home, "FROM geolocation_audit")

    return build


def test_gss_gives_table_2_its_misplaced_photos_and_its_rounded_ids(audited):
    home, doubts = audited("gss", 1)
    assert doubts["check_name"].value_counts()[["cities_are_near", "ids_are_intact"]].tolist() == [49, 3767]
    counts = (
        chain.query(home, "FROM geolocation_attributes").set_index(["attribute", "label"])["n"].sort_index()
    )
    assert counts["lighting_condition"].to_dict() == {"day": 5601, "dusk/dawn": 319, "night": 232}
    assert counts["view_direction"].to_dict() == {"front/back": 5451, "side": 701}
    assert counts["weather"].to_dict() == {
        "clear": 4638,
        "cloudy": 1189,
        "snowy": 175,
        "rainy": 147,
        "foggy": 3,
    }


def test_upc_has_two_points_abroad_and_22_rows_without_a_state(audited):
    _, doubts = audited("upc", 2)
    assert (doubts["check_name"] == "countries_are_near").sum() == 2
    assert (doubts["detail"] == "no state").sum() == 22
    assert (doubts["check_name"] == "states_are_near").sum() == 3, (
        "Yellowstone is far from towns, yet in Wyoming"
    )


def test_pcw_has_osaka_labelled_kyoto_and_211_distinct_points(audited):
    _, doubts = audited("pcw", 3)
    assert (doubts["detail"] == "labelled Kyoto, but in Osaka").sum() == 2
    assert (doubts["check_name"] == "places_are_distinct").sum() == 270 - 211


def test_slips_of_a_spreadsheet_are_named_and_left_as_they_are(make_home, tmp_path):
    rows = [
        ("fine", 48.86, 2.35, "Paris", "France"),
        ("swapped", 2.35, 48.86, "Paris", "France"),
        ("unsigned", 41.88, 87.63, "Chicago", "USA"),
        ("8.18314E+14", 52.52, 13.4, "Berlin", "Germany"),
        ("copy", 41.9, 12.5, "Rome", "Italy"),
    ]
    names = ["id", "lat", "lon", "city", "country"]
    (tmp_path / "m.csv").write_bytes(
        csv_bytes([dict(zip(names, row, strict=True)) | {"file": f"{n}.jpg"} for n, row in enumerate(rows)])
    )
    for number in range(5):
        (tmp_path / f"{number}.jpg").write_bytes(jpeg(number % 4))
    home = make_home(datasets={"set": {"suite": "geolocation", "path": "m.csv"}})
    chain.build(home, "set")
    doubts = chain.query(home, "FROM geolocation_audit")
    assert doubts.groupby("check_name")["item_id"].agg(set).to_dict() == {
        "cities_are_near": {"swapped", "unsigned"},
        "countries_are_near": {"swapped", "unsigned"},
        "coordinates_are_not_swapped": {"swapped", "unsigned"},
        "ids_are_intact": {"8.18314E+14"},
        "photos_are_distinct": {"fine", "copy"},
    }
    assert (
        chain.query(home, "SELECT lat FROM geolocation_items WHERE item_id = 'swapped'")["lat"].item() == 2.35
    )
