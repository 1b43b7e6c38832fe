"""Breakdowns, regressions and word counts, on synthetic answers with known results."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from placebench.suites.geolocation.analysis import words
from placebench.suites.geolocation.analysis.effects import effects
from placebench.suites.geolocation.analysis.fit import cross_validated_fit, paper_fit
from placebench.suites.geolocation.analysis.pareto import on_front
from placebench.suites.geolocation.analysis.problem import Problem
from tests import chain
from tests.imageo.helpers import csv_bytes


def problem(outcome, regression="logistic", clusters=None, **fields):
    usual = {"environment": "outdoor", "scene_type": "street", "setting": "urban", "landmark": "no"}
    scenes = pd.DataFrame(usual | fields, range(len(outcome)))
    return Problem(regression, scenes, pd.Series(outcome, dtype=float), pd.Series(clusters or scenes.index))


def test_an_odds_ratio_is_that_of_the_two_by_two_table():
    table = effects(problem([1] * 30 + [0] * 10 + [1] * 10 + [0] * 30, landmark=["yes"] * 40 + ["no"] * 40))
    row = table.set_index("level").loc["yes"]
    assert (row["reference"], math.exp(row["coefficient"])) == ("no", pytest.approx(9))
    woolf = 1.96 * math.sqrt(2 / 30 + 2 / 10)
    assert row["ci_high"] - row["coefficient"] == pytest.approx(woolf, rel=0.05)


def test_a_ridge_coefficient_is_the_difference_shrunk_by_alpha_1():
    table = effects(problem([3, 5] * 10 + [1, 3] * 10, "ridge", setting=["rural"] * 20 + ["urban"] * 20))
    assert table.set_index("level").loc["rural", "coefficient"] == pytest.approx(2 * 10 / (10 + 1))


@pytest.mark.parametrize(
    ("made", "reason"),
    [
        (problem([]), "Only 0 answers"),
        (problem([0, 1] * 5, landmark=["yes", "no"] * 5), "Only 10 answers"),
        (problem([1] * 40, landmark=["yes", "no"] * 20), "Every city is right"),
        (problem([2.5] * 40, "ridge", landmark=["yes", "no"] * 20), "Every error is the same"),
        (problem([0, 1] * 20), "described alike"),
        (
            problem([0, 1] * 20, clusters=[1] * 40, landmark=["yes", "no"] * 20),
            "fewer than 5 separate places",
        ),
    ],
)
def test_a_hopeless_regression_says_why(made, reason):
    assert reason in made.why_not()


def test_a_level_that_predicts_perfectly_gets_a_reason_and_the_others_a_number():
    made = problem(
        [0] * 10 + [0, 1, 1, 0, 1] * 8, setting=["rural"] * 10 + ["urban"] * 40, landmark=["yes", "no"] * 25
    )
    table = effects(made).set_index("level")
    assert np.isnan(table.loc["rural", "coefficient"]) and "unbounded" in table.loc["rural", "note"]
    assert np.isfinite(table.loc["yes", "ci_high"])
    assert "only the penalty" in paper_fit(made)[1].set_index("level").loc["rural", "note"]


def test_fields_that_separate_only_together_are_caught():
    cells = [
        ("urban", "yes", 1),
        ("rural", "no", 0),
        *((s, mark, y) for s, mark in [("urban", "no"), ("rural", "yes")] for y in (0, 1)),
    ]
    setting, landmark, outcome = map(list, zip(*cells * 10, strict=True))
    table = effects(problem(outcome, setting=setting, landmark=landmark))
    assert table["coefficient"].isna().all() and table["note"].str.contains("unbounded").all()


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(30, 80), st.sampled_from(["logistic", "ridge"]))
def test_every_level_has_a_sane_number_or_a_reason(seed, n, regression):
    random = np.random.default_rng(seed)
    setting = random.choice(["urban", "rural", "mixed"], n, p=random.dirichlet([1, 1, 1]))
    landmark = np.where(random.random(n) < np.where(setting == "urban", *random.random(2) ** 2), "yes", "no")
    outcome = random.random(n) < np.where(landmark == "yes", *random.random(2))
    made = problem(outcome, regression, list(random.integers(n, size=n)), setting=setting, landmark=landmark)
    if not made.why_not():
        table = effects(made)
        assert ((table["coefficient"].abs() < 10) | table["note"].notna()).all()


def test_cross_validation_gives_no_credit_for_remembering_a_place():
    places = np.repeat(range(8), 10)
    kinds = np.array(["urban", "rural", "natural", "mixed"])[places % 4]
    made = problem(np.random.default_rng(0).normal(size=8)[places], "ridge", list(places), setting=kinds)
    assert cross_validated_fit(made)["diagnostic_r2"].value < 0 < paper_fit(made)[0]["diagnostic_r2"].value


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_the_front_is_what_nothing_beats(points):
    beaten = [any(other != (c, v) and other[0] <= c and other[1] >= v for other in points) for c, v in points]
    assert list(~on_front(*zip(*points, strict=True))) == beaten


def test_pairs_of_words_span_no_stop_word_number_or_full_stop():
    table = words.frequencies(
        [{"signs": "Red brick of the 19th-century. Street sign"}, {"other": "RED-brick"}]
    )
    counts = table[table["field"] == "all"].set_index("term")["n"].to_dict()
    assert counts == {
        "red": 2,
        "brick": 2,
        "red brick": 2,
        "century": 1,
        "street": 1,
        "sign": 1,
        "street sign": 1,
    }


def test_results_are_broken_down_by_place_attribute_and_confidence(make_home, tmp_path):
    towns = [("Detroit", "MI", "USA", 42.33, -83.05)] * 6 + [("Nairobi", "", "Kenya", -1.28, 36.82)] * 4
    towns += [("Paris", "", "France", 48.86, 2.35)] * 2
    names = ["city", "state", "country", "lat", "lon"]
    rows = [
        {"id": f"p{n}", **dict(zip(names, town, strict=True)), "weather": ["rain", "sun"][n < 8]}
        for n, town in enumerate(towns)
    ]
    (tmp_path / "truth.csv").write_bytes(csv_bytes(rows))
    home = make_home(datasets={"set": {"suite": "geolocation", "path": "truth.csv", "min_group_items": 4}})
    for model, town, cost in [
        ("cheap", towns[0], 0.01),
        ("dear", towns[6], 0.02),
        ("unpriced", towns[6], None),
    ]:
        place = {
            "address": {"city": town[0], "country": town[2]},
            "coordinates": {"latitude": town[3], "longitude": town[4]},
        }
        lines = [
            {
                "image_file": f"p{n}.jpg",
                "model_used": model,
                "usage_info": {"cost_usd": cost},
                "raw_response": json.dumps({"reverse_geocoding": {**place, "confidence": 5 if n < 6 else 2}}),
            }
            for n in range(12)
        ]
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
        chain.import_answers(home, tmp_path / "log.jsonl", "set")
    chain.summarize_all(home)

    def rows_of(query):
        return chain.query(home, query).replace({np.nan: None}).to_numpy().tolist()

    own = "WHERE model = 'cheap' AND metric = 'city_accuracy' ORDER BY ALL"
    assert rows_of(f"SELECT breakdown, label, value, n FROM geolocation_accuracy {own}") == [
        ["attribute:weather", "rain", 0, 4],
        ["attribute:weather", "sun", 0.75, 8],
        ["continent", "Africa", 0, 4],
        ["continent", "North America", 1, 6],
        ["country", "Kenya", 0, 4],
        ["country", "United States", 1, 6],
        ["north_south", "Global North", 0.75, 8],
        ["north_south", "Global South", 0, 4],
        ["us_state", "Michigan", 1, 6],
    ]
    assert rows_of(f"SELECT confidence, value FROM geolocation_calibration {own}") == [[2, 0], [5, 1]]
    front = rows_of(
        "SELECT model, is_on_front FROM geolocation_pareto WHERE metric = 'geoscore' ORDER BY model"
    )
    assert front == [["cheap", True], ["dear", False], ["unpriced", None]]
    fits = rows_of("SELECT value, note FROM metrics WHERE model = 'cheap' AND metric LIKE 'diagnostic%'")
    assert len(fits) == 8 and all(value is None and "30 are needed" in note for value, note in fits)
