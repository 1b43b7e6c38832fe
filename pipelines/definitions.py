"""The Dagster definitions, from a factory so that a command or a test can choose the home."""

from pathlib import Path

import dagster as dg

from assets.datasets import dataset_assets
from assets.inference import answers
from assets.listings import provider_models
from assets.metrics import metric_assets
from assets.report import report
from assets.summaries import summary_assets
from pipelines.automation import SCHEDULES, SENSORS
from pipelines.jobs import BUILD, EVALUATE, POLL, SUMMARIZE
from placebench.home import home_folder
from resources.home import HomeResource


def build_definitions(folder: Path | None = None) -> dg.Definitions:
    return dg.Definitions(
        assets=[*dataset_assets(), answers, *metric_assets(), *summary_assets(), report, provider_models],
        jobs=[BUILD, EVALUATE, SUMMARIZE, POLL],
        sensors=SENSORS,
        schedules=SCHEDULES,
        resources={"home": HomeResource(folder=str(home_folder(folder)))},
        # A step takes milliseconds and a new process seconds, so work is parallel across runs instead.
        executor=dg.in_process_executor,
    )
