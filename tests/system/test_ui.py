"""The real web server and daemon, driven by a browser. PLACEBENCH_SCREENSHOTS names a folder for pictures."""

import contextlib
import os
import sys
from collections import Counter

import pytest
import yaml
from playwright.sync_api import expect

from resources.instance import open_instance
from tests import cli
from tests.geolocation.helpers import oracle, write_photos
from tests.servers import OpenAIServer
from tests.system.processes import free_ports, running, wait_until

pytestmark = pytest.mark.system

# One reply costs a cent, and could cost about two.
PRICE = {"price": {"input": 0, "output": 1000}, "max_tokens": 20}


@contextlib.contextmanager
def ui(root):
    [port] = free_ports()
    with running(
        [sys.executable, "-m", "placebench", "ui", "--port", port, "--home", root], root / "ui.log", port
    ):
        yield f"http://127.0.0.1:{port}"


def edit(root, change):
    config = yaml.safe_load((file := root / "placebench.yaml").read_text())
    change(config)
    file.write_text(yaml.safe_dump(config))


def ranked(root):
    return {
        (row["model"], row["dataset"]): row["n"] for row in cli.rows(root, "FROM leaderboard WHERE rank > 0")
    }


def launch(page, url, model, datasets, config=None):
    page.goto(f"{url}/locations/placebench/jobs/evaluate")
    page.get_by_role("button", name="Materialize all").click()
    dialog = page.get_by_role("dialog").filter(has_text="Launch runs to")
    pickers = dialog.get_by_role("img", name="expand_more")
    for picker, names in ((pickers.first, datasets), (pickers.last, [model])):
        picker.click()
        for name in names:
            page.get_by_role("dialog").last.get_by_text(name, exact=True).first.click()
        dialog.get_by_text("Launch runs to").click()
    if config:
        dialog.get_by_text("Config", exact=True).click()
        dialog.get_by_role("button", name="Add config").click()
        page.locator(".CodeMirror").last.click()
        page.keyboard.insert_text(config)
        page.wait_for_timeout(1000)  # The editor hands its text over after a pause.
        page.get_by_role("button", name="Save config").click()
    dialog.get_by_role("button", name="Launch").click()
    expect(dialog).to_be_hidden()


def keep_screenshot(page, name):
    if folder := os.environ.get("PLACEBENCH_SCREENSHOTS"):
        page.wait_for_timeout(4000)
        page.screenshot(path=f"{folder}/{name}.png")


def test_a_user_materializes_backfills_and_sees_the_results(page, make_home, tmp_path):
    expect.set_options(timeout=60_000)
    page.set_default_timeout(60_000)
    datasets = {
        name: write_photos(tmp_path / name, first=5 * n) for n, name in enumerate(["streets", "parks"])
    }
    with OpenAIServer(oracle) as server:
        make_home(models={"first": server.model(id="first", **PRICE)}, datasets=datasets)
        assert cli.run(tmp_path, "build", "streets").code == 0
        with ui(tmp_path) as url:
            page.route(lambda address: not address.startswith(url), lambda route: route.abort())
            launch(page, url, "first", ["streets"])
            edit(tmp_path, lambda config: config["models"].update(second=server.model(id="second", **PRICE)))
            wait_until(lambda: ranked(tmp_path) == {("first", "streets"): 5})

            launch(page, url, "second", ["streets", "parks"], "{ops: {answers: {config: {max_cost: 0.09}}}}")
            wait_until(lambda: len(ranked(tmp_path)) == 3)
            assert Counter(got.model for got in server.received) == {"first": 5, "second": 8}
            wait_until(lambda: '"parks"' in (tmp_path / "report.html").read_text())

            page.goto(f"{url}/assets/answers?view=partitions&partition=streets|first")
            expect(page.get_by_text("preview").first).to_be_visible()
            keep_screenshot(page, "answers")
            page.goto(f"{url}/assets/report?view=events")
            expect(page.get_by_text("streets plot").first).to_be_visible()
            keep_screenshot(page, "report-asset")
            page.goto(f"{url}/runs")
            expect(page.get_by_text("build", exact=True).first).to_be_visible()
            keep_screenshot(page, "runs")
            page.goto(f"{url}/locations/placebench/asset-groups/evaluation")
            expect(page.get_by_text("predictions").first).to_be_visible()
            keep_screenshot(page, "graph")


def test_a_model_added_to_the_config_is_scored_once_even_across_a_restart(make_home, tmp_path):
    with OpenAIServer(oracle) as server:
        home = make_home(
            datasets={"d": write_photos(tmp_path / "s")}, automation={"new_models": True, "max_cost": 1}
        )
        instance = open_instance(home)

        def idle_ticks():
            states = [state for state in instance.all_instigator_state() if state.name == "new_models"]
            ticks = (
                tick for s in states for tick in instance.get_ticks(s.instigator_origin_id, s.selector_id)
            )
            return sum(tick.status.value == "SKIPPED" for tick in ticks)

        with ui(tmp_path):
            wait_until(idle_ticks)
            edit(tmp_path, lambda config: config.update(models={"new": server.model(**PRICE)}))
            wait_until(lambda: ranked(tmp_path) == {("new", "d"): 5} and (tmp_path / "report.html").exists())
            (tmp_path / "s/manifest.csv").write_text("file,lat,lon\np0.jpg,1,1\n")
            wait_until(lambda: cli.rows(tmp_path, "FROM leaderboard WHERE is_stale"))
        before = idle_ticks()
        with ui(tmp_path):
            wait_until(lambda: idle_ticks() > before)
    assert (server.count, sum(run.job_name == "evaluate" for run in instance.get_runs())) == (5, 1)
