"""The Dagster definitions, from a factory so that a command or a test can choose the home."""

from pathlib import Path

import dagster as dg

from assets.datasets import dataset_assets
from assets.maps import map_asset
from assets.providers import provider_assets
from assets.summaries import summary_assets
from assets.trials import trial_assets
from assets.tuning import tuned_model
from pipelines.automation import SCHEDULES, SENSORS
from pipelines.jobs import BUILD, ESTIMATE, EVALUATE, POLL, PREDICT, SUMMARIZE, TRAIN
from pipelines.rerun import rerun_stale_job
from placebench.config.home import home_folder
from resources.home import HomeResource


def build_definitions(folder: Path | None = None) -> dg.Definitions:
    definitions = dg.Definitions(
        assets=[
            *dataset_assets(),
            *trial_assets(),
            *summary_assets(),
            *provider_assets(),
            map_asset,
            tuned_model,
        ],
        jobs=[
            BUILD,
            EVALUATE,
            SUMMARIZE,
            POLL,
            ESTIMATE,
            PREDICT,
            TRAIN,
            rerun_stale_job(lambda: definitions),
        ],
        sensors=SENSORS,
        schedules=SCHEDULES,
        resources={"home": HomeResource(folder=str(home_folder(folder)))},
        # A step takes milliseconds and a new process seconds, so work is parallel across runs instead.
        executor=dg.in_process_executor,
    )
    return definitions
