"""What a result depends on, as one hash. A result with another fingerprint is stale."""

from typing import Any

import pandas as pd

from placebench.chain.building import ITEMS
from placebench.chain.keys import imports_of, open_trial, suite_of
from placebench.chain.stamps import code_hash, content_hash, portable, read_stamp
from placebench.errors import PlacebenchError
from placebench.hashing import digest
from placebench.home import Home
from placebench.providers.facts import revision
from placebench.settings import ModelSettings
from placebench.suites.base import Trial

# These change how answers are fetched, never what they say.
_DELIVERY_SETTINGS = {"api_key_env", "concurrency", "rpm", "tpm", "timeout_s", "retries"}


def fingerprint(trial: Trial[Any]) -> str:
    home, settings = trial.dataset.home, trial.dataset.settings
    items = read_stamp(trial.dataset.tables, ITEMS)
    return digest(
        {
            "items": items and items.content,
            "files": content_hash(settings.paths()),
            "settings": portable(home, suite_of(trial.dataset).shaping_settings(trial)),
            "code": code_hash(settings.suite),
            "model": _identity(home, trial.model) if trial.model else None,
            "other_models": [_identity(home, home.model(name)) for name in settings.other_models()],
            "imports": list(imports_of(home, trial.key, trial.model_name).sizes()),
        }
    )


def _identity(home: Home, model: ModelSettings) -> list[Any]:
    # Without defaults, so that a setting added by a later release marks nothing stale.
    return [
        model.model_dump(mode="json", exclude=_DELIVERY_SETTINGS, exclude_defaults=True),
        revision(home, model),
    ]


def stale_pairs(home: Home, results: pd.DataFrame) -> set[tuple[str, str]]:
    """The models and dataset keys of those results that would not be scored the same today."""

    def is_stale(model: str, key: str, scored_with: str) -> bool:
        try:
            return fingerprint(open_trial(home, model, key)) != scored_with
        except PlacebenchError:  # It has left the config, or a file that it needs is gone.
            return True

    rows = results[["model", "dataset", "fingerprint"]].itertuples(index=False)
    return {(model, key) for model, key, scored_with in rows if is_stale(model, key, scored_with)}
