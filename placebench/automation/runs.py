"""Carries out one run's buying, and keeps what was asked and how it ended."""

import logging
from dataclasses import astuple, replace
from typing import Any

from placebench.automation.policy import describe_ceilings, spending_of
from placebench.errors import PlacebenchError
from placebench.evaluation import buying
from placebench.evaluation.health import health_problem, why_unranked
from placebench.evaluation.settled import is_settled, journal_state, note_if_settled
from placebench.evaluation.steps import ANSWERS_STEP, DIAGNOSTICS, ITEMS, node_of
from placebench.evaluation.suite import Trial
from placebench.graph.ensure import OnBuilt, ensure, is_done, require_unblocked
from placebench.graph.status import fingerprint
from placebench.inference.askers import InferenceOutcome
from placebench.inference.shards import ShardRunner
from placebench.journal.run_specs import RunSpec, read_run_spec

log = logging.getLogger(__name__)


def carry_out(
    trial: Trial[Any],
    spec: RunSpec | None,
    runner: ShardRunner | None = None,
    on_built: OnBuilt | None = None,
) -> InferenceOutcome:
    """Buy if there is a spec, then read `answers` from the journal, whose growth no manifest shows."""
    outcome = _buy(trial, spec, runner, on_built) if spec else InferenceOutcome()
    if not is_settled(trial):
        read_from = journal_state(trial)
        note_if_settled(trial, ensure(node_of(trial, ANSWERS_STEP), on_built, force=True), read_from)
    if spec and not outcome.stopped and (why := why_unranked(trial, health_problem(trial))):
        return replace(outcome, stopped=why, is_unhealthy=True)
    return outcome


def has_nothing_to_do(trial: Trial[Any], limit: int | None) -> bool:
    """Whether a run would change neither the result nor what automation may go on with."""
    last = read_run_spec(trial.home, trial.model_name, trial.key)
    if not (last and last.has_ended and last.limit == limit) or last.failure or last.is_waiting:
        return False
    return is_scored(trial)


def is_scored(trial: Trial[Any]) -> bool:
    """Whether scoring it again would change nothing."""
    return is_settled(trial) and is_done(node_of(trial, DIAGNOSTICS))


def _buy(
    trial: Trial[Any], spec: RunSpec, runner: ShardRunner | None, on_built: OnBuilt | None
) -> InferenceOutcome:
    """A spec with a fingerprint goes on with an earlier run. If that no longer fits, it only collects."""
    items, answers = node_of(trial, ITEMS), node_of(trial, ANSWERS_STEP)
    if spec.fingerprint:
        require_unblocked(ensure(items, on_built))
        if spec.fingerprint != fingerprint(answers):
            log.info("The questions are not those of the earlier run, so nothing new is bought.")
            outcome = buying.collect_batches(trial)
            if earlier := read_run_spec(trial.home, trial.model_name, trial.key):
                replace(earlier, is_waiting=False).save(trial.home, trial.model_name, trial.key)
            return outcome
    spending = spending_of(trial.home, spec, trial.model_name)
    if trial.source == "live":
        log.info("%s on %s: %s", trial.model_name, trial.key, describe_ceilings(spec, spending))

    def save(**changes: Any) -> RunSpec:
        (saved := replace(spec, **changes)).save(trial.home, trial.model_name, trial.key)
        return saved

    spec = save(has_ended=False, failure=None, spent_ceiling=None, is_unhealthy=False, is_waiting=False)
    try:
        require_unblocked(ensure(items, on_built))
        outcome = buying.screen(trial, spending, on_built)
        spec = save(fingerprint=fingerprint(answers))
        if not outcome.stopped and not is_settled(trial):
            outcome = buying.buy(trial, spending, spec.limit, runner)
    except PlacebenchError as error:
        save(has_ended=True, failure=str(error))
        raise
    save(
        has_ended=True,
        failure=outcome.failure,
        spent_ceiling=outcome.ceiling and astuple(outcome.ceiling),
        is_unhealthy=outcome.is_unhealthy,
        is_waiting=bool(outcome.pending),
    )
    return outcome
