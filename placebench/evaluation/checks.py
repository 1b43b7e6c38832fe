"""The verdict of each check that a step declares."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from placebench.evaluation.answers import sample_of
from placebench.evaluation.ids import positions_of
from placebench.evaluation.registry import suite_of
from placebench.evaluation.results import why_stale
from placebench.evaluation.steps import ANSWERS_STEP, OTHER_WARNINGS, SCORES, build_nodes
from placebench.evaluation.suite import Dataset, Trial
from placebench.evaluation.tables import ANSWERS
from placebench.evaluation.trials import open_dataset
from placebench.evaluation.unanswered import explain_unanswered
from placebench.graph.manifest import StepManifest, read_findings
from placebench.graph.status import Snapshot, status
from placebench.graph.step import Finding, Node
from placebench.journal.messages import RECEIVED
from placebench.journal.run_specs import read_run_spec


def dataset_warnings(dataset: Dataset[Any]) -> Iterator[tuple[str, Finding]]:
    """What the current steps of a dataset and of its members warn of, each with its dataset's name."""
    for member in dict.fromkeys(dataset.settings.other_datasets()):
        yield from dataset_warnings(open_dataset(dataset.home, member))
    snapshot = Snapshot()
    for node in build_nodes(dataset):
        if (found := status(node, snapshot)).manifest and not found.why_stale:
            findings = read_findings(dataset.tables, node.step.name)
            yield from ((dataset.name, own) for own in findings if own.check not in node.step.blocking)


def findings_by_check(node: Node, manifest: StepManifest) -> dict[str, list[Finding]]:
    """A check with no finding has passed."""
    findings = read_findings(node.target.tables, node.step.name)
    if node.step.name == ANSWERS_STEP and not manifest.facts["why_not"]:
        findings += unanswered(node.target)
    if node.step.name == SCORES:
        if not manifest.facts["is_complete"]:
            findings.append(Finding("is_complete", manifest.facts["note"]))
        findings += stale_findings(why_stale(node.target))
    checks = node.step.checks
    return {
        name: [own for own in findings if name == (own.check if own.check in checks else OTHER_WARNINGS)]
        for name in checks
    }


def stale_findings(cause: str | None) -> list[Finding]:
    return [Finding("is_current", f"Stale: {cause}. Run the `rerun_stale` job.")] if cause else []


def unanswered(trial: Trial[Any]) -> list[Finding]:
    """What is lacking of all the items, or of the sample that the last run asked for."""
    rows = trial.tables.read(ANSWERS, ["item_id", "status", "error"])
    if rows["status"].isin(RECEIVED).all():
        return []
    spec = read_run_spec(trial.home, trial.model_name, trial.key) if trial.source == "live" else None
    asked = pd.Index(sample_of(suite_of(trial.dataset).items(trial), spec.limit if spec else None))
    rows = rows[positions_of(rows["item_id"], asked) >= 0]
    ids = rows.loc[~rows["status"].isin(RECEIVED), "item_id"].unique().tolist()
    return [Finding("is_answered", explain_unanswered(rows, len(rows)), ids)] if ids else []
