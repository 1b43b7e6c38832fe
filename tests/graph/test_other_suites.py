"""A suite in a package of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import cli
from tests.exports.marked import exported
from tests.needs import ROOT, need
from tests.servers import OpenAIServer

PERU = {"provider": "baseline", "id": "always-peru"}


@pytest.mark.slow
def test_it_brings_its_steps_views_usage_report_and_commands(capitals, make_home, tmp_path):
    (tmp_path / "capitals.csv").write_text("city,country\nLima,Peru\nOslo,Norway\n")
    with OpenAIServer(lambda got: "Peru" if "Lima" in got.prompt else "Norway") as server:
        models = {"m": server.model(price={"input": 1000, "output": 0}), "peru": PERU}
        home = make_home(models=models, datasets={"d": {"preset": "capitals-here"}})
        assert cli.run(home, "run", "--model", "m", "--model", "peru").code == 0
    rows = cli.rows(home, "SELECT metric, value FROM metrics WHERE model = 'm'")
    assert dict(map(dict.values, rows)) == {"accuracy": 1, "avg_tokens": 110, "avg_cost_usd": 0.1}
    assert cli.rows(home, "FROM capitals_hardest WHERE share < 1") == [{"item_id": "Oslo", "share": 0.5}]
    assert cli.run(home, "capital-mistakes").out == "peru Oslo Peru\n"
    assert cli.run(home, "report").code == 0
    assert "Of which country is this the capital?" in (tmp_path / "report.html").read_text()
    exported(home, tmp_path, "latex", is_private=True)
    assert "m & \\textbf{100.0}" in (tmp_path / "d_standard.tex").read_text()


@pytest.mark.parametrize(
    ("module", "old", "new", "clash"),
    [
        ("suite", '"capitals-here"', '"geofit-open"', "a preset named 'geofit-open'"),
        ("suite", '"capitals_listed"', '"regions"', "a step named 'regions'"),
        ("suite", '"capitals_hardest"', '"scores"', "a step named 'scores'"),
        ("tables", '"capitals_guesses"', '"urban_items"', "a table named 'urban_items'"),
        ("tables", '"capitals_guesses"', '"leaderboard"', "a table named 'leaderboard'"),
        ("tables", '"capitals_guesses"', '"capitals_items"', "a table named 'capitals_items'"),
        ("commands", "def capital_mistakes", "def rescore", "a command named 'rescore'"),
        ("suite", "SUITE =", "OTHER =", "cannot be loaded"),
    ],
)
def test_a_repeated_name_is_an_error(capitals, tmp_path, module, old, new, clash):
    (tmp_path / "placebench.yaml").write_text("models: {}")
    capitals.edit(module, old, new)
    outcome = cli.run(tmp_path, "sql", "SELECT 1")
    assert (outcome.code, clash in outcome.err, "capitals" in outcome.err) == (2, True, True), outcome.err


@pytest.mark.system
def test_an_installed_suite_joins_the_demo(tmp_path):
    need(uv := shutil.which("uv"), "this needs uv")
    install = [uv, "pip", "install", "-q", "--no-deps", "-p", sys.executable, "--target", tmp_path / "site"]
    subprocess.run([*install, ROOT / "tests/capitals_suite"], check=True)

    def placebench(*arguments):
        command = [sys.executable, "-m", "placebench", *arguments, "--home", tmp_path / "home"]
        return subprocess.check_output(
            command, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, text=True
        )

    assert "always-peru" in placebench("demo", "--baselines-only")
    assert placebench("capital-mistakes") == "always-peru Oslo Peru\n"
