"""Readers during a run, damaged files, odd paths and limits of the machine."""

import os
import resource
import shutil
import subprocess
import threading
import time

import pytest
import yaml
from PIL import Image

import placebench
from placebench.config.home import Home
from placebench.evaluation.steps import node_of
from placebench.evaluation.trials import open_trial
from placebench.graph.ensure import ensure
from placebench.readers import images
from placebench.storage import lake
from resources.instance import open_instance
from tests import chain, cli
from tests.daemon import Daemon
from tests.geolocation.helpers import oracle, write_photos
from tests.servers import OpenAIServer
from tests.urban.town import draw_town

RANDOM = {"provider": "baseline", "id": "random-place"}
SCORE = "SELECT rank, value, n FROM leaderboard"


@pytest.fixture
def server():
    with OpenAIServer(oracle) as server:
        yield server


@pytest.fixture
def home(server, make_home, tmp_path):
    models = {"m": server.model(), "later": server.model(id="later")}
    home = make_home(models=models, datasets={"d": write_photos(tmp_path / "s")})
    chain.evaluate(home, "m", "d")
    chain.summarize_all(home)
    return home


@pytest.mark.slow
def test_a_reader_gets_the_old_tables_or_the_new(home, tmp_path):
    query = "SELECT board.n, n_received FROM leaderboard AS board JOIN results USING (model, dataset)"
    seen, is_over = [], threading.Event()

    def read():
        with placebench.connect(tmp_path) as connection:
            while not is_over.is_set():
                try:
                    seen.append(tuple(connection.execute(query).fetchall()))
                    connection.execute("FROM answers JOIN geolocation_predictions USING (item_id)").fetchall()
                except Exception as error:
                    seen.append(repr(error))
            seen.append(tuple(connection.execute(query).fetchall()))

    (reader := threading.Thread(target=read)).start()
    try:
        for count in (6, 7):
            write_photos(tmp_path / "s", count)
            assert cli.run(home, "run", "--model", "m").code == 0
    finally:
        is_over.set()
        reader.join()
    assert (set(seen), seen[-1]) == ({((n, n),) for n in (5, 6, 7)}, ((7, 7),))


@pytest.mark.system
def test_a_report_is_written_during_a_run(home, tmp_path):
    write_photos(tmp_path / "s", 9)
    with cli.start(home, "run", "--model", "m", "--model", "later", stdout=subprocess.DEVNULL) as running:
        while running.poll() is None:
            chain.write_report(home, "during.html", is_private=False)
            assert "5,000" in (tmp_path / "during.html").read_text()
            time.sleep(2)  # Or the reports would keep the run from the lock and the CPU.
    assert running.returncode == 0


def test_a_query_opens_only_the_files_of_its_own_tables(home, tmp_path):
    for file in tmp_path.glob("data_lake/derived/v2/*/*/*.parquet"):
        if file.name.split(".")[2] not in ("metrics", "results", "ranks"):
            stat = file.stat()
            file.write_bytes(bytes(stat.st_size))
            os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert cli.rows(home, SCORE) == [{"rank": 1, "value": 5000, "n": 5}]


def test_replaced_files_are_deleted_once_no_query_can_be_reading_them(home, tmp_path, monkeypatch):
    def count():
        return len(list(tmp_path.glob("data_lake/derived/v2/d/m/answers.*.parquet")))

    write_photos(tmp_path / "s", 6)
    chain.evaluate(home, "m", "d")
    assert count() == 2
    monkeypatch.setattr(lake, "KEPT_FOR_READERS_S", -1)
    ensure(node_of(open_trial(home, "m", "d"), "answers"), force=True)
    assert (count(), cli.rows(home, "SELECT n FROM leaderboard")) == (1, [{"n": 6}])


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("d/m/scores.*.metrics.parquet", lambda data: b""),
        ("d/m/answers.*.parquet", lambda data: data[:100]),
        ("d/_/items.*.geolocation_items.parquet", lambda data: bytes(len(data))),
        ("d/_/items.*.inputs", lambda data: b""),
        ("d/m/scores.json", lambda data: b""),
        ("_/_/comparisons.*.ranks.parquet", lambda data: b""),
    ],
)
def test_a_damaged_table_is_rebuilt_with_a_note(home, server, tmp_path, pattern, damage):
    [file] = tmp_path.glob(f"data_lake/derived/v2/{pattern}")
    file.write_bytes(damage(file.read_bytes()))
    with placebench.connect(tmp_path) as connection:
        assert connection.sql("SELECT count(*) FROM leaderboard WHERE rank = 1").fetchall() == [(0,)]
    assert "is damaged, so it is being rebuilt" in cli.run(home, "sql", "SELECT 1").err
    assert (cli.rows(home, SCORE), server.count) == ([{"rank": 1, "value": 5000, "n": 5}], 5)


@pytest.mark.parametrize("kept_bytes", [0, 200])
@pytest.mark.slow
def test_a_damaged_image_is_rebuilt_and_never_sent(home, server, tmp_path, kept_bytes):
    file = next(tmp_path.glob("data_lake/derived/images/*/*.jpg"))
    file.write_bytes(file.read_bytes()[:kept_bytes])
    outcome = cli.run(home, "run", "--model", "later")
    assert (outcome.code, "Rebuilding damaged or lost images" in outcome.err) == (0, True)
    assert sorted(got.pictures[0].width for got in server.received[5:]) == [40, 41, 42, 43, 44]


@pytest.mark.parametrize(("name", "content"), [("runs.db", b""), ("event_log.db", b"not a database" * 99)])
@pytest.mark.slow
def test_a_damaged_history_is_rebuilt_with_a_note(home, tmp_path, name, content):
    open_instance(home).dispose()
    (tmp_path / ".dagster/history" / name).write_bytes(content)
    outcome = cli.run(home, "report")
    assert (outcome.code, f"{name} is damaged" in outcome.err) == (0, True)


@pytest.mark.parametrize("name", ["a [2026] b?c", "x%20y #1 'z' *", "back\\slash"])
@pytest.mark.slow
def test_a_home_may_have_any_name(server, tmp_path, name):
    (root := tmp_path / name).mkdir()
    datasets = {
        "d": write_photos(root / "s"),
        "leeds": draw_town(root, wards=12, views=1, has_satellite=True),
    }
    models = {"m": server.model(), "mean": {"provider": "baseline", "id": "mean"}}
    (root / "placebench.yaml").write_text(yaml.safe_dump({"models": models, "datasets": datasets}))
    for command in (
        "run --model m --dataset d",
        "run --model mean --dataset leeds",
        "export --format parquet",
    ):
        outcome = cli.run(root, *command.split())
        assert outcome.code == 0, outcome.err
    assert [row["rank"] for row in cli.rows(root, "FROM leaderboard")] == [1, 1, 1]
    with open_instance(Home.open(root)) as instance:
        assert (instance.telemetry_enabled, instance.get_runs_count()) == (False, 6)
    assert (list(tmp_path.iterdir()), (root / ".dagster/history/runs.db").is_file()) == ([root], True)
    assert (root / "export/leaderboard.parquet").is_file()


@pytest.mark.parametrize("most_bytes", [150_000, 600_000])
@pytest.mark.slow
def test_a_limit_on_file_size_gives_the_documented_message(make_home, tmp_path, most_bytes):
    with OpenAIServer(lambda got: oracle(got) + " " * 40_000) as server:
        home = make_home(
            models={"m": server.model(concurrency=1)}, datasets={"d": write_photos(tmp_path / "s", 20)}
        )
        assert cli.run(home, "build", "d").code == 0

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        running = cli.start(home, "run", "--model", "m", stderr=subprocess.PIPE, text=True, preexec_fn=limit)
        said = running.communicate()[1]
        assert (running.returncode, "The lake cannot be written" in said) == (1, True), said
        assert len(said.splitlines()) < 8, said
        assert (cli.run(home, "run", "--model", "m").code, server.count) == (0, 20)


@pytest.mark.system
def test_a_huge_transparent_picture_is_prepared_in_3_gb(make_home, tmp_path):
    picture = Image.new("RGBA", (14_000, 14_000), (0, 0, 200, 255))
    picture.paste((0, 0, 0, 0), (0, 0, 7_000, 14_000))
    picture.save(tmp_path / "huge.png", compress_level=1)
    (tmp_path / "m.csv").write_text("file,lat,lon\nhuge.png,1,1\n")
    home = make_home(datasets={"d": {"suite": "geolocation", "path": "m.csv"}})

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))

    assert cli.start(home, "build", "d", preexec_fn=limit).wait() == 0
    [item] = cli.rows(home, "FROM geolocation_items")
    prepared = images.open_image(images.load(home.lake.images, item["image_id"]))
    assert (prepared.size, prepared.getpixel((9, 9))) == ((1024, 1024), (255, 255, 255))
    assert prepared.getpixel((999, 9)) == pytest.approx((0, 0, 200), abs=3)


@pytest.mark.parametrize("lost", [["derived"], ["derived", "journal/run_specs"]])
@pytest.mark.slow
def test_a_sample_stays_a_sample_after_derived_is_deleted(server, make_home, tmp_path, lost):
    home = make_home(
        models={"m": server.model(price={"input": 0, "output": 1})},
        datasets={"d": write_photos(tmp_path / "s")},
        automation={"new_models": True, "max_cost": 5},
    )
    assert cli.run(home, "run", "--model", "m", "--limit", 1).code == 0
    for folder in lost:
        shutil.rmtree(tmp_path / "data_lake" / folder)
    daemon = Daemon(home)
    assert daemon.carry_out("new_models") == daemon.carry_out("retry_incomplete") == []
    assert cli.run(home, "rescore").code == 0
    assert daemon.carry_out("new_models") == daemon.carry_out("retry_incomplete") == []
    assert server.count == 1
