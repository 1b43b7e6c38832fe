import csv
import io
import shutil
import subprocess
import sys
import tomllib

import pytest

import placebench
from pipelines.cli import execute
from placebench.config.home import Home
from placebench.evaluation import views
from placebench.evaluation.registry import all_tables
from placebench.evaluation.views import computed_views
from resources.instance import open_instance
from tests import cli
from tests.geolocation.helpers import oracle, write_photos
from tests.needs import ROOT
from tests.servers import OpenAIServer


def test_a_new_home_has_every_view_and_they_are_empty(tmp_path):
    assert cli.run(tmp_path, "init").code == 0
    assert cli.run(tmp_path, "init").code == 2
    assert (tmp_path / "placebench.yaml").read_text() == (ROOT / "placebench.yaml").read_text()
    with placebench.connect(tmp_path) as connection:
        for view in {*computed_views(), *(table.name for table in all_tables() if table.is_view)}:
            assert connection.table(view).fetchall() == []


def test_the_version_needs_no_home(capsys):
    released = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (execute(["--version"]), capsys.readouterr().out) == (0, f"placebench {released}\n")


def test_a_run_scores_shows_in_dagster_and_is_never_bought_again(make_home, tmp_path):
    with OpenAIServer(oracle) as server:
        home = make_home(models={"m": server.model()}, datasets={"d": write_photos(tmp_path / "s")})
        first = cli.run(home, "run", "--model", "m")
        shutil.rmtree(tmp_path / "data_lake/derived")
        assert cli.run(home, "rescore").out == first.out
    assert (first.code, server.count) == (0, 5)
    assert "5,000" in first.out
    assert cli.rows(home, "SELECT rank, value, n FROM leaderboard") == [{"rank": 1, "value": 5000, "n": 5}]
    with open_instance(home) as instance:
        runs = instance.get_runs()
        assert {run.job_name for run in runs if run.is_success} == {"build", "evaluate", "summarize"}
        assert instance.get_dynamic_partitions("model") == ["m"]


@pytest.mark.slow
def test_one_failing_dataset_does_not_stop_the_others(make_home, tmp_path):
    (tmp_path / "broken.csv").write_text("id,lat,lon\na,north,1\n")
    (tmp_path / "empty.csv").write_text("id,lat,lon\n")
    datasets = {name: {"suite": "geolocation", "path": f"{name}.csv"} for name in ("broken", "empty")}
    models = {"m": {"provider": "baseline", "id": "random-place"}}
    home = make_home(models=models, datasets=datasets | {"d": write_photos(tmp_path / "s")})
    outcome = cli.run(home, "run", "--model", "m")
    assert outcome.code == 1
    assert "broken.csv, row 2" in outcome.err and "'empty' has no items" in outcome.err
    assert cli.rows(home, "SELECT dataset FROM leaderboard") == [{"dataset": "d"}]


@pytest.mark.slow
def test_a_text_only_model_on_photos_says_that_it_does_not_apply(make_home, tmp_path):
    with OpenAIServer() as server:
        home = make_home(
            models={"m": server.model(vision=False)}, datasets={"d": write_photos(tmp_path / "s")}
        )
        outcome = cli.run(home, "run", "--model", "m")
    assert (outcome.code, server.count) == (0, 0)
    assert "Does not apply" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--model", "randon"], "did you mean 'random'"),
        (["run", "--model", "random", "--dataset", "photo"], "did you mean 'photos'"),
        (["run", "--model", "random", "--limit", "0"], "--limit"),
        (["run", "--model", "random", "--max-cost", "nan"], "--max-cost"),
        (["build", "photos"], "does not exist"),
        (["import-answers", "absent.jsonl", "--dataset", "photos"], "does not exist"),
        (["sql", "FROM metric"], "metrics"),
        (["sql", ""], "empty"),
    ],
)
def test_bad_usage_exits_2_with_a_plain_message(make_home, arguments, message):
    home = make_home(
        models={"random": {"provider": "baseline", "id": "random-place"}},
        datasets={"photos": {"suite": "geolocation", "path": "nowhere"}},
    )
    outcome = cli.run(home, *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_text_stays_text_in_every_format(make_home):
    home, query = make_home(), "SELECT '=1+1' AS a, chr(27) || '[2J[red]' AS b, 'nan'::DOUBLE AS c, -1.5 AS d"
    assert cli.rows(home, query) == [{"a": "=1+1", "b": "\x1b[2J[red]", "c": None, "d": -1.5}]
    assert "\\x1b[2J[red]" in cli.run(home, "sql", query).out
    [row] = csv.DictReader(io.StringIO(cli.run(home, "sql", query, "--format", "csv").out))
    assert (row["a"], row["d"]) == ("'=1+1", "-1.5")


def test_a_query_finds_each_view_alone_and_the_catalogue_whole(make_home):
    home = make_home()
    names = [row["name"] for row in cli.rows(home, "SHOW TABLES")]
    for name in views.computed_views():
        assert name in names and cli.rows(home, f'FROM "{name.upper()}"') == []
    listed = cli.rows(
        home, "FROM duckdb_views() WHERE schema_name = 'main' AND view_name <> 'metrics' AND NOT internal"
    )
    assert len(listed) == len(names) - 1


def test_help_and_sql_import_nothing_heavy(make_home):
    code = (
        "import sys; from pipelines.cli import execute; execute(sys.argv[1:]);"
        "print({'dagster', 'pandas', 'openai', 'sklearn', 'geopandas'} & set(sys.modules))"
    )
    for arguments in (["--help"], ["--home", make_home().root, "sql", "FROM metrics"]):
        out = subprocess.check_output([sys.executable, "-c", code, *arguments], cwd=ROOT, text=True)
        assert out.endswith("set()\n")


@pytest.mark.slow
def test_a_changed_prompt_unranks_only_its_own_results(make_home, tmp_path):
    (tmp_path / "prompt.txt").write_text("Where?")
    datasets = {
        "a": write_photos(tmp_path / "a") | {"prompt": "prompt.txt"},
        "b": write_photos(tmp_path / "b"),
    }
    with OpenAIServer(oracle) as server:
        home = make_home(models={"m": server.model()}, datasets=datasets)
        cli.run(home, "run", "--model", "m")
    (tmp_path / "prompt.txt").write_text("Where, exactly?")
    cli.run(Home.open(tmp_path), "build", "a")
    assert cli.rows(home, "SELECT dataset, is_stale, rank FROM leaderboard") == [
        {"dataset": "a", "is_stale": True, "rank": None},
        {"dataset": "b", "is_stale": False, "rank": 1},
    ]
