"""Fine-tuning, on a tiny network of SmolVLM's architecture that starts from random weights."""

import shutil
import subprocess
import sys
import time

import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from placebench.config.home import Home
from placebench.config.tuned import Training
from placebench.errors import ConfigError
from placebench.suites.urban import tuning
from placebench.suites.urban.contamination import overlaps
from tests.chain import evaluate, query, summarize_all
from tests.cli import run
from tests.urban.town import draw_town, metrics

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import torch
    import transformers

    torch.manual_seed(0)
    folder, config = tmp_path_factory.mktemp("tiny"), transformers.AutoConfig.from_pretrained(SMOLVLM)
    shape = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config.text_config.update(shape | {"num_key_value_heads": 2, "head_dim": 32, "initializer_range": 0.15})
    sizes = {"size": {"longest_edge": 128}, "max_image_size": {"longest_edge": 128}, "image_seq_len": 64}
    processor = transformers.AutoProcessor.from_pretrained(SMOLVLM, **sizes)
    # A small vocabulary, or the random output layer could not single out the digits.
    words = [
        "This is one neighbourhood in Leeds, United Kingdom. Estimate its income. Answer with one number."
    ]
    tokens = processor.tokenizer = processor.tokenizer.train_new_from_iterator(words * 2, 400)
    processor.save_pretrained(folder)
    config.text_config.update(
        {
            "vocab_size": len(tokens),
            "pad_token_id": tokens.pad_token_id,
            "eos_token_id": tokens.eos_token_id,
        }
    )
    config.image_token_id = tokens.convert_tokens_to_ids("<image>")
    config.vision_config.update(shape | {"image_size": 128})
    config.scale_factor, config.initializer_range = 1, 0.15
    transformers.AutoModelForImageTextToText.from_config(config, dtype="float32").save_pretrained(folder)
    return {"provider": "transformers", "id": str(folder), "health_check": False, "max_tokens": 8}


@pytest.mark.local_model
def test_a_planted_signal_is_learnt_and_never_ranked_on_its_own_training_regions(tmp_path, make_home, tiny):
    leeds = draw_town(tmp_path, wards=72, views=1, sample=24)
    home = make_home(
        models={"base": tiny, "mean": {"provider": "baseline", "id": "mean"}},
        datasets={
            "leeds": leeds,
            "whole": leeds | {"sample": 30},
            "nairobi": draw_town(tmp_path, "Nairobi", 6, 2),
        },
    )
    evaluate(home, "mean", "leeds")
    command = "train", "--dataset", "leeds", "--model", "base", "--name", "new", "--learning-rate", "0.005"
    outcome = run(home, *command, "--epochs", "12")
    assert outcome.code == 0, outcome.err
    assert "new" in outcome.out

    r2 = metrics(home := Home.open(home.root), "leeds.direct", "new")["value"].xs("r2", level="metric")
    assert r2["income"] > 0.7
    for dataset in ("whole", "nairobi"):
        evaluate(home, "new", dataset)
    summarize_all(home)
    board = query(home, "FROM leaderboard WHERE model = 'new' AND task = 'income'").set_index("dataset")
    own, wider, elsewhere = (board.loc[f"{name}.direct"] for name in ("leeds", "whole", "nairobi"))
    assert (own["rank"], "no buffer" in own["caveat"]) == (1, True)
    assert pd.isna(wider["rank"]) and "tuned on 6 of this benchmark's 30 regions" in wider["note"]
    assert "Contaminated" in wider["caveat"]
    assert (elsewhere["rank"], pd.isna(elsewhere["caveat"])) == (1, True)
    # One result's caveat names its model, and leaves the board in one piece.
    out = run(home, "rescore", "--dataset", "leeds.direct").out
    assert out.count("leeds.direct: income\n") == 1 and f"new: {own['caveat']}" in out
    [caveat] = query(home, "SELECT DISTINCT caveat FROM overall")["caveat"]
    assert f"new on leeds: {own['caveat']}" in caveat and f"whole: {wider['caveat']}" in caveat

    weights = (tmp_path / "tuned/new/adapter_model.safetensors").stat().st_mtime_ns
    tuning.train(home, "base", "leeds.direct", "new", Training(epochs=12, learning_rate=0.005))
    with pytest.raises(ConfigError, match="other settings; choose another name"):
        tuning.train(home, "base", "leeds.direct", "new", Training(epochs=9))
    with pytest.raises(ConfigError, match="itself an adapter"):
        tuning.train(home, "new", "leeds.direct", "newer", Training())
    assert (tmp_path / "tuned/new/adapter_model.safetensors").stat().st_mtime_ns == weights

    (tmp_path / "tuned/new/training_regions.json").unlink()
    assert query(home, "FROM leaderboard WHERE model = 'new'")["is_stale"].all()
    shutil.rmtree(tmp_path / "tuned/new")
    assert set(query(home, "FROM leaderboard WHERE model = 'new'")["status"]) == {"removed"}


KILLED = """
import sys
from placebench.config.home import Home
from placebench.config.tuned import Training
from placebench.providers import lora
from placebench.suites.urban import tuning
lora.CHECKPOINT_EVERY_S = 0
tuning.train(Home.open(sys.argv[1]), "base", "leeds.direct", "killed", Training(epochs=20, batch_size=4))
"""


@pytest.mark.local_model
def test_training_goes_on_after_a_kill_to_the_same_adapter(tmp_path, make_home, tiny, caplog):
    home = make_home(
        models={"base": tiny}, datasets={"leeds": draw_town(tmp_path, wards=12, views=1, sample=4)}
    )
    with subprocess.Popen([sys.executable, "-c", KILLED, tmp_path]) as process:
        while not (whole := list(home.state.glob("training/killed/*/checkpoint-[3-9]/is_whole"))):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    (whole[0].parents[1] / "checkpoint-39").mkdir()  # As if cut short.
    assert "killed" not in Home.open(tmp_path).config.models

    caplog.set_level("INFO", "placebench")
    training = Training(epochs=20, batch_size=4)
    killed, straight = (
        tuning.train(home, "base", "leeds.direct", name, training) for name in ("killed", "new")
    )
    assert caplog.text.count("Going on from step") == 1
    assert len(killed.losses) == 40 and killed.losses == pytest.approx(straight.losses, abs=1e-4)
    assert not (home.state / "training/killed").exists()

    with pytest.raises(ConfigError, match="diverged"):
        tuning.train(home, "base", "leeds.direct", "wild", Training(learning_rate=1e30))
    assert "wild" not in Home.open(tmp_path).config.models


@pytest.mark.parametrize(
    ("model", "key", "name", "words"),
    [
        ("hosted", "leeds.direct", "new", "provider: transformers"),
        ("bsae", "leeds.direct", "new", "'base'"),
        ("base", "leeds.features", "new", "no reply to train on"),
        ("blind", "leeds.direct", "new", "text-only"),
        ("base", "leeds.direct", "hosted", "already a model"),
        ("base", "leeds.direct", "../New", "cannot name a model"),
        ("base", "leeds.direct", "notes", "in the way"),
        ("base", "leeds.direct", "new", "lower `sample`"),
    ],
)
def test_a_mistake_is_named_before_any_model_is_loaded(tmp_path, make_home, model, key, name, words):
    base = {"provider": "transformers", "id": "nobody/nothing"}
    home = make_home(
        models={"hosted": {"provider": "openai", "id": "m"}, "base": base, "blind": base | {"vision": False}},
        datasets={"leeds": draw_town(tmp_path, wards=6, views=1, methods=["direct", "features"])},
    )
    (tmp_path / "tuned/notes").mkdir(parents=True)
    with pytest.raises(ConfigError, match=words):
        tuning.train(home, model, key, name, Training())


def footprint(box=None, **given):
    shape = box and shapely.box(*box)
    place = (
        {"lon": shape.centroid.x, "lat": shape.centroid.y, "outline": shapely.to_geojson(shape)}
        if box
        else {}
    )
    row = {"dataset": "b", "region_id": "1", "city": "Leeds", "lat": None, "lon": None, "outline": None}
    return pd.DataFrame([row | {"pictures": []} | place | given]).astype({"lat": float, "lon": float})


@pytest.mark.parametrize(
    ("region", "is_seen"),
    [
        (footprint((0.5, 0, 1.5, 1)), True),
        (footprint((0.1, 0.1, 0.2, 0.2)), True),
        (footprint((-5, -5, 9, 9)), True),
        (footprint(lat=0.3, lon=0.3), True),
        (footprint((7, 7, 8, 8), pictures=["seen"]), True),
        (footprint((7, 7, 8, 8), dataset="a", region_id="1~other"), True),
        (footprint(region_id="pooled/unplaced"), True),
        (footprint((0.99, 0, 2, 1)), False),
        (footprint((7, 7, 8, 8)), False),
        (footprint(region_id="unplaced", city="York"), False),
    ],
)
def test_a_region_is_known_under_any_name_and_boundary(region, is_seen):
    trained = [
        footprint((0, 0, 1, 1), dataset="a", pictures=["seen"]),
        footprint(dataset="a", region_id="unplaced"),
    ]
    assert overlaps(region, pd.concat(trained)).tolist() == [is_seen]


def test_replies_are_padded_to_their_tasks_width():
    rows = pd.DataFrame({"task": [*"aaab"], "truth": [7, 1234.5, -0.5, 0.012345]})
    assert tuning._replies(rows, tuning.Variant()) == ["0007", "1230", "-0000.5", "0.0123"]


@pytest.mark.local_model
@given(st.from_regex(r"-?[0-9]{1,6}(\.[0-9]{1,3})?", fullmatch=True))
def test_a_model_that_is_sure_of_its_digits_keeps_its_number(text):
    from placebench.providers.expected_value import expected_value

    means = [{1: float(piece) if piece.isdigit() else 4.5} for piece in text]
    assert float(expected_value(list(text), means)) == pytest.approx(float(text))


@pytest.mark.local_model
def test_each_token_of_digits_counts_as_its_mean_and_prose_is_left_alone():
    from placebench.providers.expected_value import expected_value

    means = [{1: 0.5, 2: 40.0, 3: 250.0}] * 4
    assert expected_value([" ", "120", "0", ""], means) == "2500.5"
    assert expected_value(["4", ".", "5", ""], means) == "0.55"
    assert expected_value(["About", " ", "4", ""], means) is None
