"""The graph without Dagster around it, for tests of a suite's own behaviour."""

from dataclasses import replace

from placebench.automation.runs import carry_out
from placebench.config.home import Home
from placebench.evaluation import views
from placebench.evaluation.imports import import_log
from placebench.evaluation.steps import DIAGNOSTICS, ITEMS, build_nodes, node_of
from placebench.evaluation.summaries import WholeHome, summary_steps
from placebench.evaluation.trials import dataset_keys, open_dataset, open_trial
from placebench.graph.ensure import ensure
from placebench.graph.step import Node
from placebench.journal.run_specs import RunSpec
from placebench.report.step import report_node


def build(home, name, step=ITEMS, **given):
    """As the `build` job, which tries every unfinished step again."""
    for node in build_nodes(replace(open_dataset(home, name), **given)):
        manifest = ensure(node, retry=True, force=node.target.is_forced)
        if node.step.name == step:
            return manifest


def evaluate(home, model, dataset, limit=None):
    """Buys and scores every variant that `dataset` stands for. Returns the last trial."""
    for key in dataset_keys(home, dataset):
        carry_out(trial := open_trial(home, model, key), RunSpec(limit=limit))
        ensure(node_of(trial, DIAGNOSTICS))
    return trial


def import_answers(home, path, dataset, model=None):
    build(home, dataset)
    imported = import_log(home, path, dataset, model)
    ensure(node_of(trial := open_trial(home, imported.model, imported.dataset_key), DIAGNOSTICS))
    return trial


def summarize_all(home):
    for step in summary_steps():
        ensure(Node(step, WholeHome(home)))


def write_report(home, file, is_private):
    ensure(report_node(home, str(file), is_private), force=True)


def query(home, sql):
    with views.connect(Home.open(home.root), sql) as connection:
        return connection.sql(sql).df()
