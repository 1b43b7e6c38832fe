import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics as sklearn

from placebench.suites.urban.benchmark import on_scale
from placebench.suites.urban.metrics import Pairs, across, r2_sd


def pairs(truth, prediction, city="Leeds", block=None):
    rows = pd.DataFrame({"truth": truth, "prediction": prediction, "city": city, "country": "GB"})
    return Pairs(rows.assign(block=rows.index if block is None else block))


@given(
    st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=3, max_size=40),
    st.sampled_from([1e-3, 1, 1e9]),
    st.sampled_from([0, 1e5]),
)
def test_metrics_agree_with_scikit_learn_and_scipy(points, scale, offset):
    truth, prediction = (np.array(points, float).T + offset) * scale
    assume(np.ptp(truth) and np.ptp(prediction))
    rmse = sklearn.root_mean_squared_error(truth, prediction)
    expected = {
        "r2": sklearn.r2_score(truth, prediction),
        "mae": sklearn.mean_absolute_error(truth, prediction),
        "rmse": rmse,
        "nrmse": rmse / truth.std(),
        "spearman": spearmanr(truth, prediction).statistic,
        "r2_within_city": sklearn.explained_variance_score(truth, prediction),
        "spread_ratio": prediction.std() / truth.std(),
    }
    scored = pairs(truth, prediction)
    assert {name: scored.estimate(name).value for name in expected} == pytest.approx(expected, 1e-6, 1e-9)


def test_knowing_only_the_city_scores_high_pooled_and_zero_within_cities():
    scored = pairs([1, 2, 3, 101, 102, 103], [2, 2, 2, 102, 102, 102], city=list("aaabbb"))
    assert scored.estimate("r2").value > 0.99
    assert scored.estimate("r2_within_city").value == 0


def test_a_truth_that_never_varies_has_no_r2():
    assert np.isnan(pairs([0.1] * 7, range(7)).estimate("r2").value)


def test_copies_within_a_block_do_not_narrow_the_interval():
    truth, noise = np.random.default_rng(0).normal(size=(2, 30))
    once = pairs(truth, truth + noise).estimate("r2")
    copied = pairs(truth.repeat(10), (truth + noise).repeat(10), block=np.arange(30).repeat(10)).estimate(
        "r2"
    )
    assert once.ci_low < once.value < once.ci_high
    assert copied[:3] == pytest.approx(once[:3])


@pytest.mark.parametrize("metric", ["r2", "spearman"])
def test_the_mean_across_tasks_counts_each_alike_whatever_its_size(metric):
    random = np.random.default_rng(0)
    tasks = [pairs(range(size), random.normal(range(size), 5)) for size in (12, 200)]
    mean = across(tasks, metric, lambda values: values.mean(axis=0))
    assert mean.value == pytest.approx(np.mean([task.estimate(metric).value for task in tasks]))


def test_the_spread_of_tasks_that_score_alike_may_be_zero_and_is_not_huge():
    truth, noise = np.random.default_rng(0).normal(size=(2, 60))
    spread = r2_sd([pairs(truth, truth + noise / 2), pairs(truth, truth + noise[::-1] / 1.99)])
    assert spread.ci_low == 0
    assert spread.value < 0.01 < spread.ci_high < 0.3


def test_the_normalized_scale_is_a_percentile_with_ties_averaged():
    assert list(on_scale(pd.Series([5, 1, 5, 900]))) == [3.7, 0.0, 3.7, 7.5]
    assert on_scale(pd.Series(range(1000))).max() == 9.9
