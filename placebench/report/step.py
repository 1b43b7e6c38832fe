"""The report as the graph's last step."""

from dataclasses import dataclass
from pathlib import Path

from placebench.config.home import Home
from placebench.evaluation.steps import later
from placebench.evaluation.summaries import WholeHome, of_results, summary_steps
from placebench.evaluation.trials import maps_of
from placebench.graph.inputs import portable
from placebench.graph.step import Node, Step
from placebench.report.fingerprints import report_code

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
            "a map": [[name, own.mtime_ns] for name, own in maps_of(report.home).listing().items()] or None,
        },
    )


def report_node(home: Home, out: str = REPORT_NAME, wants_privacy: bool = False) -> Node:
    return Node(report_step(), Report(home, out, wants_privacy))
