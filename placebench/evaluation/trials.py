"""From names in the config and on the command line to datasets and trials."""

from collections.abc import Sequence
from typing import Any

from placebench.config.home import CONFIG_NAME, Home
from placebench.errors import ConfigError, suggest
from placebench.evaluation.registry import suite_of
from placebench.evaluation.suite import Dataset, Trial
from placebench.storage.store import Store


def open_dataset(home: Home, key: str, needs_images: bool = True) -> Dataset[Any]:
    """The dataset behind a bare name or a variant's key."""
    name = key.partition(".")[0]
    if name not in home.config.datasets:
        raise ConfigError(f"{CONFIG_NAME} has no dataset '{name}'; {suggest(name, home.config.datasets)}")
    return Dataset(home, name, home.config.datasets[name], needs_images)


def dataset_keys(home: Home, wanted: str | None = None) -> list[str]:
    """Every key, or those that `wanted` stands for: `leeds` is all its variants, and `leeds.direct` one."""
    if wanted is None:
        return [key for name in home.config.datasets for key in dataset_keys(home, name)]
    dataset = open_dataset(home, wanted)
    variants = dict.fromkeys([*suite_of(dataset).variants(dataset.settings), *dataset.settings.ablations])
    keys = [f"{dataset.name}.{variant}" if variant else dataset.name for variant in variants]
    if wanted == dataset.name:
        return keys
    if wanted not in keys:
        raise ConfigError(f"Dataset '{dataset.name}' has no variant '{wanted}'; {suggest(wanted, keys)}")
    return [wanted]


def wanted_keys(home: Home, wanted: Sequence[str] | None) -> list[str]:
    """The keys that these names stand for; all, if there are none."""
    keys = [key for name in wanted for key in dataset_keys(home, name)] if wanted else dataset_keys(home)
    return list(dict.fromkeys(keys))


def imports_of(home: Home, key: str | None = None, model: str | None = None) -> Store:
    """Imported logs lie at `journal/imports/v1/<dataset>/<model>/<order>-<hash>/<file>`."""
    return home.lake.journal / "/".join(part for part in ("imports/v1", key, model) if part)


def history_of(home: Home, *key_and_model: str) -> Store:
    """Past scores lie at `journal/history/v1/<dataset>/<model>/<order>-<hash>.json`."""
    return home.lake.journal / "/".join(["history/v1", *key_and_model])


def imported_pairs(home: Home) -> set[tuple[str, str]]:
    """Each model and configured dataset key whose answers were imported."""
    keys = set(dataset_keys(home))
    folders = (name.split("/") for name in imports_of(home).sizes())
    return {(folder[1], folder[0]) for folder in folders if len(folder) == 4 and folder[0] in keys}


def model_names(home: Home) -> list[str]:
    return list(dict.fromkeys([*home.config.models, *sorted(model for model, _ in imported_pairs(home))]))


def require_model(home: Home, model: str) -> None:
    if model not in home.config.models and model not in (known := model_names(home)):
        raise ConfigError(f"{CONFIG_NAME} has no model '{model}'; {suggest(model, known)}")


def open_trial(home: Home, model: str, key: str, needs_images: bool = True) -> Trial[Any]:
    """Imported answers stand for their pair even if a model of that name is configured: the two never mix."""
    if key not in (keys := dataset_keys(home, key)):
        raise ConfigError(f"Dataset '{key}' has variants; {suggest(key, keys)}")
    require_model(home, model)
    settings = None if imports_of(home, key, model).sizes() else home.config.models.get(model)
    seeing = suite_of(open_dataset(home, key)).baselines_with_images
    is_asked = settings is not None and (settings.provider != "baseline" or settings.id in seeing)
    return Trial(open_dataset(home, key, needs_images and is_asked), key.partition(".")[2], model, settings)
