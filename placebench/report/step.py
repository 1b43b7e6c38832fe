"""The report as the graph's last step."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from placebench.config.home import Home
from placebench.evaluation.steps import later
from placebench.evaluation.summaries import WholeHome, of_results, summary_steps
from placebench.evaluation.trials import dataset_keys
from placebench.graph.inputs import portable
from placebench.graph.status import Snapshot, status
from placebench.graph.step import Node, Step
from placebench.report.credits import public_credits
from placebench.report.fingerprints import of_maps, of_settings, of_views, report_code
from placebench.storage.hashing import digest, hash_file

REPORT_NAME = "report.html"

_WRITE = "placebench.report.page:write"


@dataclass(frozen=True)
class Report(WholeHome):
    out: str = REPORT_NAME
    """From the home."""
    wants_privacy: bool = False

    @property
    def file(self) -> Path:
        return self.home.root / self.out

    @property
    def is_private(self) -> bool:
        return self.wants_privacy or self.home.config.report.private

    @cached_property
    def stored_images(self) -> dict[str, int]:
        return self.home.lake.images.sizes()


def report_step() -> Step[Report]:
    return Step(
        name="report",
        description="One HTML file with every leaderboard, figure and a browser of answers.",
        scope="home",
        run=later(_WRITE),
        code=report_code(),
        after=tuple(step.name for step in summary_steps()),
        upstream=lambda report: [Node(step, report) for step in summary_steps()],
        settings=lambda report: {
            **of_results(report),
            "out": portable(report.home, report.file),
            "private": report.is_private,
            "a dataset": {name: of_settings(report.home, name) for name in report.home.config.datasets},
            "a view": of_views(),
            "a credit": public_credits(report.home, report.is_private),
            "a map": [own for key in dataset_keys(report.home) for own in of_maps(report.home, key)] or None,
        },
    )


def report_node(home: Home, out: str = REPORT_NAME, wants_privacy: bool = False) -> Node:
    return Node(report_step(), Report(home, out, wants_privacy))


def is_written(node: Node) -> bool:
    """Whether the file is already what the step would write."""
    report = node.target
    found = status(node, Snapshot(report.published))
    if found.why_stale or not found.manifest or report.is_damaged:
        return False
    # No manifest shows that a lost picture is back.
    if (among := found.manifest.facts["lost_among"]) and among != digest(report.stored_images):
        return False
    return report.file.is_file() and hash_file(report.file) == found.manifest.facts["sha256"]
