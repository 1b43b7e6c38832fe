"""A home: the folder with placebench.yaml, the lake and Dagster's state."""

import io
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from dotenv import dotenv_values

from placebench.config.adopted import adopted_models
from placebench.config.loading import Config, load_config
from placebench.config.settings import ModelSettings
from placebench.config.tuned import tuned_models
from placebench.errors import ConfigError, suggest
from placebench.readers.yaml_io import read_text
from placebench.storage.lake import Lake
from placebench.storage.s3 import open_lake
from placebench.storage.store import Store

CONFIG_NAME = "placebench.yaml"


def home_folder(given: str | Path | None = None) -> Path:
    return Path(given or os.environ.get("PLACEBENCH_HOME") or ".").expanduser().absolute()


@dataclass(frozen=True)
class Home:
    root: Path
    config: Config

    @classmethod
    def open(cls, folder: str | Path | None = None) -> "Home":
        root = home_folder(folder)
        if not (root / CONFIG_NAME).is_file():
            raise ConfigError(f"{root} has no {CONFIG_NAME}; run `placebench init` there, or pass --home.")
        home = cls(root, load_config(root / CONFIG_NAME))
        # Tuned models, and those that automation found, join the configured ones; that file is never edited.
        for name, model in tuned_models(root).items():
            home.config.models.setdefault(name, model)
        for name, model in adopted_models(home.lake, home.config.models).items():
            home.config.models[name] = model
        return home

    @cached_property
    def lake(self) -> Lake:
        local = Lake(Store.local(self.root / "data_lake"))
        if not (cluster := self.config.cluster):
            return local
        return open_lake(cluster.lake, cluster.s3_endpoint, cluster.s3_region, self.secret, local)

    @property
    def raw(self) -> Path:
        """Downloads. They stay on this disk wherever the lake is, since GIS libraries need files."""
        return self.root / "data_lake" / "raw"

    @property
    def state(self) -> Path:
        """Locks and rate limits that this machine's runs share. Safe to delete while nothing runs."""
        return self.root / "data_lake" / "state"

    def model(self, name: str) -> ModelSettings:
        if name not in self.config.models:
            raise ConfigError(f"{CONFIG_NAME} has no model '{name}'; {suggest(name, self.config.models)}")
        return self.config.models[name]

    def secret(self, name: str) -> str | None:
        """A key from the environment, else from the home's `.env`."""
        value = os.environ.get(name)
        if not value and (file := self.root / ".env").is_file():
            value = dotenv_values(stream=io.StringIO(read_text(file)), interpolate=False).get(name)
        return (value or "").strip() or None
