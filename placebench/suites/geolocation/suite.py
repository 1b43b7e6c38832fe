"""Geolocation, after IMAGEO-Bench: where was this photo taken?"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from placebench.evaluation.suite import Dataset, Log, Suite, Trial
from placebench.graph.step import Output
from placebench.journal.messages import Ask
from placebench.providers import checkpoints
from placebench.readers.files import DataFile
from placebench.suites.geolocation.analysis import steps as analysis
from placebench.suites.geolocation.settings import GeolocationSettings
from placebench.suites.geolocation.sources import steps as sources
from placebench.suites.geolocation.tables import ITEMS, MANIFEST, PAPER_PREDICTIONS, PREDICTIONS
from placebench.suites.geolocation.zero_shot_settings import ZERO_SHOT, encoder_of

if TYPE_CHECKING:
    import pandas as pd


class Geolocation(Suite[GeolocationSettings]):
    name = "geolocation"
    settings_type = GeolocationSettings
    rank_metric = "geoscore"
    perfect_scores: ClassVar[Mapping[str, float]] = {"geoscore": 5000}
    items_table = ITEMS
    tables = (MANIFEST, ITEMS, PREDICTIONS, PAPER_PREDICTIONS, *analysis.TABLES)
    steps = sources.STEPS
    analyses = analysis.ANALYSES
    scoring_settings = ("prompt", "system_prompt", "min_group_items", "synthetic")
    paper_counts_failures = True
    takes_repeats = True
    truth_columns = ("lat", "lon", "city", "state", "country", "country_code", "state_code", "continent")
    checks: ClassVar[Mapping[str, str]] = {
        "photos_are_located": "Every photo has possible coordinates.",
        "ids_are_unique": "No two rows share an id.",
        "images_are_found": "Every row's image is there, unless the dataset has no images.",
        "images_are_listed": "Every image beside the listed ones has a row.",
        "images_are_readable": "Every image can be decoded, and is large enough to show anything.",
        "tags_are_consistent": "A photo's side files can be read, and agree with its own tags.",
        "dates_are_readable": "Every date that is given names one day.",
        **analysis.CHECKS,
    }
    baselines: ClassVar[Mapping[str, str]] = {
        "random-place": "Answers a seeded random town of 15,000 people or more.",
        "most-common-place": "Always answers the dataset's most common place.",
        ZERO_SHOT: "A CLIP-like `encoder` picks a country, then one of its eight largest towns.",
    }
    baselines_with_images = (ZERO_SHOT,)

    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return sources.PRESETS

    def trial_settings(self, trial: Trial[GeolocationSettings]) -> Mapping[str, Any]:
        weights = (
            checkpoints.folder_hash(trial.home, encoder_of(trial)) if trial.baseline == ZERO_SHOT else None
        )
        return {**super().trial_settings(trial), "encoder": weights}

    def caveat(self, settings: GeolocationSettings) -> str | None:
        return "Synthetic pictures: these scores say nothing of real photos." if settings.synthetic else None

    def build(self, dataset: Dataset[GeolocationSettings]) -> Output:
        from placebench.suites.geolocation.items import build

        return build(dataset)

    def why_not(self, trial: Trial[GeolocationSettings]) -> str | None:
        if trial.model is None or trial.baseline not in (None, ZERO_SHOT):
            return None
        if trial.baseline and trial.ablation and (trial.ablation.images == "none" or trial.ablation.max_side):
            return "the zero-shot baseline always sees the dataset's own pictures."
        if not trial.model.vision and not (trial.ablation and trial.ablation.images == "none"):
            return "a text-only model cannot see photos."
        if trial.dataset.tables.read(ITEMS, ["file"])["file"].isna().all():
            return (
                "the dataset has no images, so it scores only imported answers; set `images` to ask models."
            )
        return None

    def ask(self, trial: Trial[GeolocationSettings], items: pd.DataFrame, ask: Ask) -> None:
        from placebench.suites.geolocation.questions import questions

        ask("answer", questions(trial, items))

    def template_columns(self, trial: Trial[GeolocationSettings], items: pd.DataFrame) -> pd.DataFrame:
        from placebench.suites.geolocation.questions import template_columns

        return template_columns(trial, items)

    def picture_files(self, trial: Trial[GeolocationSettings], items: pd.DataFrame) -> Mapping[str, Path]:
        files = items[["image_id", "file"]].dropna().to_numpy()
        return {image_id: trial.home.root / file for image_id, file in files}

    def is_readable(self, stage: str, text: str) -> bool:
        from placebench.suites.geolocation.parsing import parse

        return parse(text).read_as is not None

    def predict(self, trial: Trial[GeolocationSettings]) -> Output:
        from placebench.suites.geolocation.predictions import predict

        return predict(trial)

    def rank_metric_of(self, trial: Trial[GeolocationSettings]) -> str:
        from placebench.suites.geolocation.metrics import rank_metric

        return rank_metric(trial)

    def score(self, trial: Trial[GeolocationSettings]) -> Output:
        from placebench.suites.geolocation.metrics import score

        return score(trial)

    def diagnose(self, trial: Trial[GeolocationSettings]) -> Output:
        from placebench.suites.geolocation.analysis.diagnose import diagnose

        return diagnose(trial)

    def read_predictions(
        self, file: DataFile, dataset: Dataset[GeolocationSettings], columns: Mapping[str, str]
    ) -> Log | None:
        from placebench.suites.geolocation.predicted_places import read_predictions

        return read_predictions(file, dataset, columns)

    def read_log(self, path: Path, dataset: Dataset[GeolocationSettings]) -> Log:
        from placebench.suites.geolocation.logs import read_log

        return read_log(path, dataset)


SUITE = Geolocation()
