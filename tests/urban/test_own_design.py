import json
import math

import pytest

from placebench.errors import ConfigError
from placebench.suites.urban.attributes import read_scores
from placebench.suites.urban.tables import ATTRIBUTE_SCORES, COEFFICIENTS, PREDICTIONS
from tests.chain import evaluate
from tests.urban.town import draw_town, metrics, redness

OWN = ("Tree", "Palm tree", "Roof (flat)", "Roof (pitched)", "Cafés & bars", "पानी", "Lane 2")


def test_own_attributes_are_scored_on_satellite_pictures_where_there_are_no_street_views(
    tmp_path, make_home, server
):
    server.reply = lambda got: f"Swimming pools: {redness(got) % 7}\nRed roof: {redness(got) / 25:.1f}"
    town = draw_town(tmp_path, wards=24, views=1, has_satellite=True, street_views=None, methods=["features"])
    datasets = {
        "leeds": town | {"attributes": ["Red roof", "Swimming pool"]},
        "all": {"suite": "urban", "combine": ["leeds"]},
    }
    home = make_home(models={"m": server.model()}, datasets=datasets)
    trial = evaluate(home, "m", "all")
    prompt = server.received[-1].prompt
    assert server.count == 24 and "satellite image" in prompt and "2 things" in prompt and "Sky" not in prompt
    assert metrics(home, "all.features")["value"]["income", "r2"] > 0.95
    assert trial.tables.read(COEFFICIENTS).set_index("attribute")["coefficient"].idxmax() == "red_roof"
    assert trial.tables.read(ATTRIBUTE_SCORES)["score"].count() == 48


@pytest.mark.slow
def test_prompts_come_from_files(tmp_path, make_home, server):
    (tmp_path / "rate.txt").write_text(
        'In {{ city }}, {{ country_name }}: {{ wording }}, 0.0 to 9.9? Say {{ 25 if unit == "%" else 1 }}.'
    )
    (tmp_path / "scores.txt").write_text("Score the 13, such as\r\nGreenery - Tree\r\nand the rest.\r\n")
    ablations = {
        "rate": {"method": "normalized", "prompt_template": "rate.txt"},
        "scores": {"method": "features", "prompt": "scores.txt"},
    }
    town = draw_town(tmp_path, wards=18, views=1, methods=[], ablations=ablations, folds="blocks")
    evaluate(home := make_home(models={"m": server.model()}, datasets={"leeds": town}), "m", "leeds")
    assert {got.prompt for got in server.received} == {
        "In Leeds, United Kingdom: income, 0.0 to 9.9? Say 1.",
        "Score the 13, such as\nGreenery - Tree\nand the rest.",
    }
    assert all(metrics(home, f"leeds.{name}")["value"]["income", "r2"] > 0.9 for name in ablations)


@pytest.mark.parametrize(
    "write",
    [
        lambda scores: "\n".join(
            f"{n}. **{name}**: {score}" for n, (name, score) in enumerate(scores.items())
        ),
        lambda scores: "\n".join(f"| {name.upper()} | {score} |" for name, score in scores.items()),
        lambda scores: "; ".join(f"{name.replace('&', 'and')} = {score}" for name, score in scores.items()),
        lambda scores: json.dumps({name.replace(" ", "_"): score for name, score in scores.items()}),
        lambda scores: json.dumps(
            [{"name": name, "score": score} for name, score in scores.items()], indent=1
        ),
    ],
)
def test_own_attributes_are_read_in_any_order_and_layout(write):
    scores = {name: number + 0.5 for number, name in enumerate(OWN)}
    assert read_scores(write(dict(reversed(scores.items()))), OWN) == list(scores.values())


def test_a_word_that_only_ends_like_an_attribute_is_none():
    assert math.isnan(read_scores("Streetcar: 4", ("Car",))[0])
    assert read_scores("No palm\nTrees (many): 4", OWN)[0] == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attributes": ["Bus stop", "bus-stop"]}, "read alike"),
        ({"attributes": ["Trees: tall"]}, "without :"),
        ({"ablations": {"x": {"attributes": ["Trees"]}}}, "`attributes` does not apply"),
        ({"ablations": {"x": {"method": "captions", "images": "satellite"}}}, "`images` does not apply"),
    ],
)
def test_attributes_that_cannot_work_are_refused(tmp_path, make_home, settings, message):
    with pytest.raises(ConfigError, match=message):
        make_home(datasets={"leeds": draw_town(tmp_path, wards=1, **settings)})


def test_an_attribute_that_the_model_added_does_not_replace_one_of_yours():
    assert read_scores("Road: 2\n3. Unpaved road: 7\nPool: 1\nFinal pool: 8", ("Pool", "Road")) == [8, 2]
    assert read_scores("Unpaved road: 7\nRoad: 2\nSwimming pool: 3", ("Pool", "Road")) == [3, 2]


def test_a_rating_is_a_rank_in_the_city_whatever_was_sampled(tmp_path, make_home):
    town = draw_town(tmp_path, wards=30, views=1, methods=["normalized"])
    models = {"m": {"provider": "baseline", "id": "mean"}}
    home = make_home(models=models, datasets={"all": town, "some": town | {"sample": 12}})
    every, some = (
        evaluate(home, "m", name).tables.read(PREDICTIONS).set_index("item_id")["truth"]
        for name in ("all", "some")
    )
    assert len(some) == 12 and some.equals(every[some.index])
