import shutil

import pytest

from pipelines.printing import print_leaderboard
from placebench.evaluation.summaries import WholeHome, summary_steps
from placebench.graph.ensure import ensure
from placebench.graph.step import Node
from placebench.suites.geolocation.analysis.reproduction import compare, gather, scoring_home
from placebench.suites.geolocation.sources import imageo
from tests import chain, cli
from tests.core.test_docs import blocks
from tests.sources.server import FileServer, dead_address


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    monkeypatch.setenv("PLACEBENCH_MIRROR", dead_address())


@pytest.mark.slow
def test_the_shared_logs_give_tables_3_4_and_7_and_the_readmes_board(make_home, shared_data, capsys):
    material = gather(make_home(), shared_data / "imageo", list(imageo.SETS))
    home = scoring_home(make_home(), material)
    for (name, model), file in material.logs.items():
        chain.import_answers(home, file, name, model)
    cells = compare(home, list(material.logs))
    results, diagnostics = cells[cells["table"] == 4], cells[cells["table"] == 7]
    assert (len(results), (results["ours"] == results["paper"]).sum()) == (40, 39)
    assert len(diagnostics) == 32 and (diagnostics["difference"].abs() <= 0.007).all()

    scenes = "FROM geolocation_scenes WHERE model = 'gemini-2.5-pro' AND protocol = 'paper'"
    counts = chain.query(home, scenes).set_index(["field", "level"])["n"].sort_index()
    assert counts["environment"].to_dict() == {"outdoor": 264, "indoor": 4, "mixed": 2}
    assert counts["scene_type"].to_dict() == {"street": 33, "mixed": 141, "scenery": 56, "building": 40}
    assert counts["setting"].to_dict() == {
        "urban": 149,
        "suburban": 81,
        "rural": 8,
        "natural": 31,
        "mixed": 1,
    }

    ensure(Node(next(step for step in summary_steps() if step.name == "comparisons"), WholeHome(home)))
    print_leaderboard(WholeHome(home), ["pcw"])
    assert capsys.readouterr().out == "\npcw\n" + blocks("text", "README.md")[0]


@pytest.mark.system
def test_the_command_scores_whichever_logs_the_host_has_apart_from_the_users_models(
    make_home, shared_data, monkeypatch
):
    files = {
        imageo.table("pcw").file: (shared_data / "imageo/dataset3_info.csv").read_bytes(),
        imageo.log("pcw", "o3").file: (shared_data / "imageo/answers/dataset3_o3.jsonl").read_bytes(),
    }
    home = make_home(
        models={"o3": {"provider": "openai", "id": "o3"}}, datasets={"pcw": {"preset": "imageo-pcw"}}
    )
    with FileServer(files) as server:
        monkeypatch.setenv("PLACEBENCH_MIRROR", server.url)
        outcome = cli.run(home, "reproduce")
    assert outcome.code == 0, outcome.err
    assert "Table 4, PCW: 5 of 5 cells agree" in outcome.out and "60.8 (60.8)" in outcome.out
    assert "gss: no log for any model" in outcome.err and len(server.calls) == 31
    assert cli.rows(home, "FROM results") == []


def test_with_no_network_it_stops_at_the_first_file_and_says_where_to_put_it(tmp_path):
    outcome = cli.run(tmp_path, "reproduce")
    assert outcome.code == 1 and outcome.err.count("could not be downloaded") == 1
    assert str(tmp_path / "data_lake/raw/imageo-bench/analysis/result") in outcome.err


def test_mistakes_name_their_remedy(tmp_path, shared_data):
    assert "no set 'pwc'" in cli.run(tmp_path, "reproduce", "--set", "pwc").err
    assert "has no log named like" in cli.run(tmp_path, "reproduce", "--from", tmp_path).err
    shutil.copy(shared_data / "imageo/answers/dataset3_o3.jsonl", tmp_path)
    assert "PCW logs lack their truth; save" in cli.run(tmp_path, "reproduce", "--from", tmp_path).err


@pytest.mark.system
def test_importing_into_a_preset_downloads_no_photos(make_home, shared_data, monkeypatch):
    table = {imageo.table("pcw").file: (shared_data / "imageo/dataset3_info.csv").read_bytes()}
    home = make_home(datasets={"pcw": {"preset": "imageo-pcw"}})
    log = shared_data / "imageo/answers/dataset3_gemini-2.5-pro.jsonl"
    with FileServer(table) as server:
        monkeypatch.setenv("PLACEBENCH_MIRROR", server.url)
        outcome = cli.run(home, "import-answers", log, "--dataset", "pcw")
        assert (outcome.code, len(server.calls)) == (0, 1), outcome.err
        assert cli.rows(home, "SELECT is_complete FROM results") == [{"is_complete": True}]
        assert "record.json could not be downloaded" in cli.run(home, "build", "pcw").err
