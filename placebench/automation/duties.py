"""Which runs are due."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from placebench.automation.commissions import Commission, commissions
from placebench.automation.permits import is_permitted, may_retry, may_start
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
    # A run of the user's own, perhaps a small sample, may not have reached its scores yet.
    done |= {pair for pair, asked in commissions(home).items() if not asked.is_automated}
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
    """Incomplete results. A sample stays a sample, and one that has changed since waits for the user."""
    results = home.lake.read(RESULTS)
    results = results[~results["is_complete"] & (results["source"] == "live")]
    stale, earlier = stale_pairs(home, results), commissions(home)
    waiting = {(batch.model, batch.dataset) for batch in open_batches(home)}
    for model, key, fingerprint in results[["model", "dataset", "fingerprint"]].itertuples(index=False):
        asked = earlier.get((model, key))
        if not asked or asked.fingerprint != fingerprint or (model, key) in stale | waiting:
            continue
        if may_retry(home, model) and (asked.limit is None or _has_errors(home, model, key)):
            # The user's own ceiling still holds, so it keeps its pot.
            budget = "" if asked.max_cost is None else asked.budget
            yield Duty(model, key, replace(asked, budget=budget, is_automated=True))


def collections(home: Home) -> Iterator[Duty]:
    """Batches that have ended. Their runs go on as they were asked for, or else only collect."""
    keys, earlier, labels = dataset_keys(home), commissions(home), defaultdict(list)
    for batch in open_batches(home):
        if batch.dataset in keys and _is_over(home, batch):
            is_judge = batch.model in open_dataset(home, batch.dataset).settings.other_models()
            judged = [
                model
                for (model, key), asked in earlier.items()
                if is_judge and key == batch.dataset and asked.batch
            ]
            for model in judged or [batch.model]:
                labels[model, batch.dataset].append(batch.label)
    for (model, key), own in labels.items():
        if model in home.config.models:
            asked = earlier.get((model, key))
            if not asked or not asked.batch or (asked.is_automated and not is_permitted(home, model)):
                asked = Commission(fingerprint="none")
            # With the hour in it, a collection that failed is tried again.
            yield Duty(model, key, asked, f"batches {digest(own)[:16]} {datetime.now(UTC):%Y-%m-%dT%H}")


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
