import importlib.util
import subprocess

import pytest

from tests import cli

pytestmark = pytest.mark.system


def test_without_torch_the_demo_says_so_and_keeps_out_of_a_users_home(make_home, tmp_path, monkeypatch):
    make_home()
    config, find_spec = (tmp_path / "placebench.yaml").read_text(), importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *more: None if name == "torch" else find_spec(name, *more)
    )
    outcome = cli.run(tmp_path, "demo")
    assert (outcome.code, "needs the `local` extra" in outcome.err) == (0, True)
    assert "Synthetic" in outcome.out and (tmp_path / "placebench.yaml").read_text() == config
    rows = cli.rows(
        tmp_path / "placebench-demo", "SELECT DISTINCT suite, source FROM leaderboard ORDER BY suite"
    )
    assert rows == [
        {"suite": suite, "source": "baseline"} for suite in ("elicitation", "geolocation", "urban")
    ]


@pytest.mark.local_model
def test_a_real_local_model_answers_real_photos_and_reads_drawn_signs(make_home, tmp_path, shared_data):
    from placebench.suites.geolocation.demo import write_sample

    home = make_home(
        models={"m": {"provider": "transformers", "id": "HuggingFaceTB/SmolVLM-256M-Instruct"}},
        datasets=write_sample(tmp_path)
        | {"photos": {"suite": "geolocation", "path": str(shared_data / "photos/manifest.csv")}},
    )
    run = cli.start(home, "run", "--model", "m", "--limit", 2, stderr=subprocess.PIPE, text=True)
    assert "leaked" not in run.communicate()[1] and run.returncode == 0
    drawn, real = cli.rows(home, "FROM leaderboard")
    assert (drawn["n"], real["n"], real["prompt_style"]) == (2, 2, "short")
    assert drawn["value"] > 3000
