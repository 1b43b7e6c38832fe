"""Who answers, and a request with that model's settings applied."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from placebench.config.home import Home
from placebench.config.settings import ModelSettings
from placebench.errors import ConfigError
from placebench.journal.keys import KeyEncoder, folder_name
from placebench.journal.messages import Request
from placebench.providers import capabilities
from placebench.providers.base import Call
from placebench.storage.store import Store


@dataclass(slots=True)
class KeyedRequest:
    key: str
    request: Request
    images: tuple[str, ...]
    """Those that are sent."""
    params: Mapping[str, Any]
    schema: Mapping[str, Any] | None
    max_tokens: int

    @property
    def notes(self) -> tuple[str, ...]:
        kept, given = len(self.images), len(self.request.images)
        return (f"dropped the last {given - kept} of {given} images",) if kept < given else ()

    def load(self, store: Store) -> Call:
        pictures = []
        if self.images:
            from placebench.readers.images import load

            pictures = [load(store, image_id) for image_id in self.images]
        request = self.request
        return Call(request.prompt, self.max_tokens, request.system, pictures, self.schema, self.params)


class ModelIdentity:
    """Models that differ only in name, price or limits have the same identity, and share their answers."""

    def __init__(self, home: Home, settings: ModelSettings) -> None:
        model_id = capabilities.revision(home, settings) or settings.id
        self.settings = settings
        self.fields = {"provider": settings.provider, "host": capabilities.host(settings), "id": model_id}
        self.slug = folder_name(self.fields)
        """Names its folder in the journal, and its rate limit."""
        self._keys = KeyEncoder(self.fields)
        self._image_limit = capabilities.image_limit(settings)

    def require_same(self, home: Home) -> None:
        """Answers of edited code or weights must never be kept under the keys of the earlier ones."""
        if ModelIdentity(home, self.settings).slug != self.slug:
            raise ConfigError(f"{self.settings.id} was changed during the run; run again.")

    def keyed(self, request: Request, max_tokens: int | None = None) -> KeyedRequest:
        """With `max_tokens`, as it would be under that output cap."""
        model = self.settings
        images = tuple(request.images[: self._image_limit])
        params = {**model.params, **request.params}
        schema = request.schema if model.structured_output else None
        max_tokens = max_tokens or capabilities.output_cap(model, request.max_tokens)
        key = self._keys.key(request, images, params, schema, max_tokens)
        return KeyedRequest(key, request, images, params, schema, max_tokens)
