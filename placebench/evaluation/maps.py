"""Where the lake keeps copies of predicted maps, and whether each is still what `predict` would make."""

from contextlib import suppress

from placebench.config.home import Home
from placebench.errors import PlacebenchError
from placebench.evaluation.steps import ANSWERS_STEP, ITEMS, node_of
from placebench.evaluation.trials import open_dataset, open_trial
from placebench.graph.status import fingerprint, status
from placebench.storage.hashing import digest
from placebench.storage.store import Store

ROWS, INPUTS = ".parquet", ".inputs"


def maps_of(home: Home, *key: str) -> Store:
    """They lie at `derived/maps/<dataset>/<model>/<mapped dataset>`, as their rows and `map_inputs`."""
    return home.lake.derived / "/".join(["maps", *key])


def map_inputs(home: Home, key: str, model: str, mapped: str) -> str | None:
    """A hash of the data, prompt and model. None if one has left the config, or is not built as it is now."""
    with suppress(PlacebenchError):
        trial = open_trial(home, model, key)
        built = [status(node_of(own, ITEMS)) for own in (trial.dataset, open_dataset(home, mapped))]
        versions = [own.manifest.version for own in built if own.manifest and not own.why_stale]
        if len(versions) == len(built):
            return digest([fingerprint(node_of(trial, ANSWERS_STEP)), versions])
    return None


def stale_maps(home: Home, key: str) -> list[str]:
    """Each as `model/mapped dataset`."""
    store = maps_of(home, key)

    def is_current(name: str) -> bool:
        now = map_inputs(home, key, *name.split("/", 1))
        return bool(now and store.exists(name + INPUTS) and store.read(name + INPUTS) == now.encode())

    names = (name.removesuffix(ROWS) for name in store.sizes() if name.endswith(ROWS) and "/" in name)
    return [name for name in names if not is_current(name)]
