"""The urban baselines, and what they take under a model's `params`."""

from pydantic import Field, ValidationError

from placebench.config.home import CONFIG_NAME
from placebench.config.settings import FileSettings, InputPath, Settings
from placebench.errors import ConfigError
from placebench.evaluation.suite import Trial
from placebench.readers.yaml_io import explain
from placebench.suites.urban.settings import Regressor, UrbanSettings

BASELINES = {
    "mean": "Answers the mean of the training regions.",
    "city-mean": "Answers the mean of the training regions in the same city.",
    "nearest": "Answers the mean of the nearest training regions, from coordinates alone.",
    "image-encoder": "Regresses on a Hugging Face image encoder's embeddings of the pictures.",
    "embeddings": "Regresses on your own table of embeddings, one for each region.",
}


class NearestParams(Settings):
    """`params` of the `nearest` baseline."""

    neighbours: int = Field(5, ge=1)
    """How many training regions are averaged."""


class ImageEncoderParams(Settings):
    """`params` of the `image-encoder` baseline."""

    encoder: str = "facebook/dinov2-small"
    """A Hugging Face name or a folder."""
    regressor: Regressor = "ridge"
    """What is fitted to the embeddings."""


class EmbeddingsParams(FileSettings):
    """`params` of the `embeddings` baseline."""

    path: InputPath
    """A table of region ids, with a column for each dimension or one column of lists."""
    id: str | None = None
    """The column of ids. Default: `region_id`, `item_id` or `id`."""
    regressor: Regressor = "ridge"
    """What is fitted to the embeddings."""


_PARAMS: dict[str | None, type[Settings]] = {
    "nearest": NearestParams,
    "image-encoder": ImageEncoderParams,
    "embeddings": EmbeddingsParams,
}


def params_of(trial: Trial[UrbanSettings]) -> Settings:
    try:
        return _PARAMS.get(trial.baseline, Settings).model_validate(
            trial.model.params if trial.model else {}, context={"root": trial.dataset.home.root}
        )
    except ValidationError as error:
        raise ConfigError(f"{CONFIG_NAME}: {explain(error, 'models', trial.model_name, 'params')}") from None
