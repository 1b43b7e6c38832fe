"""What a result depends on beyond its items and its model. Another variant's change leaves it fresh."""

import hashlib
from typing import Any

from placebench import checkpoints
from placebench.errors import InputError
from placebench.suites.base import Trial
from placebench.suites.urban.baseline_settings import EmbeddingsParams, ImageEncoderParams, params_of
from placebench.suites.urban.settings import UrbanSettings
from placebench.suites.urban.suite import Urban


def shaping_settings(trial: Trial[UrbanSettings]) -> dict[str, Any]:
    settings = trial.dataset.settings
    variant = settings.variants[trial.variant]
    shaping: dict[str, Any] = {"variant": variant.model_dump(), "synthetic": settings.synthetic}
    if trial.baseline in Urban.baselines:
        match params_of(trial):
            case EmbeddingsParams() as params:
                shaping["embeddings"] = _file_hash(trial, params)
            case ImageEncoderParams() as params:
                shaping["encoder"] = _folder_hash(trial, params.encoder)
    elif variant.method == "captions":
        shaping["encoder"] = _folder_hash(trial, variant.encoder)
    elif variant.method == "features":
        shaping["regressor"] = variant.regressor or settings.regressor
    return shaping


def _file_hash(trial: Trial[UrbanSettings], params: EmbeddingsParams) -> str:
    try:
        with params.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(
            f"models.{trial.model_name}: {params.path} cannot be read ({error.strerror}); "
            "check `params.path`."
        ) from None


def _folder_hash(trial: Trial[UrbanSettings], encoder: str) -> str | None:
    folder = checkpoints.folder_of(trial.dataset.home.root, encoder)
    return checkpoints.fingerprint(trial.dataset.home, folder) if folder else None
