"""Sensors and schedules. All of them run, and the config alone decides whether one may spend."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import dagster as dg

from assets.options import AUTOMATION_TAG, BUDGET_TAG, RESUMES_TAG, AnswerOptions
from assets.partitions import sync_partitions, trial_key
from pipelines.jobs import EVALUATE, POLL, SUMMARIZE
from placebench.automation import duties
from placebench.chain.freshness import stale_pairs
from placebench.chain.scoring import SCORES
from placebench.chain.stamps import code_hash
from placebench.common_tables import RESULTS
from placebench.errors import PlacebenchError
from resources.home import HomeResource

_SENSING, _SCHEDULED = dg.DefaultSensorStatus.RUNNING, dg.DefaultScheduleStatus.RUNNING


def _skipping_mistakes(evaluate: Callable[..., Any]) -> Callable[..., Any]:
    """A config that is half edited skips a tick with its message, not with a traceback."""

    @wraps(evaluate)
    def guarded(context: Any, home: HomeResource) -> Any:
        code_hash.cache_clear()  # This process outlives edits to a prompt or a parser.
        try:
            return evaluate(context, home)
        except PlacebenchError as error:
            return dg.SkipReason(str(error))

    return guarded


@dg.sensor(minimum_interval_seconds=5, default_status=_SENSING)
@_skipping_mistakes
def follow_config(context: dg.SensorEvaluationContext, home: HomeResource) -> dg.SkipReason:
    """Keeps the model and dataset partitions equal to placebench.yaml."""
    sync_partitions(context.instance, home.open())
    return dg.SkipReason("The partitions are those of placebench.yaml.")


@dg.sensor(job=EVALUATE, minimum_interval_seconds=10, default_status=_SENSING)
@_skipping_mistakes
def new_models(context: dg.SensorEvaluationContext, home: HomeResource) -> Any:
    """Runs each model once on every dataset for which it has no result, if `automation` allows."""
    due = duties.first_runs(opened := home.open())
    sync_partitions(context.instance, opened)
    return _requests(due) or dg.SkipReason("No model lacks a result, or `automation` is off.")


@dg.sensor(job=EVALUATE, minimum_interval_seconds=60, default_status=_SENSING)
@_skipping_mistakes
def finished_batches(context: dg.SensorEvaluationContext, home: HomeResource) -> Any:
    """Collects batches that have ended, and goes on with the run that submitted them."""
    return _requests(duties.collections(home.open())) or dg.SkipReason("No batch has ended.")


@dg.sensor(job=SUMMARIZE, minimum_interval_seconds=20, default_status=_SENSING)
@_skipping_mistakes
def stale_results(context: dg.SensorEvaluationContext, home: HomeResource) -> Any:
    """Marks the results whose prompt, dataset, model or scoring code changed, and takes their rank away."""
    opened = home.open()
    results = opened.lake.read(RESULTS)
    pairs = {f"{model} {key}" for model, key in zip(results["model"], results["dataset"], strict=True)}
    stale = {" ".join(pair) for pair in stale_pairs(opened, results)}
    changed = pairs & (stale ^ set(filter(None, (context.cursor or "").split(","))))
    if not changed:
        return dg.SkipReason(f"{len(stale)} results are stale.")
    return dg.SensorResult(
        run_requests=[dg.RunRequest()],
        cursor=",".join(sorted(stale)),
        asset_events=[
            dg.AssetCheckEvaluation(
                dg.AssetKey(SCORES),
                "is_current",
                passed=pair not in stale,
                severity=dg.AssetCheckSeverity.WARN,
                description="Stale: run the `evaluate` job again." if pair in stale else None,
                partition=trial_key(*pair.split()),
            )
            for pair in sorted(changed)
        ],
    )


@dg.schedule(job=EVALUATE, cron_schedule="17 * * * *", default_status=_SCHEDULED)
@_skipping_mistakes
def retry_incomplete(context: dg.ScheduleEvaluationContext, home: HomeResource) -> Any:
    """Asks again for what runs left unanswered, if `automation` allows."""
    return _requests(duties.retries(home.open())) or dg.SkipReason(
        "Nothing to retry, or `automation` is off."
    )


POLL_PROVIDERS = dg.ScheduleDefinition(
    name="poll_providers",
    job=POLL,
    cron_schedule="7 */6 * * *",
    default_status=_SCHEDULED,
    description="Reads the configured providers' model lists, which is free.",
)
REFRESH = dg.AutomationConditionSensorDefinition(
    "refresh_leaderboard",
    target=dg.AssetSelection.groups("leaderboard"),
    default_status=_SENSING,
    minimum_interval_seconds=15,
    description="Refreshes ranks, analyses and the report after any result changes.",
)
SENSORS = [follow_config, new_models, finished_batches, stale_results, REFRESH]
SCHEDULES = [POLL_PROVIDERS, retry_incomplete]


def _requests(due: Iterable[duties.Duty]) -> list[dg.RunRequest]:
    return [_request(duty) for duty in due]


def _request(duty: duties.Duty) -> dg.RunRequest:
    asked = duty.commission
    options = AnswerOptions(limit=asked.limit, max_cost=asked.max_cost, batch=asked.batch, buy=True)
    tags = {
        BUDGET_TAG: asked.budget,
        AUTOMATION_TAG: "true" if asked.is_automated else "",
        RESUMES_TAG: asked.fingerprint,
    }
    return dg.RunRequest(
        run_key=f"{duty.model} {duty.key} {duty.occasion}" if duty.occasion else None,
        partition_key=trial_key(duty.model, duty.key),
        run_config=dg.RunConfig({"answers": options}),
        tags={name: value for name, value in tags.items() if value},
    )
