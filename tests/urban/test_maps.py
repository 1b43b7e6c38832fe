import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pyogrio
import pytest
import shapely
from PIL import Image

from placebench.errors import ConfigError, InputError
from placebench.evaluation.buying import buy
from placebench.geo.map_files import write_map
from placebench.inference.spending import Spending
from placebench.suites.urban.maps.files import require_writable
from placebench.suites.urban.maps.intervals import half_width
from placebench.suites.urban.maps.making import CAVEAT, make_map, open_map
from tests import cli
from tests.chain import evaluate
from tests.daemon import Daemon
from tests.report.reading import Page
from tests.urban.town import draw_town, indicator, redness, seer

PRICE = {"input": 0, "output": 10_000}


def hide_labels(folder, count):
    """Returns every label of Leeds, by region."""
    labels = pd.read_csv(folder / "Leeds/labels.csv")
    labels[count:].to_csv(folder / "Leeds/labels.csv", index=False)
    return labels.set_index("id")["income"]


def mapped(home, key, onto=None):
    buy(trial := open_map(home, "m", key, onto), Spending())
    features, metadata = make_map(trial, home.root / "map.gpkg")
    return features.set_index("region_id"), metadata


def test_own_estimates_reuse_the_benchmarks_answers_and_a_miss_stays_empty(tmp_path, make_home, server):
    town = draw_town(tmp_path, wards=18, views=1, repeats=2)
    truth = hide_labels(tmp_path, 4)
    server.reply = lambda got: (
        "Sorry, I cannot tell."
        if abs(redness(got) * 100 - truth["w0"]) < 300
        else str(redness(got) * 100 + 500)
    )
    evaluate(home := make_home(models={"m": server.model()}, datasets={"leeds": town}), "m", "leeds")
    rows, _ = mapped(home, "leeds.direct")
    assert server.count == 2 * 14 + 4
    assert dict(rows["note"].dropna()) == {"w0": "income: refused"}
    assert rows.loc["w0", ["income", "income_low", "income_high"]].isna().all()
    rows = rows.drop("w0")
    assert list(rows["income"] - 500) == pytest.approx(list(truth[rows.index]), abs=200)
    assert (rows["income_high"] - rows["income"]).between(400, 700).all() and rows[
        "income_label"
    ].count() == 14


def test_a_regressor_maps_a_dataset_without_labels_and_flags_what_it_never_saw(tmp_path, make_home, server):
    datasets = {
        "leeds": draw_town(tmp_path, wards=24, views=1, methods=["features"], attributes=["Red", "Blue"]),
        "nairobi": draw_town(tmp_path, "Nairobi", wards=6, views=1, indicators={}),
    }
    datasets["again"] = datasets["leeds"] | {"indicators": {}}
    Image.new("RGB", (32, 32), (120, 90, 250)).save(tmp_path / "Nairobi/0-0.png")
    server.reply = lambda got: (
        f"Red: {redness(got) / 25:.2f}\nBlue: {got.pictures[0].getpixel((9, 9))[2] // 50}"
    )
    home = make_home(models={"m": server.model()}, datasets=datasets)
    assert "24 regions are in both" in " ".join(mapped(home, "leeds.features", "again")[1]["warnings"])
    rows, metadata = mapped(home, "leeds.features", "nairobi")
    truth = pd.read_csv(tmp_path / "Nairobi/labels.csv", index_col="id")["income"]
    assert list(rows["income"][1:]) == pytest.approx(list(truth[1:]), abs=300)
    assert list(rows["is_unlike_training"]) == [True] + [False] * 5
    assert rows["income_label"].isna().all() and rows.total_bounds[0] == pytest.approx(36.8)
    assert "zones of one city" in " ".join(metadata["warnings"])


def test_a_new_city_is_as_uncertain_as_a_held_out_city(tmp_path, make_home):
    town = draw_town(tmp_path, wards=30, views=1, city="Leeds")
    wards = gpd.read_file(tmp_path / "Leeds/wards.geojson")
    wards["city"] = ["a"] * 12 + ["b"] * 12 + ["c"] * 6
    wards.to_file(tmp_path / "Leeds/wards.geojson")
    labels = pd.DataFrame({"id": wards["id"], "income": np.where(wards["city"] == "a", 1000, 9000)})
    labels[:24].to_csv(tmp_path / "Leeds/labels.csv")
    models = {"m": {"provider": "baseline", "id": "city-mean"}}
    rows, metadata = mapped(
        make_home(models=models, datasets={"leeds": town | {"city": None}}), "leeds.direct"
    )
    assert (
        rows[rows["city"] == "c"][["income", "income_low", "income_high"]].values.tolist()
        == [[5000, 0, 13000]] * 6
    )
    assert metadata["indicators"]["income"]["calibration"]["cities"] == {"n_regions": 24, "half_width": 8000}


def test_an_embedding_is_never_taken_for_that_of_another_datasets_region_with_its_id(tmp_path, make_home):
    datasets = {
        "leeds": draw_town(tmp_path, wards=18, views=1),
        "nairobi": draw_town(tmp_path, "Nairobi", wards=2, views=1, indicators={}),
    }
    levels = hide_labels(tmp_path, 2)
    levels["nairobi/w1"] = 7000
    pd.DataFrame({"e0": levels / 1e4, "e1": 0}).to_csv(tmp_path / "own.csv")
    models = {"m": {"provider": "baseline", "id": "embeddings", "params": {"path": "own.csv"}}}
    rows, _ = mapped(make_home(models=models, datasets=datasets), "leeds.direct", "nairobi")
    assert rows["note"]["w0"] == "income: no_embedding" and rows["income"]["w1"] == pytest.approx(
        7000, abs=100
    )


def test_intervals_cover_nine_in_ten_even_from_few_errors():
    draws = np.random.default_rng(0).standard_t(3, (600, 16))
    assert 0.9 <= np.mean([abs(own[0]) <= half_width(pd.Series(own[1:])) for own in draws]) <= 0.96
    assert np.isnan(half_width(pd.Series(draws[0, :9])))
    errors, cities = pd.Series([1.0] * 95 + [7] * 5), pd.Series(["large"] * 95 + ["small"] * 5)
    assert (half_width(errors), half_width(errors, cities)) == (1, 7)


@pytest.mark.parametrize("name", ["a.gpkg", "b.GeoJSON", "c.parquet"])
def test_each_format_opens_with_its_gaps_and_its_caveat(tmp_path, name):
    box = shapely.box(0, 0, 1, 1)
    columns = {"region_id": ["007", "é", "c"], "x": [1.5, np.nan, 2], "is": pd.array([True, None, False])}
    features = gpd.GeoDataFrame(columns, geometry=[box, shapely.MultiPolygon([box]), None], crs=4326)
    for _ in range(2):
        write_map(file := tmp_path / "new" / name, features, {"caveat": CAVEAT, "warnings": []})
    if file.suffix == ".parquet":
        read, caveat = gpd.read_parquet(file), pq.read_schema(file).metadata[b"caveat"].decode()
    else:
        read, caveat = gpd.read_file(file), pyogrio.read_info(file)["layer_metadata"]["DESCRIPTION"]
    assert caveat == CAVEAT and read.crs.to_epsg() == 4326 and list(file.parent.iterdir()) == [file]
    assert list(read["region_id"]) == columns["region_id"] and read.geometry[0].equals(box)
    assert list(read["x"].isna()) == list(read["is"].isna()) == [False, True, False]


def test_what_cannot_be_mapped_is_refused_before_anything_is_bought(tmp_path, make_home, server):
    (tmp_path / "told.txt").write_text("Say {{ truth }}.")
    ablations = {"told": {"prompt_template": "told.txt"}}
    town = draw_town(
        tmp_path, wards=6, views=1, methods=["direct", "choice", "features"], ablations=ablations
    )
    town["indicators"]["Income_low"] = indicator("Leeds", "shuffled")
    bare = town | {"indicators": {}, "street_views": None}
    home = make_home(models={"m": server.model()}, datasets={"leeds": town, "bare": bare})
    for key, onto, message in [
        ("leeds.choice", None, "hold the truth"),
        ("leeds.told", None, "holds the truth"),
        ("leeds.features", None, "too few labels"),
        ("bare.direct", None, "pass --onto bare"),
        ("leeds.direct", "bare", "kinds of picture"),
        ("leeds.direct", None, "two columns named 'income_low'"),
    ]:
        with pytest.raises(ConfigError, match=message):
            open_map(home, "m", key, onto)
    for name, message in [
        ("a.shp", "end it in"),
        ("Leeds/wards.geojson", "config reads"),
        ("told.txt/a.gpkg", "written"),
    ]:
        with pytest.raises((ConfigError, InputError), match=message):
            require_writable(home, tmp_path / name)
    assert server.count == 0


@pytest.mark.slow
def test_the_command_has_a_dry_run_and_a_ceiling_and_the_asset_buys_only_when_told(
    tmp_path, make_home, server
):
    town = draw_town(tmp_path, wards=12, views=1)
    hide_labels(tmp_path, 2)
    server.reply = seer
    home = make_home(models={"m": server.model(price=PRICE, max_tokens=20)}, datasets={"leeds": town})
    command = ["predict", "--model", "m", "--dataset", "leeds", "--out", file := tmp_path / "out.geojson"]
    dry = cli.run(home, *command, "--dry-run")
    assert (dry.code, server.count) == (0, 0) and " 12 " in dry.out

    daemon = Daemon(home)
    job = daemon.definitions.resolve_job_def("predict")
    [event] = job.execute_in_process(
        instance=daemon.instance, partition_key="leeds.direct|m"
    ).asset_materializations_for_node("map")
    assert "12 more answers" in event.metadata["note"].value and server.count == 0

    capped = cli.run(home, *command, "--max-cost", "0.3")
    assert (
        capped.code == 1
        and "No map was written" in capped.err
        and 0 < server.count < 12
        and not file.exists()
    )
    assert (cli.run(home, *command).code, server.count) == (0, 12)
    assert cli.rows(home, "SELECT n_requests FROM spend") == [{"n_requests": 12}]
    assert gpd.read_file(file)["income_low"].count() == 12
    assert (cli.run(home, "run", "--model", "m").code, server.count) == (0, 12)


@pytest.mark.slow
def test_the_report_calls_a_map_stale_until_it_is_made_again(tmp_path, make_home):
    datasets = {"leeds": draw_town(tmp_path, wards=14, views=1), "far": draw_town(tmp_path, "Nairobi", 3, 1)}
    home = make_home(models={"m": {"provider": "baseline", "id": "nearest"}}, datasets=datasets)

    def caption():
        return Page.of(home).data("leeds.direct")["figures"]["predicted"]["caption"]

    mapped(home, "leeds.direct", "far")
    assert "Stale" not in caption()
    hide_labels(tmp_path, 1)
    assert "has changed: m on far." in caption()
    evaluate(home, "m", "leeds")
    assert "has changed: m on far." in caption()
    mapped(home, "leeds.direct", "far")
    assert "Stale" not in caption()


def test_one_label_does_not_narrow_a_city_s_intervals(tmp_path, make_home):
    town = draw_town(tmp_path, wards=30, views=1) | {"city": None}
    wards = gpd.read_file(tmp_path / "Leeds/wards.geojson").assign(city=list("a" * 12 + "b" * 12 + "c" * 6))
    wards.to_file(tmp_path / "Leeds/wards.geojson")
    labels = pd.DataFrame({"id": wards["id"], "income": np.where(wards["city"] == "a", 1000, 9000)})
    labels[:25].to_csv(tmp_path / "Leeds/labels.csv")
    home = make_home(models={"m": {"provider": "baseline", "id": "city-mean"}}, datasets={"leeds": town})
    rows, metadata = mapped(home, "leeds.direct")
    assert (rows["income_high"] - rows["income"])[rows["city"] == "c"].tolist() == pytest.approx([8000] * 6)
    assert "few or no labels" in " ".join(metadata["warnings"])
