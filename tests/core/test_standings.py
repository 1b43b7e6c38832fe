"""Places, the overall standing and the history of scores."""

import shutil

import pytest

from tests import chain, cli
from tests.experiments.helpers import right_when, write_streets
from tests.report.reading import Page
from tests.servers import OpenAIServer

SKILL = {"best": 20, "good": 19, "twin": 19, "poor": 4}
RANDOM = {"provider": "baseline", "id": "random-place"}


@pytest.fixture
def server():
    with OpenAIServer(reply=right_when(lambda number, got: number < SKILL[got.model])) as started:
        yield started


@pytest.fixture
def models(server):
    return {name: server.model(id=name, price={"input": 1, "output": 1}) for name in SKILL}


def table(home, query):
    chain.summarize_all(home)
    return [list(row.values()) for row in cli.rows(home, query)]


@pytest.mark.slow
def test_results_are_placed_by_score_within_their_ranks(tmp_path, make_home, models):
    home = make_home(models=models, datasets={"s": write_streets(tmp_path / "s", 20)})
    for model in ("poor", "twin", "good"):
        chain.evaluate(home, model, "s")
    outcome = cli.run(home, "run", "--model", "best")
    assert table(home, "SELECT model, place, rank, worst_rank FROM leaderboard") == [
        ["best", 1, 1, 3],
        ["good", 2, 1, 3],
        ["twin", 2, 1, 3],
        ["poor", 4, 4, 4],
    ]
    assert "2 (1 to 3)" in outcome.out and "4 (" not in outcome.out
    assert cli.run(home, "report").code == 0
    assert "2 <span>(1 to 3)</span>" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_a_sample_takes_no_place_among_full_results(tmp_path, make_home, models):
    home = make_home(models=models | {"random": RANDOM}, datasets={"s": write_streets(tmp_path / "s", 20)})
    for model in ("best", "poor"):
        chain.evaluate(home, model, "s", limit=15)
    assert table(home, "SELECT model, place FROM leaderboard") == [["best", 1], ["poor", 2]]

    chain.evaluate(home, "random", "s")
    assert table(
        home, "SELECT model, place, rank, note LIKE '%a sample, with 5 items%' FROM leaderboard"
    ) == [
        ["random", 1, 1, None],
        ["best", None, None, True],
        ["poor", None, None, True],
    ]
    assert len(table(home, "FROM comparisons")) == 6


@pytest.mark.slow
def test_skipping_a_dataset_never_helps(tmp_path, make_home, models):
    datasets = {"easy": write_streets(tmp_path / "easy", 4), "hard": write_streets(tmp_path / "hard", 40)}
    home = make_home(models=models, datasets=datasets)
    for model, key in [("best", "easy"), ("poor", "easy"), ("poor", "hard")]:
        chain.evaluate(home, model, key)
    query = "SELECT model, place, round(value, 4), n_placed, note FROM overall WHERE suite = 'all'"
    assert table(home, query) == [
        ["poor", 1, 0.55, 2, None],
        ["best", 2, 0.5, 1, "Counted as 0, with no place: hard."],
    ]

    chain.evaluate(home, "best", "hard")
    assert cli.rows(home, "FROM overall WHERE model = 'best'")[0]["value"] is None  # Not ranked yet.
    assert table(home, query) == [["best", 1, 0.75, 2, None], ["poor", 2, 0.55, 2, None]]
    [[low, high]] = table(home, "SELECT ci_low, ci_high FROM overall WHERE suite = 'all' AND model = 'best'")
    assert 0.25 < low < 0.75 < high < 0.9

    models["best"]["params"] = {"temperature": 0}
    datasets["asks"] = {"preset": "geofit-open"}
    home = make_home(models=models, datasets=datasets)
    assert table(home, query) == [
        ["poor", 1, 0.275, 2, "Counted as 0, with no place: asks."],
        ["best", None, None, 0, "Not placed: stale or not ranked yet on easy, hard. No place on asks."],
    ]
    assert table(home, "SELECT round(value, 4) FROM overall WHERE suite = 'geolocation'") == [[0.55], [None]]


@pytest.mark.slow
def test_the_overall_caveat_names_its_datasets(tmp_path, make_home, models):
    streets = write_streets(tmp_path / "s", 4) | {"synthetic": False}
    drawn = streets | {"synthetic": True}
    home = make_home(models=models, datasets={"real": streets, "a": drawn, "b": drawn})
    for key in home.config.datasets:
        chain.evaluate(home, "best", key)
    [[own]] = table(home, "SELECT caveat FROM leaderboard WHERE dataset = 'a'")
    assert table(home, "SELECT DISTINCT caveat FROM overall") == [[f"a, b: {own}"]]


@pytest.mark.slow
def test_history_gains_a_row_for_each_change_and_loses_none(tmp_path, make_home, models, server, caplog):
    streets = write_streets(tmp_path / "s", 8)
    (tmp_path / "prompt.txt").write_text("Where?")
    query = (
        "SELECT round(value), round(cost_usd, 5), fingerprint, model_versions FROM history ORDER BY scored_at"
    )

    def run(**settings):
        chain.evaluate(home := make_home(models=models, datasets={"s": streets | settings}), "poor", "s")
        return table(home, query)

    [first] = run()
    assert first[:2] == [2500, 0.00088] and first[3] == ["poor"]
    shutil.rmtree(tmp_path / "data_lake/derived")
    assert run() == [first]

    server.reply = right_when(lambda *_: True)
    _, second = run(prompt="prompt.txt")
    assert second[0] == 5000 and second[2] != first[2]
    assert run() == [first, second, first]

    shutil.rmtree(tmp_path / "data_lake/derived")
    min((tmp_path / "data_lake/journal/history").rglob("*.json")).write_text('{"metrics": [')
    assert table(make_home(), query) == [second, first] and "is damaged" in caplog.text


@pytest.mark.slow
def test_a_sample_with_no_rival_says_so_wherever_it_leads(tmp_path, make_home, models):
    datasets = {"a": write_streets(tmp_path / "a", 4), "b": write_streets(tmp_path / "b", 40)}
    home = make_home(models=models, datasets=datasets)
    chain.evaluate(home, "best", "a")
    chain.evaluate(home, "best", "b", limit=2)  # It shares four photos with `a`.
    assert table(home, "SELECT note FROM overall WHERE suite = 'all'") == [
        ["Scored on only some items of b."]
    ]
    html = Page.of(home).html
    assert "incomplete: 6 of 40" in html.split('class="sheet card"')[2].partition("</a>")[0]
    assert ">incomplete</i>" in html

    models["best"]["params"] = {"temperature": 0}
    marks = Page.of(make_home(models=models, datasets=datasets)).data("b")["marks"]
    assert marks["best"] == "stale, only 6 of 40"
