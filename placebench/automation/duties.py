"""Which runs are due."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

from placebench.automation.commissions import Commission, commissions
from placebench.automation.permits import may_retry, may_start
from placebench.chain.freshness import stale_pairs
from placebench.chain.keys import dataset_keys, imported_pairs, open_dataset
from placebench.chain.stamps import portable
from placebench.common_tables import ANSWERS, RESULTS
from placebench.errors import PlacebenchError
from placebench.hashing import digest
from placebench.home import Home
from placebench.inference.batches import Batch, open_batches
from placebench.inference.enquiries import is_batch_over
from placebench.providers import facts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Duty:
    model: str
    key: str
    commission: Commission
    occasion: str = ""
    """A duty is carried out once for each occasion."""


def first_runs(home: Home) -> Iterator[Duty]:
    """Pairs with no result. One that fails is tried again only after its settings change."""
    models = [model for model in home.config.models if may_start(home, model)]
    if not models:
        return
    results = home.lake.read(RESULTS, ["model", "dataset"])
    done = {*results.itertuples(index=False, name=None), *imported_pairs(home)}
    for model in models:
        for key in dataset_keys(home):
            if (model, key) not in done:
                blocks = home.model(model), open_dataset(home, key).settings, home.config.automation
                occasion = digest(
                    portable(home, [block.model_dump(exclude_defaults=True) for block in blocks])
                )
                commission = Commission(batch=_may_batch(home, model, key), is_automated=True)
                yield Duty(model, key, commission, f"first {occasion[:16]}")


def retries(home: Home) -> Iterator[Duty]:
    """Incomplete results. A sample stays a sample, and a stale result waits for the user."""
    results = home.lake.read(RESULTS)
    results = results[~results["is_complete"] & (results["source"] == "live")]
    stale, earlier = stale_pairs(home, results), commissions(home)
    waiting = {(batch.model, batch.dataset) for batch in open_batches(home)}
    for pair in results[["model", "dataset"]].itertuples(index=False, name=None):
        if pair in earlier and pair not in stale | waiting and may_retry(home, pair[0]):
            commission = earlier[pair]
            if commission.limit is None or _has_errors(home, *pair):
                # The user's own ceiling still holds, so it keeps its pot.
                budget = "" if commission.max_cost is None else commission.budget
                yield Duty(pair[0], pair[1], replace(commission, budget=budget, is_automated=True))


def collections(home: Home) -> Iterator[Duty]:
    """Runs whose batches have ended. They go on as they were asked for, under the same ceiling."""
    keys = dataset_keys(home)
    over = [batch for batch in open_batches(home) if batch.dataset in keys and _is_over(home, batch)]
    for (model, key), commission in commissions(home).items() if over else ():
        if commission.batch and key in keys and model in home.config.models:
            asked = {model, *open_dataset(home, key).settings.other_models()}
            if labels := [batch.label for batch in over if batch.dataset == key and batch.model in asked]:
                yield Duty(model, key, commission, f"batches {digest(labels)[:16]}")


def _may_batch(home: Home, model: str, key: str) -> bool:
    asked = [model, *open_dataset(home, key).settings.other_models()]
    return home.config.automation.batch and all(facts.has_batch(home.model(name)) for name in asked)


def _has_errors(home: Home, model: str, key: str) -> bool:
    return bool((home.lake.partition(key, model).read(ANSWERS, ["status"])["status"] == "error").any())


def _is_over(home: Home, batch: Batch) -> bool:
    try:
        return is_batch_over(home, batch)
    except PlacebenchError as error:
        log.warning("%s", error)
        return False
