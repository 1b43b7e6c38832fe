"""What a result depends on beyond its items and its model. Another variant's change leaves it current."""

from pathlib import Path
from typing import Any

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.evaluation.suite import Trial
from placebench.providers import checkpoints
from placebench.suites.urban.baseline_settings import (
    BASELINES,
    EmbeddingsParams,
    ImageEncoderParams,
    params_of,
)
from placebench.suites.urban.settings import UrbanSettings

TRAINING_REGIONS = "training_regions.json"


def training_regions_file(home: Home, model: ModelSettings | None) -> Path | None:
    """Where a tuned model's folder says what it was trained on."""
    if model and model.provider == "transformers" and (folder := checkpoints.folder_of(home.root, model.id)):
        return folder / TRAINING_REGIONS if (folder / TRAINING_REGIONS).is_file() else None
    return None


def trial_settings(trial: Trial[UrbanSettings]) -> dict[str, Any]:
    settings = trial.dataset.settings
    variant = settings.variants[trial.variant]
    found: dict[str, Any] = {"variant": variant.model_dump(), "synthetic": settings.synthetic}
    found["training regions"] = training_regions_file(trial.home, trial.model)
    if trial.baseline or variant.is_fitted:
        found["folds"] = variant.folds or settings.folds
    if trial.baseline in BASELINES:
        match params_of(trial):
            case EmbeddingsParams() as params:
                found["embeddings"] = params.path
            case ImageEncoderParams() as params:
                found["encoder"] = checkpoints.folder_hash(trial.home, params.encoder)
    elif variant.method == "captions":
        found["encoder"] = checkpoints.folder_hash(trial.home, variant.encoder)
    elif variant.method == "features":
        found["regressor"] = variant.regressor or settings.regressor
        found["attributes"] = variant.attributes or settings.attributes
    return found
