import geopandas as gpd
import pandas as pd
import pyogrio
import pytest
import shapely
import vl_convert

from benchmarks.urban_california import california
from placebench.geo.map_files import write_map
from placebench.report import privacy
from placebench.report.panels import read_panels
from placebench.suites.urban.paper_figures import paper_figures
from tests import chain
from tests.exports.marked import REFUSED_LEVEL, exported

pytestmark = pytest.mark.slow


def read_both(home, out, suite, **more):
    exported(home, out, "geojson", "gpkg", **more)
    return [gpd.read_file(out / f"{suite}.{form}") for form in ("geojson", "gpkg")]


def test_california_has_one_feature_a_tile_with_errors_and_folds(shared_data, make_home, tmp_path):
    settings = california(folder := shared_data / "california", ablations={})
    settings["regions"]["where"] = {"city": ["Eureka"]}
    home = make_home(models={"nearest": {"provider": "baseline", "id": "nearest"}}, datasets={"ca": settings})
    chain.evaluate(home, "nearest", "ca")
    tiles = gpd.read_file(folder / "tiles.geojson").query("city == 'Eureka'").set_index("id").sort_index()
    labels = pd.read_csv(folder / "labels.csv", index_col="id")["trees"][tiles.index]
    scored = chain.query(home, "FROM urban_predictions WHERE task = 'trees' ORDER BY item_id")
    for features in read_both(home, tmp_path / "out", "urban"):
        assert features["region_id"].tolist() == tiles.index.tolist() and features.crs == "EPSG:4326"
        assert shapely.hausdorff_distance(features.geometry.values, tiles.geometry.values).max() < 1e-5
        assert features["trees_label"].tolist() == labels.tolist()
        assert features["trees_direct_nearest_fold"].tolist() == scored["fold"].tolist()
        assert features["trees_direct_nearest_error"].tolist() == pytest.approx(
            scored["prediction"] - labels.to_numpy()
        )
        assert "For research only" in features["caveat"][0]


def test_a_refusal_is_not_a_prediction(marked, tmp_path):
    for regions in read_both(marked, tmp_path, "urban", models=["good", "flaky"]):
        assert len(regions) == 24 and not any("mean" in name for name in regions)
        refused = regions[regions["income_direct_good_prediction"].isna()]
        assert refused[["income_label", "income_direct_good_miss"]].to_numpy().tolist() == [
            [REFUSED_LEVEL * 100, "refused"]
        ]
        assert refused["income_direct_good_error"].isna().all()
        assert regions["income_normalized_truth"].max() < 10
    points = gpd.read_file(tmp_path / "geolocation.gpkg")
    assert points["model"].fillna("truth").value_counts().to_dict() == {"truth": 10, "good": 10, "flaky": 8}
    assert set(points.dropna(subset="caveat")["model"]) == {"flaky"}


def test_real_photos_keep_their_positions(shared_data, make_home, tmp_path):
    photos = pd.read_csv(shared_data / "photos/manifest.csv")[::12]
    photos.assign(file=[shared_data / "photos" / own for own in photos["file"]]).to_csv(
        tmp_path / "m.csv", index=False
    )
    models = {"random": {"provider": "baseline", "id": "random-place"}}
    home = make_home(models=models, datasets={"photos": {"suite": "geolocation", "path": "m.csv"}})
    chain.evaluate(home, "random", "photos")
    distances = chain.query(home, "SELECT distance_km FROM geolocation_predictions ORDER BY item_id")
    for points in read_both(home, tmp_path / "out", "geolocation"):
        assert sorted(points.query("kind == 'truth'").geometry.y) == pytest.approx(sorted(photos["lat"]))
        assert points.query("kind == 'guess'")["distance_km"].tolist() == pytest.approx(
            distances["distance_km"]
        )


def test_columns_beyond_sqlites_limit_go_into_a_further_layer(tmp_path):
    values = {"region_id": ["a"], **{f"c{number}": [number] for number in range(2100)}}
    features = gpd.GeoDataFrame(values, geometry=[shapely.Point(1, 2)], crs="EPSG:4326")
    write_map(file := tmp_path / "wide.gpkg", features, {"caveat": ""})
    first, second = (set(pyogrio.read_info(file, layer)["fields"]) for layer in ("map", "map_2"))
    assert (first | second, first & second) == (set(values), {"region_id"})


def test_a_figure_has_no_title_and_its_caption_lies_beside_it(marked, tmp_path, drawn, monkeypatch):
    files = exported(marked, tmp_path, "png", datasets=["town.direct"])
    monkeypatch.undo()
    specs = dict(zip((own.stem for own in files if own.suffix == ".png"), drawn, strict=True))
    assert not any("title" in spec for spec in drawn)
    assert all("Protocol: " in file.with_suffix(".txt").read_text() for file in files)
    caption = (tmp_path / "town.direct_views_paper_income.txt").read_text()
    assert all(words in caption for words in ("Protocol: paper.", "Synthetic", "For research only"))
    shown = {
        "views_standard_income": "Street views shown",
        "method_against_method_standard_good_normalized": ">R², normalized<",
        "error_cases_good_income": "data:image/jpeg",
    }
    for name, text in shown.items():
        assert text in vl_convert.vegalite_to_svg(specs[f"town.direct_{name}"])


def test_citylenss_figures_show_the_scores_of_the_views(marked):
    with privacy.connect(marked, is_private=False) as connection:
        scopes = {own.scope.key: own.scope for own in read_panels(marked, connection, False)}
        rows = {own.name: own.rows for own in paper_figures(scopes["town.direct"])}
        assert [own.name for own in paper_figures(scopes["town.one"])] == ["error_cases"]
        r2 = connection.sql("FROM metrics WHERE metric = 'r2'").df()
    where = "model == 'good' and protocol == 'standard' and task == 'income'"
    r2 = r2.query(where).set_index("dataset")["value"].round(3)
    assert rows["views"].query(where)[["n_views", "value"]].to_numpy().tolist() == [
        [1, r2["town.one"]],
        [2, r2["town.direct"]],
    ]
    pair = rows["method_against_method"].query(where)[["value", "value_other"]]
    assert pair.to_numpy().tolist() == [[r2["town.direct"], r2["town.normalized"]]]
    worst = rows["error_cases"].query("model == 'flaky'")
    assert (
        len(worst) == 6
        and worst["truth"].is_monotonic_decreasing
        and worst["truth"].max() < REFUSED_LEVEL * 100
    )
