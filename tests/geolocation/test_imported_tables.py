import json
import shutil

import pandas as pd
import pytest

from placebench.config.home import Home
from placebench.errors import ConfigError, InputError
from placebench.evaluation.checks import findings_by_check
from placebench.evaluation.imports import import_log, imported_answers
from placebench.evaluation.steps import node_of
from placebench.evaluation.tables import METRICS
from placebench.evaluation.trials import imports_of, open_dataset, open_trial
from placebench.graph.ensure import ensure
from placebench.readers.files import DataFile
from placebench.suites.geolocation.parsing import parse
from placebench.suites.geolocation.predicted_places import read_predictions
from tests import chain, cli
from tests.geolocation.helpers import PLACES, answer, write_photos

CITY, COUNTRY, LAT, LON = map(list, zip(*PLACES, strict=True))
FILES = [f"p{number}.jpg" for number in range(5)]
GUESS_LAT, GUESS_LON = LAT[1:] + LAT[:1], LON[1:] + LON[:1]
POINTS = list(zip(GUESS_LAT, GUESS_LON, strict=True))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("home")
    (root / "placebench.yaml").write_text(json.dumps({"datasets": {"d": write_photos(root / "s")}}))
    chain.build(home := Home.open(root), "d")
    return home


@pytest.fixture
def home(built, tmp_path):
    return Home.open(shutil.copytree(built.root, tmp_path / "home"))


def save(home, columns, name="t.csv"):
    pd.DataFrame({"image": FILES} | columns).to_csv(home.root / name, index=False)
    return home.root / name


def read(home, columns, **named):
    return read_predictions(save(home, columns), open_dataset(home, "d"), named)


def points(answers):
    return [parse(text).point for text in answers["text"]]


def test_im2gps3k_gives_its_authors_six_figures(make_home, shared_data):
    folder = shared_data / "im2gps3k"
    home = make_home(datasets={"d": {"preset": "im2gps3k", "path": str(folder / "im2gps3k_places365.csv")}})
    trial = chain.import_answers(home, folder / "im2gps3k_ISNs_M-fstar-S3.csv", "d", "isns")
    ours = trial.tables.read(METRICS).query("protocol == 'standard'").set_index("metric")["value"]
    *shares, mean = map(float, (folder / "im2gps3k_ISNs_M-fstar-S3.csv").read_text().split()[-1].split(","))
    assert [ours[f"acc_{km}km"] for km in (1, 25, 200, 750, 2500)] == pytest.approx(shares, abs=1e-6)
    assert ours["mean_distance_km"] == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize(
    "columns",
    [
        {"lat": GUESS_LAT, "lng": GUESS_LON, "city": None},
        {
            "Latitude": LAT,
            "Longitude": LON,
            "Pred Lat": GUESS_LAT,
            "Pred Long": GUESS_LON,
            "country": COUNTRY,
        },
        {"latGT": LAT, "lonGT": LON, "lat": GUESS_LAT, "lon": GUESS_LON, "lat_error": LON},
        {
            "lat": [f"{-x}-" if x < 0 else x for x in GUESS_LAT],
            "lon": [f"({-x})" if x < 0 else x for x in GUESS_LON],
        },
        {"truelat": LAT, "truelon": LON, "predlat": GUESS_LAT, "predlon": GUESS_LON},
        {"lat": [round(x, 3) for x in LAT], "lon": LON, "geoclip_lat": GUESS_LAT, "geoclip_lon": GUESS_LON},
        {"lat": LAT, "lon": LON, "prediction": [list(point) for point in POINTS]},
        {"pred": [json.dumps({"lat": lat, "lon": lon}) for lat, lon in POINTS], "correct_answer": CITY},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_the_guesses_are_found_beside_the_truth(built, columns):
    log = read(built, columns)
    assert points(log.answers) == POINTS and not log.unread and not log.notes
    assert not any(parse(text).names.country for text in log.answers["text"])


def test_names_alone_are_guesses(built):
    log = read(built, {"city": ["Lyon", *CITY[1:]], "country": COUNTRY})
    assert [parse(text).names.city for text in log.answers["text"]] == ["Lyon", *CITY[1:]]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"lat": LAT, "lon": LON}, "lat, lon may hold the truth.*--column lat=lat --column lon=lon"),
        ({"lat": GUESS_LAT, "lon": GUESS_LON, "country": ["FR", "JP", "PE", "KE", "AU"]}, "country may hold"),
        ({"lat": [round(x, 2) for x in LAT], "lon": [round(x, 2) for x in LON]}, "may hold the truth"),
        ({"gt_lat": GUESS_LAT, "gt_lon": GUESS_LON}, "none of"),
        ({"centre_lat": GUESS_LAT, "centre_lon": GUESS_LON}, "may hold the truth"),
        ({"a_pred_lat": LON, "b_pred_lat": LAT, "pred_lon": LON}, "any of a_pred_lat, b_pred_lat"),
        ({"pred_lat": GUESS_LAT, "lon": LON}, "only one coordinate"),
    ],
)
def test_a_doubt_stops_the_import_and_names_the_choice(built, columns, message):
    with pytest.raises(ConfigError, match=message):
        read(built, columns)


def test_a_guess_that_equals_the_truth_is_warned_of(built):
    assert "equal the truth" in read(built, {"pred_lat": LAT, "pred_lon": LON}).notes[0]


def test_blanks_are_misses_and_impossible_rows_are_named(built):
    log = read(built, {"pred_lat": [None, "n/a", 139.6, 1, 2], "pred_lon": [None, None, 35.6, 1, 2]})
    assert points(log.answers) == [None, None, (1, 1), (2, 2)]
    assert "row 4: '139.6'" in log.unread[0] and "2 predictions are blank" in log.notes[0]
    with pytest.raises(InputError, match="holds its items' ids"):
        read(built, {"image": list("abcde"), "pred_lat": LAT, "pred_lon": LON})


def test_further_rows_are_repeats_but_second_choices_are_not(built):
    twice = {"image": FILES * 2, "pred_lat": LAT + GUESS_LAT, "pred_lon": LON + GUESS_LON}
    answers = read(built, twice | {"run": [10] * 5 + [9] * 5}).answers
    assert len(answers) == 10 and points(answers[answers["repeat"] == 0]) == POINTS
    assert points(read(built, twice | {"rank": [2] * 5 + [1] * 5}).answers) == POINTS


def test_files_of_one_command_are_repeats_and_a_later_command_corrects(home):
    def counts():
        return (
            imported_answers(open_trial(home, "m", "d"), []).groupby("item_id")["repeat"].agg(list).tolist()
        )

    guesses = {"pred_lat": GUESS_LAT, "pred_lon": GUESS_LON}
    import_log(home, save(home, guesses), "d", "m")
    import_log(home, save(home, guesses | {"pred_lat": LAT}), "d", "m", beside=[("m", "d")])
    assert counts() == [[0, 1]] * 5
    import_log(home, save(home, {"image": ["p0"], "pred_lat": 1, "pred_lon": 1}), "d", "m")
    assert counts() == [[0]] + [[0, 1]] * 4


def test_an_import_that_no_longer_reads_fails_a_check(home):
    imports_of(home, "d", "m").write("000000-0123456789abcdef/log.jsonl", b"")
    import_log(home, save(home, {"pred_lat": GUESS_LAT, "pred_lon": GUESS_LON}), "d", "m")
    node = node_of(open_trial(home, "m", "d"), "answers")
    [finding] = findings_by_check(node, ensure(node))["imports_are_read"]
    assert "An earlier import is left out: log.jsonl" in finding.message


def test_a_log_has_repeats_unless_an_earlier_release_imported_it(home):
    tries = [
        {"error": "timeout"},
        {"raw_response": answer(1, 1)},
        {"raw_response": answer(2, 2)},
        {"error": "x"},
    ]
    text = "\n".join(json.dumps({"image_file": "p0.jpg", **own}) for own in tries)
    imports_of(home, "d", "m").write("000000-0123456789abcdef/log.jsonl", text.encode())
    assert points(imported_answers(open_trial(home, "m", "d"), [])) == [(2, 2)]
    (home.root / "log.jsonl").write_text(text)
    import_log(home, home.root / "log.jsonl", "d", "m")
    answers = imported_answers(open_trial(home, "m", "d"), [])
    assert (points(answers), list(answers["repeat"])) == ([(1, 1), (2, 2)], [0, 1])


@pytest.mark.slow
def test_a_choice_of_columns_outlasts_the_file_and_the_derived_tables(home):
    table = save(home, {"a_lat": GUESS_LAT, "a_lon": GUESS_LON, "b_lat": [0, *LAT[1:]], "b_lon": LON})
    command = ["import-answers", table, "--dataset", "d", "--model", "b"]
    assert (stopped := cli.run(home, *command)).code == 2 and "--column lat=b_lat" in stopped.err
    assert cli.run(home, *command, "--column", "lat=b_lat", "--column", "lon=b_lon").code == 0
    table.unlink()
    shutil.rmtree(home.root / "data_lake/derived")
    assert cli.run(home, "rescore").code == 0
    query = "SELECT value FROM metrics WHERE metric = 'acc_1km' AND protocol = 'standard'"
    assert cli.rows(home, query) == [{"value": 0.8}]


def test_imported_repeats_are_averaged_within_each_photo(home):
    """Every photo is right at first; only the first has two more answers, both wrong."""
    table = {"image": [*FILES, "p0", "p0"], "pred_lat": [*LAT, -40, -40], "pred_lon": [*LON, -170, -170]}
    trial = chain.import_answers(home, save(home, table), "d", "m")
    ours = trial.tables.read(METRICS).query("protocol == 'standard'").set_index("metric")
    assert ours.loc["acc_1km", "value"] == pytest.approx((4 + 1 / 3) / 5)
    assert ours.loc["geoscore", "value"] == pytest.approx(5000 * (4 + 1 / 3) / 5, abs=0.1)


def test_a_manifest_and_an_import_each_keep_to_their_sheet(home):
    with pd.ExcelWriter(path := home.root / "s" / "t.xlsx") as book:
        for title, lat, lon in (("truth", LAT, LON), ("guesses", GUESS_LAT, GUESS_LON)):
            pd.DataFrame({"image": FILES, "lat": lat, "lon": lon}).to_excel(
                book, sheet_name=title, index=False
            )
    settings = {"suite": "geolocation", "path": "s/t.xlsx"}
    (config := home.root / "placebench.yaml").write_text(json.dumps({"datasets": {"d": settings}}))
    with pytest.raises(InputError, match="beside `path`, set `sheet` to one of 'truth', 'guesses'"):
        chain.build(Home.open(home.root), "d")
    config.write_text(json.dumps({"datasets": {"d": settings | {"sheet": "truth"}}}))
    chain.build(home := Home.open(home.root), "d")
    import_log(home, DataFile(path, sheet="guesses"), "d", "m")
    assert points(imported_answers(open_trial(home, "m", "d"), [])) == POINTS
