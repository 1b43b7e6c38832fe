"""Urban sensing, after CityLens: what are this region's indicators, from satellite and street views?"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from placebench.suites.base import Analysis, Ask, Dataset, Log, Output, Suite, Trial
from placebench.suites.urban.datasets import presets
from placebench.suites.urban.datasets import steps as data_steps
from placebench.suites.urban.datasets import tables as data_tables
from placebench.suites.urban.settings import UrbanSettings
from placebench.suites.urban.tables import ABLATIONS, TABLES

if TYPE_CHECKING:
    import pandas as pd

    from placebench.home import Home


def _compare_ablations(home: Home) -> Output:
    from placebench.suites.urban.analyses import compare_ablations

    return compare_ablations(home)


class Urban(Suite[UrbanSettings]):
    name = "urban"
    settings_type = UrbanSettings
    rank_metric = "r2"
    items_table = data_tables.URBAN_ITEMS
    tables = (*data_tables.TABLES, *TABLES)
    steps = data_steps.STEPS
    checks = data_steps.CHECKS
    analyses = (Analysis("urban_ablations", ABLATIONS.description, _compare_ablations, (ABLATIONS,)),)
    baselines: ClassVar[Mapping[str, str]] = {
        "mean": "Answers the mean of the training regions.",
        "city-mean": "Answers the mean of the training regions in the same city.",
        "nearest": "Answers the mean of the nearest training regions, from coordinates alone.",
        "image-encoder": "Regresses on a Hugging Face image encoder's embeddings of the pictures.",
        "embeddings": "Regresses on your own table of embeddings, one for each region.",
    }

    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return presets.PRESETS

    def variants(self, settings: UrbanSettings) -> list[str]:
        return list(settings.variants)

    def shaping_settings(self, trial: Trial[UrbanSettings]) -> Mapping[str, Any]:
        from placebench.suites.urban.shaping import shaping_settings

        return shaping_settings(trial)

    def caveat(self, settings: UrbanSettings) -> str | None:
        return "Synthetic data: these scores say nothing of real places." if settings.synthetic else None

    def build(self, dataset: Dataset[UrbanSettings]) -> Output:
        return data_steps.build(dataset)

    def items(self, trial: Trial[UrbanSettings]) -> pd.DataFrame:
        from placebench.suites.urban.benchmark import Benchmark

        return Benchmark(trial).asked.reset_index()

    def why_not(self, trial: Trial[UrbanSettings]) -> str | None:
        from placebench.suites.urban.questions import why_not

        return why_not(trial)

    def ask(self, trial: Trial[UrbanSettings], items: pd.DataFrame, ask: Ask) -> None:
        from placebench.suites.urban.questions import ask_about

        ask_about(trial, items["item_id"], ask)

    def predict(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.predictions import predict

        return predict(trial)

    def score(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.scoring import score

        return score(trial)

    def diagnose(self, trial: Trial[UrbanSettings]) -> Output:
        from placebench.suites.urban.analyses import diagnose

        return diagnose(trial)

    def read_log(self, path: Path, dataset: Dataset[UrbanSettings]) -> Log:
        from placebench.suites.urban.logs import read_log

        return read_log(path, dataset)


SUITE = Urban()
