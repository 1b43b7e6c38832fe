"""Urban sensing, after CityLens: what are this region's indicators, from satellite and street views?"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from placebench.evaluation.suite import Analysis, Dataset, Log, Suite, Trial
from placebench.graph.step import Output
from placebench.journal.messages import Ask
from placebench.readers.files import DataFile
from placebench.suites.urban.baseline_settings import BASELINES
from placebench.suites.urban.datasets import presets
from placebench.suites.urban.datasets import steps as data_steps
from placebench.suites.urban.datasets import tables as data_tables
from placebench.suites.urban.fingerprint import trial_settings
from placebench.suites.urban.settings import UrbanSettings
from placebench.suites.urban.tables import ABLATIONS, PREDICTIONS, TABLES, VIEW_COUNTS

if TYPE_CHECKING:
    import pandas as pd


class Urban(Suite[UrbanSettings]):
    name = "urban"
    settings_type = UrbanSettings
    rank_metric = "r2"
    items_table = data_tables.URBAN_ITEMS
    tables = (*data_tables.TABLES, *TABLES)
    steps = data_steps.STEPS
    checks = data_steps.CHECKS
    analyses = (
        Analysis(
            "urban_ablations",
            ABLATIONS.description,
            "placebench.suites.urban.analyses:compare_ablations",
            (ABLATIONS,),
        ),
        Analysis(
            VIEW_COUNTS.name,
            VIEW_COUNTS.description,
            "placebench.suites.urban.view_counts:count_views",
            (VIEW_COUNTS,),
        ),
    )
    baselines = BASELINES
    scoring_settings = ("methods", "regressor", "attributes", "folds", "synthetic")
    takes_repeats = True
    truth_columns = ("truth",)

    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return presets.PRESETS

    def variants(self, settings: UrbanSettings) -> list[str]:
        return list(settings.variants)

    def base_of(self, settings: UrbanSettings, variant: str) -> str | None:
        return settings.ablations[variant].method if variant in settings.ablations else None

    def template_columns(self, trial: Trial[UrbanSettings], items: pd.DataFrame) -> pd.DataFrame:
        from placebench.suites.urban.questions import template_columns

        return template_columns(trial, items["item_id"])

    def is_answer_stage(self, trial: Trial[UrbanSettings], stage: str) -> bool:
        return stage != "features" or trial.dataset.settings.variants[trial.variant].method == "features"

    def trial_settings(self, trial: Trial[UrbanSettings]) -> Mapping[str, Any]:
        return trial_settings(trial)

    def caveat(self, settings: UrbanSettings) -> str | None:
        return "Synthetic data: these scores say nothing of real places." if settings.synthetic else None

    def build(self, dataset: Dataset[UrbanSettings]) -> Output:
        from placebench.suites.urban.datasets.items import build_items

        return build_items(dataset)

    def items(self, trial: Trial[UrbanSettings]) -> pd.DataFrame:
        from placebench.suites.urban.maps.scope import scope_of

        return scope_of(trial).asked.reset_index()

    def why_not(self, trial: Trial[UrbanSettings]) -> str | None:
        from placebench.suites.urban.questions import why_not

        return why_not(trial)

    def ask(self, trial: Trial[UrbanSettings], items: pd.DataFrame, ask: Ask) -> None:
        from placebench.suites.urban.questions import ask_about

        ask_about(trial, items["item_id"], ask)

    def is_readable(self, stage: str, text: str) -> bool:
        from placebench.suites.urban.predictions import is_readable

        return is_readable(stage, text)

    def predict(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.predictions import predict

        return predict(trial)

    def score(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.scoring import score

        return score(trial)

    def clusters(self, trial: Trial[UrbanSettings]) -> pd.DataFrame:
        return trial.tables.read(PREDICTIONS, ["task", "item_id", "block"]).rename(
            columns={"block": "cluster"}
        )

    def diagnose(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.analyses import diagnose

        return diagnose(trial)

    def read_predictions(
        self, file: DataFile, dataset: Dataset[UrbanSettings], columns: Mapping[str, str]
    ) -> Log | None:
        from placebench.suites.urban.predicted_values import read_predictions

        return read_predictions(file, dataset, columns)

    def read_log(self, path: Path, dataset: Dataset[UrbanSettings]) -> Log:
        from placebench.suites.urban.logs import read_log

        return read_log(path, dataset)


SUITE = Urban()
