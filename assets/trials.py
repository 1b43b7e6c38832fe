"""One model on one dataset, from its answers to its scores. Of these, only `answers` spends."""

from functools import partial
from typing import Any

import dagster as dg

from assets.factory import asset_of
from assets.options import AnswerOptions, spec_of
from assets.partitions import DATASETS, model_and_dataset
from assets.reporting import Reporter, reported
from placebench.automation.runs import carry_out
from placebench.evaluation.steps import ANSWERS_STEP, ITEMS, SCORES, TRIAL_STEPS, node_of, steps_named
from placebench.evaluation.suite import Trial
from placebench.evaluation.trials import open_trial
from placebench.graph.ensure import ensure
from placebench.graph.step import Finding
from placebench.inference.askers import InferenceOutcome, Unanswered
from resources.home import HomeResource
from resources.workers import run_shards

WAITING = "waiting_in_a_batch"

# The UI warns before a launch if a parent is materializable and missing. `answers` builds what it needs.
QUESTIONS = dg.AssetSpec(
    "questions",
    deps=[ITEMS],
    description="What models are asked about the items. It is made as it is needed, and never stored.",
    group_name="evaluation",
    partitions_def=DATASETS,
)


def trial_assets() -> list[dg.AssetsDefinition | dg.AssetSpec]:
    return [QUESTIONS, _answers_asset(), *map(_scoring_asset, TRIAL_STEPS[1:])]


def _answers_asset() -> dg.AssetsDefinition:
    @asset_of(steps_named(ANSWERS_STEP), "evaluation", [QUESTIONS.key.to_user_string()])
    def asset(
        context: dg.AssetExecutionContext, config: AnswerOptions, home: HomeResource
    ) -> dg.MaterializeResult:
        with reported(context) as reporter:
            trial = open_trial(home.open(), *model_and_dataset(context.partition_key), config.buy)
            spec = spec_of(context.run, config.max_cost, config.limit, config.batch)
            runner = partial(run_shards, context.instance) if trial.home.config.cluster else None
            outcome = carry_out(trial, spec if config.buy else None, runner, reporter)
            if outcome.failure:
                score_and_fail(trial, outcome, reporter)
            node, waiting = (
                node_of(trial, ANSWERS_STEP),
                {WAITING: outcome.pending} if outcome.pending else {},
            )
            return reporter.result(node, ensure(node), waiting)

    return asset


def score_and_fail(trial: Trial[Any], outcome: InferenceOutcome, reporter: Reporter) -> None:
    """What was bought is scored. The partition then fails, so that Dagster's retry resumes it."""
    note = None
    for node in (node_of(trial, step) for step in TRIAL_STEPS):
        reporter.observe(node, manifest := ensure(node), [Finding("is_answered", str(outcome.failure))])
        note = manifest.facts["note"] if node.step.name == SCORES else note
    raise Unanswered(outcome, note)


def _scoring_asset(name: str) -> dg.AssetsDefinition:
    @asset_of(steps_named(name), "evaluation")
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult:
        with reported(context) as reporter:
            trial = open_trial(home.open(), *model_and_dataset(context.partition_key), needs_images=False)
            return reporter.result(node := node_of(trial, name), ensure(node, reporter))

    return asset
