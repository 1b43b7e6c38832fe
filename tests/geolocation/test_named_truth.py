import json

import pytest

from placebench.errors import InputError
from tests import chain
from tests.geolocation.helpers import answer
from tests.report.reading import Page

NAMED = "id,city,country\na,Lyon,France\nb,Portland,USA\nc,Lima,Peru\nd,Oslo,Norway\n"
MIXED = (
    "id,city,country,lat,lon\na,Lyon,France,45.76,4.84\nb,Portland,USA,,\nc,Lima,Peru,-12.05,-77.04\nd,,,,\n"
)
REPLIES = {"a": answer(45.76, 4.84, "Lyon"), "b": "Portland, Maine", "c": "Cusco, Peru", "d": "No idea."}


def scored(make_home, tmp_path, manifest, replies=REPLIES, **settings):
    (tmp_path / "m.csv").write_text(manifest)
    lines = [json.dumps({"image_file": item, "raw_response": reply}) for item, reply in replies.items()]
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    home = make_home(
        models={"common": {"provider": "baseline", "id": "most-common-place"}},
        datasets={"d": {"suite": "geolocation", "path": "m.csv", **settings}},
    )
    chain.import_answers(home, tmp_path / "log.jsonl", "d", "m")
    chain.evaluate(home, "common", "d")
    chain.summarize_all(home)
    return home, chain.query(home, "FROM metrics WHERE model = 'm'").set_index(["protocol", "metric"])


def test_names_alone_are_scored_ranked_and_reported(make_home, tmp_path):
    home, metrics = scored(make_home, tmp_path, NAMED)
    board = chain.query(home, "SELECT model, metric, value, rank FROM leaderboard ORDER BY value DESC")
    assert board.values.tolist() == [["m", "city_accuracy", 0.5, 1], ["common", "city_accuracy", 0.25, 1]]
    distances = metrics.loc["standard"].loc[["geoscore", "acc_25km", "median_distance_km"]]
    assert distances["value"].isna().all() and distances["note"].str.contains("no coordinates").all()
    assert "Portland, Maine" in Page.of(home).text


def test_countries_alone_rank_by_country(make_home, tmp_path):
    home, _ = scored(make_home, tmp_path, "id,country\na,FR\nb,US\nc,PE\nd,PE\n")
    board = chain.query(home, "SELECT metric, value FROM leaderboard ORDER BY value")
    assert board.values.tolist() == [["country_accuracy", 0.5], ["country_accuracy", 0.75]]


def test_a_mixed_manifest_takes_distances_from_its_located_rows(make_home, tmp_path):
    home, metrics = scored(make_home, tmp_path, MIXED)
    assert metrics.loc[("standard", "city_accuracy"), "n"] == 3
    assert metrics.loc[("standard", "acc_25km"), ["value", "n"]].tolist() == [0.5, 2]
    assert "2 of 3" in metrics.loc[("standard", "geoscore"), "note"]
    assert set(chain.query(home, "FROM leaderboard")["metric"]) == {"geoscore"}


def test_one_coordinate_column_is_still_refused(make_home, tmp_path):
    with pytest.raises(InputError, match="no column is named lon"):
        scored(make_home, tmp_path, "id,city,lat,breadth\na,Lyon,45.76,4.84\n")


def test_paper_is_empty_for_answers_of_another_form(make_home, tmp_path):
    _, metrics = scored(make_home, tmp_path, MIXED, {"a": '{"lat": 45.76, "lon": 4.84}', "c": "Lima"})
    paper = metrics.loc["paper"]
    assert paper["value"].isna().all() and paper["note"].notna().all()
