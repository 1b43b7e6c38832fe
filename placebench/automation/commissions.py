"""What was last asked of a model on a dataset, so that a retry or a batch goes on with the same."""

import json
from dataclasses import asdict, dataclass

from placebench.automation.permits import ceilings
from placebench.home import Home
from placebench.inference.spending import Ceiling, Spending
from placebench.store import Store


@dataclass(frozen=True)
class Commission:
    budget: str = ""
    """Runs with the same one share `max_cost`."""
    limit: int | None = None
    max_cost: float | None = None
    batch: bool = False
    is_automated: bool = False
    """Whether automation's ceilings apply too."""
    fingerprint: str = ""
    """What it was asked for. After a new prompt or dataset, going on would be a new purchase."""

    def spending(self, home: Home, model: str | None = None) -> Spending:
        own = () if self.max_cost is None else (Ceiling(self.budget, self.max_cost),)
        automations = ceilings(home, model) if self.is_automated and model else ()
        return Spending((*own, *automations), self.batch, self.budget)

    def save(self, home: Home, model: str, key: str) -> None:
        _store(home).write(f"{key}/{model}.json", json.dumps(asdict(self)).encode())


def commissions(home: Home) -> dict[tuple[str, str], Commission]:
    """By model and dataset key."""
    store, found = _store(home), {}
    for name in store.sizes():
        key, _, model = name.removesuffix(".json").partition("/")
        try:
            found[model, key] = Commission(**json.loads(store.read(name)))
        except (ValueError, TypeError):  # A damaged one only means that nothing goes on unasked.
            continue
    return found


def _store(home: Home) -> Store:
    return home.lake.store / "derived/commissions/v1"
