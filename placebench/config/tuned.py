"""The models that `placebench train` made. Each is a folder of `tuned/`, so deleting that removes it."""

from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from placebench.config.loading import MODEL_NAME
from placebench.config.settings import ModelSettings, Settings
from placebench.errors import ConfigError

FOLDER = "tuned"
RECORD = "placebench_model.json"


class Training(Settings):
    epochs: float = Field(default=3, gt=0)
    learning_rate: float = Field(default=5e-4, gt=0)
    rank: int = Field(default=16, ge=1)
    batch_size: int = Field(default=8, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)


class TunedModel(Settings):
    version: Literal[1] = 1
    model: ModelSettings
    dataset: str
    training: Training
    recipe: str
    """A hash of the base model, the examples and the training settings."""
    n_examples: int
    losses: list[float]


def read_tuned(folder: Path) -> TunedModel:
    try:
        return TunedModel.model_validate_json((folder / RECORD).read_bytes())
    except ValidationError:
        raise ConfigError(
            f"{folder / RECORD} is damaged, or from a later release; restore it, upgrade, or move its "
            f"folder out of {FOLDER}/."
        ) from None


def tuned_models(root: Path) -> dict[str, ModelSettings]:
    folders = sorted(file.parent for file in (root / FOLDER).glob(f"*/{RECORD}"))
    return {
        folder.name: read_tuned(folder).model.model_copy(update={"id": f"./{FOLDER}/{folder.name}"})
        for folder in folders
        if MODEL_NAME.fullmatch(folder.name)
    }
