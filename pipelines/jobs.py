"""A job has one partitioning, so datasets, trials and summaries each have their own."""

import dagster as dg

from assets.maps import MAP
from assets.tuning import TUNED_MODEL
from placebench.automation.listings import LISTINGS
from placebench.evaluation.steps import ITEMS, TRIAL_STEPS

BUILD = dg.define_asset_job(
    "build",
    dg.AssetSelection.assets(ITEMS).upstream(),
    description="Builds and checks one dataset. It buys no answer.",
)
EVALUATE = dg.define_asset_job(
    "evaluate",
    dg.AssetSelection.assets(*TRIAL_STEPS),
    description="The main job: builds one dataset, asks one model about it, and scores the answers.",
)
SUMMARIZE = dg.define_asset_job(
    "summarize",
    dg.AssetSelection.groups("leaderboard"),
    description="Refreshes comparisons, ranks, spend, the analyses that span models, and the report.",
)
ESTIMATE = dg.define_asset_job(
    "estimate",
    dg.AssetSelection.assets("cost_estimate"),
    description="Builds the datasets, and shows what a run or a backfill would cost. It buys no answer.",
)
PREDICT = dg.define_asset_job(
    "predict",
    dg.AssetSelection.assets(MAP),
    description="Writes one model's map of an urban dataset. It buys only with `buy: true`.",
)
TRAIN = dg.define_asset_job(
    "train",
    dg.AssetSelection.assets(TUNED_MODEL),
    description="Fine-tunes a local model on an urban dataset, and scores it. Set `model` and `name`.",
)
POLL = dg.define_asset_job(
    "poll",
    dg.AssetSelection.assets(LISTINGS.name),
    description="Reads the providers' model lists, and adopts new models that match `automation.patterns`.",
)
