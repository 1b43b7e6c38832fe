"""The whole chain without Dagster, for tests of a suite's own behaviour."""

import placebench
from placebench.chain import answering, building, scoring
from placebench.chain.importing import import_log
from placebench.chain.keys import dataset_keys, open_dataset, open_trial
from placebench.chain.summaries import all_analyses, summarize
from placebench.inference.spending import Spending


def build(home, name, ask=None):
    steps = building.steps_of(open_dataset(home, name))
    return [building.build(home, name.partition(".")[0], step.name, ask=ask) for step in steps][-1]


def evaluate(home, model, dataset, limit=None, spending=None):
    """Builds, buys and scores every variant that `dataset` stands for. Returns the last trial."""
    build(home, dataset)
    for key in dataset_keys(home, dataset):
        trial = open_trial(home, model, key)
        answering.buy(trial, spending or Spending(), limit)
        answering.collect(trial)
        scoring.derive(trial, scoring.DIAGNOSTICS)
    return trial


def import_answers(home, path, dataset, model=None):
    build(home, dataset)
    imported = import_log(home, path, dataset, model)
    trial = open_trial(home, imported.model, imported.dataset_key)
    scoring.derive(trial, scoring.DIAGNOSTICS)
    return trial


def summarize_all(home):
    for analysis in all_analyses():
        summarize(home, analysis)


def query(home, sql):
    with placebench.connect(home.root) as connection:
        return connection.sql(sql).df()
