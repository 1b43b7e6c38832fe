"""Work follows what changed, and gives what a full rebuild would."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from benchmarks.synthetic_answers import write_home
from placebench.automation.runs import has_nothing_to_do
from placebench.config.home import Home
from placebench.evaluation import ranks
from placebench.evaluation.steps import SCORES, node_of
from placebench.evaluation.summaries import WholeHome, stale_summaries
from placebench.evaluation.trials import open_trial
from placebench.graph.ensure import ensure
from placebench.journal import columns, segments
from placebench.journal.index import replies_store
from placebench.journal.messages import Request
from placebench.storage.store import Store
from tests.chain import evaluate, query, summarize_all
from tests.inference.helpers import buy

VIEWS = ("leaderboard", "comparisons", "spend", "history", "ablations", "geolocation_pareto")


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    home = write_home(tmp_path_factory.mktemp("scored"), 12, n_models=4, n_datasets=2)
    score(home, home.config.models, home.config.datasets)
    return home.root


@pytest.fixture
def home(scored, tmp_path):
    return Home.open(shutil.copytree(scored, tmp_path / "home"))


def score(home, models, datasets):
    for model in models:
        for dataset in datasets:
            ensure(node_of(open_trial(home, model, dataset), SCORES))
    summarize_all(home)


def edited(home, change):
    config = yaml.safe_load((file := home.root / "placebench.yaml").read_text())
    change(config)
    file.write_text(yaml.safe_dump(config))
    return Home.open(home.root)


def views_of(home):
    return {view: query(home, f"FROM {view} ORDER BY ALL") for view in VIEWS}


def test_summaries_redo_only_what_changed_and_equal_a_full_rebuild(home, monkeypatch):
    summarize_all(home)
    assert stale_summaries(WholeHome(home)) == []
    compared, compare = [], ranks._compare
    monkeypatch.setattr(ranks, "_compare", lambda *given: compared.append(1) or compare(*given))
    read, check = [], columns.checked_lengths
    monkeypatch.setattr(columns, "checked_lengths", lambda data: read.extend(check(data)) or check(data))

    home = edited(home, lambda config: config["datasets"]["d1"].update(synthetic=False))
    score(home, ["m0", "m1", "m2"], ["d1"])
    assert len(compared) == 1
    read.clear()
    segment = next(replies_store(home).folder.glob("*-1-*/*.jsonl"))
    shutil.copy(segment, segment.with_name("copy.jsonl"))
    next(replies_store(home).folder.glob("*-2-*/*.jsonl")).unlink()
    summarize_all(home)
    assert len(read) == 12

    home = edited(home, lambda config: config["models"]["m0"].update(price={"input": 9, "output": 9}))
    summarize_all(home)
    kept = views_of(home)
    assert sorted(kept["spend"]["n_requests"]) == [12] * 7
    for folder in ("v2/_", "merged"):
        shutil.rmtree(home.lake.derived.folder / folder)
    summarize_all(home)
    for view, rows in views_of(home).items():
        pd.testing.assert_frame_equal(kept[view], rows, obj=view)


def test_a_merged_file_that_was_touched_is_made_again(home):
    before = query(home, "FROM metrics ORDER BY ALL")
    first, second = home.lake.derived.folder.glob("merged/*/metrics/*.parquet")
    first.write_bytes(second.read_bytes())
    second.write_bytes(b"")
    pd.testing.assert_frame_equal(query(home, "FROM metrics ORDER BY ALL"), before)
    assert len(before.groupby(["model", "dataset"])) == 8


def test_a_second_look_keeps_the_statuses_only_while_config_and_results_stand(home):
    first = WholeHome(home)
    statuses = first.results
    assert WholeHome(Home.open(home.root), before=first).results is statuses

    other = edited(home, lambda config: config["models"]["m0"].update(max_tokens=9000))
    stale = {model for (model, _), own in WholeHome(other, before=first).results.items() if own.why_stale}
    assert stale == {"m0"}
    home.lake.partition("d1", "m2").withdraw(SCORES)
    assert statuses.keys() - WholeHome(home, before=first).results.keys() == {("m2", "d1")}


def test_a_run_has_nothing_to_do_until_something_that_it_read_changes(home):
    def is_idle(limit=None):
        return has_nothing_to_do(open_trial(Home.open(home.root), "m0", "d0"), limit)

    assert not is_idle()
    evaluate(home, "m0", "d0")
    assert is_idle() and not is_idle(limit=5)
    oldest = min(replies_store(home).folder.glob("*-0-*/*.jsonl"))
    segments.Writer(Store.local(oldest.parent)).append([{"key": "0" * 64, "status": "error"}])
    assert is_idle()
    os.utime(oldest)
    assert not is_idle()
    evaluate(home, "m0", "d0")
    assert is_idle()
    edited(home, lambda config: config["models"]["m0"].update(max_tokens=9000))
    assert not is_idle()


@pytest.mark.slow
def test_a_command_with_nothing_to_do_prints_the_same_without_dagster(home):
    code = "import sys, pipelines.cli as cli; cli.execute(sys.argv[1:]); print('dagster' in sys.modules)"
    command = [sys.executable, "-c", code, "run", "--model", "m0", "--dataset", "d0", "--home", home.root]
    first, second = (subprocess.check_output(command, text=True).splitlines() for _ in range(2))
    assert (first[-1], second[-1]) == ("True", "False")
    assert first[:-1] == second[:-1] and any("m3" in line for line in second)


def test_buying_lists_a_long_journal_a_few_times_only(make_home, monkeypatch):
    from tests.servers.openai import OpenAIServer

    with OpenAIServer() as server:
        home = make_home(models={"m": server.model(health_check=False)})
        buy(home, [Request("first")])
        [segment] = replies_store(home).folder.glob("*/*.jsonl")
        for number in range(400):
            segment.with_name(f"{number}.jsonl").touch()
        listed, listing = [], segments.Reader.segments
        monkeypatch.setattr(segments.Reader, "segments", lambda self: listed.append(1) or listing(self))
        replies, _ = buy(home, [Request(str(number)) for number in range(320)])
    assert all(reply.is_received for reply in replies)
    assert len(listed) <= 5


@pytest.mark.parametrize("piece_rows", [1, 2, 5])
def test_a_result_in_many_pieces_equals_one_in_a_single_piece(home, monkeypatch, piece_rows):
    from placebench.evaluation import answers
    from placebench.suites.geolocation import predictions

    def tables():
        for step in ("answers", "predictions"):
            ensure(node_of(trial, step), force=True)
        views = ("lake.answers", "geolocation_predictions", "geolocation_paper_predictions")
        return [query(home, f"FROM {view} WHERE model = 'm0' ORDER BY ALL") for view in views]

    # The second repeat is unasked, so some pieces have nothing to score.
    home = edited(home, lambda config: config["datasets"]["d0"].update(repeats=2))
    trial = open_trial(home, "m0", "d0")
    whole = tables()
    assert [(rows["dataset"] == "d0").sum() for rows in whole] == [24, 12, 12]
    for module in (answers, predictions):
        monkeypatch.setattr(module, "PIECE_ROWS", piece_rows)
    for rows, expected in zip(tables(), whole, strict=True):
        pd.testing.assert_frame_equal(rows, expected)
    assert len(trial.tables.pieces(answers.ANSWERS, ["item_id"], piece_rows)) >= 4
