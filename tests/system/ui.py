"""The real web server and daemon. PLACEBENCH_SCREENSHOTS names a folder for pictures."""

import contextlib
import os
import sys

import dagster as dg
import requests
import yaml
from playwright.sync_api import expect

from tests import cli
from tests.system.processes import free_ports, running

# One reply costs a cent, and could cost about two.
PRICE = {"price": {"input": 0, "output": 1000}, "max_tokens": 20}


@contextlib.contextmanager
def ui(root):
    """Yields its address and its process."""
    [port] = free_ports()
    command = [sys.executable, "-m", "placebench", "ui", "--port", port, "--home", root]
    with running(command, root / "ui.log", port) as process:
        yield f"http://127.0.0.1:{port}", process


def edit(root, change):
    config = yaml.safe_load((file := root / "placebench.yaml").read_text())
    change(config)
    file.write_text(yaml.safe_dump(config))


def ranked(root):
    rows = cli.rows(root, "FROM leaderboard WHERE rank > 0")
    return {(row["model"], row["dataset"]): row["n"] for row in rows}


def ticks(instance, name):
    """The latest first."""
    states = [state for state in instance.all_instigator_state() if state.name == name]
    return [tick for own in states for tick in instance.get_ticks(own.instigator_origin_id, own.selector_id)]


def said(instance, name, words):
    return any(words in (tick.skip_reason or "") for tick in ticks(instance, name)[:2])


def runs(instance, partition):
    """The latest first."""
    return instance.get_runs(dg.RunsFilter(tags={"dagster/partition": partition}))


def statuses(instance, partition):
    return [run.status.value for run in reversed(runs(instance, partition))]


def log_of(instance, run):
    return "\n".join(f"{entry.user_message} {entry.dagster_event}" for entry in instance.all_logs(run.run_id))


def terminate(url, run):
    """What the Terminate button sends."""
    query = f'mutation {{ terminateRun(runId: "{run.run_id}") {{ __typename }} }}'
    reply = requests.post(f"{url}/graphql", json={"query": query}, timeout=60)
    assert reply.json() == {"data": {"terminateRun": {"__typename": "TerminateRunSuccess"}}}


def launch(page, url, model, datasets, config=None, only_failed=False):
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
        save = page.get_by_role("button", name="Save config")
        # The page beneath has an editor too, which is the only one until this one has loaded.
        page.get_by_role("dialog").filter(has=save).locator(".CodeMirror").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(config)
        page.wait_for_timeout(1000)  # The editor hands its text over after a pause.
        if config.count("{") == config.count("}"):
            save.click()
        else:  # Closing the editor drops what it could not parse.
            page.mouse.click(5, 5)
            expect(save).to_be_hidden()
    if only_failed:
        dialog.get_by_text("Backfill only failed and missing").click()
    expect(page.get_by_text("upstream")).to_have_count(0)
    keep_screenshot(page, "launch")
    dialog.get_by_role("button", name="Launch").click()
    expect(dialog).to_be_hidden()


def keep_screenshot(page, name):
    if folder := os.environ.get("PLACEBENCH_SCREENSHOTS"):
        page.wait_for_timeout(3000)
        page.screenshot(path=f"{folder}/{name}.png")
