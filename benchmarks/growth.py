"""Commands with one result, and with 30 models on 10 datasets: `python -m benchmarks.growth [FOLDER]`.

Each result has 200 synthetic answers. Scoring them all takes minutes, so a FOLDER keeps them for next time.
Every command runs in a process of its own, and the two homes take turns.
"""

import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.rescoring import measure
from benchmarks.synthetic_answers import write_home
from placebench.config.home import CONFIG_NAME, Home
from placebench.evaluation.steps import DIAGNOSTICS, node_of
from placebench.evaluation.trials import open_trial
from placebench.graph.ensure import ensure

N_ITEMS = 200
SHAPES = {"one": (1, 1), "many": (30, 10)}
RUN = ("run", "--model", "m0", "--dataset", "d0")
COMMANDS = {
    "sql": ("sql", "FROM leaderboard"),
    "run, with nothing to buy": RUN,
    "report, unchanged": ("report",),
}


def score(root: Path, model: str) -> None:
    for dataset in (home := Home.open(root)).config.datasets:
        ensure(node_of(open_trial(home, model, dataset), DIAGNOSTICS))


def prepare(root: Path, n_models: int, n_datasets: int) -> None:
    if not (root / CONFIG_NAME).exists():
        write_home(root, N_ITEMS, n_models, n_datasets)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(score, root), Home.open(root).config.models))


def seconds(root: Path, *command: str) -> float:
    return measure("-m", "placebench", *command, "--home", root)[0]


def report_after_a_change(root: Path) -> float:
    """One model's answers to one dataset are replaced by others."""
    guesses = pd.read_csv(root / "d0.csv")[["id", "lat", "lon"]]
    guesses.assign(lat=guesses["lat"].sample(frac=1).to_numpy()).to_csv(root / "guesses.csv", index=False)
    seconds(root, "import-answers", str(root / "guesses.csv"), "--dataset", "d0", "--model", "imported")
    return seconds(root, "report")


def report_without_its_file(root: Path) -> float:
    """While the parts are kept, nothing is drawn: this is the least that writing a report takes."""
    (root / "report.html").unlink()
    return seconds(root, "report")


def full_report(root: Path) -> float:
    shutil.rmtree(Home.open(root).state / "report")
    return report_without_its_file(root)


def main(folder: Path) -> None:
    one, many = (folder / name for name in SHAPES)
    for name, shape in SHAPES.items():
        prepare(folder / name, *shape)
        seconds(folder / name, *RUN)
        seconds(folder / name, "report")
    for name, command in COMMANDS.items():
        # Each takes under a second, so a busy moment would move the median of only a few.
        turns = [(seconds(one, *command), seconds(many, *command)) for _ in range(21)]
        one_s, many_s = map(statistics.median, zip(*turns, strict=True))
        print(f"{name}: {one_s:.2f} s with one result, {many_s:.2f} s with 300; ratio {many_s / one_s:.2f}")
    reports = [
        (report_after_a_change(many), report_without_its_file(many), full_report(many)) for _ in range(5)
    ]
    changed_s, kept_s, full_s = map(statistics.median, zip(*reports, strict=True))
    print(f"report, full: {full_s:.1f} s")
    print(f"report, after a change: {changed_s:.1f} s; ratio {changed_s / full_s:.2f}")
    print(f"report, with nothing to draw: {kept_s:.1f} s; ratio {kept_s / full_s:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
