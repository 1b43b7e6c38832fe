import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LassoCV
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from placebench.suites.urban.folds import deal_folds, spatial_blocks, splits
from placebench.suites.urban.regression import held_out, out_of_fold, regressor

SIZE = 60
BLOCKS = np.arange(SIZE) // 3
FOLDS = deal_folds([f"city/{block}" for block in BLOCKS])


@pytest.fixture
def planted():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(SIZE, 3))
    return vectors, 1e6 * (5 + vectors[:, 0] + random.normal(0, 0.1, SIZE))


def fit(name, vectors, truth):
    return out_of_fold(regressor(name), vectors, truth, BLOCKS, splits(FOLDS, [()] * SIZE))


@pytest.mark.parametrize("name", ["lasso", "ridge", "random_forest", "gradient_boosting", "mlp"])
def test_each_regressor_learns_and_nothing_of_a_fold_reaches_its_own_predictions(name, planted):
    vectors, truth = planted
    before = fit(name, vectors, truth).predictions
    assert np.mean((before - truth) ** 2) < 0.35 * truth.var()

    # Had tuning or scaling seen the fold, its wild labels or one wild vector would move its other regions.
    wild, *others = np.flatnonzero(FOLDS == 0)
    vectors[wild] = 1000
    after = fit(name, vectors, np.where(FOLDS == 0, -50 * truth, truth)).predictions
    assert after[others] == pytest.approx(before[others], rel=1e-12)
    assert after[FOLDS != 0] != pytest.approx(before[FOLDS != 0], rel=0.1)


def test_a_region_that_shares_a_picture_with_a_fold_is_kept_out_of_its_training():
    first, second = np.flatnonzero(FOLDS == 0)[0], np.flatnonzero(FOLDS == 1)[0]
    pictures = [["shared" if row in (first, second) else f"own-{row}"] for row in range(SIZE)]
    made = splits(FOLDS, pictures)
    assert not made[0].train[second] and not made[1].train[first]
    assert made[2].train[[first, second]].all()
    assert (sum(split.test for split in made) == 1).all()


def test_blocks_are_compact_stay_in_one_city_and_one_fold_and_ignore_row_order():
    lat, lon = np.random.default_rng(0).uniform(0, 0.1, (2, 400))
    regions = pd.DataFrame({"city": ["a", "b"] * 200, "country": "GB", "lat": lat, "lon": lon})
    regions["block"] = spatial_blocks(regions)
    regions["fold"] = deal_folds(list(regions["block"]))
    by_block = regions.groupby("block")
    assert (by_block[["city", "fold"]].nunique() == 1).all(axis=None)
    assert (regions.groupby("fold")["city"].nunique() == 2).all()
    assert by_block["lat"].std().mean() < regions["lat"].std() / 3
    assert spatial_blocks(regions[::-1]).sort_index().equals(regions["block"])


def test_the_papers_protocol_is_lasso_on_a_seeded_80_20_split(planted):
    vectors, truth = planted
    train, test = train_test_split(np.arange(SIZE), test_size=0.2, random_state=42)
    scaler = StandardScaler().fit(vectors[train])
    lasso = LassoCV(cv=5).fit(scaler.transform(vectors[train]), truth[train])
    predictions = held_out(regressor("lasso"), vectors, truth)
    assert np.isnan(predictions[train]).all()
    assert predictions[test] == pytest.approx(lasso.predict(scaler.transform(vectors[test])))
