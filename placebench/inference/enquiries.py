"""Questions to a provider that cost nothing and change nothing. They block until it has answered."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from placebench.errors import ConfigError, InputError
from placebench.home import Home
from placebench.inference.background import run_to_end
from placebench.inference.batches import Batch
from placebench.inference.orders import Respondent
from placebench.providers import open_provider
from placebench.providers.base import BatchProvider, CallError, ListedModel, Provider
from placebench.settings import ModelSettings

T = TypeVar("T")


def list_models(home: Home, model: ModelSettings) -> list[ListedModel]:
    """Every model that this model's host serves to its key. Local models and baselines have no list."""
    if model.provider in ("transformers", "baseline"):
        return []
    try:
        return _enquire(home, model, lambda provider: provider.list_models())
    except CallError as error:
        raise InputError(str(error)) from None


def is_batch_over(home: Home, batch: Batch) -> bool:
    """Whether a run of the batch's model would now settle it."""
    model = home.model(batch.model)
    if Respondent.of(home, model).slug != batch.respondent:
        raise ConfigError(
            f"{batch.model} had another provider, host or id when batch {batch.batch_id or batch.label} "
            "was submitted; set them back to collect it."
        )

    async def ask(provider: Provider) -> bool:
        assert isinstance(provider, BatchProvider)
        batch_id = batch.batch_id or await provider.find_batch(batch.label, sorted(batch.keys), batch.since_s)
        return batch_id is None or await provider.is_batch_over(batch_id)

    try:
        return _enquire(home, model, ask)
    except CallError as error:
        if error.kind in ("fatal", "rejected"):
            raise InputError(str(error)) from None
        return False


def _enquire(home: Home, model: ModelSettings, ask: Callable[[Provider], Awaitable[T]]) -> T:
    async def work() -> T:
        provider = open_provider(home, model)
        try:
            return await ask(provider)
        finally:
            await provider.close()

    return run_to_end(work())
